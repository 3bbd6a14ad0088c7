"""A run as a job."""

from typing import Literal

from store.records.base import Record
from store.records.brief import Brief, Question
from store.records.options import Options
from store.records.rework import Rework
from store.records.rounds import StopReason

Status = Literal["queued", "running", "waiting_on_user", "paused", "done", "needs_review", "failed", "cancelled"]
RunKind = Literal["research", "audit", "ask", "grid"]
ACTIVE: tuple[Status, ...] = ("queued", "running")
FINISHED: tuple[Status, ...] = ("done", "needs_review")  # It has its report.
NEEDS_USER: tuple[Status, ...] = ("waiting_on_user", "paused", "needs_review")


class Waiting(Record, frozen=True):
    """What a run needs from the user. `plan` has no questions: it takes an `ApprovePlan`."""

    kind: Literal["interview", "clarify", "consent", "queries", "plan"]
    questions: tuple[Question, ...] = ()
    queries: tuple[str, ...] = ()  # With `queries`, the one that each question is about.


class Run(Record, frozen=True):
    id: str
    kind: RunKind
    status: Status
    brief: Brief
    options: Options
    created: str  # ISO 8601, UTC.
    parent: str | None = None
    message: str = ""  # Why it is paused or failed.
    waiting: Waiting | None = None
    stop_reason: StopReason | None = None
    edition: int = 1  # Goes up when finished work is taken up again, so that its steps run anew.
    seconds: float = 0  # Time worked.
    report: str | None = None  # The path of the newest version.
    rework: Rework | None = None  # Until it has ended.
    collection: str = ""  # The one that this question is put to, or whose grid this job fills.
