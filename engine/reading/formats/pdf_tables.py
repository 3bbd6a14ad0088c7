"""Finds the rows and tables of a PDF page from where its text stands. Distances are in units of the type size."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.reading import layout
from engine.reading.formats.pdf_lines import WordRun
from engine.reading.grids import is_figure

Cell = list[WordRun]  # Its lines, from the top.
Row = list[Cell]
TALLEST_CELL = 8  # Lines. Anything taller beside other text is a column of the page.


@dataclass(frozen=True, slots=True)
class PdfTable:
    rows: list[list[Cell]]  # Every row has every column.


def left(cell: Cell) -> float:
    return min(run.left for run in cell)


def right(cell: Cell) -> float:
    return max(run.right for run in cell)


def rows_of(runs: Sequence[WordRun]) -> list[Row]:
    """Cells are drawn one after another, so text that starts beside the text before it is the next cell."""
    rows: list[Row] = []
    for run in runs:
        if not rows or not (starts_cell(rows, run) or continues_cell(rows[-1], run)):
            rows.append([[run]])
    return rows


def starts_cell(rows: list[Row], run: WordRun) -> bool:
    row = rows[-1]
    top = max(cell[0].y for cell in row)
    if run.left < right(row[-1]) or run.y < min(cell[-1].y for cell in row) - 1.1 * run.size:
        return False
    if len(row) == 1:
        # The first cell's upper lines were taken for rows of their own.
        lines, upper = [row[0][0]], len(rows) - 1
        while upper and len(above := rows[upper - 1]) == 1 and lines[0].y < run.y + 0.8 * run.size:
            line = above[0][0]
            if line.y > run.y + 0.8 * run.size or not is_next_line(line, lines[0]) or line.right > run.left:
                break
            lines.insert(0, line)
            upper -= 1
            if len(lines) > TALLEST_CELL:
                return False
        if run.y > lines[0].y + 2.5 * run.size or run.y < lines[-1].y - 0.8 * run.size:
            return False
        rows[upper:] = [[lines, [run]]]
        return True
    if run.y > top + 2.5 * run.size:
        return False
    row.append([run])
    return True


def is_next_line(line: WordRun, run: WordRun) -> bool:
    return 0.5 * run.size < line.y - run.y < 1.6 * run.size and run.left < line.right and run.right > line.left


def continues_cell(row: Row, run: WordRun) -> bool:
    if len(row) > 1 and run.left > right(row[-2]) and is_next_line(row[-1][-1], run):
        row[-1].append(run)
        return True
    return False


def with_tables(rows: list[Row]) -> list[WordRun | PdfTable]:
    found: list[WordRun | PdfTable] = []
    start = 0
    while start < len(rows):
        end = start + 1
        while len(rows[start]) > 1 and end < len(rows) and belongs(rows, end):
            end += 1
        if table := table_of(rows[start:end]):
            found.append(table)
        else:
            found += (run for row in rows[start:end] for run in as_lines(row))
        start = end
    return found


def belongs(rows: list[Row], number: int) -> bool:
    """A row of one short cell, such as a group's label, belongs if the table goes on under it."""
    row, above = rows[number], rows[number - 1]
    drop = min(cell[-1].y for cell in above) - max(cell[0].y for cell in row)
    if not 0 < drop < 3.2 * row[0][0].size:
        return False
    if len(row) > 1:
        return True
    below = next((each for each in rows[number + 1 : number + 3] if len(each) > 1), None)
    if not below or right(row[0]) > left(below[1]):
        return False
    # Two tables with a title between them differ in their columns.
    last = next((each for each in reversed(rows[max(0, number - 3) : number]) if len(each) > 1), row)
    return left(last[-1]) < right(below[-1]) and left(below[-1]) < right(last[-1]) and len(below) - len(last) in (0, 1)


def as_lines(row: Row) -> list[WordRun]:
    """A lone row is one line with wide gaps in it, or a label with its text hanging beside it."""
    if len(row) == 1 or any(len(cell) > 1 for cell in row[:-1]):
        return [run for cell in row for run in cell]
    first, last = row[0][0], row[-1][0]
    text = " ".join(cell[0].text for cell in row)
    bold, mono = all(cell[0].bold for cell in row), all(cell[0].mono for cell in row)
    return [WordRun(text, first.left, last.right, last.y, last.size, bold, mono), *row[-1][1:]]


def is_aligned(rows: list[Row]) -> bool:
    """Justified prose and formulas have wide gaps too, but these neither line up nor part figures."""
    lefts = Counter(round(left(cell)) for row in rows for cell in row[1:])
    placed = []
    for row in rows:
        gaps = [(left(cell) - right(before)) / cell[0].size for before, cell in pairwise(row)]
        stretched = len(gaps) > 2 and max(gaps) - min(gaps) < 0.3
        for gap, cell in zip(gaps, row[1:], strict=True):
            placed.append(is_figure(cell[0].text) or lefts[round(left(cell))] > 1 or (gap > 2 and not stretched))
    bulleted = all(layout.BULLET.match(row[0][0].text) for row in rows)
    return sum(placed) >= 0.7 * len(placed) and not bulleted


def table_of(rows: list[Row]) -> PdfTable | None:
    if len(rows) < 2 or all(run.mono for row in rows for cell in row for run in cell):
        return None
    if not is_aligned(rows):
        return None
    widest = max(map(len, rows))
    columns: list[list[float]] = []
    for start, end in sorted((left(cell), right(cell)) for row in rows if len(row) == widest for cell in row):
        if columns and start < columns[-1][1]:
            columns[-1][1] = max(columns[-1][1], end)
        else:
            columns.append([start, end])
    if len(columns) != widest:
        # Left-aligned headers over right-aligned figures do not overlap; count the cells instead.
        if len(columns) < widest and any(len(row) not in (1, widest) for row in rows):
            return None
        full = [row for row in rows if len(row) == widest]
        columns = [[min(left(row[n]) for row in full), max(right(row[n]) for row in full)] for n in range(widest)]
    return PdfTable(
        [row if len(row) == widest else placed(row, columns, number == 0) for number, row in enumerate(rows)]
    )


def placed(row: Row, columns: list[list[float]], is_top: bool) -> Row:
    """Each cell goes under the column that it overlaps most. One in the top row heads all that it touches."""
    cells: Row = [[] for _ in columns]
    for cell in row:
        overlaps = [min(end, right(cell)) - max(start, left(cell)) for start, end in columns]
        for number, overlap in enumerate(overlaps):
            if number == overlaps.index(max(overlaps)) or (is_top and overlap > 0):
                cells[number] += cell
    return cells
