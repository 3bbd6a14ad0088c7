"""Lines that stand together, as a table if they make one."""

import re
from dataclasses import dataclass

from engine.reading.pdf.ruling import Box, PageRuling
from engine.reading.pdf.runs import WordRun
from engine.reading.pdf.tables.cells import Cells
from engine.reading.pdf.tables.chunks import Chunk, TextLine, has_figures
from engine.reading.pdf.tables.columns import (
    Extent,
    columns_of,
    parted,
    row_lines,
    touched,
    with_empty,
    within_walls,
    without_strays,
)
from engine.reading.pdf.tables.header import header_length
from engine.reading.pdf.tables.header_cues import is_label
from engine.reading.pdf.tables.lookalikes import is_drawing, is_plausible, is_running_text
from engine.reading.pdf.tables.rows import TableBody
from engine.reading.pdf.tables.sections import sections
from engine.reading.pdf.tables.spans import HeaderSpans

CellLines = list[str]
SENTENCE_END = re.compile(r"\.$|[a-z]{4}\. [A-Z]")
MOST_COLUMNS = 60
TALLEST_HEADER = 20  # Lines.


@dataclass(slots=True, eq=False)
class PdfTable:
    header: list[CellLines]  # Empty if it has none.
    rows: list[list[CellLines]]  # Every row has every column.
    columns: list[Extent]
    box: Box
    runs: set[WordRun]  # That it was made of.
    led: bool  # Dots lead from its labels.

    def continue_from(self, above: "PdfTable") -> None:
        """Takes the header of the table that ended the page before, if it has none and the same columns."""
        if not self.header and not above.header and self.rows[0] == above.rows[0] and self.rows[1:] and above.rows[1:]:
            self.header, above.header = self.rows.pop(0), above.rows.pop(0)  # Only a header is repeated.
        elif not self.header and len(self.columns) == len(above.columns):
            self.rows = self.rows[self.rows[0] == above.header and len(self.rows) > 1 :]
            pairs = zip(self.columns, above.columns, strict=True)
            self.header = above.header if all(own.shared(*other) > -5 for own, other in pairs) else []


def tables_of(lines: list[TextLine], ruling: PageRuling, is_grid: bool) -> list[PdfTable]:
    """A table for each section that has a header of its own. Titles above and notes below are left out."""
    if max(map(len, lines), default=0) > MOST_COLUMNS or sum(len(line) > 1 for line in lines) < 2:
        return []
    lines = within_walls(lines if is_grid else without_foot(lines), ruling)
    length = header_length(lines, ruling)
    head, body = lines[max(0, length - TALLEST_HEADER) : length], lines[length:]
    if again := repeated_header(head, body):
        return tables_of(head + body[:again], ruling, is_grid) + tables_of(body[again:], ruling, is_grid)
    if not (full := row_lines(body)):
        return []
    columns = without_strays(columns_of(full), full, head)
    if head:
        columns = with_empty(columns, max(reversed(head), key=len))
    if not 1 < len(columns) <= MOST_COLUMNS:
        return []
    head = without_heading(without_title(head, columns, ruling), columns, ruling)
    sentences = (chunk.text for line in head for chunk in line if SENTENCE_END.search(chunk.text))
    if any(text.count(" ") > (10 if is_grid else 5) for text in sentences):
        head = []  # It is prose, with something beside it.
    while not head and len(body[0]) == 1 and not (body[1][0].text[0].islower() and is_label(body[0], columns)):
        body = body[1:]
    rows = TableBody([parted(line, columns) if len(line) > 1 else line for line in body], columns, ruling).rows()
    while rows and is_note(rows[-1], columns, is_grid):
        rows.pop()
    names = HeaderSpans(head, columns, ruling).names() if head else []
    if not is_plausible(rows, names, len(columns), is_grid) or is_drawing(rows, ruling):
        return []
    if not is_grid and is_running_text(rows, names):
        return []
    parts = list(sections(names, rows, columns))
    tables = [assembled(own_names, own_rows, columns, banner) for own_names, own_rows, banner in parts]
    tables[0].runs |= {run for name in names for chunk in name for run in chunk.runs}
    tables[0].box = tables[0].box._replace(top=(head or body)[0][0].y)
    return tables


def assembled(names: list[list[Chunk]], rows: list[Cells], columns: list[Extent], banner: list[Chunk]) -> PdfTable:
    chunks = banner + [chunk for row in rows for cell in row.values() for chunk in cell]
    return PdfTable(
        [texts(name) for name in names],
        [[texts(row.get(n, [])) for n in range(len(columns))] for row in rows],
        columns,
        Box(columns[0].left, min(each.y for each in chunks), columns[-1].right, max(each.y for each in chunks)),
        {run for chunk in chunks for run in chunk.runs},
        any(chunk.led for chunk in chunks),
    )


def texts(chunks: list[Chunk]) -> CellLines:
    return [chunk.text for chunk in chunks]


def repeated_header(head: list[TextLine], body: list[TextLine]) -> int:
    """Where the header over the labels comes again, with other numbers beside it; 0 if it does not."""
    names = {line[0].text for line in head if has_figures(line) and line[0].kind == "words"}
    again = next((n for n, line in enumerate(body) if n and len(line) > 1 and line[0].text in names), 0)
    while again > 1 and len(body[again - 1]) == 1:
        again -= 1
    return again


def without_foot(lines: list[TextLine]) -> list[TextLine]:
    """A note or a running foot with gaps in it may follow the last row, but it does not keep to the columns."""
    full = [number for number, line in enumerate(lines) if len(line) > 1]
    last, above = lines[full[-1]], [lines[number] for number in full[-7:-1] if has_figures(lines[number])]
    if len(above) < 2 or len(columns := columns_of(above)) < 2:
        return lines
    strays = sum(len(touched(chunk, columns)) != 1 or not touched(chunk, columns)[0] for chunk in last[1:])
    clear = lines[full[-1] - 1][0].y - last[0].y > 2.5 * last[0].size and not has_figures(last)
    worded = any(chunk.kind == "words" for chunk in last[1:]) or clear
    return lines[: full[-1]] if strays and worded and (clear or len(last) < len(columns)) else lines


def is_note(row: Cells, columns: list[Extent], is_grid: bool) -> bool:
    first = next(iter(row.values()))[0]
    if len({cell[0] for cell in row.values()}) > 1:
        return False
    return not (is_grid and first.cell and first.cell[1] < columns[-1].left)


def without_title(head: list[TextLine], columns: list[Extent], ruling: PageRuling) -> list[TextLine]:
    """The header ends, going up, at a wide gap or at a line that begins over the labels and heads no columns."""
    for number in range(len(head) - 1, -1, -1):
        line, below = head[number], head[number + 1 : number + 2]
        first = line[0]
        names_columns = sum(chunk.left > columns[0].right for chunk in line) >= max(2, len(columns) - 1)
        if below and first.y - below[0][0].y > 2.9 * first.size and not (first.cell or names_columns):
            return head[number + 1 :]
        if len(line) > 1 or not below or (number and head[number - 1][0].y - first.y < 0.8 * first.size):
            continue
        is_heading = first.size > 1.1 * head[-1][-1].size and (first.bold or first.text[-1] == ":")
        is_wide = first.reach[1] > columns[1].left + first.size
        if first.reach[0] < columns[0].right and (is_wide or (is_heading and first.text[0] != "(" and not first.cell)):
            return head[number + 1 :]
        underlined = ruling.crossing(first.middle, below[0][0].waist, first.y)
        over_all = abs(first.middle - (columns[0].left + columns[-1].right) / 2) < first.size
        beside_labels = abs(first.middle - (columns[1].left + columns[-1].right) / 2) < 2 * first.size
        stacked = any(abs(first.middle - other.middle) < 2 for other in below[0]) and len(below[0]) > 1
        if over_all and not (
            first.cell or beside_labels or stacked or any(n.start > columns[0].right for n in underlined)
        ):
            return head[number + 1 :]
    return head


def without_heading(head: list[TextLine], columns: list[Extent], ruling: PageRuling) -> list[TextLine]:
    while head and is_label(head[0], columns) and not opens_label(head, ruling):
        head = head[1:]
    return head


def opens_label(head: list[TextLine], ruling: PageRuling) -> bool:
    """Whether the top line is the start of the header over the labels."""
    first = head[0][0]
    rest = next((line[0] for line in head[1:] if line[0].overlaps(first)), None)
    if first.cell or (len(head) > 1 and first.y - head[1][0].y < 0.8 * first.size):
        return True
    if not rest or first.y - rest.y > 1.35 * first.size or ruling.crossing(first.middle, rest.waist, first.y):
        return False
    return rest.bold == first.bold and abs(rest.size - first.size) < 0.2 and len(first.text) < 30
