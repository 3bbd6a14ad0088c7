"""A subject's own words: those that page after page uses where it matches the question best."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from engine.assets import asset_text
from engine.reading.words import roots

BEST_PAGES = 8
COMPANIONS = 12


@dataclass(frozen=True, slots=True)
class Sample:
    """The roots of a page's best passages."""

    worth: float
    passages: list[frozenset[str]]


@dataclass(frozen=True, slots=True)
class Vocabulary:
    asked: frozenset[str]
    companions: dict[str, float]  # Best first, from 1 down.
    shared: dict[str, float]  # By root, how far the best pages have it in common, from 0 to 1.

    def company(self, held: frozenset[str]) -> float:
        return min(1, math.fsum(self.companions.get(root, 0) for root in held) / 2)

    def purity(self, held: frozenset[str]) -> float:
        """A general statement keeps to the shared words; a detail brings many of its own."""
        telling = held - commonplace()
        return math.fsum(1 if root in self.asked else self.shared.get(root, 0) for root in telling) / (len(telling) + 1)

    def foreign(self, held: frozenset[str]) -> frozenset[str]:
        return frozenset(root for root in held - self.asked - commonplace() if self.shared.get(root, 0) < 0.7)


@cache
def commonplace() -> frozenset[str]:
    """The roots of words that texts on any subject use."""
    return frozenset(roots(asset_text("words/research/commonplace.txt")))


def vocabulary_of(samples: Sequence[Sample], asked: frozenset[str], usual: Callable[[str], float]) -> Vocabulary:
    """`usual` gives the share of all passages that hold a root."""
    samples = sorted(samples, key=lambda sample: -sample.worth)[:BEST_PAGES]
    counts: Counter[str] = Counter()
    pages: Counter[str] = Counter()
    spread: dict[str, float] = {}
    for sample in samples:
        in_page = Counter(root for held in sample.passages for root in sorted(held - asked) if not root.isdigit())
        counts += in_page
        pages.update(in_page.keys())
        for root, count in in_page.items():
            spread[root] = spread.get(root, 0) + sample.worth * math.sqrt(count)
    sampled = sum(len(sample.passages) for sample in samples)
    lifts = {
        root: spread[root] * min(1.6, math.log(count / sampled / max(usual(root), 0.005)) - 0.3)
        for root, count in counts.items()
        if count > 2 and pages[root] > (len(samples) > 2) and root not in commonplace()
    }
    top = sorted((root for root in lifts if lifts[root] > 0), key=lambda root: -lifts[root])[:COMPANIONS]
    most = max(1, 0.6 * len(samples) - 1)
    return Vocabulary(
        asked,
        {root: math.sqrt(lifts[root] / lifts[top[0]]) for root in top},
        {root: min(1, (count - 1) / most) for root, count in pages.items()},
    )
