"""The order of reading for lines that have only a place."""

from itertools import pairwise

from engine.reading.pdf.runs import WordRun, bands

LONG = 10  # Type sizes. A shorter line may be a cell.


def in_reading_order(runs: list[WordRun]) -> list[WordRun]:
    """Down each column of the page in turn. A line that crosses the columns, such as a title, ends them."""
    lines = level_lines(runs)
    if (gutter := gutter_of(lines)) is None:
        return [run for line in lines for run in line]
    ordered: list[WordRun] = []
    left: list[WordRun] = []
    right: list[WordRun] = []
    for line in lines:
        if any(run.left < gutter < run.right for run in line) or is_row(line, gutter):
            ordered += [*in_reading_order(left), *in_reading_order(right), *line]
            left, right = [], []
        else:
            left += (run for run in line if run.right <= gutter)
            right += (run for run in line if run.right > gutter)
    return [*ordered, *in_reading_order(left), *in_reading_order(right)]


def is_row(line: list[WordRun], gutter: float) -> bool:
    """Whether it has cells on both sides, as a table across the page has."""
    return len(line) > 3 and line[1].right < gutter < line[-2].left and not any(map(is_long, line[1:]))


def is_long(run: WordRun) -> bool:
    return run.right - run.left > LONG * run.size


def level_lines(runs: list[WordRun]) -> list[list[WordRun]]:
    lines = bands(sorted(runs, key=lambda run: -run.y), lambda first, run: first.y - run.y < 0.62 * run.size)
    return [sorted(line, key=lambda run: run.left) for line in lines]


def gutter_of(lines: list[list[WordRun]]) -> float | None:
    """The channel that most pairs of long lines have between them."""
    pairs = (pair for line in lines for pair in pairwise(line) if all(map(is_long, pair)))
    gaps = [(one.right, other.left) for one, other in pairs if one.right < other.left]
    votes = {end - 5: sum(start < end - 5 < stop for start, stop in gaps) for _, end in gaps}
    best = max(sorted(votes), key=lambda x: votes[x], default=None)
    return best if best is not None and votes[best] > 2 else None
