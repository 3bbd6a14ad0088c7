"""Running heads and feet, page numbers and logos."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.reading.formulas import PICTURE
from engine.reading.pdf.parts import PagePart
from engine.reading.pdf.runs import WordRun, bands

NUMBER = re.compile(r"\d+|\b[ivx]{1,5}\b")
PAGE_NUMBER = re.compile(r"\W*(?:page )?#(?: ?(?:/|of) ?#)?\W*", re.IGNORECASE)
DEEPEST = 3  # Lines of one head.
WIDEST_LOGO = 200  # Points.


class RunningHeads:
    """What repeats in the margins from page to page."""

    def __init__(self, pages: Sequence[Sequence[PagePart]]) -> None:
        self.marks: Counter[tuple[str, int]] = Counter()
        for parts in pages:
            outer = (line for levels in margins(parts) for _, lines in levels[:DEEPEST] for line in lines)
            self.marks.update(set(map(margin_mark, [*outer, *small_pictures(parts)])))
        self.often = 2 if len(pages) < 4 else 3
        self.mostly = max(self.often, 0.3 * len(pages))

    def without(self, parts: Sequence[PagePart], largest: float) -> list[PagePart]:
        """Type larger than `largest` is a heading, even if it repeats."""
        unwanted = {line for line in small_pictures(parts) if self.marks[margin_mark(line)] >= self.often}
        for levels in margins(parts):
            found: list[WordRun] = []
            for depth, ((y, lines), (next_y, _)) in enumerate(pairwise(levels[: DEEPEST + 1])):
                running = [line for line in lines if line.size <= largest and self.is_running(line, depth)]
                found += running
                if running and abs(y - next_y) >= 1.5 * running[0].size:  # It stands clear of the text.
                    unwanted.update(found)
                if not running:
                    break
        return [part for part in parts if part not in unwanted]

    def is_running(self, line: WordRun, depth: int) -> bool:
        mark = margin_mark(line)
        if depth:
            return self.marks[mark] >= self.mostly
        return self.marks[mark] >= self.often or bool(PAGE_NUMBER.fullmatch(mark[0]))


def margins(parts: Sequence[PagePart]) -> Iterator[list[tuple[float, list[WordRun]]]]:
    """The heights that have text, with their lines, from the top and then from the bottom."""
    turns = Counter(part.turn for part in parts if isinstance(part, WordRun))
    places: list[tuple[float, list[WordRun]]] = []
    for part in parts:
        if not isinstance(part, WordRun):
            places += [(part.box.top, []), (part.box.bottom, [])]
        elif part.text != PICTURE and turns[part.turn] == max(turns.values()):
            places.append((part.y, [part]))
    groups = bands(sorted(places, key=lambda place: -place[0]), lambda first, place: first[0] - place[0] < 4)
    levels = [(group[0][0], [line for _, lines in group for line in lines]) for group in groups]
    yield from (levels, levels[::-1])


def small_pictures(parts: Sequence[PagePart]) -> list[WordRun]:
    pictures = (part for part in parts if isinstance(part, WordRun) and part.text == PICTURE)
    return [picture for picture in pictures if picture.right - picture.left < WIDEST_LOGO]


def margin_mark(line: WordRun) -> tuple[str, int]:
    """What a running head keeps from page to page: its words and its height."""
    return NUMBER.sub("#", line.text), round(line.y / 4)
