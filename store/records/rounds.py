"""What happened in a round."""

from typing import Literal

from store.records.base import Record
from store.records.plan import Query

Outcome = Literal["useful", "no results", "off topic", "thin", "known", "error"]
StopReason = Literal["covered", "rounds", "queries", "tokens", "cost", "deadline", "saturated", "exhausted", "user"]
CAPS: tuple[StopReason, ...] = ("cost", "tokens", "deadline")  # The user can raise these.
CUT_SHORT: tuple[StopReason, ...] = ("user", *CAPS)


class Search(Record, frozen=True):
    query: Query
    outcome: Outcome
    new: int = 0  # Results worth reading that the run did not have.
    providers: tuple[str, ...] = ()  # Those that answered.
    errors: tuple[str, ...] = ()


class Skip(Record, frozen=True):
    url: str
    title: str
    reason: str


class Coverage(Record, frozen=True):
    section: str
    percent: int
    sufficient: bool
    claims: int
    sources: int
    missing: tuple[str, ...] = ()
    answered: bool = False


class Round(Record, frozen=True):
    number: int
    searches: tuple[Search, ...]
    skipped: tuple[Skip, ...]
    reads: int
    read_for: dict[str, tuple[int, ...]]  # By section, the sources that its researcher read.
    leads: tuple[Query, ...] = ()
    coverage: int = 0
    sections: tuple[Coverage, ...] = ()
    next_queries: tuple[Query, ...] = ()
