"""Finds the tables of a page: first those that are ruled as a grid, then those that only white space holds together."""

from collections import Counter, defaultdict

from engine.reading.pdf.ruling import Box, PageRuling, Stroke
from engine.reading.pdf.runs import TYPED_RULE, WordRun
from engine.reading.pdf.tables.chunks import Chunk, TextLine, chunks_of, has_figures, lines_of
from engine.reading.pdf.tables.flow import box_of, has_side_text, paragraphs, patches
from engine.reading.pdf.tables.stacks import is_caption, is_same_shape, stacks_of, under_own_headers
from engine.reading.pdf.tables.table import PdfTable, tables_of

MOST_RUNS, MOST_RULES, MOST_GRIDS = 10_000, 600, 30  # On a page. More are the labels and lines of a map or a plot.
SLACK = 2.5  # Points by which two lines may miss each other and still meet.


def tables_in(runs: list[WordRun], ruling: PageRuling) -> list[PdfTable]:
    if not 3 < len(runs) <= MOST_RUNS:
        return []
    for number, run in enumerate(runs):
        run.order = number
    turn = Counter(run.turn for run in runs).most_common(1)[0][0]
    ruling = ruling.turned(turn) if len(ruling.down) < MOST_RULES else PageRuling()
    if typed := [run for run in runs if run.turn == turn and TYPED_RULE.fullmatch(run.text)]:
        strokes = (Stroke(run.y + 0.2 * run.size, run.left, run.right) for run in typed)
        ruling = PageRuling([*ruling.across, *strokes], ruling.down, ruling.shades, ruling.sketches)
        runs = [run for run in runs if not TYPED_RULE.fullmatch(run.text)]
    level = [run for run in runs if run.turn == turn]
    prose = list(paragraphs(level))
    in_prose = {run for paragraph in prose for run in paragraph}
    tables: list[PdfTable] = []
    grids = grids_of(ruling)[-MOST_GRIDS:]
    for box in grids:
        taken = {run for table in tables for run in table.runs}
        beside = [other for other in grids if other.left > box.right or other.right < box.left]
        own = [run for run in runs if run not in taken and not any(other.holds(run.left, run.y) for other in beside)]
        tables += grid_tables(box, own, in_prose, ruling, turn)
    taken = {run for table in tables for run in table.runs}
    boxes = [box_of(paragraph) for paragraph in prose if paragraph[0] not in taken]
    barriers = boxes + [table.box for table in tables]
    for patch in patches(level, in_prose | taken, has_side_text(boxes, level)):
        for stack in stacks_of(lines_of(chunk for run in patch for chunk in chunks_of(run, ruling)), barriers):
            tables += tables_under_headers(stack, ruling, False)
    return tables


def grids_of(ruling: PageRuling) -> list[Box]:
    """The outline of each set of lines that meet one another, if one of them parts columns. The smallest come first."""
    groups = list(range(len(ruling.down)))
    spans = [[line.at, line.at] for line in ruling.down]
    for across in ruling.across if ruling.down else ():
        met = [
            number
            for number, line in enumerate(ruling.down)
            if across.start - SLACK < line.at < across.end + SLACK and line.start - SLACK < across.at < line.end + SLACK
        ]
        if len(names := {groups[number] for number in met}) > 1:
            groups = [min(names) if group in names else group for group in groups]
        for number in met:
            spans[number] = [min(spans[number][0], across.start), max(spans[number][1], across.end)]
    members = defaultdict(list)
    for number, group in enumerate(groups):
        members[group].append(number)
    boxes = []
    for numbers in members.values():
        lines = [ruling.down[number] for number in numbers]
        left, right = min(spans[n][0] for n in numbers), max(spans[n][1] for n in numbers)
        if any(left + 10 < line.at < right - 10 for line in lines):
            boxes.append(Box(left, min(line.start for line in lines), right, max(line.end for line in lines)))
    return sorted(boxes, key=lambda box: box.area)


def grid_tables(box: Box, runs: list[WordRun], prose: set[WordRun], ruling: PageRuling, turn: int) -> list[PdfTable]:
    inside, around = [], []
    for run in runs:
        if run.turn != turn:
            if box.holds((chunk := upright(run, turn)).middle, chunk.waist):
                inside.append(chunk)
        elif box.holds((run.left + run.right) / 2, run.y + 0.3 * run.size):
            inside += chunks_of(run, ruling)
        elif run not in prose and box.bottom - 2 * run.size < run.y < box.top + 1.5 * run.size:
            around += chunks_of(run, ruling)
    lines = lines_of(inside)
    if len(lines) < 2 or goes_on_outside(box, lines, lines_of(around)):
        return []
    walled = sum(any(box.left + 10 < x < box.right - 10 for x in ruling.walls(line[0].waist)) for line in lines)
    is_ruled = len({round(line.at) for line in ruling.crossing(box.right - 10, box.bottom + 3, box.top - 3)}) > 0
    if not is_ruled:
        return []
    if walled < len(lines) / 3 and any(chunk.runs[0] in prose for chunk in inside):  # A frame round several things.
        stacks = stacks_of([line for line in lines if line[0].runs[0] not in prose], [])
        return [table for stack in stacks for table in tables_under_headers(stack, ruling, False)]
    return tables_under_headers(lines, ruling, True)


def tables_under_headers(stack: list[TextLine], ruling: PageRuling, is_grid: bool) -> list[PdfTable]:
    return [table for lines in under_own_headers(stack, ruling) for table in tables_of(lines, ruling, is_grid)]


def upright(run: WordRun, turn: int) -> Chunk:
    """A header that is set on its side, as if it were one narrow letter."""
    box = Box(run.left, run.y, run.right, run.y + 0.7 * run.size).turned(turn - run.turn)
    return Chunk(run.text, box.left, box.right, box.bottom, run.size, run.bold, [run])


def goes_on_outside(box: Box, inside: list[TextLine], around: list[TextLine]) -> bool:
    """Whether the lines rule only a part of the table, such as its header or its figures."""
    heights = [line[0].y for line in inside]
    level = sum(any(abs(line[0].y - y) < 1 for y in heights) for line in around)
    within = [[chunk for chunk in line if box.left < chunk.middle < box.right] for line in around]
    below = any(
        has_figures(line) and (not any(map(has_figures, inside)) or is_same_shape(line, inside[-1]))
        for line in within
        if line and line[0].y < box.bottom
    )
    above = any(len(line) > 1 and not is_caption(line) for line in within if line and line[0].y > box.top)
    return level > 0.8 * len(inside) or below or (above and has_figures(inside[0]))
