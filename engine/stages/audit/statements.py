"""The statements of an audited report, and the citations that each answers to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from engine.gates.statements import WORD, PlacedSentence, find_statements
from engine.report.markers import LABELS, SENTENCE_END, take_markers
from engine.report.tree import Block, Citation, Place, Row
from engine.text.words import word_count
from store.records.dossier import Dossier
from store.records.report import Frame

LONGEST_TITLE = 8  # Words, of a line that only names what follows.
BY_PARAGRAPH = 0.8  # The share of its cited paragraphs that must be so.


@dataclass(frozen=True, slots=True)
class Asserted:
    found: PlacedSentence
    firmly: bool  # The report surely means these citations for it. Otherwise they only stand near it.


def statements_of(blocks: Sequence[Block], dossier: Dossier, listed: Sequence[int]) -> Iterator[Asserted]:
    """Each statement with its citations. A report that lists sources but cites none is held to them all."""
    by_paragraph = cites_by_paragraph(blocks)
    cites = any(sentence.citations for block in blocks for sentence in block.sentences) or any(map(lone_marker, blocks))
    names = {*LABELS, *(source.page.title for source in dossier.sources.values())}
    for found in find_statements(blocks, dossier, Frame()):
        sentence, block = found.sentence, blocks[found.place[0]]
        only_names = sentence.text in names and not SENTENCE_END.search(sentence.text)
        if only_names and word_count(sentence.text) <= LONGEST_TITLE:
            continue
        if sentence.citations and not sentence.borrows:
            if not is_title(found, block) or block.kind != "paragraph":
                yield Asserted(found, True)
        elif not is_title(found, block):
            near, firmly = sentence.citations, by_paragraph or bool(sentence.label)
            if not near:
                near, firmly = citations_around(blocks, found.place)
            if not near and not cites:
                near = tuple(map(Citation, listed))
            yield Asserted(replace(found, sentence=replace(sentence, citations=near)), firmly)


def is_title(found: PlacedSentence, block: Block) -> bool:
    """Whether it is a bold line, a lead-in or a table's label, which asserts nothing by itself."""
    sentence, (_, row, cell, _) = found.sentence, found.place
    if block.kind == "table":
        return row == 0 or (cell == 0 and len(block.rows[0].cells) > 1 and not SENTENCE_END.search(sentence.text))
    opens = sentence.text.endswith((":", "：")) or (sentence.markup[:2] == sentence.markup[-2:] == "**")
    return opens and word_count(sentence.text) <= LONGEST_TITLE and not any(map(str.isdigit, sentence.text[3:]))


def cites_by_paragraph(blocks: Sequence[Block]) -> bool:
    """Whether one marker at a paragraph's end is this report's way of citing all of it."""
    long = [
        row.cells[0]
        for block in blocks
        if block.kind != "table"
        for row in block.rows
        if row.cells and len(row.cells[0]) > 1
    ]
    cited = [cell for cell in long if any(sentence.citations for sentence in cell)]
    closed = sum(bool(cell[-1].citations) and all(sentence.borrows for sentence in cell[:-1]) for cell in cited)
    return closed > 1 and closed >= BY_PARAGRAPH * len(cited)


def numbers_in(markup: str) -> tuple[Citation, ...]:
    text, _, markers = take_markers(markup)
    numbers = (marker.strip("[]") for _, marker in markers)
    return () if WORD.search(text) else tuple(Citation(int(number)) for number in numbers if number.isdecimal())


def lone_marker(block: Block) -> tuple[Citation, ...]:
    """The citations of a line that holds nothing else, as under a table, list or paragraph."""
    return numbers_in(block.raw) if len(block.raw) < 200 else ()


@lru_cache(maxsize=1)
def lines_of(table: str) -> list[str]:
    return table.strip().split("\n")


def citations_of_row(block: Block, number: int) -> tuple[Citation, ...]:
    """The citations in a table row's column of sources."""
    line = lines_of(block.raw)[number + 1 : number + 2]  # The rule under the headers has a line too.
    return tuple(citation for cell in "".join(line).split("|") for citation in numbers_in(cell))


def closing_citations(row: Row) -> tuple[Citation, ...]:
    last = row.cells[-1][-1:] if row.cells else ()
    return last[0].citations if last and last[0].text.endswith((":", "：")) else ()


def citations_around(blocks: Sequence[Block], place: Place) -> tuple[tuple[Citation, ...], bool]:
    """The citations near a statement that has none, and whether they are surely meant for it."""
    b, r, c, _ = place
    block = blocks[b]
    if block.kind == "table" and (own := citations_of_row(block, r)):
        return own, True
    if b + 1 < len(blocks) and (below := lone_marker(blocks[b + 1])):
        return below, True
    led_in = block.kind in ("list", "table", "quote") and b and blocks[b - 1].rows
    if led_in and (above := closing_citations(blocks[b - 1].rows[-1])):
        return above, True
    if block.kind == "table":
        cells = (block.rows[r].cells[-1], block.rows[r].cells[0], block.rows[0].cells[c])
        return tuple(dict.fromkeys(each for cell in cells for s in cell for each in s.citations)), False
    return (), False
