"""Where one table ends and the next begins, among lines that stand one under another."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.reading.pdf.ruling import Box, PageRuling
from engine.reading.pdf.tables.captions import CAPTION
from engine.reading.pdf.tables.chunks import Chunk, TextLine, has_figures, mask
from engine.reading.pdf.tables.header_cues import is_ruled_off

WIDEST_GAP = 4.2  # Type sizes, from one line of a table to the next.


def stacks_of(lines: list[TextLine], barriers: Sequence[Box]) -> Iterator[list[TextLine]]:
    """Cuts at wide gaps, captions and sentences, and at the prose and ruled tables that `barriers` cover."""
    stack: list[TextLine] = []
    for number, line in enumerate(lines):
        if stack and is_parted(stack[-1], line, barriers):
            yield stack
            stack = []
        if is_caption(line) or (len(line) == 1 and is_sentence(line[0], stack, lines[number + 1 : number + 6])):
            yield stack
            stack = []
        else:
            stack.append(line)
    yield stack


def is_caption(line: TextLine) -> bool:
    return len(line) < 3 and bool(CAPTION.match(line[0].text)) and not has_figures(line)


def is_parted(upper: TextLine, lower: TextLine, barriers: Sequence[Box]) -> bool:
    if upper[0].y - lower[0].y > WIDEST_GAP * max(upper[0].size, lower[0].size):
        return True
    left, right = min(upper[0].left, lower[0].left), max(upper[-1].right, lower[-1].right)
    return any(lower[0].y < box.top < upper[0].y and box.left < right and box.right > left for box in barriers)


def is_sentence(chunk: Chunk, above: list[TextLine], below: list[TextLine]) -> bool:
    """Whether a lone line runs across the columns as prose does. A section's label may, if the same table goes on."""
    before = next((line for line in reversed(above[-6:]) if len(line) > 1), None)
    after = next((line for line in below if len(line) > 1), None)
    if after and chunk.size > 1.3 * max(each.size for each in after):  # A heading.
        return True
    is_whole = chunk.text.endswith((":", ".")) and chunk.text.count(" ") > 7
    if is_whole and before and has_figures(before) and after and not has_figures(after):
        return True
    if not before:
        return is_whole and not any(line[0].kind == "year" for line in above)
    if chunk.left > before[0].right or chunk.right < before[1].left + chunk.size:
        return False
    if (
        not after
        or chunk.text.endswith((".", "。"))
        or chunk.right > max(line[-1].right for line in (*above, after) if len(line) > 1) + 3 * chunk.size
    ):
        return True
    if has_figures(before) != has_figures(after):
        return has_figures(before)
    clear = min(above[-1][0].y - chunk.y, chunk.y - below[0][0].y) > 1.9 * chunk.size
    return (clear and chunk.text.endswith(":")) or not is_same_shape(before, after)


def is_same_shape(one: TextLine, other: TextLine) -> bool:
    fewer, more = sorted((one[1:], other[1:]), key=len)
    return all(sum(chunk.overlaps(each) for each in more) == 1 for chunk in fewer)


def under_own_headers(stack: list[TextLine], ruling: PageRuling) -> Iterator[list[TextLine]]:
    """Cuts wherever a new header follows figures, so that no figure stays under the header of those above it."""
    start = 0
    rows = [number for number, line in enumerate(stack) if has_figures(line)]
    for last, following in pairwise([*rows, len(stack)]):
        body = [stack[number] for number in rows if start <= number <= last]
        between = stack[last + 1 : following]
        if between and (found := header_start(between, body, stack[start:last], ruling, stack[following:])) is not None:
            yield stack[start : last + 1 + found]
            start = last + 1 + found
    yield stack[start:]


def header_start(
    lines: list[TextLine], body: list[TextLine], above: list[TextLine], ruling: PageRuling, below: list[TextLine]
) -> int | None:
    figures = [chunk for line in body[-4:] for chunk in line[1:] if chunk.kind == "figure"]
    worded = [chunk for line in body for chunk in line[1:] if chunk.kind == "words"]
    labels = min(chunk.left for chunk in figures) - 3 * figures[0].size
    earlier = {mask(chunk.text) for line in above if not has_figures(line) for chunk in line if chunk.right > labels}

    def names(line: TextLine) -> list[Chunk]:
        kept = (chunk for chunk in line if chunk.kind in ("words", "year") and chunk.middle > labels)
        return [chunk for chunk in kept if not any(map(chunk.overlaps, worded))]

    first = next((number for number, line in enumerate(lines) if names(line)), None)
    if first is None or len(body) + len(above) < 2:
        return None
    while first and lines[first - 1][-1].left > body[-1][0].right and lines[first - 1][0].y - lines[first][0].y < 20:
        first -= 1  # A taller header, over a column of words.
    line, before = lines[first], ([body[-1], *lines])[first]
    found = [chunk for each in lines[first:] for chunk in names(each)]
    walled = len(ruling.walls(line[0].waist)) > 2
    clear = before[0].y - line[0].y > 1.9 * line[0].size and not walled
    if max(len(names(each)) for each in lines) < min(2, len(body[-1]) - 1) and not (clear and len(found) > 1):
        return None
    if not below:  # A table of words, or the foot of the page.
        return first if clear and not is_same_shape(body[-1], line) else None
    if walled and not is_ruled_off(before, line, ruling):
        return None
    repeats = sum(mask(chunk.text) in earlier for chunk in found) > len(found) / 2
    bolder = all(chunk.bold for chunk in found) and not all(chunk.bold for chunk in figures)
    unlabelled = line[0].middle > labels and not walled and before[0].y - line[0].y > 1.3 * line[0].size
    last = next(each for each in reversed(lines) if names(each))
    underlined = is_ruled_off(last, below[0], ruling) and not is_ruled_off(before, line, ruling)
    apart = clear and (underlined or last is not line or not is_same_shape(body[-1], below[0]))
    return first if repeats or bolder or unlabelled or apart else None
