"""Which passages of a page match some words best."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from engine.retrieval.page_index import PageIndex, page_index
from engine.text.cues import has
from engine.text.passages import Passage
from engine.text.standalone import first_needed
from engine.text.words import roots, word_count
from store.records.evidence import Page

HEADING_SHARE, BLOCK_SHARE = 0.5, 0.3
NEIGHBOUR_SHARE, PAGE_SHARE = 0.3, 0.15
TITLE_WORD = 0.6  # All of a page is about the words of its title, so they tell its passages apart less.
LIST_REACH, MOST_ITEMS = 20, 5  # In passages.
LEAST_SHARE = 0.3  # Of an even share of the room, for each of several pages.


def excerpts_of(
    pages: Sequence[Page], query: str, most_chars: int, quoted: Collection[str] = ()
) -> list[tuple[Passage, ...]]:
    """For each page, its best passages in page order, with the sentences that they lean on.

    The pages share the room by how well they match. A word that the query repeats counts for more.
    """
    indexes = [page_index(page.text) for page in pages]
    size = sum(len(index.passages) for index in indexes)
    weights = {
        root: math.sqrt(count) * _rarity(sum(index.frequency[root] for index in indexes), size)
        for root, count in Counter(roots(query)).items()
    }
    ranked, taken = [], "\0".join(quoted)
    for p, (page, index) in enumerate(zip(pages, indexes, strict=True)):
        titled = set(roots(page.title))
        own = {root: weight * (TITLE_WORD if root in titled else 1) for root, weight in weights.items()}
        scores = _in_context(_scores(index, range(len(index.passages)), own, HEADING_SHARE, BLOCK_SHARE))
        ranked += [
            (-score * (0.3 if _is_stub(passage) else 1), n, p)
            for n, (passage, score) in enumerate(zip(index.passages, scores, strict=True))
            if passage.text not in taken
        ]
    ranked.sort()
    kept: list[set[int]] = [set() for _ in pages]
    used = [0] * len(pages)
    # Each page first gets a little of the room, and then the best passages get the rest.
    for most_of_one in (LEAST_SHARE * most_chars / max(1, len(pages)), most_chars):
        for _, n, p in ranked:
            index = indexes[p]
            if n in kept[p] or len(index.passages[n].text) > min(most_of_one - used[p], most_chars - sum(used)):
                continue
            wanted = _with_context(index, n) - kept[p]
            chars = sum(len(index.passages[m].text) for m in wanted)
            if used[p] + chars <= most_of_one and sum(used) + chars <= most_chars:
                kept[p] |= wanted
                used[p] += chars
    return [tuple(index.passages[n] for n in sorted(own)) for index, own in zip(indexes, kept, strict=True)]


def closest_passages(page: Page, statement: str, limit: int) -> list[Passage]:
    """The passages nearest to a statement, best first. One that shares no word with it is left out."""
    index = page_index(page.text)
    weights = {root: _rarity(index.frequency[root], len(index.passages)) for root in roots(statement)}
    held: dict[int, float] = defaultdict(float)
    for root, weight in weights.items():
        for n in index.holding.get(root, ()):
            held[n] += weight
    # Words nearby make up only a share of what a passage lacks, so most passages cannot reach the best few.
    wanted, whole, share = frozenset(weights), sum(weights.values()), HEADING_SHARE / 2
    to_reach = min(heapq.nlargest(limit, held.values()), default=0) - 1e-9
    rivals = sorted(n for n, own in held.items() if own + share * (whole - own) >= to_reach)
    scores = dict(zip(rivals, _scores(index, rivals, weights, share, BLOCK_SHARE / 3), strict=True))
    rivals.sort(key=lambda n: (-scores[n], len(index.own[n] - wanted)))
    return [index.passages[n] for n in rivals[:limit]]


def _with_context(index: PageIndex, n: int) -> set[int]:
    """A passage with its label, the sentences that it leans on, and the start of each item that it leads into."""
    found, label = index.passages, index.labels[n]
    first = first_needed(found, n)
    wanted = {n if label is None else label, *range(n if first is None else first, n + 1)}
    if found[n].kind == "sentence" and found[n].text.endswith((":", "：")):
        nearby = range(n + 1, min(n + LIST_REACH, len(found)))
        wanted.update([m for m in nearby if found[m].kind == "item" and found[m].before == found[n].text][:MOST_ITEMS])
    return wanted


def _rarity(holding: int, size: int) -> float:
    return math.log(1 + (size + 1) / (holding + 0.5))


def _scores(
    index: PageIndex, places: Sequence[int], weights: dict[str, float], heading_share: float, block_share: float
) -> list[float]:
    wanted = frozenset(weights)

    def total(held: frozenset[str]) -> float:
        return math.fsum(map(weights.__getitem__, held))  # Exact, so the order of a set cannot matter.

    scores = []
    for n in places:
        passage, held = index.passages[n], index.own[n]
        lacking = wanted - held
        above = lacking & index.above(n)
        beside = (lacking - above) & index.in_block[passage.block]
        scores.append(total(wanted & held) + heading_share * total(above) + block_share * total(beside))
    return scores


def _in_context(scores: list[float]) -> list[float]:
    """Adds to each score a share of its neighbours' and its page's: an explanation often stands beside a match."""
    best = sorted(scores, reverse=True)[:10]
    page = sum(best) / max(1, len(best))
    return [
        score + NEIGHBOUR_SHARE * max(scores[max(0, n - 2) : n + 2]) + PAGE_SHARE * page
        for n, score in enumerate(scores)
    ]


def _is_stub(passage: Passage) -> bool:
    short = word_count(passage.text)
    return passage.kind == "sentence" and (short < 3 or (short < 12 and has("signpost", passage.text)))
