"""The judgments that are asked for after the report. A model makes them, or text statistics do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from engine.report.tree import Place
from store.records.dossier import Dossier
from store.records.evidence import Quote
from store.records.report import Statement


@dataclass(frozen=True, slots=True)
class Line:
    """A statement of a report that is being revised."""

    statement: Statement
    section: str  # Its heading.
    layout: str = ""  # "list item", or for a cell its headers.
    trouble: str = ""  # Why it cannot stay as it is.
    quotes: tuple[Quote, ...] = ()  # What it can rest on today.
    successors: tuple[Quote, ...] = ()  # Those of them that took the place of a quote that changed.


@dataclass(frozen=True, slots=True)
class Direction:
    question: str
    queries: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Scope:
    blocks: frozenset[int]
    directions: tuple[Direction, ...]


@dataclass(frozen=True, slots=True)
class Wording:
    markup: str
    quotes: tuple[Quote, ...]
    inference: bool = False


@dataclass(frozen=True, slots=True)
class Edit:
    """`correct` changes what the report held to be true; `reword` does not. Either may leave nothing."""

    place: Place
    action: Literal["reword", "correct", "add"]
    wording: Wording | None


@dataclass(frozen=True, slots=True)
class Redraft:
    edits: tuple[Edit, ...] = ()
    closed_gaps: tuple[str, ...] = ()  # Their topics.


@dataclass(frozen=True, slots=True)
class Turn:
    question: str
    answer: str


@dataclass(frozen=True, slots=True)
class Restated:
    question: str  # It stands without the conversation.
    words: str  # To find passages by.


@dataclass(frozen=True, slots=True)
class Answer:
    sentences: tuple[Wording, ...] = ()  # None: it is not in these sources.
    missing: str = ""  # A part of the question that they leave open.
    quoted: bool = False  # Each is a quote, and stands alone.


class Editor(Protocol):
    async def scope(self, dossier: Dossier, instruction: str, lines: Sequence[Line], *, fixed: bool) -> Scope:
        """The blocks that the instruction is about, and what to research. With `fixed`, it is about all of `lines`."""

    async def redraft(
        self, dossier: Dossier, instruction: str, lines: Sequence[Line], offered: Sequence[Quote]
    ) -> Redraft:
        """`offered` holds the quotes that the report does not use yet, best first."""

    async def restate(self, dossier: Dossier, turns: Sequence[Turn], titles: Sequence[str]) -> Restated: ...

    async def answer(self, dossier: Dossier, words: str) -> Answer:
        """From the dossier's sources alone."""
