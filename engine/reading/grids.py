"""Rows of cells that do not say which of them is the header."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise, zip_longest
from typing import NamedTuple

from engine.reading import layout

Row = Sequence[str]
LONGEST_TABLE = 10_000  # Rows. A longer table is written in parts, each under its header, to save memory.
TALLEST_HEADER = 5  # Rows.
# A number with a sign or currency before it, and a short unit after.
FIGURE = re.compile(r"[^\w]{0,3}\d[\d\s.,:/'’-]*\s?(?:[^\W\d]{0,5}|\W{1,2})")
YEAR = re.compile(r"(?:19|20)\d\d(?:-\d\d){0,2}")


def is_figure(cell: str) -> bool:
    return len(cell) < 40 and bool(FIGURE.fullmatch(cell.strip()))


def may_be_header(row: Row) -> bool:
    return all(len(cell) < 100 and (not is_figure(cell) or YEAR.fullmatch(cell.strip())) for cell in row)


def looks_like_header(grid: Sequence[Row]) -> bool:
    """For a table in a document, where two columns are as often names and their values."""
    if len(grid) < 2 or not may_be_header(grid[0]) or any(cell.strip().endswith((":", ".")) for cell in grid[0]):
        return False
    return len(grid[0]) > 2 or any(
        all(is_figure(row[column]) for row in grid[1:] if column < len(row)) for column in range(len(grid[0]))
    )


class Line(NamedTuple):
    row: Row
    filled: int  # Cells that are not blank.
    after_gap: bool


def filled_lines(rows: Iterable[Row]) -> Iterator[Line]:
    after_gap = True
    for row in rows:
        if filled := len(list(filter(str.strip, row))):
            yield Line(row, filled, after_gap)
        after_gap = not filled


def sheet_blocks(rows: Iterable[Row]) -> Iterator[str]:
    """A sheet as people keep one: titles above a table, blank rows within it, notes or more tables below."""
    lines = filled_lines(rows)
    opening = list(islice(lines, LONGEST_TABLE))
    wide = any(line.filled > 1 for line in opening)
    table = OpenTable()
    for line, below in pairwise(chain(opening, lines, [None])):
        assert line
        if table.rows:
            is_note = wide and line.after_gap and line.filled == 1
            if is_note or (line.after_gap and starts_table(line.row, table.rows)):
                yield table.take()
                table = OpenTable()
            elif len(table.rows) == LONGEST_TABLE:
                yield table.take()
        else:
            is_note = wide and is_title(line, below or line)
        if is_note:
            yield layout.paragraph(" ".join(line.row))
        else:
            table.rows.append(line.row)
    if table.rows:
        yield table.take()


class OpenTable:
    def __init__(self) -> None:
        self.headers: Sequence[Row] | None = None
        self.rows: list[Row] = []

    def take(self) -> str:
        """The rows so far. Any later ones go under the same header."""
        rows, self.rows = self.rows, []
        if self.headers is None:
            self.headers = headers_of(rows)
            del rows[: len(self.headers)]
        return layout.table(self.headers, rows)


def is_title(line: Line, below: Line) -> bool:
    # A lone label over the later columns is their group, as in a cell that was merged.
    if not below.after_gap and first_filled(line.row) > first_filled(below.row):
        return False
    return line.filled == 1 or is_preamble(line.row, line.filled, below.filled)


def first_filled(row: Row) -> int:
    return next(column for column, cell in enumerate(row) if cell.strip())


def is_preamble(row: Row, cells: int, cells_below: int) -> bool:
    """A line such as "Exported, 2024-03-01" above the header."""
    return cells == 2 and cells_below > 2 and bool(row[0].strip()) and not any(cell.strip() for cell in row[2:])


def starts_table(row: Row, above: Sequence[Row]) -> bool:
    under_figures = [cell for cell, last in zip(row, above[-1], strict=False) if is_figure(last) and cell.strip()]
    worded = any(len(cell) > 3 and not is_figure(cell) for cell in under_figures)
    return len(above) > 1 and worded and may_be_header(row)


def headers_of(rows: Sequence[Row]) -> Sequence[Row]:
    """The first row is the header unless it holds figures. Others join it under groups, or if they give units."""
    first = [cell.strip() for cell in rows[0]]
    second = [cell.strip() for row in rows[1:2] for cell in row]
    # Whole numbers above a row of decimals are the columns' sizes, ages or doses.
    steps = len(first) > 3 and "." not in "".join(first[1:]) and all("." in cell for cell in second[1:])
    if not second or (any(map(is_figure, first[:2])) and not may_be_header(first) and not steps):
        return []
    if (length := unlabelled_header_length(rows)) > 2:
        return [spread_groups(first) if has_groups(first, rows[length - 1]) else first, *map(units_in, rows[1:length])]
    if len(rows) > 2 and may_be_header(second):
        worded = is_over_figures(second, rows[2])
        if any(cell and cell == neighbour for cell, neighbour in pairwise(first)):
            return rows[:2]
        if has_groups(first, second) and (worded or sum(map(bool, first)) == 1):
            return [spread_groups(first), second]
        if worded and not second[0]:
            return [first, units_in(second)]
    return rows[:1]


def unlabelled_header_length(rows: Sequence[Row]) -> int:
    """A header reaches to the last row that has no label and puts words over the first figures."""
    body = next((number for number, row in enumerate(rows[: TALLEST_HEADER + 1]) if not may_be_header(row)), 0)
    unlabelled = (n for n in range(body) if not rows[n][0].strip() and is_over_figures(rows[n], rows[body]))
    return max(unlabelled, default=-1) + 1


def is_over_figures(row: Row, below: Row) -> bool:
    """Words above figures are not data."""
    cells = [above.strip() for above, cell in zip(row, below, strict=False) if is_figure(cell)]
    return any(cells) and not any(map(is_figure, cells))


def has_groups(row: Row, below: Row) -> bool:
    """Whether it has blanks after a name, each over a header of its own."""
    start = first_filled(row) if any(row) else 0
    under_blanks = [cell for above, cell in zip_longest(row[start:], below[start:], fillvalue="") if not above]
    return "" in row[start:] and all(under_blanks)


def units_in(row: Row) -> Row:
    return ["" if cell.strip() == "-" else cell for cell in row]


def spread_groups(row: Row) -> Row:
    """Each name over the blanks after it. The last group is no wider than the others: what follows is of none."""
    starts = [column for column, cell in enumerate(row) if cell]
    widest = max((end - start for start, end in pairwise(starts)), default=1)
    groups = list(accumulate(row, lambda last, cell: cell or last, initial=""))[1:]
    return groups[: starts[-1] + widest] if widest > 1 else groups


def document_table(rows: Sequence[Row]) -> str:
    """A table in a report or on a slide has a header, unless it reads as a form: a name and its value in each row."""
    is_form = len(rows[0]) == 2 and (rows[0][0].strip().endswith(":") or len(rows[0][1]) > 40)
    headers = [] if is_form else headers_of(rows)
    return layout.table(headers, rows[len(headers) :])
