"""The matrix of competing hypotheses. Hypothesis n is the nth of `Plan.hypotheses`, and row n is shown as En."""

from typing import Literal

from store.records.analysis import Confidence
from store.records.base import Record

Rating = Literal["expected", "compatible", "tension", "contradicts", "unknown", "not applicable"]
RowKind = Literal["observation", "reported claim", "absent signal", "assumption", "argument", "base rate", "analogy"]


class Hypothesis(Record, frozen=True):
    hypothesis: str
    splits: int = 0  # The number of the one that it is a part of.


class Cell(Record, frozen=True):
    hypothesis: int
    reason: str
    rating: Rating


class MatrixRow(Record, frozen=True, kw_only=True):
    row: int
    kind: RowKind
    claims: tuple[str, ...] = ()
    proposition: str
    qualifiers: str = ""  # The source's own.
    reasoning: str = ""  # Where no source says it.
    query: str = ""  # For an absent signal, the search that could have found it.
    origin: str = ""  # The event, data set or author. Rows with one origin count once.
    cells: tuple[Cell, ...]

    def cell(self, hypothesis: int) -> Cell | None:
        return next((cell for cell in self.cells if cell.hypothesis == hypothesis), None)


class Linchpin(Record, frozen=True):
    row: int
    if_false: str
    if_misleading: str
    if_partial: str
    if_dependent: str
    if_planted: str


class Channel(Record, frozen=True):
    where: str
    query: str = ""  # The search that looked there; empty if none did.
    published: bool = False  # No search reaches what is not, such as a log.
    source: int = 0  # The user's own source that is this channel.


class Standing(Record, frozen=True, kw_only=True):
    hypothesis: int
    channels: tuple[Channel, ...] = ()
    premises: tuple[str, ...] = ()
    text: str
    standing: Literal["leading", "possible", "unlikely", "untested"]
    subjective_percent: int = 0  # 0 where none is given.


class Action(Record, frozen=True):
    premises: tuple[str, ...]
    text: str


class Matrix(Record, frozen=True, kw_only=True):
    new_hypotheses: tuple[Hypothesis, ...] = ()
    exclusive: bool = False
    exhaustive: bool = False
    rows: tuple[MatrixRow, ...]
    linchpins: tuple[Linchpin, ...]
    standings: tuple[Standing, ...]
    premises: tuple[str, ...] = ()
    judgment: str
    confidence_because: str = ""
    confidence: Confidence = "moderate"
    cost_of_error: str = ""
    would_separate: str = ""
    actions: tuple[Action, ...] = ()  # What the user should do, given the judgment.
