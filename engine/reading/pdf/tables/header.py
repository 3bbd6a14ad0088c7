"""Which lines at the top of a table are its header. Where nothing shows that, there is none."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from engine.reading.pdf.ruling import PageRuling
from engine.reading.pdf.tables.cells import mostly_figures
from engine.reading.pdf.tables.chunks import Chunk, TextLine, has_figures
from engine.reading.pdf.tables.columns import Extent, columns_of, nearest, row_lines, touched
from engine.reading.pdf.tables.header_cues import before_labels, is_label, is_ruled_off, worded_header_length

# What sets a class such as 18–24, 65+, <5 or 3M apart from an amount.
CLASS_MARK = re.compile(r"\d ?[-–/] ?\d|\d\+|[<>≤≥]|(?<!\^)[A-Za-z]")
PLAIN_NUMBER = re.compile(r"\(?(\d+(?:\.\d+)?)%?\)?")


def header_length(lines: list[TextLine], ruling: PageRuling) -> int:
    """The number of lines, from the top, that come before the body."""
    full = [number for number, line in enumerate(lines) if has_figures(line)]
    columns = columns_of(row_lines(lines[full[(len(full) + 3) // 5] :] if len(full) > 1 else lines))
    if len(columns) < 2:
        return 0
    rows = (n for n, line in enumerate(lines) if is_data(line, lines[n + 1 : n + 31], columns, ruling))
    first = next((n for n in rows if not n or not ends_cells(lines[n - 1], lines[n], columns, ruling)), None)
    if first is None or not has_column_of_amounts(lines[first:], columns):
        return worded_header_length(lines, columns, ruling)
    length = next((n for n in range(1, first) if ends_header(lines[: first + 1], n, columns, ruling)), first)
    if len(columns) == 2 and any(line[0].text.endswith(":") for line in lines[:length] if len(line) > 1):
        return 0  # A form.
    return before_labels(lines, length, columns, ruling)


def has_column_of_amounts(body: list[TextLine], columns: Sequence[Extent]) -> bool:
    """Whether words at the top of a column would stand out. A list of names and values has only a few figures."""
    kinds = Counter((nearest(chunk, columns), chunk.kind) for line in body if len(line) > 1 for chunk in line)
    numbers = (kinds[n, "figure"] + kinds[n, "year"] - 3 * kinds[n, "words"] for n in range(1, len(columns)))
    return max(numbers) > 0 and sum(len(line) > 1 for line in body) < 8 * sum(map(has_amounts, body))


def has_amounts(line: TextLine) -> bool:
    return any(chunk.kind in ("figure", "year") for chunk in line[1:])


def ends_cells(above: TextLine, line: TextLine, columns: Sequence[Extent], ruling: PageRuling) -> bool:
    """Whether a few numbers with no label are only the last line of the headers over them."""
    if not nearest(line[0], columns) or len(line) >= len(columns) - 1 or is_ruled_off(above, line, ruling):
        return False
    close = above[0].y - line[0].y < 1.35 * line[0].size
    return close and all(any(upper.overlaps(chunk) and upper.kind == "words" for upper in above) for chunk in line)


def is_data(line: TextLine, below: list[TextLine], columns: Sequence[Extent], ruling: PageRuling) -> bool:
    """Whether a line has amounts in it. Years, classes and a scale can head columns of amounts."""
    values = [
        chunk for chunk in line if nearest(chunk, columns) or (chunk is not line[0] and chunk.left > columns[0].right)
    ]
    if not any(chunk.kind in ("figure", "year") for chunk in values):
        return False
    below = [each for each in below if len(each) > 1]
    amounts, names = [], 0
    for chunk in values:
        under = [other for each in below for other in each if Extent(*chunk.reach).shared(*other.reach) > 0]
        if chunk.kind == "words":
            names += mostly_figures(under)
        elif chunk.kind != "blank":
            if is_name(chunk, under):
                names += 1
            else:
                amounts.append(chunk)
    if len(amounts) < max(1, names + (len(values) == len(line))):
        return False
    rows = [each for each in below if has_figures(each)]
    return not (rows and len(amounts) == len(values) and is_scale(line, amounts, rows, ruling))


def is_name(chunk: Chunk, under: list[Chunk]) -> bool:
    """A year over anything but years, or a class over plain amounts."""
    numbers = [other for other in under if other.kind in ("figure", "year")]
    if chunk.kind == "year":
        return sum(other.kind == "year" for other in numbers) <= len(numbers) / 2
    classes = sum(bool(CLASS_MARK.search(other.text)) for other in numbers)
    return bool(CLASS_MARK.search(chunk.text)) and len(numbers) > 1 and classes < 0.1 * len(numbers)


def is_scale(line: TextLine, amounts: list[Chunk], rows: list[TextLine], ruling: PageRuling) -> bool:
    """Rising numbers head their columns if they rise evenly, or are written or set unlike those below."""
    numbers = [float(match[1]) for chunk in amounts if (match := PLAIN_NUMBER.fullmatch(chunk.text))]
    steps = [round(b - a, 6) for a, b in pairwise(numbers)]
    if len(numbers) < max(2, len(amounts)) or min(steps) <= 0:
        return False
    beneath = [chunk for row in rows[:3] for chunk in row[1:] if chunk.kind == "figure"]
    unlike = not {form(chunk.text) for chunk in amounts} & {form(chunk.text) for chunk in beneath}
    bolder = all(chunk.bold for chunk in amounts) and not any(chunk.bold for chunk in beneath)
    ruled = is_ruled_off(line, rows[0], ruling) and len(rows) > 1 and not is_ruled_off(rows[0], rows[1], ruling)
    even = len(steps) > 1 and (len(set(steps)) == 1 or all(b == 2 * a for a, b in pairwise(numbers)))
    signs = unlike + bolder + ruled + even + (len(amounts) == len(line)) + (len(steps) > 4)
    return signs > 1


def form(figure: str) -> tuple[bool, bool]:
    return "." in figure, "%" in figure


def ends_header(lines: list[TextLine], length: int, columns: Sequence[Extent], ruling: PageRuling) -> bool:
    """Whether a row of words or dashes starts here, under a header that has named every column."""
    above, line = lines[length - 1], lines[length]
    if not any(nearest(chunk, columns) for each in lines[:length] for chunk in each):
        return False
    labelled = len(line) > 1 and not nearest(line[0], columns)
    if labelled and all(chunk.kind == "blank" and chunk.text not in "%$€£#" for chunk in line[1:]):
        return True
    spans = (touched(chunk, columns) or [nearest(chunk, columns)] for each in lines[:length] for chunk in each)
    named = {span[0] for span in spans if len(span) == 1}
    if len(named - {0}) < len(columns) - 1 or any(chunk.kind == "year" for chunk in line[1:]):
        return False
    closed = is_ruled_off(above, line, ruling) and ruling.crossing(columns[0].middle, line[0].waist, above[0].waist)
    lighter = all(chunk.bold for chunk in above) and not any(chunk.bold for chunk in line)
    if not labelled:
        # The top line of a tall row, or the end of a row from the page before.
        if closed and lighter and len(line) < max(2, len(columns) / 2) and line[-1].text[0] != "(":
            return True
        return bool(closed) and not line[-1].text.startswith("(") and is_label(lines[length + 1], columns)
    if closed or lighter:
        return True
    # With nothing to set the lines above the first figures apart from them, only the first is a header.
    last, data = next(each for each in reversed(lines[:-1]) if len(each) > 1), lines[-1]
    set_apart = is_ruled_off(last, data, ruling) or last[-1].bold > data[-1].bold
    set_apart |= last[0].y - data[0].y > 1.1 * (above[0].y - line[0].y)
    opens = all(chunk.text[0].isupper() or chunk.kind != "words" for chunk in line) and line[-1].text[0] not in "(%$€£"
    return opens and not set_apart and len(above) > 1 and above[0].y - line[0].y > line[0].size
