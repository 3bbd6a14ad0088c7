"""Rows within a table that change its header for the rows under them."""

import re
from collections import Counter
from collections.abc import Iterator

from engine.reading.pdf.tables.cells import Cells
from engine.reading.pdf.tables.chunks import Chunk, mask
from engine.reading.pdf.tables.columns import Extent

YEAR = re.compile(r"\b(?:19|20)\d\d\b")
Names = list[list[Chunk]]  # For each column, the lines of its header.


def sections(
    names: Names, rows: list[Cells], columns: list[Extent]
) -> Iterator[tuple[Names, list[Cells], list[Chunk]]]:
    """Each part's header, its rows, and the row that opened it: a new period, or a title centred over the figures."""
    start, opener = 0, list[Chunk]()
    periods = Counter(mask(row[0][0].text) for row in rows if row.keys() == {0} and YEAR.search(row[0][0].text))
    for number, row in enumerate(rows[:-1]):
        if not names or len({cell[0] for cell in row.values()}) > 1 or len(cell := row[min(row)]) > 1:
            continue
        new = renamed(names, cell[0], columns, opener)
        if not new and periods[mask(cell[0].text)] > 1:
            new = [[*names[0], *cell], *names[1:]]
        if new:
            if number > start:
                yield names, rows[start:number], opener
            elif opener or start:
                continue
            names, start, opener = new, number + 1, cell
    yield names, rows[start:], opener


def renamed(names: Names, label: Chunk, columns: list[Extent], opener: list[Chunk]) -> Names | None:
    """The label takes the place of a header that differs only in its numbers, or that stood over all the figures."""
    every = {chunk for name in names for chunk in name}
    over_figures = label.reach[0] > columns[0].right and label.kind != "figure" and len(columns) > 2
    old = {chunk for chunk in every if mask(chunk.text) == mask(label.text) != label.text}
    if (len(old) == 1 and all(old <= set(name) for name in names[1:])) or (old and old <= set(names[0])):
        return [[label if chunk in old else chunk for chunk in name] for name in names]
    if not over_figures or abs(label.middle - (columns[1].left + columns[-1].right) / 2) > 4 * label.size:
        return None
    old = {name[-1] for name in names if name and all(name[-1] in other for other in names[1:])} | set(opener)
    return [names[0], *([*(chunk for chunk in name if chunk not in old), label] for name in names[1:])]
