"""The text of a page cut into what could be one line of one cell. Distances are in units of the type size."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from engine.reading.pdf.ruling import PageRuling
from engine.reading.pdf.runs import COLUMN_GAP, Gap, WordRun, bands

ChunkKind = Literal["figure", "year", "blank", "words"]
FIGURE_GAP = 0.42  # Columns of figures are set closer than those of words.
CURRENCY = re.compile(r"\(?[A-Z]{0,2}[$€£¥₹]")
CLOSING = re.compile(r"\)?%\)?|\)")
LEADER = re.compile(r"[.·…](?: ?[.·…]){3,}|…{2,}")
NOTE = r"(?: ?(?:\^\S+|[*†‡§]+|\(\w\)))?"
YEAR = re.compile(rf"(?:19|20)\d\d(?: ?[-–/] ?(?:19|20)?\d\d)?[A-Za-z]?{NOTE}")
FIGURE = re.compile(rf"(?:[A-Z]{{1,2}}(?=[$€£¥]))?[\W_]*\d[\d\W]*(?:[A-Za-z]{{1,2}}\W*)?{NOTE}")
AMOUNT = re.compile(rf"\W*\d+[.,]\d[\d.,]* ?[a-z]{{3,8}}\W*{NOTE}")  # With its unit. A header's "3 years" is whole.
# A citation, a part of a date, or an ordinal.
NO_AMOUNT = re.compile(r"\[\d+\]|\d\d?,(?: \d{4})?$|(?:19|20)\d\d [a-z]+\.|\d+(?:st|nd|rd|th)$")
BLANK = re.compile(r"[\W_]*|\(?(?:n[./]? ?[ams]\.?|x)\)?", re.IGNORECASE)
NOTE_MARK = re.compile(r"(?:\(?(?:\d\d?|[a-z])\)?,? ?){1,4}")
ITEM_MARK = re.compile(r"[ol]|[•◦▪‣●○■□·*†‡§\ue000-\uf8ff–-]+|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{1,4})[.)]|\[\d+\]")


@dataclass(slots=True, eq=False)
class Chunk:
    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    runs: list[WordRun]  # That it came from.
    gaps: list[Gap] = field(default_factory=list)
    cell: tuple[float, float] | None = None  # The sides of its ruled cell.
    led: bool = False  # Dots lead from it to the next.

    @property
    def kind(self) -> ChunkKind:
        return kind_of(self.text)

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def waist(self) -> float:
        return self.y + 0.3 * self.size

    @property
    def reach(self) -> tuple[float, float]:
        return self.cell or (self.left, self.right)

    def overlaps(self, other: "Chunk") -> bool:
        return self.left < other.right and other.left < self.right

    def take(self, other: "Chunk", between: str = " ") -> None:
        self.text += between
        self.gaps = [*self.gaps, (len(self.text), self.right, other.left)]
        self.text, self.right, self.runs = self.text + other.text, max(self.right, other.right), self.runs + other.runs

    def cut(self, gaps: list[Gap]) -> list["Chunk"]:
        edges = [(0, self.left, self.left), *gaps, (len(self.text), self.right, self.right)]
        pieces = []
        for (start, _, left), (end, right, _) in pairwise(edges):
            inner = [(at - start, before, after) for at, before, after in self.gaps if start < at < end]
            if text := self.text[start:end].rstrip():
                pieces.append(Chunk(text, left, right, self.y, self.size, self.bold, self.runs, inner))
        return pieces


TextLine = list[Chunk]  # From the left.


@lru_cache(maxsize=4096)
def kind_of(text: str) -> ChunkKind:
    if len(text) > 40:
        return "words"
    if YEAR.fullmatch(text):
        return "year"
    if (FIGURE.fullmatch(text) or AMOUNT.fullmatch(text)) and not NO_AMOUNT.match(text):
        return "figure"
    return "blank" if BLANK.fullmatch(text) else "words"


def mask(text: str) -> str:
    """What a header keeps from one period to the next."""
    return re.sub(r"\d+", "#", text)


def has_figures(line: TextLine) -> bool:
    """Whether it reads as a row of data: past its label it has figures, and no fewer of them than years."""
    kinds = [chunk.kind for chunk in line[1:]]
    return kinds.count("figure") >= max(1, kinds.count("year"))


def chunks_of(run: WordRun, ruling: PageRuling) -> list[Chunk]:
    whole = Chunk(run.text, run.left, run.right, run.y, run.size, run.bold, [run], run.gaps)
    walls = ruling.walls(whole.waist)
    return whole.cut(list(cell_borders(run, walls))) if run.gaps else [whole]


def cell_borders(run: WordRun, walls: list[float]) -> Iterator[Gap]:
    starts = [0, *(gap[0] for gap in run.gaps), len(run.text)]
    words = [run.text[start:end].strip() for start, end in pairwise(starts)]
    for gap, (before, after), following in zip(run.gaps, pairwise(words), [*words[2:], ""], strict=True):
        width = (gap[2] - gap[1]) / run.size
        walled = walls and bisect(walls, gap[1] - 0.5) != bisect(walls, gap[2] + 0.5)
        numeric = kind_of(before) != "words" and kind_of(after) != "words"
        # A sign that is nearer to the cell before it than to its own figure. Before a word it is a unit.
        sign = width > 0.1 and CURRENCY.fullmatch(after) and (numeric or not following) and not following[:1].islower()
        led = LEADER.fullmatch(before) or LEADER.fullmatch(after)
        if walled or sign or led or width > (FIGURE_GAP if numeric else COLUMN_GAP):
            yield gap


def lines_of(chunks: Iterable[Chunk]) -> list[TextLine]:
    """From the top, whatever the order in which they were drawn."""
    falling = sorted(chunks, key=lambda chunk: -chunk.y)
    lines = bands(falling, lambda first, chunk: first.y - chunk.y < 0.38 * max(chunk.size, first.size))
    return list(filter(None, (glued(sorted(line, key=lambda chunk: chunk.left)) for line in lines)))


def glued(line: TextLine) -> TextLine:
    """Accounts set signs apart from their figures, and lists their marks from their items. Leading dots are dropped."""
    kept: TextLine = []
    for chunk, following in zip(line, [*line[1:], None], strict=True):
        last = kept[-1] if kept else None
        if LEADER.fullmatch(chunk.text):
            if last:
                last.led = True
        elif last and is_note_mark(chunk, last):
            last.runs = last.runs + chunk.runs
        elif last and CURRENCY.fullmatch(chunk.text) and CURRENCY.fullmatch(line[-1].text) and is_near(last, chunk):
            last.take(chunk)  # On this line the signs follow their figures.
        elif last and (between := glue(last, chunk, following, len(kept) == 1)) is not None:
            last.take(chunk, between)
        else:
            kept.append(chunk)
    return kept


def is_near(last: Chunk, chunk: Chunk) -> bool:
    return chunk.left - last.right < COLUMN_GAP * chunk.size


def is_note_mark(chunk: Chunk, last: Chunk) -> bool:
    raised = chunk.size < 0.85 * last.size and chunk.y > last.y + 0.05 * last.size
    return raised and chunk.left - last.right < 2.5 * last.size and bool(NOTE_MARK.fullmatch(chunk.text))


def glue(last: Chunk, chunk: Chunk, following: Chunk | None, opens_line: bool) -> str | None:
    """What stands between two chunks of one cell; None if they are of two."""
    gap = (chunk.left - last.right) / chunk.size
    if CURRENCY.fullmatch(last.text) and chunk.kind != "words" and not CURRENCY.match(chunk.text):
        return None if CLOSING.fullmatch(chunk.text) else ""
    if (
        CLOSING.fullmatch(chunk.text)
        and last.kind != "words"
        and gap < (1 if last.kind == "year" else 3)
        and "%" not in last.text
    ):
        return None if CURRENCY.fullmatch(last.text) else ""
    if opens_line and chunk.kind == "words" and gap < 6 and not following and ITEM_MARK.fullmatch(last.text):
        return " "
    return None
