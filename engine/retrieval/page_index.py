"""The roots in each passage of a text, and around it."""

import threading
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby

from engine.text.passages import Passage, passages
from engine.text.standalone import labels_of
from engine.text.words import roots

LABEL_REACH = 4


@dataclass(frozen=True)
class PageIndex:
    passages: tuple[Passage, ...]
    sequences: tuple[list[str], ...]
    own: tuple[frozenset[str], ...]
    before: tuple[frozenset[str], ...]  # In the sentence or line that leads into each.
    labels: tuple[int | None, ...]
    places: tuple[int, ...]  # How many passages stand between each and its heading.
    in_block: dict[int, frozenset[str]]
    in_headings: dict[tuple[str, ...], frozenset[str]]
    frequency: Counter[str]  # How many passages hold each root.

    def above(self, n: int) -> frozenset[str]:
        """The roots of the headings and the label that a passage stands under."""
        headings, label = self.in_headings[self.passages[n].headings], self.labels[n]
        return headings if label is None else headings | self.own[label]

    @cached_property
    def lead_roots(self) -> tuple[list[str], ...]:
        leads = [self.lead(n) for n in range(len(self.passages))]
        found = {lead: roots(lead) for lead in set(leads)}
        return tuple(found[lead] for lead in leads)

    @cached_property
    def holding(self) -> dict[str, list[int]]:
        """By root, the passages that hold it."""
        found: dict[str, list[int]] = {}
        for n, held in enumerate(self.own):
            for root in held:
                found.setdefault(root, []).append(n)
        return found

    def opening_label(self, n: int) -> int | None:
        """The passage's label, if the passage is among the first few under it."""
        label = self.labels[n]
        near = label is not None and n - label <= LABEL_REACH
        return label if near and all(p.kind in ("sentence", "item") for p in self.passages[label:n]) else None

    def lead(self, n: int) -> str:
        """The label, question or heading that a passage stands right under, and so need not repeat."""
        if (label := self.opening_label(n)) is not None:
            return self.passages[label].text
        if self.passages[n].before.endswith(("?", "？")):
            return self.passages[n].before
        return " ".join(self.passages[n].headings[-1:]) if self.places[n] < LABEL_REACH else ""


def page_index(text: str) -> PageIndex:
    with _lock_for(text):  # Researchers on several threads want one page at once, and would each build it.
        return _built(text)


@lru_cache(maxsize=128)
def _lock_for(text: str) -> threading.Lock:
    return threading.Lock()


@lru_cache(maxsize=128)
def _built(text: str) -> PageIndex:
    found = passages(text)
    sequences = tuple(roots(passage.text) for passage in found)
    own = tuple(map(frozenset, sequences))
    blocks: dict[int, set[str]] = {}
    for passage, held in zip(found, own, strict=True):
        blocks.setdefault(passage.block, set()).update(held)
    by_text = {passage.text: held for passage, held in zip(found, own, strict=True)}
    return PageIndex(
        found,
        sequences,
        own,
        tuple(by_text.get(passage.before, frozenset()) for passage in found),
        labels_of(found),
        tuple(place for _, run in groupby(found, key=lambda passage: passage.headings) for place, _ in enumerate(run)),
        {block: frozenset(held) for block, held in blocks.items()},
        {path: frozenset(roots(" ".join(path))) for path in dict.fromkeys(passage.headings for passage in found)},
        Counter(root for held in own for root in held),
    )
