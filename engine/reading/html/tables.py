"""Tells data tables from layout, and resolves their headers and spans."""

from collections.abc import Callable

from lxml.html import HtmlElement

from engine.reading import layout
from engine.reading.grids import looks_like_header
from engine.reading.html.tree import find, text_of

WIDEST = 200
LONGEST_CELL = 1_500


def rows_of(table: HtmlElement) -> list[list[HtmlElement]]:
    rows = find(table, "./thead/tr") + find(table, "./tr|./tbody/tr|./form/tr") + find(table, "./tfoot/tr")
    return [[cell for cell in row if cell.tag in ("td", "th")] for row in rows]


def holds_data(table: HtmlElement) -> bool:
    rows = rows_of(table)
    if table.get("role") in ("presentation", "none") or len(rows) < 2:
        return False
    cells = [cell for row in rows for cell in row]
    if any(cell.tag == "th" for cell in cells):
        return not find(table, ".//table//table|.//td//h1|.//td//h2")
    if find(table, ".//table|.//h1|.//h2|.//h3|.//pre"):
        return False
    sizes = [[len(text_of(cell)) for cell in row] for row in rows]
    return (
        sum(sum(map(bool, row)) > 1 for row in sizes) > 1 and max(max(row, default=0) for row in sizes) < LONGEST_CELL
    )


def span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "").strip()
    return max(1, int(value)) if value.isdecimal() and len(value) < 6 else 1


def is_header(row: list[HtmlElement]) -> bool:
    filled = [cell for cell in row if text_of(cell)]
    return bool(filled) and (
        bool(find(row[0], "parent::tr/parent::thead"))
        or all(cell.tag == "th" for cell in filled)
        or all(text_of(cell) == " ".join(map(text_of, find(cell, ".//b|.//strong"))) for cell in filled)
    )


def table_text(table: HtmlElement, read: Callable[[HtmlElement], str]) -> list[str]:
    """The blocks of a data table: any title that spans it, then the table itself."""
    rows = rows_of(table)
    grid = resolve_spans(rows, read)
    width = max(map(len, grid))
    titles = []
    while len(rows) > 1 and width > 1 and len(rows[0]) <= 1 and all(span(cell, "colspan") > 1 for cell in rows[0]):
        titles += [layout.paragraph(text) for text in grid[0][:1]]
        rows, grid = rows[1:], grid[1:]
    headers = next((n for n, row in enumerate(rows[:5]) if not is_header(row) or (n and len(row) == 1 < width)), 1)
    if not headers and all(cell.tag == "td" for cell in rows[0]) and looks_like_header(grid):
        headers = 1
    return [*titles, layout.table(grid[:headers], grid[headers:])]


def resolve_spans(rows: list[list[HtmlElement]], read: Callable[[HtmlElement], str]) -> list[list[str]]:
    """A cell's text stands in every place that it covers, so that each row reads alone."""
    grid = []
    hanging: dict[int, tuple[str, int]] = {}  # By column: the text, and the last row that it covers.
    spare = 1_000_000  # Characters that spans may repeat.
    for number, row in enumerate(rows):
        hanging = {column: cell for column, cell in hanging.items() if cell[1] >= number and spare > 0}
        line = {column: text for column, (text, _) in hanging.items()}
        spare -= sum(len(text) + 1 for text in line.values())
        column = 0
        for cell in row:
            text = read(cell)
            across = min(span(cell, "colspan"), WIDEST) if spare > 0 else 1
            spare -= (across - 1) * (len(text) + 1)
            for copy in range(across):
                while column in line:
                    column += 1
                line[column] = "" if copy and len(row) == 1 and not hanging else text
                if (down := span(cell, "rowspan")) > 1:
                    hanging[column] = (text, number + down - 1)
        grid.append([line.get(column, "") for column in range(max(line, default=-1) + 1)])
    return grid
