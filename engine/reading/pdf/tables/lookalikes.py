"""Tells a table from what only looks like one."""

import re
from collections import Counter
from itertools import groupby, pairwise

from engine.reading.pdf.ruling import Box, PageRuling
from engine.reading.pdf.tables.cells import Cells
from engine.reading.pdf.tables.chunks import ITEM_MARK, Chunk, has_figures

TICK = re.compile(r"\W?(\d+(?:\.\d+)?)[%kKM]?")


def is_drawing(rows: list[Cells], ruling: PageRuling) -> bool:
    """The labels of a chart or a diagram stand among curves, at many heights, or beside the ticks of an axis."""
    chunks = [chunk for row in rows for cell in row.values() for chunk in cell]
    size, heights = chunks[0].size, [chunk.y for chunk in chunks]
    box = Box(min(c.left for c in chunks), min(heights), max(c.right for c in chunks), max(heights) + size)
    for sketch in ruling.sketches:
        width, height = sketch.right - sketch.left, sketch.top - sketch.bottom
        is_frame = width > 0.9 * (box.right - box.left) and sketch.left < box.left
        middle = sketch.left + width / 2, sketch.bottom + height / 2
        if height > 2.5 * size and width > 2.5 * size and not is_frame and box.holds(*middle):
            return True
    figures = [[cell[0].y for n, cell in row.items() if n and cell[0].kind == "figure"] for row in rows]
    spreads = [max(own) - min(own) > 0.15 * size for own in figures if len(own) > 1]
    single = all(len(cell) == 1 for row in rows for n, cell in row.items() if n)
    if single and not chunks[0].cell and sum(spreads) > max(1, len(spreads) / 2):
        return True
    labels = (chunk.text.replace(",", "") for chunk in dict.fromkeys(c for row in rows for c in row.get(0, ())))
    ticks = [float(match[1]) for match in map(TICK.fullmatch, labels) if match]
    steps = {round(upper - lower, 6) for upper, lower in pairwise(ticks)}
    is_full = sum(map(len, rows)) > 0.85 * len(rows) * max(map(len, rows))
    return len(ticks) > 3 and len(steps) == 1 and min(steps) > 0 and not is_full


def is_plausible(rows: list[Cells], names: list[list[Chunk]], width: int, is_grid: bool) -> bool:
    """Justified prose, lists, formulas and the labels of charts have wide gaps too."""
    full = [row for row in rows if len(row) > 1]
    if len(full) + any(names[1:]) < 2 or sum(map(len, full)) < (0.2 if names else 0.45) * width * len(full):
        return False
    if is_grid:
        return True
    chunks = [chunk for row in full for cell in row.values() for chunk in cell]
    figured = sum(map(is_figured, full)) > len(full) / 2
    if all(run.mono for chunk in chunks for run in chunk.runs) and not (figured and width > 2 and len(full) > 2):
        return False
    if not figured and sum(chunk.runs[0].math for chunk in chunks) > len(chunks) / 2:
        return False
    marked = [row for row in full if ITEM_MARK.fullmatch(row[min(row)][0].text) and (len(row) == 2 or not figured)]
    if len(marked) > len(full) / 2 and (width == 2 or not names):
        return False
    if len(full) == 1:
        return figured and sum(map(bool, names)) >= max(2, width - 1) and all(c.kind != "words" for c in chunks[1:])
    cells = [[row[n][0] for row in full if n in row] for n in range(1, width)]
    return sum(map(aligned, cells)) >= (0.6 if figured else 0.8) * sum(map(len, cells))


def is_running_text(rows: list[Cells], names: list[list[Chunk]]) -> bool:
    """Whether rows would tear sentences apart, or join the entries of lists that only stand side by side."""
    figured = sum(map(is_figured, rows))
    places = {chunk: (-1, n) for n, name in enumerate(names) for chunk in name}
    places |= {chunk: (number, n) for number, row in enumerate(rows) for n, cell in row.items() for chunk in cell}
    drawn = sorted(places, key=lambda chunk: (chunk.runs[0].order, chunk.left))
    steps = [(one, other) for one, other in pairwise(drawn) if places[one] != places[other]]
    torn = sum(
        other.text[0].islower() and " " in other.text and one.text[-1] not in ".:;" and one.text.count(" ") > 2
        for one, other in steps
        if other.y < one.y - one.size / 2 and other.left < one.right
    )
    if torn > figured + len(rows) / 8:
        return True
    if figured >= len(rows) / 3:
        return False
    if is_justified(drawn):
        return True
    full = [row for row in rows if len({cell[0] for cell in row.values()}) > 1]
    if len(full) < max(2, len(rows) / 2):
        return True
    downwards = sum(places[one][1] == places[other][1] for one, other in steps) > len(steps) / 2
    width = max(map(len, rows))
    is_even = sum(map(len, rows)) > 0.9 * width * len(rows) and sum(len(each.text) for each in drawn) < 18 * len(drawn)
    return downwards and not (is_even and (width > 2 or bool(names)))


def is_justified(chunks: list[Chunk]) -> bool:
    """Whether lines that go on in lower case fill one measure, with no gap that is the same on two of them."""
    lines = [list(line) for _, line in groupby(chunks, lambda chunk: round(chunk.y))]
    full = [line for line in lines if len(line) > 1]
    flush = len({round(line[-1].right / 3) for line in full}) < 3 and all(
        line[0].text[0].islower() for line in full[1:]
    )
    starts = [round(chunk.left) for line in full for chunk in line[1:]]
    return flush and len(set(starts)) > 0.8 * len(starts)


def is_figured(row: Cells) -> bool:
    return has_figures([row[n][0] for n in sorted(row)])


def aligned(chunks: list[Chunk]) -> int:
    """How many cells of a column share an edge or their middle with another. Figures may stand by their points."""
    if all(chunk.kind != "words" for chunk in chunks):
        return len(chunks) * (len(chunks) > 1)
    marks = [
        {(n, round(x / 2 + half)) for n, x in enumerate((c.left, c.middle, c.right)) for half in (0, 0.5)}
        for c in chunks
    ]
    counts = Counter(mark for own in marks for mark in own)
    return sum(any(counts[mark] > 1 for mark in own) for own in marks)
