"""Reports, and what the gates found in them."""

from collections import Counter
from typing import Literal

from store.records.analysis import Answered
from store.records.base import Record
from store.records.evidence import Basis, Quote

Verdict = Literal["supported", "unsupported", "unclear", "inferred", "context", "unreachable", "uncited", "proposed"]
GateName = Literal["structure", "citations", "claims"]
GateStatus = Literal["pass", "warn", "fail"]
GREEN: tuple[Verdict, ...] = ("supported", "inferred", "context", "proposed")  # These pass the claims gate.


class Grounds(Record, frozen=True):
    """The quotes that a sentence was written from. A table's label has none."""

    text: str
    quotes: tuple[Quote, ...]
    inference: bool = False  # It states a conclusion of the analysis, and the quotes are its premises.


class Judgment(Record, frozen=True):
    verdict: Literal["supported", "unsupported", "unclear"]
    reason: str
    judge: str
    uses: tuple[int, ...] = ()  # Of an inference, the indexes of the evidence that it needs. It is not stored.


class Statement(Record, frozen=True):
    text: str
    line: int
    citations: tuple[int, ...]
    verdict: Verdict
    reason: str
    label: Basis | None = None
    unchecked: bool = False  # It is marked [UNCHECKED], or † as a model's note.
    judged: bool = False
    quotes: tuple[Quote, ...] = ()
    place: tuple[int, int, int, int] = (0, 0, 0, 0)  # Block, row, cell and sentence in the document tree.


class Finding(Record, frozen=True):
    status: Literal["warn", "fail"]
    text: str
    line: int = 0


class GateResult(Record, frozen=True):
    gate: GateName
    findings: tuple[Finding, ...] = ()

    @property
    def status(self) -> GateStatus:
        statuses = {finding.status for finding in self.findings}
        return "fail" if "fail" in statuses else "warn" if statuses else "pass"


class Tally(Record, frozen=True):
    """How a report's statements fared. What code says of the research is not counted."""

    rules: int = 0
    judged: int = 0
    inferred: int = 0
    proposed: int = 0
    open: int = 0  # Statements on the subject that did not pass.
    notes: int = 0  # A model's remarks on the research.

    @property
    def confirmed(self) -> int:
        return self.rules + self.judged + self.inferred

    @property
    def unconfirmed(self) -> int:
        return self.open + self.notes


class Check(Record, frozen=True):
    gates: tuple[GateResult, ...]
    statements: tuple[Statement, ...]

    @property
    def statuses(self) -> dict[GateName, GateStatus]:
        return {result.gate: result.status for result in self.gates}

    @property
    def red(self) -> bool:
        return "fail" in self.statuses.values()

    @property
    def tally(self) -> Tally:
        def way(each: Statement) -> str:
            if each.unchecked or each.verdict not in GREEN:
                return "notes" if each.verdict == "context" else "open"
            return each.verdict if each.verdict != "supported" else "judged" if each.judged else "rules"

        return Tally(**Counter(name for name in map(way, self.statements) if name != "context"))


class Stats(Record, frozen=True):
    rounds: int = 0
    queries: int = 0
    reads: int = 0
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0  # None where the model's price is unknown.
    seconds: float = 0


class Frame(Record, frozen=True):
    """What code put around one version's prose, rendered from the records of that time."""

    headings: tuple[str, ...] = ()  # The required ones, in order. The last three: gaps, conclusion, sources.
    context: tuple[str, ...] = ()  # Every statement about the research.
    bias: str = ""
    key: tuple[str, ...] = ()
    phrases: dict[str, str] = {}  # A later version may be in another language.
    titles: tuple[str, ...] = ()  # Every heading as it was saved, in order.
    labels: tuple[str, ...] = ()  # What its tables said without a citation.
    admissions: tuple[str, ...] = ()  # What may not be taken out: gaps, notes of a fallback, contradictions.
    answered: Answered | None = None
    strict: bool = False  # The first release passed some statements that now need a judge.


class Report(Record, frozen=True):
    version: int
    path: str
    markdown: str
    check: Check
    frame: Frame = Frame()
    change: str = ""  # What made this version.
