"""What an analyst is given, and gives back, when it reviews, revises or answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from engine.gates.verdicts import evidence_of
from engine.models.calls import Few, Several
from engine.report.inline import escape
from engine.report.markers import marker_of
from engine.report.tree import Block, Place, Sentence, walk
from engine.text.passages import passages_in
from store.records.analysis import Answered
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.evidence import Quote
from store.records.report import Statement


@dataclass(frozen=True, slots=True)
class ReportLine:
    """A statement of a report that is being revised."""

    statement: Statement
    section: str  # Its heading.
    layout: str = ""  # "list item", or for a cell its headers.
    trouble: str = ""  # Why it cannot stay as it is.
    quotes: tuple[Quote, ...] = ()  # What it can rest on today.
    successors: tuple[Quote, ...] = ()  # Those of them that took the place of a quote that changed.
    code: str = ""  # What follows it.
    subheading: str = ""

    @property
    def heading(self) -> str:
        return " > ".join(filter(None, (self.section, self.subheading)))


@dataclass(frozen=True, slots=True)
class Direction:
    question: str
    queries: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Scope:
    blocks: frozenset[int]
    directions: tuple[Direction, ...]


@dataclass(frozen=True, slots=True)
class NewWording:
    markup: str
    quotes: tuple[Quote, ...]
    inference: bool = False


@dataclass(frozen=True, slots=True)
class Edit:
    """`correct` changes what the report held to be true; `reword` does not. Either may leave nothing."""

    place: Place
    action: Literal["reword", "correct", "add"]
    wording: NewWording | None


@dataclass(frozen=True, slots=True)
class NewText:
    """Blocks to follow the one at the index `after`, or to replace all from `replaces_from` to that one."""

    after: int
    replaces_from: int | None
    blocks: tuple[Block, ...]
    quotes: dict[str, Quote]  # By the ids that its sentences name.


@dataclass(frozen=True, slots=True)
class Redraft:
    edits: tuple[Edit, ...] = ()
    closed_gaps: tuple[str, ...] = ()  # Their topics.
    texts: tuple[NewText, ...] = ()
    not_done: str = ""  # In a model's words.
    dropped: int = 0  # Changes that named no statement or no quote.


@dataclass(frozen=True, slots=True)
class Turn:
    question: str
    answer: str


@dataclass(frozen=True, slots=True)
class Restated:
    question: str  # It stands without the conversation.
    words: str  # To find passages by.


@dataclass(frozen=True, slots=True)
class SourcedAnswer:
    sentences: tuple[NewWording, ...] = ()  # With `no`, the nearest passages.
    answered: Answered = "no"
    missing: str = ""  # A part of the question that they leave open.
    quoted: bool = False  # Each is a quote, and stands alone.


class RaisedObjection(Record, frozen=True):
    sentences: Several[int]
    text: str


class Critique(Record, frozen=True):
    objections: Several[RaisedObjection]
    slips: Few[RaisedObjection] = ()


class CriterionAudit(Record, frozen=True):
    number: int
    sentences: Several[int]
    met: bool
    effect: str = ""
    queries: Few[str] = ()


class SentenceEdit(Record, frozen=True):
    sentence: int
    text: str
    quotes: Several[str] = ()
    inference: bool = False


class Cut(Record, frozen=True):
    """An editor's change to a sentence that repeats another."""

    sentence: int
    repeats: int
    text: str = ""


class CodeEdit(Record, frozen=True):
    old: str
    new: str


class ObjectionAnswer(Record, frozen=True):
    number: int
    edits: Several[SentenceEdit]
    response: str
    code: Few[CodeEdit] = ()


def numbered(body: Sequence[Block]) -> dict[int, tuple[Place, Sentence]]:
    """The sentences that a review can name. Headings, labels and cells that code has filled have no number."""
    own = ((p, s) for p, s in walk(body) if s.citations or (marker_of(s) and body[p[0]].kind != "table"))
    return dict(enumerate(own, 1))


class StepResponse(Record, frozen=True):
    number: int
    changed: bool
    response: str


def as_quotation(quote: Quote, dossier: Dossier) -> NewWording:
    return NewWording(escape(f"“{evidence_of(quote, dossier).quote}”"), (quote,))


def is_no_code(quote: Quote, dossier: Dossier) -> bool:
    inside = passages_in(dossier.sources[quote.source].page.text, quote.start, quote.end)
    return all(passage.kind != "code" for passage in inside)
