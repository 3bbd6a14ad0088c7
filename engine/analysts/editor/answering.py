"""The sentences of some pages that answer a question, by the words that they share with it."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.analysts.statistics.text.synonyms import related
from engine.reading.page_index import page_index
from engine.reading.standalone import first_needed
from engine.reading.words import UNSPACED_RUN, roots, word_count
from store.records.evidence import Quote, Source

MOST_QUOTED = 3
ANSWERS = 0.7  # The share of a question's words, by rarity, that an answer has.
ANSWERS_UNSPACED = 0.4  # Pairs of characters also straddle words, and an answer has few of those.
NEAR_BEST = 0.9
# What a word counts for if the sentence itself lacks it.
KIN, ABOVE, BEFORE, NEARBY = 0.7, 0.85, 0.5, 0.25
LONG = 40  # Words. A longer sentence has more by chance.
MOST_LEANED_ON = 2
FIGURE = re.compile(r"(?<![\w.])\d|(?<=[^\x00-\x7f])\d|\b(?:one|single|two|three|four|five|ten|unlimited)\b")


def answering_quotes(sources: Sequence[Source], words: str, wants_figure: bool) -> list[Quote]:
    indexes = [page_index(source.page.text) for source in sources]
    total = sum(len(index.passages) for index in indexes)
    rarity = {
        word: math.log(2 + total / (1 + sum(index.frequency[kin] for index in indexes for kin in related(word))))
        for word in roots(words)
    }
    least = ANSWERS_UNSPACED if UNSPACED_RUN.search(words) else ANSWERS
    pairs = set(pairwise(roots(words)))
    scored = [found for source in sources for found in candidates(source, rarity, pairs, least, wants_figure)]
    scored.sort(key=lambda found: -found[0])
    kept: list[Quote] = []
    for score, quote in scored:
        own = set(roots(quote.text))
        if score < NEAR_BEST * scored[0][0] or len(kept) == MOST_QUOTED:
            break
        if not any(len(own & (other := set(roots(each.text)))) > 0.8 * min(len(own), len(other)) for each in kept):
            kept.append(quote)
    return kept


def candidates(
    source: Source, rarity: dict[str, float], pairs: set[tuple[str, str]], least: float, wants_figure: bool
) -> Iterator[tuple[float, Quote]]:
    """Each with the sentences that it leans on."""
    index, whole = page_index(source.page.text), math.fsum(rarity.values())
    named = frozenset(roots(f"{source.page.site} {source.page.title}"))
    for n, (passage, own) in enumerate(zip(index.passages, index.own, strict=True)):
        if passage.kind == "code" or own.isdisjoint(rarity) or passage.text.endswith(("?", ":", "？")):
            continue
        places = (
            (own, 1),
            (named | index.above(n), ABOVE),
            (index.before[n], BEFORE),
            (index.in_block[passage.block], NEARBY),
        )
        share = math.fsum(weight * worth(word, places) for word, weight in rarity.items()) / whole
        if share < least or own <= rarity.keys():
            continue
        first = first_needed(index.passages, n)
        first = n if first is None else max(first, n - MOST_LEANED_ON)
        in_order = len(pairs.intersection(pairwise(roots(passage.text)))) / (len(pairs) or 1)
        figure = wants_figure and bool(FIGURE.search(passage.text))
        score = share + 0.2 * in_order + 0.15 * figure - 0.1 * max(0, word_count(passage.text) / LONG - 1)
        yield score, Quote.cut(source, index.passages[first].start, passage.end)


def worth(word: str, places: Sequence[tuple[frozenset[str], float]]) -> float:
    return max(weight * (1 if word in held else KIN * bool(related(word) & held)) for held, weight in places)
