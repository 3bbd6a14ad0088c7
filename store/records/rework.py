"""More work on a finished report: a revision, or reading its sources again."""

from datetime import date
from typing import Literal

from store.records.base import Record
from store.records.options import Options
from store.records.report import Statement
from store.records.usage import Usage


class Revise(Record, frozen=True, tag=True):
    instruction: str = ""  # Citation numbers in it, as in "check [4]", name the statements that cite them.
    statements: tuple[Statement, ...] = ()
    sources: tuple[str, ...] = ()  # More of the user's own.
    before: date | None = None  # Moves the cut-off.
    allow_private_queries: bool = False


class Refresh(Record, frozen=True, tag=True):
    pass


class Rework(Record, frozen=True):
    """What a run's worker is to do in place of research, with all that its prompts depend on, so that it resumes."""

    id: str  # The name of its step in the journal.
    request: Revise | Refresh
    options: Options  # In place of the run's.
    today: date
    used: Usage  # Of the run's caps, when it was asked for.


class ChangedBlock(Record, frozen=True):
    """A block that a revision changed. One of the texts is empty if the block is new or has gone."""

    section: str
    line: int  # In the new version.
    before: str
    after: str


class Revisited(Record, frozen=True):
    """A source that was read again."""

    number: int
    url: str
    state: Literal["unchanged", "changed", "unreachable", "skipped"]
    reason: str = ""
