"""Shares a document out among slides. PowerPoint lays no text out for a program, so heights are estimated."""

import math
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from engine.exports.document.charts import Chart, charts_of
from engine.exports.document.parts import Document, DocumentLine, DocumentPart, marked, text_of
from engine.report.phrases import filled

# In points.
WIDTH, HEIGHT = 848, 384
TEXT_SIZE, TABLE_SIZE, CODE_SIZE, SOURCE_SIZE = 17, 13, 12, 11
INDENT, GAP, PADDING = 22, 10, 6
LEADING, WIDE_LEADING = 1.22, 1.35  # Japanese and Chinese fonts have taller lines.
SLIDES_PER_SECTION, MOST_FOR_TABLES = 2, 6  # Unless the brief asks for a number of slides.
CODE_LINES = 12


@dataclass(frozen=True, slots=True)
class SlideItem:
    """A bullet, a piece of code or a table row."""

    line: DocumentLine
    under: DocumentPart | None = None  # Its subheading.
    table: DocumentPart | None = None


@dataclass(frozen=True, slots=True)
class SlideSection:
    heading: str
    items: tuple[SlideItem, ...]


@dataclass(frozen=True, slots=True)
class Slide:
    heading: str
    items: tuple[SlideItem, ...]
    left_out: tuple[SlideItem, ...] = ()  # These go into its notes.
    chart: Chart | None = None


def slides_of(document: Document, count: int) -> list[Slide]:
    """Lays out the slides after the title slide: `count` of them, or with 0 as many as the report needs."""
    sections = sections_of(document)
    needs = [len(pages_of(section.items)) for section in sections]
    if count:
        shares = shared_out(count, sections, needs, document)
    else:
        shares = [min(need, most_slides(section)) for section, need in zip(sections, needs, strict=True)]
    slides: list[Slide] = []
    for section, share in zip(sections, shares, strict=True):
        kept = best_of(section.items, share)
        for n, page in enumerate(spread(kept, share)):
            again = filled(document.phrases["export_continued"], heading=section.heading)
            subheading = page[0].table and page[0].under  # Text shows its own.
            title = f"{section.heading}: {subheading.text}" if subheading else again if n else section.heading
            slides.append(Slide(title, page))
        if slides:
            shown = set(map(id, kept))
            rest = tuple(item for item in section.items if id(item) not in shown)
            slides[-1] = replace(slides[-1], left_out=slides[-1].left_out + rest)
        tables = (piece[0].table for piece in pieces_of(section.items) if piece[0].table and not count)
        charts = (chart for table in tables for chart in charts_of(table) if chart.kind == "bars")
        slides += (Slide(f"{section.heading}: {chart.title}", (), chart=chart) for chart in charts)
    return slides


def most_slides(section: SlideSection) -> int:
    """The most slides that a section gets. Tables get more, since prose can be cut but half a table misleads."""
    for_tables = len(pages_of([item for item in section.items if item.table]))
    return for_tables if is_sources(section) else max(SLIDES_PER_SECTION, min(for_tables, MOST_FOR_TABLES))


def sections_of(document: Document) -> list[SlideSection]:
    groups: list[tuple[str, list[SlideItem]]] = [(document.title, [])]
    under = None
    for part in document.parts:
        if part.level in (1, 2):
            groups.append((part.text, []))
            under = None
        elif part.level:
            under = part
        elif part.kind in ("table", "sources"):
            groups[-1][1].extend(SlideItem(line, under, part) for line in part.lines[1:])
        elif part.kind in ("text", "quote"):
            groups[-1][1].extend(SlideItem(piece, under) for line in part.lines for piece in bullets_of(line))
    sections: list[SlideSection] = []
    for heading, items in groups:
        # That no contradiction was found is worth a line among the gaps, and no slide.
        if sections and is_none_found(sections[-1], document) and heading == document.phrases["gaps"]:
            items += sections.pop().items
        if items:
            sections.append(SlideSection(heading, tuple(items)))
    return sections


def is_none_found(section: SlideSection, document: Document) -> bool:
    return [text_of(item.line.stretches) for item in section.items] == [document.phrases["no_contradictions"]]


def bullets_of(line: DocumentLine) -> Iterator[DocumentLine]:
    if line.code is not None:
        rows = line.code.splitlines()
        yield from (DocumentLine((), code="\n".join(rows[n : n + CODE_LINES])) for n in range(0, len(rows), CODE_LINES))
    elif line.bullet and line.bullet != "•":
        yield line
    else:
        yield from (DocumentLine(((stretch,),), "•", max(line.depth, 1)) for stretch in line.stretches)


def is_sources(section: SlideSection) -> bool:
    return any(item.line.anchor for item in section.items)


def shared_out(count: int, sections: Sequence[SlideSection], needs: Sequence[int], document: Document) -> list[int]:
    """Shares `count` slides out: first to the summary, findings and sources, then to the most cramped section."""

    def urgency(n: int) -> int:
        section, phrases = sections[n], document.phrases
        cited = any(stretch.cites for item in section.items for stretch in item.line.stretches)
        if n < 2 or (cited and section.heading == phrases["conclusion"]):
            return 0 if n == 0 else 1
        return 2 if is_sources(section) else 3 if cited else 4 if section.heading == phrases["gaps"] else 5

    shares = [0] * len(sections)
    for n in sorted(range(len(sections)), key=urgency)[:count]:
        shares[n] = 1
    while sum(shares) < count and (open_ := [n for n, s in enumerate(sections) if shares[n] < len(s.items)]):
        shares[max(open_, key=lambda n: (needs[n] > shares[n], height_of(sections[n].items) / shares[n]))] += 1
    return shares


def best_of(items: Sequence[SlideItem], slides: int) -> list[SlideItem]:
    """The items that fit: tables and steps, then the first under each subheading, then the second, and so on."""
    seen: Counter[int] = Counter()
    ranks = []
    for item in items:
        seen[id(item.under)] += 1
        ranks.append(0 if item.table or item.line.bullet[:1].isdigit() else seen[id(item.under)])
    ranked = sorted(range(len(items)), key=ranks.__getitem__)

    def best(count: int) -> list[SlideItem]:
        return [items[n] for n in sorted(ranked[:count])]

    return best(bisect_right(range(1, len(items) + 1), slides, key=lambda count: len(pages_of(best(count)))))


def spread(items: Sequence[SlideItem], slides: int) -> list[tuple[SlideItem, ...]]:
    """Spreads the items over the slides as evenly as they will go."""
    rooms = range(GAP, HEIGHT, GAP)
    least = bisect_left(rooms, True, key=lambda room: len(pages_of(items, room)) <= slides)
    return pages_of(items, (*rooms, HEIGHT)[least])


def pages_of(items: Sequence[SlideItem], room: float = HEIGHT) -> list[tuple[SlideItem, ...]]:
    pages: list[tuple[SlideItem, ...]] = []
    for item in items:
        if pages and can_share(page := (*pages[-1], item)) and height_of(page) <= room:
            pages[-1] = page
        else:
            pages.append((item,))
    return pages


def pieces_of(items: Sequence[SlideItem]) -> list[list[SlideItem]]:
    """Groups the items into runs of text, and tables."""
    return [list(piece) for _, piece in groupby(items, lambda item: id(item.table))]


def can_share(items: Sequence[SlideItem]) -> bool:
    """Whether the items can share a slide: one text and one table, whose subheading only the title can show."""
    if items[-1].table and items[-1].under is not items[0].under:
        return False
    is_table = [piece[0].table is not None for piece in pieces_of(items)]
    return len(is_table) == len(set(is_table))


def height_of(items: Sequence[SlideItem], scale: float = 1) -> float:
    return sum(piece_height(piece, scale) + 2 * GAP for piece in pieces_of(items)) - 2 * GAP


def piece_height(items: Sequence[SlideItem], scale: float) -> float:
    if table := items[0].table:
        return sum(row_height(line, table, scale) for line in (table.lines[0], *(item.line for item in items)))
    subheadings = sum(under is not None for under, _ in groupby(item.under for item in items))
    height = subheadings * (TEXT_SIZE * scale * LEADING + GAP)
    for line in (item.line for item in items):
        text = marked(line.stretches) if line.code is None else line.code
        size = TEXT_SIZE if line.code is None else CODE_SIZE * 1.1
        height += text_height(text, size * scale, WIDTH - INDENT * line.depth) + GAP
    return height


def table_size(table: DocumentPart) -> float:
    return SOURCE_SIZE if table.kind == "sources" or len(table.widths) > 5 else TABLE_SIZE


def row_height(line: DocumentLine, table: DocumentPart, scale: float = 1) -> float:
    cells = zip(line.cells, table.widths, strict=True)
    size = table_size(table) * scale
    return max(text_height(marked(cell), size, WIDTH * share - 2 * PADDING) for cell, share in cells) + 2 * PADDING


def text_height(text: str, size: float, width: float) -> float:
    def height(row: str) -> float:
        wide = 0 if row.isascii() else sum(unicodedata.east_asian_width(letter) in "WF" for letter in row)
        lines = max(1, math.ceil((wide + 0.5 * (len(row) - wide)) * size / max(width - size, size)))
        return lines * size * (WIDE_LEADING if wide else LEADING)

    return sum(map(height, text.split("\n")))
