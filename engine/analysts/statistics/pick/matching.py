"""How much of a question's wording each passage holds."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate

from engine.analysts.statistics.pick.focus import Focus
from engine.retrieval.page_index import PageIndex, page_index
from engine.text.names import subject_of
from engine.text.synonyms import commonplace, phrases_for, related
from engine.text.words import roots
from store.records.evidence import Page

# What a word of the question counts for, by the form and the place in which it is found.
OTHER_FORM, RIGHT_ABOVE, RELATED = 0.75, 0.9, 0.7
IN_HEADING, IN_TITLE, JUST_BEFORE, IN_BLOCK = 0.6, 0.5, 0.45, 0.3
MAIN_WORDS = 5  # No sentence holds all the words of a long question, so those past these count for less.
NEIGHBOURS = 10
NEAR_WORDS = 3
DENSE = 0.25  # Text that is about a word has it in this share of its sentences.


class Matcher:
    def __init__(self, focus: Focus, pages: Sequence[Page]) -> None:
        self.focus = focus
        self._indexes = [page_index(page.text) for page in pages]
        self._size = sum(len(index.passages) for index in self._indexes)
        self._settings: dict[str, list[float]] = {}
        self.weights = {root: weight * self._rarity(root) for root, weight in focus.weights.items()}
        ordered = sorted(self.weights.values(), reverse=True)
        self._whole = sum(ordered[:MAIN_WORDS]) + (0.8 if focus.one_fact else 0.3) * sum(ordered[MAIN_WORDS:])
        self._asked = focus.asked
        named = set(roots(" ".join(focus.names[:1]))) if focus.words else set()
        self._main: dict[str, float] = {  # The words that say what is asked, as against whom it is asked about.
            root: weight
            for root, weight in self.weights.items()
            if root not in named and focus.weights[root] > 0.5 and self.share_holding(root)
        }
        if focus.broad and (telling := self._main.keys() - focus.filler):
            self._main = {root: weight for root, weight in self._main.items() if root in telling}

    def promise(self, page: Page) -> float:
        """A quick guess at how much a page has on the subject."""
        index = page_index(page.text)
        logs = (weight * math.log(0.3 + index.frequency[root]) for root, weight in self._main.items())
        return sum(logs) / (sum(self._main.values()) or 1) - 0.4 * math.log(10 + len(index.passages))

    def go_together(self, one: str, other: str) -> bool:
        """Most passages that hold the one hold the other, as with the halves of a term."""
        holding = [own for index in self._indexes if index.frequency[one] for own in index.own if one in own]
        return 2 * sum(other in own for own in holding) > len(holding)

    def share_holding(self, root: str) -> float:
        """Of all the passages of all the pages."""
        return sum(index.frequency[root] for index in self._indexes) / max(1, self._size)

    def _rarity(self, root: str) -> float:
        """Damped, because pages that were found by these words make the best of them look common."""
        holding = self.share_holding(root) * self._size
        rarity = math.log(2 + (self._size + 20) / (holding + 1))
        usual = 0.65 if root in commonplace() and not self.focus.thesis else 1
        return math.pow(rarity, 0.8 if self.focus.one_fact else 0.6) * (usual if holding else 0.7 * usual)

    def covers(self, page: Page, given: dict[str, float]) -> list[float]:
        """From 0 to 1. `given` holds the roots that the page as a whole stands for, each with how surely."""
        index = page_index(page.text)
        # On a page that is named for the very subject, no sentence needs to repeat it.
        in_title = IN_TITLE + (0.25 * self.names_it(subject_of(page.title)) ** 2 if self.focus.broad else 0)
        given = dict.fromkeys(roots(page.title), in_title) | {r: s for r, s in given.items() if s > in_title}
        kin = self._asked
        doers = [(root, doer) for root, doer in self.focus.doers.items() if root in self.weights]
        phrased = [(root, phrases) for root in self.weights if (phrases := phrases_for(root))]

        @cache  # Most passages of a page hold the same few of the words.
        def cover(*places: frozenset[str]) -> float:
            found = (
                weight * max(given.get(root, 0), _presence(root, *places)) for root, weight in self.weights.items()
            )
            share = sum(found) / self._whole if self.weights else 0.5
            # Past most of the words, more count for little, and the result stays under 1.
            return share if share < 0.8 else 0.8 + 0.2 * math.tanh((share - 0.8) * 5)

        def other_forms(own: frozenset[str], text: str) -> frozenset[str]:
            """Where the question has "writer" and the passage "writing", or a phrase says it in other words."""
            deeds = [root for root, doer in doers if root in own and doer not in text.lower()]
            return frozenset(deeds + [root for root, phrases in phrased if root not in own and phrases.search(text)])

        return [
            cover(
                kin & own,
                other_forms(own, passage.text) if doers or phrased else frozenset(),
                kin.intersection(lead),
                kin & index.above(n),
                kin & index.before[n],
                kin & index.in_block[passage.block],
            )
            for n, (passage, own, lead) in enumerate(zip(index.passages, index.own, index.lead_roots, strict=True))
        ]

    def names_it(self, line: str) -> float:
        """From 0 to 1: how far a title, a heading or the start of a sentence is the subject and nothing else."""
        held = {r for r in _roots_of(line) if r in self._main or not (r.isdigit() or r in commonplace())}
        if not (met := sum(weight for root, weight in self._main.items() if related(root) & held)):
            return 0
        asked = sum(root in self._asked for root in held)
        return min(1, met / sum(sorted(self._main.values(), reverse=True)[:3])) * asked / len(held)

    def settings(self, page: Page) -> list[float]:
        """From 0 to 1: how far the text around each passage, and its page, dwell on all the main words."""
        if page.url not in self._settings:
            self._settings[page.url] = self._measure_settings(page)
        return self._settings[page.url]

    def _measure_settings(self, page: Page) -> list[float]:
        index = page_index(page.text)
        main = sorted(self._main, key=lambda root: -self._main[root])[:3]
        if not main or not index.passages:
            return [0.5] * len(index.passages)
        titled, above = set(roots(page.title)), list(map(index.above, range(len(index.passages))))
        logs = [0.0] * len(index.passages)
        whole = sum(self.weights[root] ** 2 for root in main)
        for root in main:
            kin = related(root)
            held = [1 if root in own else 0.5 * (not kin.isdisjoint(own)) for own in index.own]
            overall = sum(held) / (len(held) + 4) + 0.1 * (root in titled)
            share = self.weights[root] ** 2 / whole  # The result is a weighted geometric mean.
            for n, near in enumerate(_around(held)):
                density = 0.03 + (0.6 * near + 0.4 * overall + 0.1 * (root in above[n])) / DENSE
                logs[n] += share * math.log(density) if density < 1 else 0
        return [math.exp(value) for value in logs]

    def together(self, index: PageIndex, n: int) -> float:
        """The share of the question's neighbouring words that are neighbours in the passage too."""
        words = index.lead_roots[n] + index.sequences[n]
        near = {
            pair
            for place, word in enumerate(words)
            if word in self.weights
            for other in words[max(0, place - NEAR_WORDS) : place + NEAR_WORDS + 1]
            for pair in ((word, other), (other, word))
        }
        met = sum(
            any((one, kin) in near for kin in related(two)) or any((kin, two) in near for kin in related(one))
            for one, two in self.focus.pairs
        )
        return min(1, met / max(1, min(len(self.focus.pairs), 10)))


def _presence(root: str, *places: frozenset[str]) -> float:
    own, other_forms, lead, above, before, block = places
    kin = related(root)
    if root in own or root in other_forms:
        return OTHER_FORM if root in other_forms else 1
    if root in lead:
        return RIGHT_ABOVE
    if not kin.isdisjoint(own):
        return RELATED
    if not kin.isdisjoint(above):
        return IN_HEADING * (1 if root in above else RELATED)
    return JUST_BEFORE if root in before else IN_BLOCK * (root in block)


@lru_cache(maxsize=4096)
def _roots_of(line: str) -> frozenset[str]:
    return frozenset(roots(line))


def _around(values: Sequence[float]) -> list[float]:
    sums = [0, *accumulate(values)]
    windows = ((max(0, n - NEIGHBOURS), min(len(values), n + NEIGHBOURS + 1)) for n in range(len(values)))
    return [(sums[end] - sums[start]) / (end - start + 2) for start, end in windows]
