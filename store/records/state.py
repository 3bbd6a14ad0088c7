"""The research state: the lead's private view of where the work stands. No verifier sees it."""

from typing import Literal

from store.records.analysis import Confidence
from store.records.base import Record
from store.records.review import Criterion


class Candidate(Record, frozen=True):
    text: str
    gaps: tuple[str, ...] = ()
    confidence: Confidence | None = None  # None until the analysis.


class Rejected(Record, frozen=True):
    direction: str
    reason: str


class Doubt(Record, frozen=True):
    source: int
    text: str


class Reframing(Record, frozen=True):
    reason: str
    frame: str  # The question as it should be read.
    widens: bool = False


class Reframed(Record, frozen=True):
    reframing: Reframing
    outcome: Literal["proposed", "taken", "declined", "too late"] = "proposed"
    by: Literal["engine", "user"] = "engine"


class ResearchState(Record, frozen=True):
    criteria: tuple[Criterion, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    rejected: tuple[Rejected, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    frames: tuple[Reframed, ...] = ()
