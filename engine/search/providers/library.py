"""The pages that earlier runs have read. A hit names its stored page, so nothing is fetched."""

from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from engine.reading.stopping import on_thread
from engine.retrieval import snippet_of
from engine.search.base import Hit, SearchRequest
from engine.search.provider import HITS, Provider, ProviderHits
from engine.text.words import fold, stop_words, terms
from store.database import Database, database_file, open_database
from store.library import is_supplied, load_page, search_pages

T = TypeVar("T")
PUBLIC = ("http://", "https://", "pydoc:")


class StoredPages(Provider):
    name = "library"
    outside = False
    under: str | None = None  # Search the indexed files whose path starts so, and not the pages that runs have read.

    async def find(self, request: SearchRequest) -> ProviderHits:
        return ProviderHits(await self.off_loop(lambda db: self.matches(db, request.text)))

    def matches(self, db: Database, query: str) -> list[Hit]:
        words = [word for word in query.split() if fold(word).strip("?.,!") not in stop_words()]
        hits = []
        for page_id in search_pages(db, " ".join(words) or query, HITS, under=self.under):
            page = load_page(db, page_id)
            own = not page.url.startswith(PUBLIC) or is_supplied(db, page_id)
            hits.append(
                Hit(page.url, page.title, snippet_of(page.text, query), page.published, page_id=page_id, own=own)
            )
        # Any one word is a match to the index, and each of the user's files that is returned gets read.
        shared = [len(set(terms(query)) & set(terms(f"{hit.title} {hit.snippet}"))) for hit in hits]
        return [hit for hit, count in zip(hits, shared, strict=True) if hit is hits[0] or 2 * count >= max(shared)]

    async def off_loop(self, work: Callable[[Database], T], must_stop: Callable[[], bool] = lambda: False) -> T:
        """Runs `work` on a thread, with a database connection of its own."""
        path = database_file(self.setup.db)

        def connected() -> T:
            with closing(open_database(path)) as db:
                return work(db)

        return await on_thread(connected, must_stop=must_stop)
