"""A very long text cut down to what bears on a question. Ranking all its sentences would take gigabytes."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from engine.reading import layout
from engine.reading.stopping import stop_if_unwanted
from engine.text.words import fold, stems_to_find
from store.records.evidence import CUT_TO_FIT, Page, Unread

LONGEST = 8_000_000  # Characters: about 3,000 pages of print.
KEPT = 2_000_000
STRETCH = 10_000
# A line, or as many sentences of an endless one as fit.
LINE = re.compile(rf".{{0,{STRETCH}}}\n|.{{1,{STRETCH}}}(?:\. |。|$)|.{{1,{STRETCH}}}")
HEADING = re.compile(r"(#{1,6}) ")


class LongStretch(NamedTuple):
    start: int
    end: int
    context: str  # The headings and the table's header that it stands under.


def narrowed(page: Page, question: str) -> Page:
    """The page itself or, if it is too long, its best stretches: verbatim, in their order, and on their own pages."""
    if len(page.text) <= LONGEST:
        return page
    text, pieces, end = page.text, [], 0
    for stretch in best_stretches(text, question):
        if stretch.start > end:
            # Any heading keeps the text after a gap from being read as the sequel of that before it.
            title = "" if stretch.context.startswith("#") else f"{layout.heading(1, page.title)}\n\n"
            pieces += ["\n", "\f\n" * text.count("\f", end, stretch.start), "\n", title, stretch.context]
        pieces.append(text[stretch.start : (end := stretch.end)])
    kept = "".join(pieces).strip("\n")
    return replace(page, text=kept, via=CUT_TO_FIT, unread=Unread(1 - len(kept) / len(text)))


def best_stretches(text: str, question: str) -> list[LongStretch]:
    """The stretches that hold most of the question's words, in order. Rare words count for more."""
    stems = stems_to_find(question)
    held = {}
    for stretch in long_stretches(text):
        stop_if_unwanted()
        folded = fold(stretch.context + text[stretch.start : stretch.end])
        held[stretch] = [stem for stem in stems if stem in folded]
    spread = Counter(stem for found in held.values() for stem in found)
    ranked = sorted(held, key=lambda stretch: -sum(math.log(1 + len(held) / spread[stem]) for stem in held[stretch]))
    return sorted(ranked[: KEPT // STRETCH])


def long_stretches(text: str) -> Iterator[LongStretch]:
    """Cuts a text into stretches. Each ends after a line, and never inside a code fence or a table's header."""
    headings: dict[int, str] = {}
    header: list[str] = []
    fence, start, context = "", 0, ""
    for match in LINE.finditer(text):
        line = match[0]
        if fence or line.startswith("```"):
            fence = "" if line == fence else fence or line
        elif heading := HEADING.match(line):
            level = len(heading[1])
            headings = {above: each for above, each in headings.items() if above < level} | {level: f"{line}\n"}
        header = [*header, line][:2] if line.startswith("|") else []
        if match.end() - start >= STRETCH and not fence and len(header) != 1:
            yield LongStretch(start, match.end(), context)
            start, context = match.end(), "".join([*headings.values(), *header])
    yield LongStretch(start, len(text), context)
