"""The language reference that ships with Python, for a demo that needs no network."""

import asyncio
import math

from engine.search.base import SearchRequest
from engine.search.provider import ProviderHits, SearchFailed, Setup
from engine.search.providers.library import StoredPages, off_loop
from engine.search.sphinx_text import stored_text
from store.database import Database
from store.library import IndexedFile, forget_files, indexed_files, page_digest, pages_under, record_files
from store.records.evidence import Page

SITE = "Python Language Reference"


class PythonDocs(StoredPages):
    name = "python-docs"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.stored = False
        self.storing = asyncio.Lock()

    def page_ids(self, db: Database) -> list[int]:
        return pages_under(db, "pydoc:")

    async def find(self, request: SearchRequest) -> ProviderHits:
        async with self.storing:
            if not self.stored:
                await off_loop(self.setup.db, store_topics)
                self.stored = True
        return await super().find(request)


def store_topics(db: Database) -> None:
    try:
        from pydoc_data.topics import topics
    except ImportError as error:
        raise SearchFailed("this Python was installed without pydoc_data. Use a full build", rest=math.inf) from error
    names = {text: name for name, text in sorted(topics.items(), reverse=True)}  # Some topics have two names.
    pages = {f"pydoc:{name}": topic_page(name, text) for text, name in names.items()}
    files = [IndexedFile(url, page_digest(page), page) for url, page in sorted(pages.items())]
    known = indexed_files(db, "pydoc:")
    forget_files(db, known.keys() - pages.keys())
    record_files(db, (file for file in files if known.get(file.path) != (file.stamp, "")))


def topic_page(name: str, source: str) -> Page:
    text = stored_text(source)
    title = text.partition("\n")[0].lstrip("# ") if text.startswith("#") else name
    return Page(f"pydoc:{name}", title, text, site=SITE)
