"""The judgments that the stages ask for. A model makes them, or text statistics do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, Protocol

from engine.gates.evidence import Case
from engine.reading.passages import Passage
from engine.report.tree import Block
from engine.search.base import Hit
from store.records.analysis import Analysis
from store.records.brief import Brief, Question
from store.records.dossier import Dossier
from store.records.evidence import BlockType, ClaimKind, Page, Polarity, Tier
from store.records.plan import Plan, Query, Section
from store.records.report import Judgment, Statement
from store.records.state import Reframing, Rejected


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The passages of a page that best match a section, in the page's order."""

    page: Page
    passages: tuple[Passage, ...]


@dataclass(frozen=True, slots=True)
class Pick:
    """A claim, and the span of an excerpt's page that says it. Code cuts the quote."""

    excerpt: int  # Its index among those shown.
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
    tiers: dict[int, tuple[Tier, str]] = field(default_factory=dict)  # By excerpt: its tier, and why.


@dataclass(frozen=True, slots=True)
class Reflection:
    answered: frozenset[str]  # The sections whose question is answered, with no promising lead left open.
    queries: tuple[Query, ...]  # For the next round, best first within each section.
    missing: dict[str, tuple[str, ...]] = field(default_factory=dict)  # By section.
    so_far: dict[str, str] = field(default_factory=dict)  # By section, the answer as it stands.
    criteria_met: tuple[int, ...] = ()  # From 1.
    dead_ends: tuple[Rejected, ...] = ()
    wrong_frame: Reframing | None = None


@dataclass(frozen=True, slots=True)
class Part:
    """A part of the report that an analyst writes. An exhibit is a playbook's, and is laid out by code."""

    kind: Literal["summary", "overview", "exhibit", "section", "conclusion"]
    heading: str
    section: Section | None = None


class Analyst(Protocol):
    async def plan(self, brief: Brief, today: date, scouted: Sequence[Hit]) -> tuple[Plan, tuple[Question, ...]]:
        """The plan on the best reading, and the questions to ask if the brief is vague.

        The stage fills in the depth, the budget and the built-in phrases.
        """

    async def translate(self, texts: dict[str, str], language: str) -> dict[str, str]:
        """Under the same keys, whatever it can translate."""

    async def pick_evidence(self, dossier: Dossier, section: Section, excerpts: Sequence[Excerpt]) -> Reading:
        """`dossier` is the state at the round's start."""

    async def reflect(self, dossier: Dossier) -> Reflection:
        """`dossier` includes the round just ended, with its leads."""

    async def analyse(self, dossier: Dossier) -> Analysis: ...

    async def write(self, dossier: Dossier, part: Part, on_text: Callable[[str], None]) -> list[Block]:
        """Sentences name claims and conclusions in `refs`; code turns those into citations and labels."""

    async def rewrite(self, dossier: Dossier, faults: Sequence[Statement]) -> dict[str, str]:
        """By their text, new wordings for the statements that their quotes do not support.

        An empty one says that nothing true is left of it.
        """

    async def judge(self, cases: Sequence[Case]) -> list[Judgment | None]:
        """None where it cannot say."""
