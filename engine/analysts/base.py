"""The judgments that the stages ask for. A model makes them, or a ranker does."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from engine.analysts.desk import Desk
from engine.analysts.editing import (
    CriterionAudit,
    Critique,
    Cut,
    ObjectionAnswer,
    RaisedObjection,
    Redraft,
    ReportLine,
    Restated,
    Scope,
    SourcedAnswer,
    StepResponse,
    Turn,
)
from engine.journal import CutShort
from engine.playbooks.library import Library
from engine.playbooks.workings import Task
from engine.report.outline import Part
from engine.report.tree import Block
from engine.text.evidence import Case
from store.records.analysis import Analysis, Answered
from store.records.brief import Brief, Question
from store.records.collection import GridCell
from store.records.dossier import Dossier
from store.records.evidence import BlockType, ClaimKind, Page, Polarity, Quote, Tier
from store.records.plan import Looked, Plan, Query, Section
from store.records.report import Judgment, Statement
from store.records.state import Reframing, Rejected

NEAREST_SHOWN = 3  # Passages, where none answers.
FoundAt = frozenset[tuple[int, int]]  # The stretches that a search found, by page index and start.


@dataclass(frozen=True, slots=True)
class Opened:
    """The pages that a section reads in a round."""

    pages: Sequence[Page]
    found_at: FoundAt = frozenset()


@dataclass(frozen=True, slots=True)
class Pick:
    """A claim, and the span of a page that says it. Code cuts the quote."""

    page: int  # Its index among those opened.
    start: int
    end: int
    text: str
    block: BlockType = "fact"
    kind: ClaimKind = "fact"
    polarity: Polarity = "supports"
    option: str = ""
    weight: float = 0.5


@dataclass(frozen=True, slots=True)
class Reading:
    picks: tuple[Pick, ...] = ()
    leads: tuple[str, ...] = ()  # Queries worth making next, best first; a URL is read as it is.
    context: tuple[str, ...] = ()
    tiers: dict[int, tuple[Tier, str]] = field(default_factory=dict)  # By page: its tier, and why.
    missing: tuple[str, ...] = ()  # What was looked for and not found.
    answered: Answered | None = None  # Only a researcher that has chosen its own reading can say.


@dataclass(frozen=True, slots=True)
class Reflection:
    answered: frozenset[str]  # The sections whose question is answered, with no promising lead left open.
    queries: tuple[Query, ...]  # For the next round, best first within each section.
    missing: dict[str, tuple[str, ...]] = field(default_factory=dict)  # By section.
    so_far: dict[str, str] = field(default_factory=dict)  # By section, the answer as it stands.
    criteria_met: tuple[int, ...] = ()  # From 1.
    dead_ends: tuple[Rejected, ...] = ()
    wrong_frame: Reframing | None = None
    new_sections: tuple[tuple[Section, tuple[str, ...]], ...] = ()  # Each with its queries, and with no id yet.
    merges: tuple[tuple[str, str], ...] = ()  # A section, and the one that is to take it in.
    widened: frozenset[str] = frozenset()  # The sections that get another round, even if they are answered.


@dataclass(frozen=True, slots=True)
class Scouting:
    queries: tuple[str, ...] = ()
    vocabulary: tuple[str, ...] = ()


class NeedsModel(CutShort):
    def __init__(self) -> None:
        super().__init__("it needs a model")


class Analyst(ABC):
    """Makes a run's judgments. What it does not override, it does without."""

    @abstractmethod
    async def plan(self, brief: Brief, today: date, looked: Looked) -> tuple[Plan, tuple[Question, ...]]:
        """The plan on the best reading, and the questions to ask if the brief is vague.

        The stage fills in the depth, the budget and the built-in phrases.
        """

    @abstractmethod
    async def pick_evidence(self, dossier: Dossier, section: Section, opened: Opened) -> Reading:
        """Picks a section's claims from the excerpts. `dossier` is the state at the round's start."""

    @abstractmethod
    async def reflect(self, dossier: Dossier) -> Reflection:
        """Weighs what is known and proposes the next queries. `dossier` includes the round just ended."""

    @abstractmethod
    async def analyse(self, dossier: Dossier) -> Analysis: ...

    @abstractmethod
    async def write(self, dossier: Dossier, part: Part, on_text: Callable[[str], None]) -> list[Block]:
        """Writes one part. Its sentences name claims and conclusions in `refs`, which code turns into citations."""

    @abstractmethod
    async def scope(self, dossier: Dossier, instruction: str, lines: Sequence[ReportLine], *, fixed: bool) -> Scope:
        """The blocks that a revision is about, and what to research. With `fixed`, it is about all of `lines`."""

    @abstractmethod
    async def redraft(
        self, dossier: Dossier, instruction: str, lines: Sequence[ReportLine], offered: Sequence[Quote]
    ) -> Redraft:
        """A revision's edits. `offered` holds the quotes that the report does not use yet, best first."""

    @abstractmethod
    async def restate(self, dossier: Dossier, turns: Sequence[Turn], titles: Sequence[str]) -> Restated:
        """The dossier's question as it stands without the conversation before it."""

    @abstractmethod
    async def answer(self, dossier: Dossier, words: str, found_at: FoundAt) -> SourcedAnswer:
        """Answers from the dossier's sources alone."""

    @abstractmethod
    async def fill_cell(self, dossier: Dossier, column: str, words: str) -> GridCell:
        """What the dossier's one source says to a grid's column, unchecked. Raises `CutShort` at a cap."""

    async def interview(self, brief: Brief, today: date, fields: Sequence[str]) -> tuple[Question, ...] | None:
        """Questions that fit the topic, on these open fields of the brief. None leaves it to the usual ones."""
        return None

    async def scout(self, brief: Brief, today: date, *, web: bool) -> Scouting | None:
        """What to search for on the `web` before the plan. None if its plans make no use of looking."""
        return None

    async def research(self, dossier: Dossier, section: Section, desk: Desk) -> Reading | None:
        """Directs a section's reading for a round. None leaves the choice of pages to the stage."""
        return None

    def playbooks(self) -> Library:
        """The playbooks that it can follow."""
        return Library({}, {})

    async def translate(self, texts: dict[str, str], language: str) -> dict[str, str]:
        """Translates what it can of the texts, under the same keys."""
        return {}

    async def edit(self, dossier: Dossier, body: Sequence[Block]) -> Sequence[Cut]:
        """The sentences of a draft that repeat others."""
        return ()

    async def rewrite(self, dossier: Dossier, faults: Sequence[Statement]) -> dict[str, str]:
        """By their text, new wordings for unsupported statements. An empty one says that nothing true is left."""
        return {}

    async def judge(self, cases: Sequence[Case]) -> list[Judgment | None]:
        """A verdict for each case; None where it cannot say."""
        return [None] * len(cases)

    # Nothing stands in for the rest, so they raise `CallFailed`.

    async def review(self, dossier: Dossier, body: Sequence[Block], passes: Sequence[Task]) -> Critique:
        """Objects to a draft, by the playbooks' passes or else as the usual verifier."""
        raise NeedsModel

    async def audit_criteria(self, dossier: Dossier, body: Sequence[Block]) -> dict[str, CriterionAudit]:
        """By success criterion, whether the draft meets it."""
        raise NeedsModel

    async def answer_objections(
        self, dossier: Dossier, body: Sequence[Block], raised: Sequence[RaisedObjection]
    ) -> dict[int, ObjectionAnswer]:
        """By the objection's index, its edits or why there are none."""
        raise NeedsModel

    async def take_step(self, task: Task, dossier: Dossier, earlier: object = None, faults: Sequence[str] = ()) -> Any:
        """The result of a playbook's step, in the shape that it declares. `faults` are those of an `earlier` one."""
        raise NeedsModel

    async def object_to_step(self, task: Task, dossier: Dossier) -> list[str]:
        """The objections of a playbook's review pass."""
        raise NeedsModel

    async def reconsider_step(
        self, task: Task, dossier: Dossier, objections: Sequence[str]
    ) -> tuple[Any, dict[int, StepResponse]]:
        """The step's result anew, and by the objection's index its response."""
        raise NeedsModel
