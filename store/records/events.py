"""What a worker tells whoever watches. A live run, a past run and a replay are all read from these."""

from typing import Literal

from store.records.base import Record
from store.records.evidence import Tier
from store.records.plan import Plan, Query
from store.records.report import GateResult, Statement, Verdict
from store.records.review import Objection
from store.records.rework import ChangedBlock, Revisited
from store.records.rounds import Round, Search, Skip, StopReason

Deed = Literal["search", "against", "open", "read", "find", "links", "sql", "call", "finish", "stop"]


class StepStarted(Record, frozen=True, tag=True):
    stage: str  # plan, round, analyse, write, review, gates, or a playbook's own.
    round: int = 0


class FolderIndexed(Record, frozen=True, tag=True):
    folder: str
    done: int
    total: int


class PlanMade(Record, frozen=True, tag=True):
    plan: Plan


class SearchStarted(Record, frozen=True, tag=True):
    round: int  # 0 for scouting.
    query: Query


class SearchEnded(Record, frozen=True, tag=True):
    round: int
    search: Search


class Acted(Record, frozen=True, tag=True):
    """What a researcher does, and its own words on why."""

    round: int
    section: str
    number: int  # Among this researcher's deeds.
    deed: Deed
    subject: str
    why: str = ""


class PageRead(Record, frozen=True, tag=True):
    round: int
    url: str
    title: str
    tier: Tier
    published: str


class PageSkipped(Record, frozen=True, tag=True):
    round: int
    skip: Skip


class ClaimsFound(Record, frozen=True, tag=True):
    round: int
    section: str
    url: str
    count: int


class RoundEnded(Record, frozen=True, tag=True):
    round: Round
    numbers: dict[str, int]  # By URL, the number of each source.
    claims: dict[int, int]  # By source number, its claims so far, with duplicates merged.


class Stopped(Record, frozen=True, tag=True):
    reason: StopReason


class TextWritten(Record, frozen=True, tag=True):
    """A part's unchecked draft is now its first `offset` characters, then `text`."""

    part: int  # Parts are written at once; this is the part's place in the report.
    heading: str
    offset: int
    text: str


class GatesRun(Record, frozen=True, tag=True):
    cycle: int
    gates: tuple[GateResult, ...]
    verdicts: dict[Verdict, int]


class ObjectionSettled(Record, frozen=True, tag=True):
    objection: Objection


class Notice(Record, frozen=True, tag=True):
    text: str
    level: Literal["info", "warning"] = "info"


class ReportSaved(Record, frozen=True, tag=True):
    version: int
    path: str


class Revised(Record, frozen=True, tag=True):
    outcome: str
    changes: tuple[ChangedBlock, ...]
    diff: str


class Refreshed(Record, frozen=True, tag=True):
    statements: tuple[Statement, ...]  # Those affected, with their verdicts against today's pages.
    sources: tuple[Revisited, ...]


Event = (
    StepStarted | FolderIndexed | PlanMade | SearchStarted | SearchEnded | PageRead | PageSkipped | ClaimsFound
    | Acted | RoundEnded | Stopped | TextWritten | GatesRun | ObjectionSettled | Notice | ReportSaved | Revised
    | Refreshed
)  # fmt: skip
