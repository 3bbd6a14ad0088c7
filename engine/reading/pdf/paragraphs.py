"""Which lines of a page make one paragraph, heading or block of code."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.reading import layout
from engine.reading.formulas import FORMULA, PICTURE
from engine.reading.pdf.runs import LINE_END_HYPHEN, MONO_WIDTH, RIGHT_TO_LEFT, WordRun, is_caseless
from engine.reading.pdf.tables.captions import CAPTION
from engine.reading.pdf.tables.table import PdfTable

SENTENCE_END = tuple(".!?:。！？؟")
TITLE_SIZE = 1.12  # Times the size of the body text.
MOST_TITLES = 600  # Characters of one size on a page. More are its body text.
LETTERED = re.compile(r"\(?(?:[a-z]|[ivx]{2,4})[.)] \w")  # An item's label, as opposed to a word in lower case.
COLUMN_BAND = 40  # Points. Lines that start in one such band are taken for one column.

PageBlock = list[WordRun] | PdfTable


class Typography:
    """The type sizes and line spacing of a whole document."""

    def __init__(self, pages: Sequence[Sequence[WordRun]]) -> None:
        sizes: Counter[float] = Counter()
        steps: Counter[float] = Counter()
        for lines in pages:
            for line in lines:
                sizes[round(line.size, 1)] += len(line.text) * (line.text != PICTURE)
            for line, following in pairwise(lines):
                # The step down to a line that goes on in lower case is surely the spacing within a paragraph.
                if (
                    len(line.text) > (10 if layout.UNSPACED.match(line.text) else 20)
                    and 0.9 < (step := (line.y - following.y) / line.size) < 2.9
                ):
                    steps[round(step, 1)] += 3 if following.text[0].islower() else not line.text.endswith(SENTENCE_END)
        self.body = max(+sizes, key=lambda size: sizes[size], default=10)
        self.spacing = max(+steps, key=lambda step: steps[step], default=1.2)
        self.titles = {line for lines in pages for line in self.large_lines(lines)}
        self.title_sizes = sorted({round(line.size, 1) for line in self.titles}, reverse=True)
        self.all_mono = sum(len(line.text) for lines in pages for line in lines if line.mono) > 0.95 * sizes.total()

    def large_lines(self, lines: Sequence[WordRun]) -> list[WordRun]:
        """Of one page. An appendix may be set in larger type throughout."""
        sizes: Counter[float] = Counter()
        for line in (large := [line for line in lines if line.size > TITLE_SIZE * self.body]):
            sizes[round(line.size, 1)] += len(line.text)
        own = max((size for size in sizes if sizes[size] > MOST_TITLES), default=0)
        return [line for line in large if line.size > TITLE_SIZE * own]

    def is_code(self, line: WordRun) -> bool:
        return line.mono and not self.all_mono

    def blocks(self, parts: Sequence[WordRun | PdfTable]) -> Iterator[PageBlock]:
        """A picture that text flows past follows its paragraph."""
        edges: dict[int, float] = {}  # The far edge of each column.
        for part in parts:
            if isinstance(part, WordRun):
                edges[column_of(part)] = max(edges.get(column_of(part), -1e9), sides(part)[1])
        lines: list[WordRun] = []
        pictures: list[WordRun] = []
        for number, part in enumerate(parts):
            if isinstance(part, WordRun) and part.text == PICTURE:
                pictures = [part]
                continue
            edge = far_edge(lines, parts[number : number + 5], edges) if lines else 0
            if isinstance(part, PdfTable) or not (lines and self.runs_on(lines, part, edge)):
                yield from filter(None, (lines, pictures))
                lines, pictures = [], []
            if isinstance(part, PdfTable):
                yield part
            else:
                lines.append(part)
        yield from filter(None, (lines, pictures))

    def runs_on(self, lines: list[WordRun], line: WordRun, edge: float) -> bool:
        """Whether `line` is the next of the block that `lines` have begun."""
        last = lines[-1]
        drop = (last.y - line.y) / line.size
        ended = last.text.rstrip("”\"')」").endswith(SENTENCE_END)
        if FORMULA in (last.text, line.text):  # It is a part of its sentence.
            return not ended and len(lines[0].text) > 20 and (line.text == FORMULA or line.text[0].islower())
        if abs(last.size - line.size) > 0.15 * line.size and not (last.mono or line.mono):
            return False
        if self.is_code(lines[0]) and self.is_code(last):
            return self.is_code(line) and 0 < drop < 3
        goes_on = not ended and (line.text[0].islower() or last.text.endswith((LINE_END_HYPHEN, ",")))
        word = line.text[:2] if layout.UNSPACED.match(line.text) else line.text.split(" ")[0]
        # A line that had room for the next word was ended on purpose.
        room = (max(edge, sides(line)[1]) if drop >= -1 else edge) - sides(last)[1]
        had_room = room > (len(word) + 3) * MONO_WIDTH * line.size
        if drop < -1:  # The top of the next column. Scripts without capitals give no other sign than a full line.
            return goes_on or (not ended and not had_room and len(lines) > 1 and is_caseless(line.text[0]))
        if drop > self.spacing + 0.25 + 0.3 * goes_on or layout.BULLET.match(line.text):
            return False
        if last in self.titles:
            return abs(last.size - line.size) < 0.3
        if layout.NUMBERED.match(line.text) and (ended or layout.NUMBERED.match(lines[0].text)):
            return False
        if (had_room or last.text.endswith((":", ";"))) and LETTERED.match(line.text):
            return False
        if self.is_code(line):
            return not had_room and not ended
        if len(lines) == 1 and CAPTION.fullmatch(last.text):  # Its title stands on the next line.
            return True
        indented = ended and len(lines) > 1 and sides(line)[0] - sides(last)[0] > 0.8 * line.size
        return goes_on or not (had_room or indented or (lines[0].bold and last.bold and not line.bold))


def far_edge(lines: list[WordRun], following: Sequence[WordRun | PdfTable], edges: dict[int, float]) -> float:
    """Of a block: as its own lines show, or those that follow its first, or else its column of the page."""
    if len(lines) > 1:
        return max(sides(line)[1] for line in lines[-5:])
    column = column_of(lines[0])
    ends = [sides(part)[1] for part in following if isinstance(part, WordRun) and column_of(part) == column]
    full = [end for end in ends if max(ends) - end < 5 * lines[0].size]
    return max(ends) if len(full) > 3 and len(lines[0].text) > 30 else edges[column]


def sides(line: WordRun) -> tuple[float, float]:
    """Where it starts and ends, measured in the direction of its script."""
    leftward = not line.text.isascii() and len(RIGHT_TO_LEFT.findall(line.text)) > len(line.text) / 3
    return (-line.right, -line.left) if leftward else (line.left, line.right)


def column_of(line: WordRun) -> int:
    return round(sides(line)[0] / COLUMN_BAND)
