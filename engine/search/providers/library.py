"""Stored pages: those that earlier runs have read, or the files of some folders. Nothing is fetched."""

from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from engine.reading.stopping import on_thread
from engine.retrieval import Ranker, search_stored
from engine.search.base import Hit, SearchRequest
from engine.search.provider import HITS, SNIPPET_CHARS, Provider, ProviderHits, one_line
from store.database import Database, database_file, open_database
from store.library import is_supplied, pages_read

T = TypeVar("T")
PUBLIC = ("http://", "https://", "pydoc:")
STRETCHES_SEEN = 40
NEAR_BEST, UNRELATED = 0.3, 0.15  # Cosines. Each of the user's files that is returned gets read.


class StoredPages(Provider):
    name = "library"
    outside = False

    def page_ids(self, db: Database) -> list[int]:
        return pages_read(db)

    async def find(self, request: SearchRequest) -> ProviderHits:
        return ProviderHits(await off_loop(self.setup.db, lambda db: self.matches(db, request.text)))

    def matches(self, db: Database, query: str) -> list[Hit]:
        found = search_stored(db, Ranker(self.setup.options, database_file(db)), query, self.page_ids(db))
        best = found.ranked[:STRETCHES_SEEN]
        top = max((each.closeness for each in best), default=0)
        least = min(top, max(top - NEAR_BEST, UNRELATED))  # The nearest is given even so, for a report to show.
        hits = []
        for n in list(dict.fromkeys(each.page for each in best if each.closeness >= least))[: HITS if top > 0 else 1]:
            page, own = found.pages[n], [each.stretch for each in best if each.page == n]
            snippet = one_line(page.text[own[0].start : own[0].end][:SNIPPET_CHARS])
            private = not page.url.startswith(PUBLIC) or is_supplied(db, found.ids[n])
            starts = tuple(stretch.start for stretch in own)
            hits.append(
                Hit(page.url, page.title, snippet, page.published, page_id=found.ids[n], own=private, starts=starts)
            )
        return hits


async def off_loop(db: Database, work: Callable[[Database], T], must_stop: Callable[[], bool] = lambda: False) -> T:
    """Does work on a thread, with a connection of its own."""
    path = database_file(db)

    def connected() -> T:
        with closing(open_database(path)) as own:
            return work(own)

    return await on_thread(connected, must_stop=must_stop)
