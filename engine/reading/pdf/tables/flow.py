"""The running text of a page, which no table may take in, and the patches that it leaves."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from operator import attrgetter

from engine.reading.pdf.ruling import Box
from engine.reading.pdf.runs import WordRun, is_caseless
from engine.reading.pdf.tables.captions import CAPTION

FULL_LINE = 75  # Characters. Lines so long are prose, however they begin.
TALLEST_CELL = 12  # Lines. Anything taller beside other text is a column of the page.


def box_of(runs: list[WordRun]) -> Box:
    return Box(min(run.left for run in runs), runs[-1].y, max(run.right for run in runs), runs[0].y)


def paragraphs(runs: list[WordRun]) -> Iterator[list[WordRun]]:
    """Long lines that are drawn one under another, unless the next cell of a row is drawn beside them."""
    lines: list[list[WordRun]] = []
    for before, run in zip([None, *runs], runs, strict=False):
        if before and is_stretched(before, run):
            lines[-1].append(run)
        else:
            lines.append([run])
    start, last = 0, list[WordRun]()
    for end in range(1, len(lines) + 1):
        if end < len(lines) and is_next_line(lines[end - 1], lines[end]):
            continue
        if end - start > 1 and reads_as_prose(lines[start:end]):
            own = list(chain(*lines[start:end]))
            around = [*(lines[start - 1][-1:] if start else ()), *(line[0] for line in lines[end : end + 1])]
            earlier = list(chain(*lines[max(0, start - 40) : start]))
            rows = {round(b.y) for a, b in pairwise(earlier) if a.y == b.y and a.right < b.left and is_beside(b, own)}
            is_column = end - start > TALLEST_CELL or len(rows) > 1 or any(is_beside(run, own) for run in last[1:-1])
            if is_column or not any(is_beside(run, own) for run in around):
                last = own
                yield own
        start = end


def is_stretched(before: WordRun, run: WordRun) -> bool:
    """Whether the gap between two runs could be a space in justified text."""
    near = abs(before.y - run.y) < 1 and 0 < run.left - before.right < 1.8 * run.size
    return near and run.text[0].isalpha() and not before.text[-1].isdigit()


def is_next_line(upper: list[WordRun], lower: list[WordRun]) -> bool:
    one, other = upper[0], lower[0]
    under = 0.8 < (one.y - other.y) / one.size < 2.4 and abs(one.left - other.left) < 4 * one.size
    if not under or abs(one.size - other.size) > 0.6 or upper[-1].bold != other.bold:
        return False
    width = upper[-1].right - one.left
    return width > 5 * one.size and lower[-1].right - upper[-1].right < max(0.3 * width, 4 * one.size)


def reads_as_prose(lines: list[list[WordRun]]) -> bool:
    """A few lines with no full stop may be a wrapped label, and gaps on most lines make columns."""
    going_on = sum(line[0].text[0].islower() or is_caseless(line[0].text[0]) for line in lines[1:])
    length = sum(len(run.text) * (1 + is_caseless(run.text[0])) for line in lines[:-1] for run in line) / (
        len(lines) - 1
    )
    starts = Counter(round(run.left) for line in lines for run in line[1:])
    if (going_on <= (len(lines) - 1) / 4 and length < FULL_LINE) or max(starts.values(), default=0) > max(
        1, len(lines) / 3
    ):
        return False
    if length <= 22:
        return (
            len(lines) > 8 and going_on > len(lines) / 2 and sum(" " in line[0].text for line in lines) > going_on / 2
        )
    return len(lines) > 4 or length > 1.5 * FULL_LINE or lines[-1][-1].text.endswith((".", "。"))


def is_beside(run: WordRun, paragraph: list[WordRun]) -> bool:
    box = box_of(paragraph)
    level = box.bottom - run.size / 2 < run.y < box.top + run.size / 2
    return level and (run.left > paragraph[-1].right or run.right < box.left)


def has_side_text(prose: list[Box], runs: list[WordRun]) -> bool:
    """Whether the page is set in columns, or has text flowing round something."""
    beside = (
        box.bottom < run.y < box.top and (run.left > box.right or run.right < box.left) for box in prose for run in runs
    )
    return sum(beside) > 2


def patches(runs: list[WordRun], left_out: set[WordRun], in_columns: bool) -> list[list[WordRun]]:
    """On a page in columns, only what is drawn with no prose or caption in between can be one table."""
    found: list[list[WordRun]] = [[]]
    for run in runs:
        if in_columns and (run in left_out or CAPTION.match(run.text)):
            found.append([])
        if run not in left_out:
            found[-1].append(run)
    joined: list[list[WordRun]] = []
    for patch in filter(None, found):
        touching = [other for other in joined if touch(patch, other)]
        joined = [other for other in joined if other not in touching] + [[*chain(*touching), *patch]]
    return [patch for patch in joined if len(patch) > 3]


def touch(one: list[WordRun], other: list[WordRun]) -> bool:
    """Whether a run of one stands just over or under a run of the other."""
    other = sorted(other, key=attrgetter("y"))
    for run in one:
        start, end = (bisect(other, run.y + step * run.size, key=attrgetter("y")) for step in (-3, 3))
        if any(near.left < run.right and near.right > run.left for near in other[start:end]):
            return True
    return False
