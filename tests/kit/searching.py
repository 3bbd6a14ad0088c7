"""A search from start to end, and stand-ins for the keyless providers."""

from contextlib import aclosing

from ddgs.engines.duckduckgo import Duckduckgo
from servers import Response

from engine.search import web
from engine.search.base import SearchRequest
from engine.search.providers import ddgs, wikipedia
from engine.search.searcher import Searcher
from store.records.options import Options


async def search(db, *providers, request="write locks", own=(), **options):
    async with aclosing(Searcher(Options(search=providers, **options), db, own)) as searcher:
        await searcher.index_folders("What is it?", lambda *_: None, lambda: False)
        return await searcher.search(SearchRequest(request) if isinstance(request, str) else request)


def searxng_reply(*urls):
    return Response({"results": [{"url": url, "title": url.rpartition("/")[2]} for url in urls]})


def keyless_at(server, monkeypatch):
    """ddgs posts to /html on this server, and Wikipedia's search asks /w/api.php."""
    monkeypatch.setattr(ddgs, "ENGINES", ("duckduckgo",))
    monkeypatch.setattr(web, "RETRY_SECONDS", 0)
    monkeypatch.setattr(Duckduckgo, "search_url", f"{server.url}/html")
    monkeypatch.setattr(wikipedia.Wikipedia, "url", server.url)


def duckduckgo_reply(*urls):
    result = '<div class="result__body body"><h2>Locks</h2><a href="{}">Write locks explained</a></div>'
    return Response(f"<html><body>{''.join(map(result.format, urls))}</body></html>")
