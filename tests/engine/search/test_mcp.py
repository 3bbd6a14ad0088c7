import asyncio
import sys
from contextlib import aclosing
from pathlib import Path

import pytest
from mcp_server import server
from searching import search

from engine.reading.errors import Unreadable
from engine.search import mcp_session
from engine.search.base import Hit, Results, SearchRequest
from engine.search.providers.mcp import McpFetcher, links_in
from engine.search.searcher import Searcher
from store.library import load_page
from store.records.options import McpServer, Options

COMMAND = (sys.executable, str(Path(__file__).parents[2] / "kit" / "mcp_server.py"))


async def test_a_paid_search_server_is_asked_once_allowed_and_sees_only_its_own_variables(db, monkeypatch):
    monkeypatch.setattr(mcp_session, "RETRY_SECONDS", 0)
    monkeypatch.setenv("WIKI_TOKEN", "wiki-secret")
    monkeypatch.setenv("OTHER_TOKEN", "other-secret")
    wiki = McpServer("wiki", "find", command=COMMAND, env=("WIKI_TOKEN",), paid=True)

    async with aclosing(Searcher(Options(search=("mcp:wiki",), mcp=(wiki,)), db)) as searcher:
        unasked = await searcher.search(SearchRequest("locks"))
        searcher.allow_paid = True
        found, failed = await asyncio.gather(*(searcher.search(SearchRequest(text)) for text in ("locks", "fail")))

    assert searcher.paid == ("wiki",)
    assert unasked == Results(errors=("mcp:wiki: it is marked as paid, and was not allowed.",))
    assert found.hits == (Hit("https://wiki.example/locks", "Locks", "About locks.", provider="mcp:wiki"),)
    assert failed.errors[0].endswith("token [key] has expired; None).")


@pytest.fixture
def in_process(monkeypatch):
    """The same server with no process of its own. Gives a list of the connections made."""
    made = []
    monkeypatch.setattr(mcp_session.Session, "client", lambda _, mcp, files: made.append(1) or mcp.Client(server))
    return made


async def test_a_data_servers_answer_is_stored_as_the_users_own_page(db, in_process):
    found = await search(db, "mcp:crm", request="units", mcp=(McpServer("crm", "sales", "data", command=COMMAND),))

    (hit,) = found.hits
    assert (hit.title, hit.own) == ("crm: sales", True)
    assert load_page(db, hit.page_id).text == "| region | units |\n| --- | --- |\n| North | 120 |\n| South | 80 |"


async def test_a_fetch_server_is_started_once_for_all_its_pages(in_process):
    async with aclosing(McpFetcher(McpServer("browser", "page", "fetch", command=COMMAND), 30)) as fetcher:
        texts = [await fetcher.text_of(f"https://a.example/{n}") for n in range(2)]

    assert (texts, in_process) == ([f"# Locks\n\nThe text of https://a.example/{n}." for n in range(2)], [1])


async def test_a_server_that_cannot_start_is_named():
    with pytest.raises(Unreadable, match=r"mcp:gone: cannot connect \(.+\)\. Check its \[\[mcp\]\] table"):
        await McpFetcher(McpServer("gone", "page", "fetch", command=("no-such-program",)), 30).text_of(
            "https://a.example/"
        )


@pytest.mark.parametrize(
    "text",
    [
        "Title: One\nDescription: First.\nURL: https://a.example/1\n\nTitle: Two\nURL: https://b.example/x_(y)",
        "Found 2 results:\n\n1. **One**\n   URL: https://a.example/1\n   First.\n\n2. Two\n   https://b.example/x_(y).",
        "- [One](https://a.example/1): First.\n- [Two](https://b.example/x_(y))",
    ],
)
def test_results_written_for_a_reader_are_understood(text):
    assert links_in(text) == [Hit("https://a.example/1", "One", "First."), Hit("https://b.example/x_(y)", "Two")]
