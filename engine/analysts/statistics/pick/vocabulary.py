"""A subject's own words: those that page after page uses where it matches the question best."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.retrieval.page_index import PageIndex
from engine.text.synonyms import commonplace
from engine.text.words import roots

BEST_PAGES = 10
COMPANIONS = 12
ONE_PUBLISHER = 0.2  # What a word counts for if, of several publishers, only one uses it.
THEMES = 5


@dataclass(frozen=True, slots=True)
class Sample:
    """The roots of a page's best passages."""

    publisher: str | None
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
        return math.fsum(1 if root in self.asked else self.shared.get(root, 0) for root in telling) / (len(telling) + 3)

    def other_themes(self, index: PageIndex, title: str) -> dict[str, float]:
        """The words that a page dwells on and the subject does not, each with how far it leads astray."""
        telling = sorted(root for root in index.frequency if root not in commonplace() and len(root) > 1)
        themes = sorted(telling, key=lambda root: -index.frequency[root])[:THEMES]
        whole, titled = sum(index.frequency[root] for root in themes), roots(title)
        foreign = [root for root in themes if root not in self.asked and self.shared.get(root, 0) < 0.45]
        shares = {root: index.frequency[root] / whole * (1.3 if root in titled else 0.4) for root in foreign}
        return shares if self.companions else {}


def vocabulary_of(samples: Sequence[Sample], asked: frozenset[str], usual: Callable[[str], float]) -> Vocabulary:
    """`usual` gives the share of all passages that hold a root."""
    samples = sorted(samples, key=lambda sample: -sample.worth)[:BEST_PAGES]
    sizes: Counter[str | None] = Counter()
    uses: dict[str, Counter[str | None]] = defaultdict(Counter)  # By root, each publisher's passages that hold it.
    pages: Counter[str] = Counter()
    spread: dict[str, float] = defaultdict(float)
    for sample in samples:
        sizes[sample.publisher] += len(sample.passages)
        in_page = Counter(root for held in sample.passages for root in sorted(held - asked) if not root.isdigit())
        pages.update(in_page.keys())
        for root, count in in_page.items():
            uses[root][sample.publisher] += count
            spread[root] += math.sqrt(sample.worth * count)
    counts = {root: own.total() for root, own in uses.items() if pages[root] > (len(samples) > 2)}
    reach, sampled = {root: _reach(uses[root], sizes) for root in counts}, sizes.total()
    # How much more often the best passages hold a word than all passages do, and how many pages agree.
    lifts = {
        root: reach[root] * spread[root] * min(1.2, math.log(count / sampled / max(usual(root), 0.01)) - 0.25)
        for root, count in counts.items()
        if count > 2 and root not in commonplace()
    }
    top = sorted((root for root in lifts if lifts[root] > 0), key=lambda root: -lifts[root])[:COMPANIONS]
    most = max(1, 0.5 * len(samples) - 1)
    return Vocabulary(
        asked,
        {root: math.sqrt(lifts[root] / lifts[top[0]]) for root in top},
        {root: reach[root] * min(1, (pages[root] - 1) / most) for root in counts},
    )


def _reach(uses: Counter[str | None], sizes: Counter[str | None]) -> float:
    """A word of the subject is used by a second publisher about as much as by the first. Both count passages."""
    rates = sorted((uses[publisher] / (size + 3) for publisher, size in sizes.items()), reverse=True)
    return ONE_PUBLISHER + (1 - ONE_PUBLISHER) * min(1, 2 * rates[1] / rates[0]) if len(rates) > 1 else 1
