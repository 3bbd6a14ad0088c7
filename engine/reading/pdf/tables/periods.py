"""Years in a header that do not stand where they belong: run together, or over one column of their own several."""

import re
from collections.abc import Iterator, Sequence

from engine.reading.pdf.tables.chunks import Chunk, TextLine, mask
from engine.reading.pdf.tables.columns import Extent, touched
from engine.reading.pdf.tables.sections import YEAR

LONGEST_NAMES = 120  # Characters of headers that touch.


def untangled(line: TextLine, columns: Sequence[Extent]) -> TextLine:
    """Parts headers that touch. They are known by being alike, or like others on their line."""
    line = [piece for chunk in line for piece in (repeats(chunk) if bridged(chunk, columns) else [chunk])]
    known = {mask(chunk.text) for chunk in line}
    return [piece for chunk in line for piece in known_parts(chunk, known, bridged(chunk, columns))]


def bridged(chunk: Chunk, columns: Sequence[Extent]) -> list[Extent]:
    """The columns under a chunk that may be several headers."""
    under = [columns[n] for n in touched(chunk, columns)]
    return under if len(under) > 1 and not chunk.cell and len(chunk.text) < LONGEST_NAMES else []


def repeats(chunk: Chunk) -> list[Chunk]:
    """As "FISCAL 2021 FISCAL 2020" is two."""
    words, count = mask(chunk.text).split(), len(YEAR.findall(chunk.text))
    if count < 2 or len(chunk.gaps) != len(words) - 1 or words != words[: len(words) // count] * count:
        return [chunk]
    return chunk.cut(chunk.gaps[len(words) // count - 1 :: len(words) // count])


def known_parts(chunk: Chunk, known: set[str], under: list[Extent]) -> list[Chunk]:
    """Letters may touch with no gap at all, so the cut is made where the columns part."""
    text = chunk.text
    if len(under) == 2 and YEAR.search(text):
        for at in (found.start() for found in re.finditer(r"(?<=\D)\S|(?<=\d)[^\d\s]", text)):
            if {mask(text[:at].rstrip()), mask(text[at:])} <= known:
                return chunk.cut([(at, under[0].right, under[1].left)])
    return [chunk]


def widened_periods(lines: list[TextLine], spans: dict[Chunk, range], count: int) -> Iterator[tuple[Chunk, range]]:
    """Years alone on their line, each at the same place in a round of like columns, head their whole rounds."""
    values = [[chunk for chunk in line if spans[chunk] and spans[chunk][0]] for line in lines]
    for above, periods in zip([[], *values], values, strict=False):
        if len(periods) < 2 or not all(YEAR.search(each.text) and not each.cell for each in periods):
            continue
        own = [spans[each] for each in periods]
        width = own[1][0] - own[0][0]
        if width < 2 or (start := count - width * len(own)) < 1:
            continue
        rounds = [range(first, first + width) for first in range(start, count, width)]
        if len({(span[0] - whole[0], len(span)) for span, whole in zip(own, rounds, strict=True)}) > 1:
            continue
        is_wrapped = [spans[each] for each in above] == own and above[0].y - periods[0].y < 1.6 * periods[0].size
        dates = [*periods, *above] if is_wrapped else periods
        others = [(chunk.text, span) for chunk, span in spans.items() if chunk not in dates]
        names = [[[text for text, span in others if n in span] for n in whole] for whole in rounds]
        is_evident = start == 1 or names[0][0] != names[0][-1]
        if is_evident and set(own[0]) < set(rounds[0]) and all(each == names[0] for each in names):
            yield from zip(dates, rounds * 2, strict=False)
