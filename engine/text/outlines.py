"""A long document as numbered parts, which a model can ask for."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from engine.text.stretches import Stretch, stretches
from store.records.evidence import Page

MOST_PARTS = 70
SHORTEST_PART = 2_500  # Characters.
LONGEST_TITLE = 170
RANGE = re.compile(r"(\d{1,6})(?:\s*(?:-|–|to)\s*(\d{1,6}))?")
Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class OutlinePart:
    start: int
    end: int
    title: str


@lru_cache(maxsize=64)
def parts_of(text: str) -> tuple[OutlinePart, ...]:
    """Cuts a text at its headings, joining short sections and dividing long ones."""
    size = max(SHORTEST_PART, len(text) // MOST_PARTS)
    groups: list[list[Stretch]] = []
    for stretch in stretches(text):
        held = groups[-1][-1].end - groups[-1][0].start if groups else 0
        if groups and held < (2 * size if stretch.headings == groups[-1][-1].headings else size):
            groups[-1].append(stretch)
        else:
            groups.append([stretch])
    before = [(), *(group[-1].headings for group in groups)]
    return tuple(
        OutlinePart(group[0].start, group[-1].end, title_of(text, group, above))
        for group, above in zip(groups, before, strict=False)
    )


def title_of(text: str, group: list[Stretch], above: tuple[str, ...]) -> str:
    """The headings that begin in a part, the highest first where not all fit; or else its first words."""
    levels: dict[str, int] = {}
    for path, _ in groupby(stretch.headings for stretch in group):
        levels |= {name[:70]: level for level, name in enumerate(path) if name not in above}
        above = path
    kept, room = set(), LONGEST_TITLE
    for name in sorted(levels, key=levels.__getitem__):
        if (room := room - len(name) - 2) >= 0:
            kept.add(name)
    opening = " ".join(text[group[0].start : group[0].start + 70].split())
    return "; ".join(name for name in levels if name in kept) or f"(goes on) {opening}…"


@lru_cache(maxsize=64)
def page_breaks(text: str) -> tuple[int, ...]:
    return tuple(match.start() for match in re.finditer("\f", text))


def page_at(text: str, offset: int) -> int:
    return bisect_left(page_breaks(text), offset) + 1


def span_of_pages(text: str, first: int, last: int) -> Span:
    edges = (0, *page_breaks(text), len(text))
    return edges[min(max(first - 1, 0), len(edges) - 1)], edges[min(last, len(edges) - 1)]


def outline(page: Page) -> list[str]:
    def pages(part: OutlinePart) -> str:
        return "-".join(dict.fromkeys(str(page_at(page.text, at)) for at in (part.start, part.end - 1)))

    return [
        f"part {n}: {part.title}" + (f" (p. {pages(part)})" if page.paged else "")
        for n, part in enumerate(parts_of(page.text), 1)
    ]


def spans_named(page: Page, wanted: str) -> list[Span]:
    """The spans that "3, 5-6" names as parts, or "p. 12-14" as pages. "all" is the whole text."""
    ranges = [(int(first), int(last or first)) for first, last in RANGE.findall(wanted)]
    if wanted.strip().lower() in ("", "all"):
        return [(0, len(page.text))]
    if page.paged and re.match(r"\s*(?:pp?|pages?)(?![a-z])", wanted, re.IGNORECASE):
        return [span_of_pages(page.text, first, last) for first, last in ranges]
    parts = parts_of(page.text)
    return [(part.start, part.end) for first, last in ranges for part in parts[max(first - 1, 0) : last]]
