"""What happened in a round."""

from typing import Literal

from store.records.analysis import Answered
from store.records.base import Record
from store.records.plan import Query

# A search is "found" until its round ends. It is then "useful" if a result gave evidence, "thin" if those that were
# read gave none, and "unread" if none was read.
Outcome = Literal["found", "unread", "useful", "no results", "off topic", "thin", "known", "error", "withheld"]
StopReason = Literal["covered", "rounds", "queries", "tokens", "cost", "deadline", "saturated", "exhausted", "user"]
CAPS: tuple[StopReason, ...] = ("cost", "tokens", "deadline")  # The user can raise these.
CUT_SHORT: tuple[StopReason, ...] = ("user", *CAPS)
SKIPS_LISTED = 20  # Of each kind of file that was not read, in a survey.


class Search(Record, frozen=True):
    query: Query
    outcome: Outcome
    new: int = 0  # Results worth reading that the run did not have.
    providers: tuple[str, ...] = ()  # Those that answered.
    errors: tuple[str, ...] = ()
    private: tuple[str, ...] = ()  # Its words from the user's own sources, for which it was not sent out.
    further: bool = False  # The researcher thought of it, so it is paid from the budget's allowance.
    lacking: tuple[str, ...] = ()  # If it was useful, its words that none of the pages read from it has.

    @property
    def summary(self) -> str:
        lack = f", but those of its results that were read lack: {', '.join(self.lacking)}"
        return self.outcome + lack * bool(self.lacking)

    @property
    def made(self) -> bool:
        """Whether any provider answered it. With none to ask, a query is only written down."""
        return bool(self.providers)

    @property
    def planned(self) -> bool:
        return not self.further and self.query.purpose != "retry"


class Skip(Record, frozen=True):
    url: str
    title: str
    reason: str


class FolderSurvey(Record, frozen=True):
    """What of a folder was not read. Long lists keep only their first entries."""

    path: str
    files: int  # All that should have been read.
    lost: float = 0  # How many of them were not, with parts of files as fractions.
    unread: tuple[Skip, ...] = ()
    unread_count: int = 0
    left_out: tuple[Skip, ...] = ()  # On purpose: secrets, what git ignores, and Footnote's own outputs.
    left_out_count: int = 0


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
    unread: int = 0  # The points that `coverage` has lost to what could not be read.
    missing: dict[str, tuple[str, ...]] = {}  # By section, what its researcher looked for and did not find.
    answered: dict[str, Answered] = {}  # By section, whether its researcher holds it to be answered.
