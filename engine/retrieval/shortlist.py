"""Which of many stored pages are worth ranking for a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.retrieval.narrowing import narrowed
from engine.retrieval.ranker import CANDIDATES, RERANKED, SAMPLE_CHARS, SAMPLE_PAGES, Ranked, Ranker
from store.database import Database
from store.library import load_page, load_start, search_pages
from store.records.evidence import Page
from store.vectors import Key

if TYPE_CHECKING:
    from engine.retrieval.meaning import Meaning

BY_WORDS, BY_OPENING, BY_STRETCH = 300, 15, 40
MOST_PAGES, MOST_CHARS = 60, 4_000_000


@dataclass(frozen=True, slots=True)
class Shortlist:
    ids: list[int]
    pages: list[Page]
    ranked: list[Ranked]


def search_stored(
    db: Database,
    ranker: Ranker,
    question: str,
    among: Sequence[int],
    candidates: int = CANDIDATES,
    reranked: int = RERANKED,
) -> Shortlist:
    """Ranks the stretches of the pages that words, their openings or their stored vectors speak for."""
    meaning = meaning_of_stored(db, ranker, question, among)
    words = ranker.words_of(question, meaning)
    scores = dict.fromkeys(among, 0.0) if len(among) <= MOST_PAGES else {}
    for with_kin in (False, True):
        found = search_pages(db, words.for_index(with_kin=with_kin), among, BY_WORDS)
        best = max(found.values(), default=0) or 1
        scores |= {id: max(scores.get(id, 0), score / best) for id, score in found.items()}
    nearest: list[Key] = []
    ahead: list[int] = []
    if meaning:
        openings, nearest = meaning.nearest_stored(db, question, among, BY_STRETCH)
        scores = {id: score + openings.get(id, 0) for id, score in scores.items()}
        ahead = sorted(openings, key=lambda id: -openings[id])[:BY_OPENING]
    listed = sorted(scores, key=lambda id: -scores[id])
    wanted = dict.fromkeys([*(key[0] for key in nearest[:BY_OPENING]), *listed[:BY_OPENING], *ahead, *listed])
    ids, pages, room = [], [], MOST_CHARS
    for id in list(wanted)[:MOST_PAGES]:
        if room > 0:
            ids.append(id)
            pages.append(narrowed(load_page(db, id), question))
            room -= len(pages[-1].text)
    also = {(ids.index(id), start) for id, start, _ in nearest if id in ids}
    return Shortlist(ids, pages, ranker.rank(question, pages, also=also, candidates=candidates, reranked=reranked))


def meaning_of_stored(db: Database, ranker: Ranker, question: str, page_ids: Sequence[int]) -> "Meaning | None":
    """The models for a question to these pages, whose language is told by the start of a few."""
    starts = (load_start(db, id, SAMPLE_CHARS) for id in page_ids[:: len(page_ids) // SAMPLE_PAGES + 1])
    return ranker.meaning_for(question, [page.text for page in starts if page])
