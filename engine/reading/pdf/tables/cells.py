"""The chunks of a line or a row, each under its column."""

from collections import defaultdict
from collections.abc import Collection

from engine.reading.pdf.tables.chunks import Chunk, TextLine
from engine.reading.pdf.tables.columns import Extent, nearest, touched

Cells = dict[int, list[Chunk]]  # By column, the lines of each cell.


def mostly_figures(chunks: list[Chunk]) -> bool:
    kinds = [chunk.kind for chunk in chunks]
    return kinds.count("figure") + kinds.count("year") > kinds.count("words") or set(kinds) == {"blank"}


def height(cells: Cells) -> float:
    return max(cell[0].waist for cell in cells.values())


def merged(lines: list[Cells]) -> Cells:
    cells: Cells = defaultdict(list)
    for line in lines:
        for number, chunks in line.items():
            cells[number] += chunks
    return dict(cells)


def placed(line: TextLine, columns: list[Extent], numeric: Collection[int] = ()) -> Cells:
    """A cell stands in each column that it covers. A label that runs on across the table stays in the first."""
    cells: Cells = {}
    own = [nearest(chunk, columns) for chunk in line]
    for chunk, best in zip(line, own, strict=True):
        numbers = touched(chunk, columns) or [best]
        if len(numbers) > 1:
            free = [n for n in numbers if n == best or n not in own]
            if chunk is line[0] and (numbers[0] == 0 or (len(line) == 1 and not chunk.cell)):
                numbers = [0]
            else:
                covered = [n for n in free if chunk.left < columns[n].middle < chunk.right and chunk.kind == "words"]
                numbers = free if chunk.cell else covered or [best]
        elif len(line) == 1 and len(columns) > 2 and not chunk.cell and chunk.kind == "words" and best:
            centred = any(
                abs(chunk.middle - (first.left + columns[-1].right) / 2) < 2 * chunk.size for first in columns[:2]
            )
            numbers = [0] if centred and (best in numeric or not touched(chunk, columns)) else numbers
        for number in numbers:
            cells.setdefault(number, []).append(chunk)
    return cells


def is_over(chunk: Chunk, column: Extent) -> bool:
    return column.shared(chunk.left, chunk.right) > 0.15 * min(chunk.right - chunk.left, column.right - column.left)


def is_aligned(one: Chunk, other: Chunk) -> bool:
    offsets = (one.left - other.left, one.middle - other.middle, one.right - other.right)
    return min(map(abs, offsets)) < 0.4 * one.size
