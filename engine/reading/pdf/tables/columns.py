"""The columns of a table, from its ruling and from the white space that runs down through it."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.reading.pdf.ruling import PageRuling
from engine.reading.pdf.runs import Gap
from engine.reading.pdf.tables.chunks import Chunk, TextLine, kind_of


class Extent(NamedTuple):
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def shared(self, left: float, right: float) -> float:
        """Negative if they lie apart."""
        return min(self.right, right) - max(self.left, left)


def within_walls(lines: list[TextLine], ruling: PageRuling) -> list[TextLine]:
    """Gives each chunk the sides of its ruled cell, except where white space parts further columns in it."""
    left, right = min(line[0].left for line in lines), max(line[-1].right for line in lines)
    strips: dict[tuple[float, float], list[TextLine]] = defaultdict(list)
    places = sorted({wall for line in lines for wall in ruling.walls(line[0].waist) if left < wall < right})
    snapped: dict[float, float] = {}  # A double line is one wall.
    for before, wall in pairwise([-1e9, *places]):
        snapped[wall] = snapped[before] if wall - before < 3 else wall
    for line in lines:
        walls = [left - 3, *sorted({snapped[x] for x in ruling.walls(line[0].waist) if x in snapped}), right + 3]
        cells: dict[int, TextLine] = defaultdict(list)
        for chunk in line:
            cells[min(len(walls) - 1, max(1, bisect(walls, chunk.middle)))].append(chunk)
        for number, chunks in cells.items():
            strips[walls[number - 1], walls[number]].append(chunks)
    whole = strips.pop((left - 3, right + 3), [])
    taken: set[Chunk] = set()
    for sides, cell_lines in strips.items():
        if not has_columns(cell_lines):
            for first, *rest in cell_lines:
                for chunk in rest:
                    first.take(chunk)
                first.cell = (sides[0] + 2, sides[1] - 2)
                taken.update(rest)
    if strips and all(len(line) == 1 for line in whole):
        for (chunk,) in whole:
            if (walls := ruling.walls(chunk.waist)) and walls[0] < left and walls[-1] > right:
                chunk.cell = (left, right)
    return [[chunk for chunk in line if chunk not in taken] for line in lines]


def has_columns(lines: list[TextLine]) -> bool:
    """The gaps of justified text do not line up, and part no figures."""
    parted = [line for line in lines if len(line) > 1]
    if len(lines) == 1:  # The last line of a cell is never justified.
        return bool(parted)
    # Lines that overlap in height and not in width are of two cells, such as a group's name and its members.
    beside = any(a[0].y - b[0].y < 0.8 * a[0].size and not a[0].overlaps(b[0]) for a, b in pairwise(lines))
    if beside and len(blocks_of(lines[1:])) > 1:
        return True
    if figured := sum(sum(chunk.kind != "words" for chunk in line) > 1 for line in parted):
        return figured > 1 or len(parted) > 0.3 * len(lines)
    if len(parted) > 0.6 * len(lines) and all(line[-1].kind != "words" for line in parted[1:] or parted):
        return True
    return len(parted) > max(1, 0.6 * len(lines)) and len(columns_of(lines)) > 1 and is_flush(parted)


def is_flush(lines: list[TextLine]) -> bool:
    return len({round(line[1].left / 2) for line in lines}) <= len(lines) / 2


def row_lines(lines: Sequence[TextLine]) -> list[TextLine]:
    """Those that show the columns: not a section's label, but a cell that is centred on the height of its row."""
    full = [line[0].y for line in lines if len(line) > 1]
    return [line for line in lines if len(line) > 1 or any(abs(y - line[0].y) < 0.8 * line[0].size for y in full)]


def columns_of(lines: Sequence[TextLine], depth: int = 0) -> list[Extent]:
    """A channel parts two columns if more lines have text on both sides of it than run across it."""
    columns = []
    for block in blocks_of(lines):
        inside = [[chunk for chunk in line if block.shared(*chunk.reach) >= 0] for line in lines]
        reaches = [chunk.reach for line in inside for chunk in line]
        gaps = [(one.reach[1], other.reach[0]) for line in inside for one, other in pairwise(line)]
        gaps = [gap for gap in gaps if gap[1] > gap[0]]
        places = {round(side, 1) for start, end in gaps for side in (start + 0.2, end - 0.2)}
        open_at, crossed_at = cover(gaps), cover(reaches)
        votes = {x: open_at(x) - crossed_at(x) for x in places}
        best = max(sorted(votes), key=lambda x: votes[x], default=None)
        clear = [[chunk for chunk in line if not chunk.reach[0] < (best or 0) < chunk.reach[1]] for line in inside]
        if best is None or votes[best] < 0 or depth > 30 or clear == inside:
            columns.append(block)
        else:
            columns += columns_of(clear, depth + 1)
    return columns


def cover(spans: list[tuple[float, float]]) -> Callable[[float], int]:
    """Counts the spans that hold a place."""
    starts, ends = sorted(start for start, _ in spans), sorted(end for _, end in spans)
    return lambda x: bisect(starts, x) - bisect(ends, x)


def blocks_of(lines: Sequence[TextLine]) -> list[Extent]:
    blocks: list[Extent] = []
    for left, right in sorted(chunk.reach for line in lines for chunk in line):
        if blocks and left <= blocks[-1].right:
            blocks[-1] = Extent(blocks[-1].left, max(right, blocks[-1].right))
        else:
            blocks.append(Extent(left, right))
    return blocks


def touched(chunk: Chunk, columns: Sequence[Extent]) -> list[int]:
    """The columns that a chunk stands in or over."""
    if chunk.cell and (
        held := [n for n, column in enumerate(columns) if chunk.cell[0] < column.middle < chunk.cell[1]]
    ):
        return held
    left, right = chunk.reach
    return [n for n, column in enumerate(columns) if column.left < right and column.right > left]


def nearest(chunk: Chunk, columns: Sequence[Extent]) -> int:
    left, right = chunk.reach
    shared = [(end if end < right else right) - (start if start > left else left) for start, end in columns]
    return shared.index(max(shared))


def without_strays(columns: list[Extent], body: list[TextLine], head: list[TextLine]) -> list[Extent]:
    """Centred dashes among figures, and deeply indented labels, look like columns, but share no line with the next."""
    used = [{nearest(chunk, columns) for chunk in line} for line in body]
    size = body[0][0].size
    used += [used[n - 1] | used[n] for n in range(1, len(body)) if body[n - 1][0].y - body[n][0].y < 0.8 * size]
    kept, members = columns[:1], {0}
    for number, column in enumerate(columns[1:], 1):
        start = kept[-2].right if len(kept) > 1 else -1e9
        headed = any(sum(start < chunk.middle < column.right + size for chunk in line) > 1 for line in head)
        is_walled = any(chunk.cell for line in body for chunk in line if column.shared(*chunk.reach) > 0)
        gap = column.left - kept[-1].right
        nearer_next = number + 1 < len(columns) and columns[number + 1].left - column.right < gap
        pairs_next = any({number, number + 1} <= each for each in used)
        apart = headed or is_walled or gap > 4 * size or (nearer_next and not pairs_next)
        if apart or any(number in each and members & each for each in used):
            kept.append(column)
            members = {number}
        else:
            kept[-1] = Extent(kept[-1].left, column.right)
            members.add(number)
    return kept


def with_empty(columns: list[Extent], header: TextLine) -> list[Extent]:
    """Adds a column under each header that has none, so that it is not taken for part of its neighbour's."""
    headed = {n for chunk in header for n in touched(chunk, columns)} | {0, len(columns)}
    places = {chunk: bisect(columns, (chunk.left,)) for chunk in header if not touched(chunk, columns)}
    empty = (Extent(*chunk.reach) for chunk, n in places.items() if n and (chunk.cell or {n - 1, n} <= headed))
    return sorted([*columns, *empty])


def parted(line: TextLine, columns: Sequence[Extent]) -> TextLine:
    """Cuts the chunks that are the cells of two columns, set no further apart than words are."""
    return [piece for chunk in line for piece in pieces_of(chunk, columns)]


def pieces_of(chunk: Chunk, columns: Sequence[Extent]) -> list[Chunk]:
    gaps = sorted(set(channels(chunk, columns))) if chunk.gaps and not (chunk.cell and len(chunk.gaps) > 3) else []
    return chunk.cut(gaps) if gaps else [chunk]


def channels(chunk: Chunk, columns: Sequence[Extent]) -> Iterator[Gap]:
    widths = [after - before for _, before, after in chunk.gaps]
    usual = 0.6 if chunk.runs[0].mono else min(widths) / chunk.size if len(widths) > 1 else 0
    for one, other in pairwise(touched(chunk, columns)):
        inside = [gap for gap in chunk.gaps if gap[1] <= columns[other].left and gap[2] >= columns[one].right]
        if gap := max(inside, key=lambda gap: gap[2] - gap[1], default=None):
            figure = kind_of(chunk.text[gap[0] :]) != "words" and abs(chunk.right - columns[other].right) < 2
            if gap[2] - gap[1] > max(0.42, min(0.7, 1.5 * usual)) * chunk.size or (
                figure and (not one or chunk.kind != "words")
            ):
                yield gap
