"""How type, ruling and shading set a header apart from the rows under it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from engine.reading.pdf.ruling import PageRuling
from engine.reading.pdf.tables.cells import height
from engine.reading.pdf.tables.chunks import TextLine
from engine.reading.pdf.tables.columns import Extent
from engine.reading.pdf.tables.rows import TableBody


def before_labels(lines: list[TextLine], length: int, columns: Sequence[Extent], ruling: PageRuling) -> int:
    """The header's length without a section's label, or the start of the first row's, that follows it."""
    while length and is_label(lines[length - 1], columns) and not closes_header(lines, length, columns, ruling):
        length -= 1
    if length > 1 and is_centred_title(lines[length - 1], columns) and len(lines[length - 2]) > 1:
        length -= 1
    return length


def is_label(line: TextLine, columns: Sequence[Extent]) -> bool:
    return len(line) == 1 and line[0].reach[0] < columns[0].right and line[0].left < columns[1].left


def is_centred_title(line: TextLine, columns: Sequence[Extent]) -> bool:
    """Whether it stands alone in the middle of the whole table, and not in the middle of the figures."""
    offsets = [abs(line[0].middle - (first.left + columns[-1].right) / 2) / line[0].size for first in columns[:2]]
    return len(line) == 1 and not line[0].cell and offsets[0] < 1 and offsets[1] > 4 and line[0].text[0].isupper()


def closes_header(lines: list[TextLine], length: int, columns: Sequence[Extent], ruling: PageRuling) -> bool:
    """Whether a lone label is the last line of the header over the labels, and not the first line of the body."""
    if length < 2:
        return False
    above, last = lines[length - 2][-1], lines[length - 1][0]
    if above.y - last.y < 0.8 * last.size:
        return True
    if is_ruled_off(lines[length - 2], lines[length - 1], ruling):
        return False
    return bool(ruling.crossing(columns[-1].middle, lines[length][0].waist, last.waist)) and last.text[-1] != ":"


def is_ruled_off(upper: TextLine, lower: TextLine, ruling: PageRuling) -> bool:
    return all(ruling.crossing(chunk.middle, lower[0].waist, chunk.waist) for chunk in upper[-2:])


def worded_header_length(lines: list[TextLine], columns: list[Extent], ruling: PageRuling) -> int:
    """In a table with no amounts, the first row is the header only if it looks unlike the others."""
    lighter = next((n for n, line in enumerate(lines) if not all(chunk.bold for chunk in line)), 0)
    if any(len(line) > 1 for line in lines[:lighter]) and lighter < 8 and not lines[-1][-1].bold:
        return before_labels(lines, lighter, columns, ruling)
    rows = TableBody(lines, columns, ruling).rows()
    top = next((n for n, row in enumerate(rows) if len({id(cell[0]) for cell in row.values()}) >= len(columns) - 1), 9)
    if top > 2 or len(rows) < top + 2:
        return 0
    first, rest = rows[top], rows[top + 1 :]
    texts = [{n: " ".join(chunk.text for chunk in cell) for n, cell in row.items()} for row in (first, *rest)]
    if any(text.endswith(":") or len(text) > 60 for text in texts[0].values()):
        return 0
    x, heights = columns[-1].middle, [height(row) for row in (first, *rest)]
    ruled = [bool(ruling.crossing(x, lower, upper)) for upper, lower in pairwise(heights)]
    shaded = [ruling.is_shaded(x, y) for y in heights[:4]]
    set_apart = any(len(signs) > 1 and signs[0] and sum(signs) <= max(1, len(signs) / 3) for signs in (ruled, shaded))
    if set_apart or any(stands_out(text, [row[n] for row in texts[1:] if n in row]) for n, text in texts[0].items()):
        return sum(line[0].waist > height(rest[0]) + 0.3 * line[0].size for line in lines)
    return 0


def stands_out(text: str, below: list[str]) -> bool:
    """Whether a cell is of another sort than all below it: without digits, far shorter, or alone in its case."""
    if len(below) < 2:
        return False
    if not re.search(r"\d", text) and all(re.search(r"\d", cell) for cell in below):
        return True
    if len(below) > 3 and text not in below and len(set(below)) <= len(below) / 3:
        return True
    if len(text) < 20 and min(map(len, below)) > len(text) and median(map(len, below)) > 3 * len(text):
        return True
    return any(case(text) and not any(map(case, below)) for case in (str.isupper, lambda cell: cell[0].isupper()))
