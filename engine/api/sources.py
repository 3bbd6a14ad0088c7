"""Reading pages and files, and searching those that are stored."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing

from engine.reading.errors import Unreadable
from engine.reading.reader import Reader
from engine.search.providers.mcp import page_servers
from store.database import Database
from store.library import load_page, search_pages
from store.records.evidence import Page
from store.records.options import Options

PAGES_AT_ONCE = 16


async def read_sources(sources: Sequence[str], options: Options) -> AsyncIterator[tuple[str, Page | str]]:
    """Each source, in order, with its text as a run would store it, or with the reason why it cannot be read."""
    room = asyncio.Semaphore(PAGES_AT_ONCE)

    async def read(source: str) -> Page | str:
        async with room:
            try:
                return await reader.read(source)
            except Unreadable as failure:
                return str(failure)

    async with aclosing(Reader(options, sources, page_servers(options))) as reader:
        for source, task in [(source, asyncio.create_task(read(source))) for source in sources]:
            yield source, await task


def find_pages(db: Database, query: str, limit: int) -> list[tuple[Page, str]]:
    """The stored pages that best match a query, each with a snippet."""
    from engine.retrieval import snippet_of
    from engine.settings.options import load_options
    from engine.stages.brief.brief import checked_text

    query = checked_text(query, "query", load_options(model="none"))
    pages = (load_page(db, page_id) for page_id in search_pages(db, query, limit))
    return [(page, snippet_of(page.text, query)) for page in pages]
