"""Which passages of a page match some words best."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from engine.reading.passages import Passage, passages
from engine.reading.standalone import first_needed, labels_of
from engine.reading.words import roots
from store.records.evidence import Page

HEADING_SHARE = 0.5
BLOCK_SHARE = 0.3
LABEL_REACH = 4


@dataclass(frozen=True, slots=True)
class PageIndex:
    """The roots in each passage of a text, and around it."""

    passages: tuple[Passage, ...]
    own: tuple[frozenset[str], ...]
    before: tuple[frozenset[str], ...]  # In the sentence or line that leads into each.
    labels: tuple[int | None, ...]
    in_block: dict[int, frozenset[str]]
    in_headings: dict[tuple[str, ...], frozenset[str]]
    frequency: Counter[str]  # How many passages hold each root.

    def above(self, n: int) -> frozenset[str]:
        """The roots of the headings and the label that a passage stands under."""
        headings, label = self.in_headings[self.passages[n].headings], self.labels[n]
        return headings if label is None else headings | self.own[label]

    def opening_label(self, n: int) -> int | None:
        """The passage's label, if the passage is among the first few under it."""
        label = self.labels[n]
        near = label is not None and n - label <= LABEL_REACH
        return label if near and all(p.kind in ("sentence", "item") for p in self.passages[label:n]) else None

    def rarity(self, root: str) -> float:
        return math.log(1 + (len(self.passages) + 1) / (self.frequency[root] + 0.5))


@lru_cache(maxsize=128)
def page_index(text: str) -> PageIndex:
    found = passages(text)
    own = tuple(frozenset(roots(passage.text)) for passage in found)
    blocks: dict[int, set[str]] = {}
    for passage, held in zip(found, own, strict=True):
        blocks.setdefault(passage.block, set()).update(held)
    by_text = {passage.text: held for passage, held in zip(found, own, strict=True)}
    paths = dict.fromkeys(passage.headings for passage in found)
    return PageIndex(
        found,
        own,
        tuple(by_text.get(passage.before, frozenset()) for passage in found),
        labels_of(found),
        {block: frozenset(held) for block, held in blocks.items()},
        {path: frozenset(roots(" ".join(path))) for path in paths},
        Counter(root for held in own for root in held),
    )


def best_passages(page: Page, query: str, most_chars: int) -> tuple[Passage, ...]:
    """In page order, each with the sentences that it leans on. With no match at all, the page's opening."""
    index = page_index(page.text)
    scores = _scores(index, query, HEADING_SHARE, BLOCK_SHARE)
    kept: set[int] = set()
    room = most_chars
    for n in sorted(range(len(scores)), key=lambda n: -scores[n]):
        first = first_needed(index.passages, n)
        needed = {index.labels[n] or n, *range(n if first is None else first, n + 1)}
        wanted = needed - kept
        size = sum(len(index.passages[m].text) for m in wanted)
        if size <= room:
            kept.update(wanted)
            room -= size
    return tuple(index.passages[n] for n in sorted(kept))


def closest_passages(page: Page, statement: str, limit: int) -> list[Passage]:
    """Best first. A passage that shares no word with the statement is left out."""
    index = page_index(page.text)
    wanted = frozenset(roots(statement))
    scores = _scores(index, statement, HEADING_SHARE / 2, BLOCK_SHARE / 3)
    sharing = [n for n, held in enumerate(index.own) if held & wanted]
    sharing.sort(key=lambda n: (-scores[n], len(index.own[n] - wanted)))
    return [index.passages[n] for n in sharing[:limit]]


def _scores(index: PageIndex, query: str, heading_share: float, block_share: float) -> list[float]:
    weights = {root: index.rarity(root) for root in roots(query)}
    wanted = frozenset(weights)

    def total(held: frozenset[str]) -> float:
        return math.fsum(weights[root] for root in held)  # Exact, so the order of a set cannot matter.

    scores = []
    for n, (passage, held) in enumerate(zip(index.passages, index.own, strict=True)):
        lacking = wanted - held
        above = lacking & index.above(n)
        beside = (lacking - above) & index.in_block[passage.block]
        scores.append(total(wanted & held) + heading_share * total(above) + block_share * total(beside))
    return scores
