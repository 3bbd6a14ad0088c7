"""Scores texts by the words of a question, each in any of its forms or by a word of like meaning."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from engine.text.evidence import Passage
from engine.text.language import function_words, written_in
from engine.text.passages import passages
from engine.text.words import TOKEN, UNSPACED_RUN, fold, roots, stem, stop_words
from store.fulltext import pairs
from store.records.evidence import Page

Nearest = Callable[[str], Sequence[tuple[str, float]]]
MOST_WORDS = 40
MOST_KIN, LEAST_KINSHIP = 3, 0.45  # The cosine of two words' embeddings.
SHORTEST_START = 6  # A word this long also counts as the start of a longer one: Postgres in PostgreSQL.
SATURATION, LENGTH_SHARE = 1.2, 0.75  # BM25's usual k1 and b.


@dataclass(frozen=True, slots=True)
class WordMatch:
    score: float  # BM25, as a share of the best text's.
    share: float  # Of the question's words, by rarity.


class QuestionWords:
    def __init__(self, question: str, nearest: Nearest = lambda word: ()) -> None:
        self.language = written_in(question)
        skipped = stop_words() | set(map(fold, function_words(self.language)))
        tokens = TOKEN.findall(fold(question))
        words = [word for token in tokens for word in (pairs(token) if UNSPACED_RUN.match(token) else [token])]
        self.words = list(dict.fromkeys([word for word in words if word not in skipped] or words))[:MOST_WORDS]
        self.stems = {stem(word, self.language): word for word in self.words}
        self.kin: dict[str, tuple[str, str, float]] = {}  # By stem: its spelling, the question's word, their cosine.
        for word in self.words:
            near: dict[str, tuple[str, str, float]] = {}
            for other, cosine in nearest(word):
                root = stem(other, self.language)
                if cosine >= LEAST_KINSHIP and other not in skipped and root not in self.stems:
                    near.setdefault(root, (other, word, cosine))
            self.kin = dict(list(near.items())[:MOST_KIN]) | self.kin
        self.starts = [word for word in self.words if len(word) >= SHORTEST_START]
        self.unspaced = [word for word in self.words if UNSPACED_RUN.match(word)]
        # A stem may end otherwise than its words do: "queri", "happi".
        openings = {root[: max(2, len(root) - 1)] for root in (*self.stems, *self.kin) if root not in self.unspaced}
        choices = "|".join(map(re.escape, sorted(openings))) or "(?!)"
        self.pattern = re.compile(rf"(?<![a-z0-9])(?:{choices})[^\W_{UNSPACED_RUN.pattern[1:-2]}]*")
        self._roots: dict[str, str] = {}

    def for_index(self, *, with_kin: bool) -> list[str]:
        """The words for a full-text index, which stems as English does."""
        if self.language != "en":
            return [word if word in self.unspaced else f"{root}*" for root, word in self.stems.items()]
        kin = [other for other, _, _ in self.kin.values()] if with_kin else []
        return [*(word + "*" * (word in self.starts) for word in self.words), *kin]

    def counts_in(self, text: str) -> Counter[str]:
        """By stem, how often a text has each word or its kin."""
        text = fold(text)
        counts = Counter(map(self._root_of, self.pattern.findall(text)))
        counts.update({pair: count for pair in self.unspaced if (count := text.count(pair))})
        counts.pop("", None)
        return counts

    def _root_of(self, word: str) -> str:
        if word not in self._roots:
            root = stem(word, self.language)
            starts = (stem(start, self.language) for start in self.starts if word.startswith(start))
            self._roots[word] = root if root in self.stems or root in self.kin else next(starts, "")
        return self._roots[word]

    def match(self, texts: Sequence[str]) -> list[WordMatch]:
        counts = [self.counts_in(text) for text in texts]
        holding = Counter(root for count in counts for root in count)
        rarity = {root: math.log(1 + (len(texts) + 0.5) / (holding[root] + 0.5)) for root in (*self.stems, *self.kin)}
        # What each stem stands for and weighs. A word's kin count for less, and never for more than the word.
        worth = {root: (word, rarity[root]) for root, word in self.stems.items()}
        for root, (_, word, cosine) in self.kin.items():
            worth[root] = word, min(1, cosine * 1.25) * min(rarity[root], rarity[stem(word, self.language)])
        whole, usual = sum(rarity[root] for root in self.stems) or 1, sum(map(len, texts)) / (len(texts) or 1) or 1
        scores, shares = [], []
        for text, count in zip(texts, counts, strict=True):
            damping = SATURATION * (1 - LENGTH_SHARE + LENGTH_SHARE * len(text) / usual)
            best: dict[str, tuple[float, float]] = {}
            for root, times in count.items():
                word, weight = worth[root]
                best[word] = max(best.get(word, (0, 0)), (weight * times / (times + damping), weight))
            scores.append(math.fsum(score for score, _ in best.values()))
            shares.append(math.fsum(weight for _, weight in best.values()) / whole)
        top = max(scores, default=0) or 1
        return [WordMatch(score / top, share) for score, share in zip(scores, shares, strict=True)]


def closest_passages(page: Page, statement: str, limit: int) -> list[Passage]:
    """The passages that share most of a statement's rarer words, best first. It needs no model, so the gates use it."""
    found, holding = passages(page.text), places_of_roots(page.text)
    wanted, held = set(roots(statement)), Counter[int]()
    for root in sorted(wanted & holding.keys()):
        held.update(
            dict.fromkeys(holding[root], round(100 * math.log(1 + (len(found) + 1) / (len(holding[root]) + 0.5))))
        )
    rivals = sorted(held, key=lambda n: (-held[n], len(found[n].text)))[: 20 * limit]
    # Of two that are as close, the one under the statement's other words is meant.
    rivals.sort(key=lambda n: (-held[n], -len(wanted.intersection(roots(" ".join(found[n].headings))))))
    return [found[n] for n in rivals[:limit]]


@lru_cache(maxsize=64)
def places_of_roots(text: str) -> dict[str, list[int]]:
    holding: dict[str, list[int]] = {}
    for n, passage in enumerate(passages(text)):
        for root in set(roots(passage.text)):
            holding.setdefault(root, []).append(n)
    return holding
