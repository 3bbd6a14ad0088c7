"""Rows of cells that do not say which of them is the header."""

import re
from collections.abc import Sequence
from itertools import pairwise

from engine.reading import layout

FIGURE = re.compile(r"[^\w]{0,3}\d[\d\s.,:/'’-]*\s?(?:[^\W\d]{0,5}|\W{1,2})")
YEAR = re.compile(r"(?:19|20)\d\d(?:-\d\d){0,2}")


def is_figure(cell: str) -> bool:
    return len(cell) < 40 and bool(FIGURE.fullmatch(cell.strip()))


def may_be_header(row: Sequence[str]) -> bool:
    return all(len(cell) < 100 and (not is_figure(cell) or YEAR.fullmatch(cell.strip())) for cell in row)


def looks_like_header(grid: Sequence[Sequence[str]]) -> bool:
    """For a table in a document, where two columns are as often names and their values."""
    if len(grid) < 2 or not may_be_header(grid[0]) or any(cell.strip().endswith((":", ".")) for cell in grid[0]):
        return False
    return len(grid[0]) > 2 or any(
        all(is_figure(row[column]) for row in grid[1:] if column < len(row)) for column in range(len(grid[0]))
    )


def sheet_blocks(rows: Sequence[Sequence[str]]) -> list[str]:
    """A sheet as people keep one: titles above a table, blank rows within it, notes or more tables below."""
    blocks: list[str] = []
    table: list[Sequence[str]] = []
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    wide = max(filled, default=0) > 1
    for number, row in enumerate(rows):
        if not filled[number]:
            continue
        after_gap = not number or not filled[number - 1]
        if not table:
            following = next((n for n in range(number + 1, len(rows)) if filled[n]), number)
            # A lone label over the later columns is their group, as in a cell that was merged.
            heads_group = following == number + 1 and first_filled(row) > first_filled(rows[following])
            is_note = (
                wide
                and not heads_group
                and (filled[number] == 1 or is_preamble(row, filled[number], filled[following]))
            )
        else:
            is_note = wide and after_gap and filled[number] == 1
            if is_note or (after_gap and starts_table(row, table)):
                blocks.append(headed_table(table))
                table = []
        if is_note:
            blocks.append(layout.paragraph(" ".join(row)))
        else:
            table.append(row)
    return [*blocks, headed_table(table)] if table else blocks


def first_filled(row: Sequence[str]) -> int:
    return next(column for column, cell in enumerate(row) if cell.strip())


def is_preamble(row: Sequence[str], cells: int, cells_below: int) -> bool:
    """A line such as "Exported, 2024-03-01" above the header."""
    return cells == 2 and cells_below > 2 and bool(row[0].strip()) and not any(cell.strip() for cell in row[2:])


def starts_table(row: Sequence[str], above: Sequence[Sequence[str]]) -> bool:
    under_figures = [cell for cell, last in zip(row, above[-1], strict=False) if is_figure(last) and cell.strip()]
    worded = any(len(cell) > 3 and not is_figure(cell) for cell in under_figures)
    return len(above) > 1 and worded and may_be_header(row)


def headed_table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header unless it holds figures. The second joins it under groups, or if it gives units."""
    first = [cell.strip() for cell in rows[0]]
    second = [cell.strip() for row in rows[1:2] for cell in row]
    # Whole numbers above a row of decimals are the columns' sizes, ages or doses.
    steps = len(first) > 3 and "." not in "".join(first[1:]) and all("." in cell for cell in second[1:])
    if not second or (any(map(is_figure, first[:2])) and not may_be_header(first) and not steps):
        return layout.table([], rows)
    if len(rows) > 2 and may_be_header(second):
        # Words above figures are not data.
        over_figures = [above for above, cell in zip(second, rows[2], strict=False) if is_figure(cell)]
        worded = any(over_figures) and not any(map(is_figure, over_figures))
        if any(cell and cell == neighbour for cell, neighbour in pairwise(first)):
            return layout.table(rows[:2], rows[2:])
        start = first_filled(first) if any(first) else 0
        sparse = "" in first[start:] and all(second[start:])
        if sparse and (worded or sum(map(bool, first)) == 1):
            groups = first[:1]
            for cell in first[1:]:
                groups.append(cell or groups[-1])
            return layout.table([groups, second], rows[2:])
        if worded and not second[0]:
            return layout.table([first, ["" if unit == "-" else unit for unit in second]], rows[2:])
    return layout.table(rows[:1], rows[1:])


def document_table(rows: Sequence[Sequence[str]]) -> str:
    """A table in a report or on a slide has a header, unless it reads as a form: a name and its value in each row."""
    is_form = len(rows[0]) == 2 and (rows[0][0].strip().endswith(":") or len(rows[0][1]) > 40)
    return layout.table([], rows) if is_form else headed_table(rows)
