"""How well each passage answers a section, from 0 to 1, on one scale for all pages."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from engine.analysts.statistics.focus import Focus, related
from engine.reading.cues import has
from engine.reading.ranking import PageIndex, page_index
from engine.reading.words import roots
from store.records.evidence import Page

# What a word of the question counts for, by where it is found.
RELATED, IN_HEADING, IN_TITLE, JUST_BEFORE, IN_BLOCK = 0.7, 0.6, 0.5, 0.45, 0.3
MAIN_WORDS = 5  # No sentence holds all the words of a long question, so those past these count for less.
BEST_PASSAGES = 20
COMPANIONS = 12


class Scorer:
    def __init__(self, focus: Focus, pages: Sequence[Page]) -> None:
        self.focus = focus
        self._indexes = [page_index(page.text) for page in pages]
        self._size = sum(len(index.passages) for index in self._indexes)
        self.weights = {root: weight * self._rarity(root) for root, weight in focus.weights.items()}
        ordered = sorted(self.weights.values(), reverse=True)
        self._whole = sum(ordered[:MAIN_WORDS]) + (0.7 if focus.one_fact else 0.3) * sum(ordered[MAIN_WORDS:])
        self._companions = {} if focus.one_fact else self._find_companions()

    def scores(self, page: Page, given: dict[str, float]) -> list[float]:
        """`given` holds the roots that the page as a whole stands for, each with how surely."""
        index = page_index(page.text)
        given = dict.fromkeys(roots(page.title), IN_TITLE) | {r: s for r, s in given.items() if s > IN_TITLE}
        return [self._score(index, n, given) for n in range(len(index.passages))]

    def _score(self, index: PageIndex, n: int, given: dict[str, float]) -> float:
        cover = self._cover(index, n, given)
        if cover < 0.12:
            return cover
        text, focus = index.passages[n].text, self.focus
        label = "" if (place := index.labels[n]) is None else index.passages[place].text
        together = len(focus.pairs.intersection(pairwise(roots(f"{label} {text}")))) / max(1, min(len(focus.pairs), 8))
        if focus.one_fact:
            fitting = not focus.answer or has(focus.answer, text)
            return cover * (0.75 + 0.1 * min(1, together) + 0.15 * fitting)
        company = min(1, math.fsum(self._companions.get(root, 0) for root in index.own[n]) / 2.5)
        return math.pow(cover, 0.75) * (
            0.62 + 0.06 * min(1, together) + 0.24 * company + 0.08 * has(focus.favoured, text)
        )

    def _cover(self, index: PageIndex, n: int, given: dict[str, float]) -> float:
        if not self.weights:
            return 0.5
        passage, own = index.passages[n], index.own[n]
        above, block = index.above(n), index.in_block[passage.block]
        before = index.before[n]
        if (label := index.opening_label(n)) is not None:
            own |= index.own[label]
        total = 0.0
        for root, weight in self.weights.items():
            if root in own:
                total += weight
                continue
            kin = related(root)
            total += weight * max(
                given.get(root, 0),
                RELATED * (not kin.isdisjoint(own)),
                IN_HEADING * (1 if root in above else RELATED * (not kin.isdisjoint(above))),
                JUST_BEFORE * (root in before),
                IN_BLOCK * (root in block),
            )
        share = total / self._whole
        return share if share < 0.8 else 0.8 + 0.2 * math.tanh((share - 0.8) * 4)

    def _frequency(self, root: str) -> int:
        return sum(index.frequency[root] for index in self._indexes)

    def _rarity(self, root: str) -> float:
        """Damped, because pages that were found by these words make the best of them look common."""
        frequency = self._frequency(root)
        return math.sqrt(math.log(2 + (self._size + 20) / (frequency + 1))) * (1 if frequency else 0.7)

    def _find_companions(self) -> dict[str, float]:
        """The subject's own vocabulary: words that keep turning up in the passages that match best."""
        best: list[tuple[float, frozenset[str]]] = []
        for index in self._indexes:
            covers = [(self._cover(index, n, {}), own) for n, own in enumerate(index.own) if len(own) < 40]
            best += sorted(covers, key=lambda pair: -pair[0])[:5]
        best = sorted((pair for pair in best if pair[0] > 0.3), key=lambda pair: -pair[0])[:BEST_PASSAGES]
        named = set(roots(" ".join(self.focus.options))) | set(self.weights)
        counts = Counter(root for _, own in best for root in sorted(own - named) if not root.isdigit())
        lifts = {
            root: math.sqrt(count) * math.log(count / len(best) * self._size / self._frequency(root))
            for root, count in counts.items()
            if count > 1
        }
        top = sorted((root for root in lifts if lifts[root] > 0), key=lambda root: -lifts[root])[:COMPANIONS]
        return {root: lifts[root] / lifts[top[0]] for root in top}
