"""A report as blocks of sentences. A draft, a saved file and an export all go through this tree."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from engine.report.inline import escape, plain
from store.records.evidence import Basis

BlockKind = Literal["heading", "paragraph", "list", "quote", "table", "code", "rule", "front matter"]
Place = tuple[int, int, int, int]  # Block, row, cell, sentence.


@dataclass(frozen=True, slots=True, order=True)
class Citation:
    source: int
    page: int = 0


@dataclass(frozen=True, slots=True)
class Sentence:
    markup: str  # Inline Markdown, without its marker.
    citations: tuple[Citation, ...] = ()
    label: Basis | None = None
    unchecked: bool = False
    refs: tuple[str, ...] = ()  # In a draft: the ids of the claims and conclusions that it states.
    line: int = 0
    mark: str = ""  # In an audit: its verdict, in capitals.
    notes: tuple[str, ...] = ()  # What code tells of its sources: "dated 2026-01", "undated", "OCR".
    borrows: bool = field(default=False, compare=False)  # As parsed, it had no marker of its own.

    @classmethod
    def of(cls, text: str, *refs: str) -> Self:
        """A sentence from plain text, which stays plain whatever it holds. With no refs it is about the research."""
        return cls(escape(text), refs=refs)

    @property
    def text(self) -> str:
        return plain(self.markup)

    @property
    def sources(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(citation.source for citation in self.citations))


Cell = tuple[Sentence, ...]


@dataclass(frozen=True, slots=True)
class Row:
    """A paragraph, a list item or a table row."""

    cells: tuple[Cell, ...]
    prefix: str = ""  # What opens its line: "- ", "  1. ", "> ", "## ".
    code: str | None = None  # A code block instead of cells.
    language: str = ""


@dataclass(frozen=True, slots=True)
class Block:
    """A top-level block. A table's first row holds its headers."""

    kind: BlockKind
    rows: tuple[Row, ...]
    lines: tuple[int, int] = (0, 0)  # In the parsed text: the first, and the one after the last, from 0.
    raw: str = ""  # As parsed, with the blank lines after it. An unedited block is written back as this.

    @property
    def level(self) -> int:
        return self.rows[0].prefix.count("#") if self.kind == "heading" else 0

    @property
    def is_proposal(self) -> bool:
        return self.kind == "quote" and any(sentence.label == "PROPOSED" for sentence in self.sentences)

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for row in self.rows for cell in row.cells for sentence in cell]


def heading(level: int, text: str) -> Block:
    title = Sentence("\\#") if plain(escape(text)) == "#" else Sentence.of(text)  # A lone # would close it.
    return Block("heading", (Row(((title,),), "#" * level + " "),))


def paragraph(sentences: Sequence[Sentence]) -> Block:
    return Block("paragraph", (Row((tuple(sentences),)),))


def block_quote(sentences: Sequence[Sentence]) -> Block:
    return Block("quote", (Row((tuple(sentences),), "> "),))


def item_list(items: Sequence[Sequence[Sentence]]) -> Block:
    return Block("list", tuple(Row((tuple(item),), "- ") for item in items))


def table(headers: Sequence[str], rows: Sequence[Sequence[Sequence[Sentence]]]) -> Block:
    head = Row(tuple((Sentence.of(header),) for header in headers))
    return Block("table", (head, *(Row(tuple(map(tuple, row))) for row in rows)))


def code_block(code: str, language: str = "") -> Block:
    return Block("code", (Row((), code=code, language=language),))


def walk(blocks: Sequence[Block]) -> Iterator[tuple[Place, Sentence]]:
    for b, block in enumerate(blocks):
        for r, row in enumerate(block.rows):
            for c, cell in enumerate(row.cells):
                for s, sentence in enumerate(cell):
                    yield (b, r, c, s), sentence


def edit(blocks: Sequence[Block], change: Callable[[Place, Sentence], Sequence[Sentence]]) -> list[Block]:
    """Put what `change` gives in the place of each sentence. Blocks keep their index, even if left empty."""

    def edited(b: int, r: int, row: Row) -> Row:
        cells = (
            tuple(new for s, sentence in enumerate(cell) for new in change((b, r, c, s), sentence))
            for c, cell in enumerate(row.cells)
        )
        return replace(row, cells=tuple(cells))

    rows = [tuple(edited(b, r, row) for r, row in enumerate(block.rows)) for b, block in enumerate(blocks)]
    return [
        block if new == block.rows else replace(block, rows=new, raw="")
        for block, new in zip(blocks, rows, strict=True)
    ]


def section_span(blocks: Sequence[Block], title: str) -> range:
    """The blocks under the last `##` heading with this title; empty, at the end, if there is none."""
    starts = [b + 1 for b, block in enumerate(blocks) if block.level == 2 and block.text == title]
    start = starts[-1] if starts else len(blocks)
    return range(start, next((b for b in range(start, len(blocks)) if blocks[b].level in (1, 2)), len(blocks)))


def cited_sources(blocks: Sequence[Block]) -> list[int]:
    return sorted({number for _, sentence in walk(blocks) for number in sentence.sources})
