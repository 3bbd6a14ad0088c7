"""The lines of a table's body as rows, with wrapped cells joined and merged cells repeated."""

import re
from bisect import bisect
from itertools import pairwise
from statistics import median

from engine.reading import layout
from engine.reading.pdf.ruling import PageRuling
from engine.reading.pdf.runs import LINE_END_HYPHEN, MONO_WIDTH
from engine.reading.pdf.tables.cells import Cells, height, merged, mostly_figures, placed
from engine.reading.pdf.tables.chunks import Chunk, TextLine
from engine.reading.pdf.tables.columns import Extent

DIGIT = re.compile(r"\d")
OPEN_END = (",", "-", "/", "&", LINE_END_HYPHEN)


class TableBody:
    def __init__(self, lines: list[TextLine], columns: list[Extent], ruling: PageRuling) -> None:
        self.columns, self.ruling = columns, ruling
        self.lines = [placed(line, columns) for line in lines]
        self.numeric = {n for n in range(1, len(columns)) if mostly_figures(self.column(n))}
        for number, line in enumerate(lines):
            if len(line) == 1:
                self.lines[number] = placed(line, columns, self.numeric)
        heights = [height(line) for line in self.lines if self.figures(line)]
        self.pitch = median([upper - lower for upper, lower in pairwise(heights)] or [0])

    def column(self, number: int) -> list[Chunk]:
        return [chunk for line in self.lines for chunk in line.get(number, ())]

    def figures(self, cells: Cells) -> set[int]:
        return {n for n in self.numeric & cells.keys() if any(chunk.kind != "words" for chunk in cells[n])}

    def digits(self, cells: Cells) -> set[int]:
        return {n for n in self.numeric & cells.keys() if DIGIT.search(cells[n][0].text)}

    def rows(self) -> list[Cells]:
        tall = self.take_tall_cells()
        bands = self.bands()
        single = [self.is_one_row(band, len(bands)) for band in bands]
        walled = any(chunk.cell for chunk in self.column(0))
        is_ruled = (walled or len(bands) > 2) and sum(single) >= 0.6 * len(bands)
        rows: list[Cells] = []
        for band, is_single in zip(bands, single, strict=True):
            rows += [merged(band)] if is_ruled and is_single else self.unruled_rows(band)
        for number, bottom, top, chunks in tall:
            covered = [row for row in rows if bottom < height(row) < top and number not in row]
            for row in covered:
                row[number] = chunks
            if not covered:
                rows = sorted([*rows, {number: chunks}], key=lambda row: -height(row))
        return rows

    def bands(self) -> list[list[Cells]]:
        """The lines from one rule to the next. A rule under the figures alone marks a sum, and parts no labels."""
        labelled = next((n for n in range(len(self.columns)) if self.column(n)), 0)
        x = self.columns[labelled].middle
        bands = [self.lines[:1]]
        for upper, lower in pairwise(self.lines):
            if self.ruling.crossing(x, height(lower), height(upper)):
                bands.append([])
            bands[-1].append(lower)
        return [band for band in bands if band]

    def is_one_row(self, band: list[Cells], bands: int) -> bool:
        full = [line for line in band if self.figures(line) or (0 in line and self.digits(line))]
        labels = [chunk for line in band for chunk in line.get(0, ())]
        if labels and labels[0].cell:
            if self.numeric:
                return sum(0 in line for line in full) < 2 and len(full) < 3 and (bands > 1 or len(full) < 2)
            rows = self.unruled_rows(band)
            whole = [row for row in rows if len(row) == len(self.columns) and not row[0][0].text[0].islower()]
            return len(whole) < (2 if bands < 3 else max(4, len(band))) or len(whole) < 0.7 * len(rows)
        if any(one.bold != other.bold or one.text.endswith(":") for one, other in pairwise(labels)):
            return False
        return len(full) < 2 if self.numeric else len(self.unruled_rows(band)) == 1

    def wraps_all(self, labels: list[Chunk]) -> bool:
        return all(self.wraps(upper, lower, 0) for upper, lower in pairwise(labels))

    def unruled_rows(self, lines: list[Cells]) -> list[Cells]:
        rows: list[Cells] = []
        for line, following in zip(lines, [*lines[1:], Cells()], strict=True):
            # The first line of a label whose figures stand by its last.
            opens = line.keys() == {0} and starts_small(following) and not starts_small(line)
            if rows and not (opens and self.figures(rows[-1])) and self.goes_on(rows[-1], line):
                # The next line of a cell that covers several columns covers them too.
                wide = {
                    m: line[n] for n in line.keys() & rows[-1] for m, cell in rows[-1].items() if cell == rows[-1][n]
                }
                rows[-1] = merged([rows[-1], wide | line])
            else:
                rows.append(line)
        return rows

    def goes_on(self, row: Cells, line: Cells) -> bool:
        """Whether a line belongs to the row above it."""
        if self.figures(line) & self.figures(row):
            return False
        first = next(iter(line.values()))[0]
        lowest = min(cell[-1].y for cell in row.values())
        if self.is_banner(row) or self.is_banner(line):
            return False
        shared = sorted(row.keys() & line.keys())
        if not shared:  # Cells of different heights are centred on one another.
            return lowest - first.y < (0.85 if 0 in line or self.figures(line) else 1.5) * first.size
        if 0 in shared and self.figures(row) & self.digits(line):
            return False
        if line.keys() == {0} and self.figures(row) and first.text.endswith(":") and not first.text[0].islower():
            return False
        if 0 in shared:
            # Under a whole row of text, a line that has several cells too is a row unless all of them go on.
            return all(self.wraps(row[n][-1], line[n][0], n) for n in (shared if len(line) > 1 else [0]))
        return all(row[n][-1].y - line[n][0].y < 1.7 * first.size for n in shared) and 0 not in line

    def is_banner(self, cells: Cells) -> bool:
        return cells.keys() == {0} and cells[0][0].left > self.columns[0].right

    def wraps(self, upper: Chunk, lower: Chunk, number: int) -> bool:
        """Whether one line of a column goes on in the next."""
        drop = upper.y - lower.y
        if drop > 1.6 * lower.size or upper.bold != lower.bold or upper.text.endswith(":") or upper.led:
            return False
        if self.ruling.crossing(lower.middle, lower.waist, upper.y - 0.25 * upper.size):
            return False
        if upper.text.endswith(OPEN_END) and upper.kind == "words":
            return True
        if upper.kind != "words" and lower.kind != "words":
            return False
        following = self.columns[number + 1].left if number + 1 < len(self.columns) else self.columns[number].right
        if upper.right < following < lower.right and number + 1 < len(self.columns):  # A section's label.
            return False
        word = 2 if layout.UNSPACED.match(lower.text) else len(lower.text.split(" ")[0]) + 1
        needed = upper.right + word * MONO_WIDTH * lower.size
        was_full = needed > self.columns[number].right
        if lower.text[0].islower() or lower.text[0] == "(":
            return was_full or not upper.text[0].islower()
        if upper.right > following + upper.size:
            return False
        if drop < 0.85 * self.pitch and was_full:
            return True
        last = upper.text.rpartition(" ")[2]
        hangs = last.islower() and len(last) < 4 and " " in upper.text  # As "of" or "and" does.
        return bool(self.numeric) and was_full and (hangs or (needed > following and " " in upper.text))

    def take_tall_cells(self) -> list[tuple[int, float, float, list[Chunk]]]:
        """Takes out each cell that covers several rows: its column, its bottom and top, and its lines."""
        tall, depths = [], [-height(line) for line in self.lines]
        for number, column in enumerate(self.columns):
            lowest, highest = -depths[-1] - 1, -depths[0] + 1
            rules = [line.at for line in self.ruling.crossing(column.middle, lowest, highest)]
            for bottom, top in pairwise([lowest, *rules, highest] if self.ruling.across else []):
                inside = self.lines[bisect(depths, -top) : bisect(depths, -bottom)]
                chunks = [chunk for line in inside for chunk in line.get(number, ())]
                if chunks and len(inside) > 1 and self.is_tall(number, chunks, inside):
                    tall.append((number, bottom, top, chunks))
        for number, _, _, chunks in tall:
            for line in self.lines:
                if number in line and line[number][0] in chunks:
                    del line[number]
        self.lines = [line for line in self.lines if line]
        return tall

    def is_tall(self, number: int, chunks: list[Chunk], inside: list[Cells]) -> bool:
        if any(upper.y - lower.y > 1.45 * lower.size for upper, lower in pairwise(chunks)):
            return False
        if sum(chunk.kind != "words" for chunk in chunks) > 1:
            return False
        others = [line for line in inside if line.keys() - {number}]
        if len(others) < 2 or (len(chunks) > 1 and len(chunks) == len(others) and all(number in n for n in others)):
            return False
        if chunks[0].cell:
            # A rule that parts the cells beside it stops at its wall.
            xs = [self.columns[n].middle for n in (number - 1, number + 1) if 0 <= n < len(self.columns)]
            rules = self.ruling.between(height(others[-1]), height(others[0]))
            if any(rule.start + 1 < x < rule.end - 1 and is_long(rule[1:], self.columns) for rule in rules for x in xs):
                return True
        # The name of a group of rows, each of which has its own label in the next column.
        named = all(number + 1 in line and self.figures(line) for line in others) and number + 1 not in self.numeric
        ruled_off = len(inside) < len(self.lines)
        return number == 0 and named and ruled_off and len(chunks) < len(others) and self.wraps_all(chunks)


def starts_small(cells: Cells) -> bool:
    return 0 in cells and cells[0][0].text[0].islower()


def is_long(rule: tuple[float, ...], columns: list[Extent]) -> bool:
    """An underlined word is narrower than its column."""
    return any(rule[0] < column.left + 2 and rule[1] > column.right - 2 for column in columns)
