"""What of some pages is shown to a model that has room for only a part."""

from collections.abc import Collection, Sequence

from engine.retrieval.ranker import Ranked
from engine.text.evidence import Passage
from engine.text.passages import passages_in
from store.records.evidence import Page


def excerpts_of(
    pages: Sequence[Page], ranked: Sequence[Ranked], most_chars: int, quoted: Collection[str] = ()
) -> list[tuple[Passage, ...]]:
    """For each page, its passages in order: first those of each page's best stretch, then the best of all."""
    firsts = {each.page: each for each in reversed(ranked)}
    kept: list[dict[Passage, None]] = [{} for _ in pages]
    taken = "\0".join(quoted)
    for each in dict.fromkeys([*(each for each in ranked if firsts[each.page] is each), *ranked]):
        if most_chars <= 0:
            break
        for passage in passages_in(pages[each.page].text, each.stretch.start, each.stretch.end):
            if passage not in kept[each.page] and passage.text not in taken and len(passage.text) <= most_chars + 200:
                kept[each.page][passage] = None
                most_chars -= len(passage.text)
    return [tuple(sorted(own, key=lambda passage: passage.start)) for own in kept]
