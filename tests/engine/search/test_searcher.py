import asyncio
import threading
from contextlib import aclosing
from urllib.parse import parse_qsl

import pytest
from ddgs.engines.yahoo import Yahoo
from model_servers import anthropic_events, event_stream
from searching import duckduckgo_reply, keyless_at, search, searxng_reply
from servers import Response, Server

from engine.errors import BadInput
from engine.search.base import Hit, Results, SearchRequest
from engine.search.fusion import fuse
from engine.search.providers import ddgs
from engine.search.searcher import Searcher
from store.records.options import McpServer, Options
from store.records.usage import Usage

WIKIPEDIA = Response({"query": {"search": [{"title": "Lock"}]}})
NOTHING = Response({"query": {"search": []}})


async def test_named_providers_are_asked_at_once_and_fused(db):
    both = threading.Barrier(2, timeout=10)

    def answering(*urls):
        return Server(lambda _: (both.wait(), searxng_reply(*urls))[1])

    one = answering("https://a.example/1", "https://www.b.example/2?utm_source=x")
    two = answering("https://c.example/3", "http://b.example/2#top")
    with one, two:
        found = await search(db, f"searxng:{one.url}", f"searxng:{two.url}")

    urls = ["https://www.b.example/2?utm_source=x", "https://a.example/1", "https://c.example/3"]
    assert [hit.url for hit in found.hits] == urls


def test_fusion_keeps_what_each_provider_knows():
    own, url = Hit("file:///notes.md", "Notes", own=True), "https://doi.org/10.1/x"
    web = [Hit(url, "On Locks", "A snippet."), Hit("https://mirror.example/x.pdf", "On locks")]

    assert fuse([web, [Hit(url, "On Locks", published="2023", paper=True, retracted=True), own]]) == (
        own,
        Hit(url, "On Locks", "A snippet.", "2023", paper=True, retracted=True),
        Hit("https://mirror.example/x.pdf", "On locks", retracted=True),
    )


async def test_a_provider_without_its_key_is_named_and_the_others_go_on(db):
    with Server(lambda _: searxng_reply("https://a.example/1")) as server:
        async with aclosing(Searcher(Options(search=("brave", f"searxng:{server.url}")), db)) as searcher:
            found = await searcher.search(SearchRequest("locks"))

    assert searcher.warnings == ("brave has no key. Set BRAVE_API_KEY or run `footnote config key brave`.",)
    assert found.answered == ("searxng",)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("brave", "brave has no key.*Or use the built-in ones"),
        ("mcp:wiki", "mcp:wiki is not set up"),
        ("bing", "Unknown search provider 'bing'"),
        ("searxng", "searxng:URL needs a URL"),
        ("searxng:localhost:8080", "searxng:URL needs a URL"),
    ],
)
def test_a_question_goes_nowhere_that_the_user_did_not_choose(db, name, cause):
    with pytest.raises(BadInput, match=cause):
        Searcher(Options(search=(name,)), db)


async def test_none_asks_nobody(db):
    assert await search(db, "none") == Results()


async def test_a_provider_whose_key_was_refused_is_not_asked_again(db, monkeypatch):
    monkeypatch.setenv("EXA_API_KEY", "secret")
    with Server(lambda _: Response("", 401)) as server:
        async with aclosing(Searcher(Options(search=(f"exa:{server.url}",)), db)) as searcher:
            first, second = [await searcher.search(SearchRequest(text)) for text in ("one", "two")]

    assert (second, len(first.errors), len(server.requests)) == (first, 1, 1)


def fields_of(request):
    """Some versions of ddgs post their form, and some put it in the address."""
    return request.query or dict(parse_qsl(request.body.decode()))


@pytest.fixture
def keyless(monkeypatch):
    replies = {}
    with Server(lambda request: replies[request.path](request)) as server:
        keyless_at(server, monkeypatch)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "secret")
        yield replies, server


async def test_the_chain_stops_at_the_first_provider_with_results(db, keyless):
    replies, server = keyless
    replies["/html"] = lambda _: duckduckgo_reply("https://a.example/C%23%201.pdf")

    found = await search(db, request=SearchRequest("write locks", "ja"))

    assert found == Results(
        (Hit("https://a.example/C%23%201.pdf", "Locks", "Write locks explained", "", "ddgs"),), ("ddgs",)
    )
    assert [fields_of(request) for request in server.requests] == [{"q": "write locks", "l": "jp-ja"}]


@pytest.mark.parametrize("blocked", [True, False])
async def test_a_control_query_tells_a_blocked_provider_from_an_empty_one(db, keyless, blocked):
    replies, _ = keyless
    control = Response("", 202) if blocked else duckduckgo_reply("https://weather.example/")
    replies["/html"] = lambda request: control if fields_of(request)["q"] == "weather" else duckduckgo_reply()
    replies["/w/api.php"] = lambda _: WIKIPEDIA

    found = await search(db)

    assert [hit.provider for hit in found.hits] == ["wikipedia"]
    assert found.answered == (("wikipedia",) if blocked else ("ddgs", "wikipedia"))
    assert ["it is blocked" in error for error in found.errors] == [True] * blocked


async def test_a_block_is_no_dead_network_though_one_engine_is_broken_and_it_is_rested(db, keyless, monkeypatch):
    replies, server = keyless
    replies |= {"/html": lambda _: Response("", 202), "/w/api.php": lambda _: NOTHING}
    monkeypatch.setattr(Yahoo, "search", lambda *_, **__: 1 / 0)
    monkeypatch.setattr(ddgs, "ENGINES", ("duckduckgo", "yahoo", "dropped"))

    found = [await search(db, "ddgs")]
    async with aclosing(Searcher(Options(search=("ddgs",)), db)) as another_run:
        found += await asyncio.gather(*(another_run.search(SearchRequest(f"writers {n}")) for n in range(8)))

    assert {each.errors[0].partition(": it answers")[0] for each in found} == {"ddgs: it is blocked"}
    assert len(server.requests) == 2


async def test_with_no_network_each_provider_says_so(db, keyless):
    _, server = keyless
    server.__exit__()

    assert await search(db) == Results(
        errors=(
            "ddgs: cannot reach any search engine. Check the network.",
            f"wikipedia: cannot reach {server.url.removeprefix('http://')}. Check the network and the address.",
        )
    )


@pytest.mark.parametrize(("model", "asked"), [("anthropic:claude-sonnet-5-6", True), ("ollama:qwen3", False)])
async def test_anthropic_is_the_last_resort_only_for_a_run_that_uses_it(db, keyless, model, asked):
    replies, server = keyless
    replies |= {"/html": lambda _: duckduckgo_reply(), "/w/api.php": lambda _: NOTHING}
    replies["/v1/messages"] = lambda _: event_stream(anthropic_events("Done."))

    found = await search(db, model=model)

    assert (server.requests[-1].path == "/v1/messages") == asked
    assert found.usage.cost <= Searcher(Options(model=model), db).most_per_search.cost


def test_the_worst_case_is_the_sum_of_the_paid_providers(db, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "secret")
    monkeypatch.setenv("EXA_API_KEY", "secret")

    most = Searcher(Options(search=("brave", "exa", "arxiv", "Brave")), db).most_per_search

    assert most == Usage(cost=pytest.approx(0.012))


def test_the_user_is_asked_only_about_the_paid_servers_that_the_run_could_use(db):
    servers = tuple(
        McpServer(role, "tool", role, url="http://127.0.0.1", paid=True) for role in ("search", "data", "fetch")
    )

    paid = [Searcher(Options(search=named, mcp=servers), db).paid for named in ((), ("mcp:search",))]

    assert paid == [("data", "fetch"), ("search", "data", "fetch")]
