"""The straight lines and shaded boxes of a page, and what they say of its text."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import groupby, product
from operator import attrgetter
from typing import NamedTuple, Self

from engine.reading.pdf.runs import WordRun, bands, turned

TOUCHING = 1.2  # Points.
SHORTEST = 3


class Stroke(NamedTuple):
    """A line across the page at the height `at`, or down it at that distance from the left."""

    at: float
    start: float
    end: float


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.top - self.bottom)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    def turned(self, turn: int) -> "Box":
        (x, y), (far_x, far_y) = turned(self.left, self.bottom, turn), turned(self.right, self.top, turn)
        return Box(min(x, far_x), min(y, far_y), max(x, far_x), max(y, far_y))


class PageRuling:
    """`sketches` are the outlines of what is curved or slanted, as in a chart and not in a table."""

    def __init__(
        self,
        across: Iterable[Stroke] = (),
        down: Iterable[Stroke] = (),
        shades: Sequence[Box] = (),
        sketches: Sequence[Box] = (),
    ) -> None:
        self.across, self.down, self.shades, self.sketches = joined(across), joined(down), shades, sketches

    def turned(self, turn: int) -> Self:
        if not turn:
            return self
        boxes = [Box(start, at, end, at).turned(turn) for at, start, end in self.across]
        boxes += (Box(at, start, at, end).turned(turn) for at, start, end in self.down)
        return type(self)(
            (Stroke(box.top, box.left, box.right) for box in boxes if box.top == box.bottom),
            (Stroke(box.left, box.bottom, box.top) for box in boxes if box.left == box.right),
            [shade.turned(turn) for shade in self.shades],
            [sketch.turned(turn) for sketch in self.sketches],
        )

    def between(self, bottom: float, top: float) -> list[Stroke]:
        """The lines across between two heights, from the lowest."""
        return self.across[bisect_left(self.across, (bottom,)) : bisect_left(self.across, (top,))]

    def crossing(self, x: float, bottom: float, top: float) -> list[Stroke]:
        return [line for line in self.between(bottom, top) if line.start <= x <= line.end]

    def walls(self, y: float) -> list[float]:
        """Where lines down the page pass this height, from the left."""
        return [line.at for line in self.down if line.start <= y <= line.end]

    def strikes(self, words: Iterable[WordRun]) -> dict[WordRun, list[Stroke]]:
        """The lines that strike out each word. Unlike those of a chart or a table, they end where the words do."""
        crossed: dict[Stroke, list[WordRun]] = {}
        for (y, size, turn), level in groupby(words if self.across else (), attrgetter("y", "size", "turn")):
            lines = [] if turn else self.between(y + 0.17 * size, y + 0.48 * size)
            for word, line in product(level, lines) if lines else ():
                if line.start < word.right and line.end > word.left:
                    crossed.setdefault(line, []).append(word)
        struck: dict[WordRun, list[Stroke]] = {}
        for line, under in crossed.items():
            covered = sum(min(word.right, line.end) - max(word.left, line.start) for word in under)
            beyond = max(min(word.left for word in under) - line.start, line.end - max(word.right for word in under))
            if beyond < 0.9 * under[0].size and covered > 0.5 * (line.end - line.start):
                for word in under:
                    struck.setdefault(word, []).append(line)
        return struck

    def is_shaded(self, x: float, y: float) -> bool:
        return any(shade.holds(x, y) for shade in self.shades)


def joined(strokes: Iterable[Stroke]) -> list[Stroke]:
    """Programs draw one line in many pieces, such as a piece for each cell."""
    lines: list[Stroke] = []
    for level in bands(sorted(strokes), lambda first, stroke: stroke.at - first.at < TOUCHING):
        first, *rest = sorted(level, key=lambda stroke: stroke.start)
        at, start, end = first
        for stroke in rest:
            if stroke.start > end + TOUCHING:
                lines.append(Stroke(at, start, end))
                at, start, end = stroke
            end = max(end, stroke.end)
        lines.append(Stroke(at, start, end))
    return sorted(line for line in lines if line.end - line.start >= SHORTEST)
