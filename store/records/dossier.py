"""Everything that a run knows, as one value."""

from store.records.analysis import Analysis
from store.records.audit import AuditedText
from store.records.base import Record
from store.records.derived import Derived
from store.records.evidence import BEARS, Claim, Note, Source
from store.records.orders import Continue, Reframe
from store.records.plan import Looked, Plan, Query
from store.records.report import Grounds, Judgment
from store.records.rounds import Coverage, FolderSurvey, Round, Search
from store.records.run import Run
from store.records.state import ResearchState
from store.records.workings import Workings


class Agenda(Record, frozen=True):
    """What the user's orders have left for the next steps to do."""

    queries: tuple[Query, ...] = ()  # For the next round, before any others.
    directions: tuple[Continue | Reframe, ...] = ()  # Still to be planned.
    named: tuple[str, ...] = ()  # The brief's sources that have been taken in.
    first_round: int = 1  # Of the present line of work.
    approved: bool = False  # The user has seen the plan.
    shown: tuple[str, ...] = ()  # Private queries that the user was asked about,
    cleared: tuple[str, ...] = ()  # and those of them that may be sent.


class SetAside(Record, frozen=True):
    """What distrust took out of the evidence, kept so that it can be undone."""

    claims: tuple[Claim, ...] = ()  # Each with only the quotes that it lost.
    analysis: Analysis = Analysis()  # As it was,
    edition: int = 0  # in this edition.


class Dossier(Record, frozen=True):
    run: Run
    plan: Plan
    rounds: tuple[Round, ...] = ()
    sources: dict[int, Source] = {}  # By number.
    claims: dict[str, Claim] = {}  # By id.
    notes: tuple[Note, ...] = ()
    analysis: Analysis = Analysis()
    grounds: dict[str, Grounds] = {}  # By the sentence's text.
    judgments: dict[str, Judgment] = {}  # By the digest of the case.
    agenda: Agenda = Agenda()
    folders: tuple[FolderSurvey, ...] = ()
    state: ResearchState = ResearchState()
    workings: Workings = Workings()
    draft: str = ""  # The report's prose in Markdown, without its frame.
    returned: int = 0  # How many claims there were when a review last sent the research back.
    rendered: tuple[str, ...] = ()  # The keys of the sentences that code has put into the body.
    calculated: dict[str, tuple[Derived, ...]] = {}  # By a sentence's text; or its key, if it is nothing but the value.
    audit: AuditedText = AuditedText()
    looked: Looked = Looked()
    set_aside: SetAside = SetAside()

    @property
    def searches(self) -> list[Search]:
        return [search for round in self.rounds for search in round.searches]

    @property
    def planned_searches(self) -> int:
        return sum(search.planned for search in self.searches)

    @property
    def still_missing(self) -> dict[str, tuple[str, ...]]:
        """By section, what its latest researcher looked for and did not find."""
        latest = {section: missing for round in self.rounds for section, missing in round.missing.items()}
        return {section.id: latest[section.id] for section in self.plan.sections if latest.get(section.id)}

    @property
    def coverage(self) -> dict[str, Coverage]:
        """By section, after the last round."""
        return {cover.section: cover for round in self.rounds[-1:] for cover in round.sections}

    @property
    def challenged(self) -> bool:
        """Whether the present line of work has looked for evidence against its findings."""
        rounds = self.rounds[self.agenda.first_round - 1 :]
        return any(search.query.purpose == "refute" for round in rounds for search in round.searches)

    @property
    def refuting_searches(self) -> list[Search]:
        """The searches for counter-evidence that worked, and were not for a frame since discarded."""
        sections = {id for section in self.plan.sections for id in (section.id, *section.merged)}
        refuting = (search for search in self.searches if search.query.purpose == "refute")
        made = (search for search in refuting if search.outcome not in ("error", "withheld"))
        return [search for search in made if search.query.section in sections]

    @property
    def refuting_claims(self) -> list[Claim]:
        return [claim for claim in self.claims.values() if claim.polarity == "refutes"]

    def claims_in(self, section: str) -> list[Claim]:
        return [claim for claim in self.claims.values() if claim.section == section]

    @property
    def has_evidence(self) -> bool:
        """Whether any claim bears on the question."""
        return any(self.bearing_on(section.id) for section in self.plan.sections)

    def bearing_on(self, section: str) -> list[Claim]:
        """A section's claims, without those that are only the nearest to be found."""
        return [claim for claim in self.claims_in(section) if claim.weight >= BEARS]
