"""Reading pages and files, and searching those that are stored."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing

from engine.reading.errors import Unreadable
from engine.reading.reader import Reader
from engine.search.providers.mcp import page_servers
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
