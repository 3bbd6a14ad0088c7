"""The parts of a document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from engine.exports.document.spans import Span

TONES = {"VERIFIED": "good", "SOURCED": "muted", "REASONED": "accent", "ESTIMATED": "accent", "PROPOSED": "accent"}
SIGNS = {"SOURCED": "°"}


@dataclass(frozen=True, slots=True)
class ShownQuote:
    text: str
    link: str  # To the passage in the live page; empty for a file.
    page: int | None = None


@dataclass(frozen=True, slots=True)
class ListedSource:
    number: int
    title: str
    address: str
    link: str
    details: str  # Publisher, author and date.
    tier: str
    accessed: str


@dataclass(frozen=True, slots=True)
class Cite:
    source: int
    text: str  # "3", or "3, p. 12".
    excerpts: tuple[ShownQuote, ...] = ()
    link: str = ""


@dataclass(frozen=True, slots=True)
class Tag:
    """A basis label, or what is wrong with a statement."""

    text: str
    colour: str
    note: str = ""
    sign: str = ""  # Drawn in place of the text, so lightly that the prose reads on.

    @property
    def span(self) -> Span:
        return Span(self.sign or f"\u00a0{self.text.upper()}", bold=self.colour != "muted", colour=self.colour)


@dataclass(frozen=True, slots=True)
class CitedStretch:
    """Consecutive sentences that share their citations, basis and standing."""

    spans: tuple[Span, ...]
    cites: tuple[Cite, ...] = ()
    tags: tuple[Tag, ...] = ()
    doubted: bool = False

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    @property
    def marked_text(self) -> str:
        marks = ["".join(f"[{cite.text}]" for cite in self.cites), *(tag.sign or f"[{tag.text}]" for tag in self.tags)]
        return " ".join(filter(None, (self.text, *marks)))


Text = tuple[CitedStretch, ...]


@dataclass(frozen=True, slots=True)
class DocumentLine:
    """A paragraph, a list item, a code block or a table row."""

    cells: tuple[Text, ...]
    bullet: str = ""  # "•", "3." or a check box.
    depth: int = 0  # How many lists it is in.
    code: str | None = None
    anchor: int = 0  # The source whose entry this is.
    leads: bool = False  # It must not be the last thing on a page.

    @property
    def stretches(self) -> list[CitedStretch]:
        return [stretch for cell in self.cells for stretch in cell]


@dataclass(frozen=True, slots=True)
class DocumentPart:
    """A table's first line holds its headers. A note is small print, and an alert says that the gates failed."""

    kind: Literal["heading", "text", "quote", "table", "sources", "note", "alert", "rule"]
    lines: tuple[DocumentLine, ...] = ()
    level: int = 0
    widths: tuple[float, ...] = ()  # Of a table's columns, as shares.

    @property
    def text(self) -> str:
        return " ".join(text_of(line.stretches) for line in self.lines)


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    byline: str
    standing: Tag  # How many statements were confirmed.
    language: str
    parts: tuple[DocumentPart, ...]
    references: dict[int, ListedSource]
    phrases: dict[str, str]

    def stretches(self) -> Iterator[CitedStretch]:
        return (stretch for part in self.parts for line in part.lines for stretch in line.stretches)


def text_of(stretches: Sequence[CitedStretch]) -> str:
    return " ".join(stretch.text for stretch in stretches)


def marked(stretches: Sequence[CitedStretch]) -> str:
    return " ".join(stretch.marked_text for stretch in stretches)


def plain_line(*spans: Span) -> DocumentLine:
    return DocumentLine(((CitedStretch(spans),),))


def heading_part(level: int, text: str) -> DocumentPart:
    return DocumentPart("heading", (plain_line(Span(text)),), level)
