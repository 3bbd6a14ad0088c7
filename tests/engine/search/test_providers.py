import logging
import time
from datetime import date
from types import SimpleNamespace

import pytest
from model_servers import anthropic_error, anthropic_events, event_stream
from searching import search
from servers import Response, Server

from engine.search import asking, web
from engine.search.base import Hit, Results, SearchRequest
from engine.settings import pacing
from store.records.options import Limits
from store.records.usage import Usage

KEY = "secret-key"
ASKED = SearchRequest("write locks", "ja-JP", date(2024, 3, 1), ("spam.example",))
URL = "https://a.example/locks"
FEED = '<feed xmlns="http://www.w3.org/2005/Atom"><entry>{}</entry></feed>'
OVER_HTTP = ["searxng", "wikipedia", "brave", "tavily", "exa", "arxiv", "openalex", "semanticscholar"]


@pytest.fixture
def waits(monkeypatch):
    """The pauses that were asked for, which are not made."""
    asked, clock = [], [time.time()]

    async def sleep(seconds):
        asked.append(round(seconds))
        clock[0] += seconds + 0.001

    monkeypatch.setattr(pacing, "time", SimpleNamespace(time=lambda: clock[0], monotonic=time.monotonic))
    monkeypatch.setattr(asking.asyncio, "sleep", sleep)
    return asked


@pytest.fixture
def ask(db, monkeypatch):
    for service in ("BRAVE", "TAVILY", "EXA", "OPENALEX", "SEMANTIC_SCHOLAR", "ANTHROPIC"):
        monkeypatch.setenv(f"{service}_API_KEY", KEY)

    async def through(name, reply, request=ASKED, **options):
        with Server(lambda _: reply if isinstance(reply, Response) else Response(reply)) as server:
            return await search(db, f"{name}:{server.url}", request=request, **options), server.requests

    return through


async def test_searxng(ask):
    results = [
        {"url": URL, "title": "Locks\n\x1b", "content": "On \ud800locks.", "publishedDate": "2023-05-06T00:00:00"},
        {"url": "file:///etc/passwd", "title": "A file"},
        {"url": "http://[broken", "title": "Broken"},
        {"title": None},
        "junk",
    ]

    found, (sent,) = await ask("searxng", {"results": results}, SearchRequest("!!g write :fr locks"))

    assert found == Results((Hit(URL, "Locks", "On locks.", "2023-05-06", "searxng"),), ("searxng",))
    assert (sent.path, sent.query) == ("/search", {"q": "g write fr locks", "format": "json", "language": "en"})


async def test_wikipedia(ask):
    result = {"title": "C++ / 排他", "snippet": '<span class="searchmatch">Locks</span> &amp; keys'}

    found, (sent,) = await ask("wikipedia", {"query": {"search": [result]}}, contact="me@example.org")

    url = f"http://{sent.headers['host']}/wiki/C%2B%2B_/_%E6%8E%92%E4%BB%96"
    assert found.hits == (Hit(url, "C++ / 排他", "Locks & keys", provider="wikipedia"),)
    assert (sent.path, sent.query["srsearch"]) == ("/w/api.php", "write locks")
    assert sent.headers["user-agent"].endswith("(me@example.org)")


async def test_brave_gives_no_text_of_its_own_to_store(ask):
    result = {"url": URL, "title": "L&#111;cks", "description": "Locking is subtle.", "page_age": "2023-05-06T01:02:03"}

    found, (sent,) = await ask("brave", {"web": {"results": [result]}})

    assert found == Results((Hit(URL, "Locks", "locks", "2023-05-06", "brave"),), ("brave",), usage=Usage(cost=0.005))
    assert (sent.path, sent.headers["x-subscription-token"]) == ("/res/v1/web/search", KEY)
    assert sent.query == {
        "q": "write locks -site:spam.example",
        "count": "10",
        "text_decorations": "false",
        "search_lang": "jp",
        "freshness": "1970-01-01to2024-03-01",
    }


async def test_tavily_has_its_summary_as_a_snippet_and_never_as_the_copy(ask):
    result = {"url": URL, "title": "Locks", "content": "A summary.", "raw_content": "The page. " * 10_000}

    found, (sent,) = await ask("tavily", {"results": [result | {"published_date": "Sat, 06 May 2023 10:00:00 GMT"}]})

    copy = ("The page. " * 6_000).strip()
    assert found.hits == (Hit(URL, "Locks", "A summary.", "2023-05-06", "tavily", copy),)
    assert sent.headers["authorization"] == f"Bearer {KEY}"
    assert (sent.json["end_date"], sent.json["exclude_domains"]) == ("2024-03-02", ["spam.example"])


async def test_exa_reports_its_own_cost(ask):
    result = {"url": URL, "title": None, "publishedDate": "2023-05-06T00:00:00.000Z", "text": "On locks."}

    found, (sent,) = await ask("exa", {"results": [result], "costDollars": {"total": 0.006}})

    hit = Hit(URL, URL, "On locks.", "2023-05-06", "exa", "On locks.")
    assert found == Results((hit,), ("exa",), usage=Usage(cost=0.006))
    assert sent.headers["x-api-key"] == KEY
    assert (sent.json["endPublishedDate"], sent.json["excludeDomains"]) == (
        "2024-03-01T23:59:59.999Z",
        ["spam.example"],
    )


async def test_arxiv(ask):
    entry = """<id>http://arxiv.org/abs/1</id><title>On\n  locks</title><summary> We lock.</summary>
        <published>2023-05-06T17:00:00Z</published><link title="pdf" href="https://arxiv.org/pdf/1"/>"""

    found, (sent,) = await ask("arxiv", FEED.format(entry))

    hit = Hit("https://arxiv.org/pdf/1", "On locks", "We lock.", "2023-05-06", "arxiv", "We lock.", paper=True)
    assert found.hits == (hit,)
    assert sent.query["search_query"] == "(all:write AND all:locks) AND submittedDate:[199101010000 TO 202403012359]"


async def test_openalex_flags_a_retracted_paper_and_logs_no_key(ask, caplog):
    caplog.set_level(logging.INFO)
    work = {
        "doi": "https://doi.org/10.1/x",
        "title": "<i>Locks</i>",
        "publication_date": "2023-05-06",
        "is_retracted": True,
    }
    work |= {"best_oa_location": None, "abstract_inverted_index": {"10<sup>6</sup>": [2], "We": [0], "lock": [1]}}

    found, (sent,) = await ask("openalex", {"results": [work]}, SearchRequest('"write" OR locks?', before=ASKED.before))

    text = "We lock 10^6"
    assert found.hits == (Hit(work["doi"], "Locks", text, "2023-05-06", "openalex", text, paper=True, retracted=True),)
    assert (sent.query["search"], sent.query["filter"]) == ("write or locks", "to_publication_date:2024-03-01")
    assert (sent.query["api_key"], KEY in caplog.text) == (KEY, False)


async def test_semantic_scholar(ask):
    paper = {"title": "Locks", "abstract": None, "year": 2023, "openAccessPdf": {"url": ""}}

    found, (sent,) = await ask("semanticscholar", {"data": [paper | {"externalIds": {"DOI": "10.1/x"}}]})

    assert found.hits == (Hit("https://doi.org/10.1/x", "Locks", "", "2023", "semanticscholar", paper=True),)
    assert (sent.headers["x-api-key"], sent.query["publicationDateOrYear"]) == (KEY, ":2024-03-01")


def searched(content):
    usage = {"input_tokens": 10_000, "output_tokens": 100, "server_tool_use": {"web_search_requests": 1}}
    block = {"type": "web_search_tool_result", "tool_use_id": "t", "content": content}
    return event_stream(anthropic_events("Done.", usage=usage, blocks=[block]))


async def test_anthropic_searches_once_and_bills_the_search_and_its_tokens(ask):
    result = {"type": "web_search_result", "url": URL, "title": "Locks", "page_age": "May 6, 2023"}

    found, (sent,) = await ask("anthropic", searched([result | {"encrypted_content": "x"}]))

    usage = Usage(10_000, 100, pytest.approx(0.01105))
    assert found == Results((Hit(URL, "Locks", "", "2023-05-06", "anthropic"),), ("anthropic",), usage=usage)
    assert sent.json["tools"] == [
        {"type": "web_search_20250305", "name": "web_search", "max_uses": 1, "blocked_domains": ["spam.example"]}
    ]


@pytest.mark.parametrize(("name", "reply"), [("brave", {"type": "search"}), ("semanticscholar", {"total": 0})])
async def test_a_missing_list_is_an_answer_with_no_results(ask, name, reply):
    found, _ = await ask(name, reply)

    assert (found.hits, found.answered, found.errors) == ((), (name,), ())


MONTH_SPENT = {"X-RateLimit-Limit": "50, 2000", "X-RateLimit-Remaining": "49, 0", "X-RateLimit-Reset": "1, 86400"}


@pytest.mark.parametrize(
    ("name", "reply", "cause", "requests"),
    [
        ("searxng", Response("Forbidden", 403), "JSON is off (403). Add `json` under search.formats", 1),
        ("searxng", {"results": [], "unresponsive_engines": [["bing", "timeout"]]}, "its engines did not answer", 2),
        ("wikipedia", {"error": {"info": "Search is too busy"}}, "the search failed (Search is too busy)", 2),
        ("wikipedia", Response("", 429, {"Retry-After": "60"}), "rate-limited (429: Wikipedia wants to know", 1),
        ("brave", Response({"error": {"detail": "The token is invalid."}}, 422), "the key was refused (422", 1),
        ("brave", Response("", 429, MONTH_SPENT), "rate-limited (429)", 1),
        ("tavily", Response({"detail": {"error": f"No {KEY}"}}, 401), "the key was refused (401: No [key])", 1),
        ("tavily", Response({"detail": {"error": "Over plan"}}, 432), "the account is at its limit (432: Over", 1),
        ("exa", Response({"error": "No credit"}, 402), "the account is at its limit (402: No credit)", 1),
        ("exa", Response("", 302, {"Location": "/elsewhere"}), "the search was refused (302)", 1),
        ("arxiv", Response("", 406), "rate-limited (406), which can last for hours", 1),
        ("arxiv", FEED.format("<id>http://arxiv.org/api/errors#x</id><summary>Bad</summary>"), "the search was ref", 1),
        ("openalex", Response({"message": f"Bad /works?api_key={KEY}"}, 400), "the search was refused (400: Bad", 1),
        ("semanticscholar", Response({"message": "Slow down"}, 429), "rate-limited (429: Slow down)", 2),
        ("anthropic", anthropic_error(401, "authentication_error", KEY), "anthropic:claude-haiku-5-5 refused the", 1),
        ("anthropic", searched({"error_code": "unavailable"}), "the search failed (unavailable)", 1),
        *((name, "<html>A captive portal</html>", "http://127.0.0.1", 2) for name in OVER_HTTP),
        ("openalex", Response("", 503), "the server failed (503)", 2),
    ],
)
async def test_an_error_reply_is_one_line_without_the_key(ask, waits, name, reply, cause, requests):
    found, sent = await ask(name, reply)

    (line,) = found.errors
    assert line.startswith(f"{name}: {cause}")
    assert (found.answered, len(sent), KEY in line) == ((), requests, False)


async def test_a_retry_obeys_retry_after_and_the_rate_limit(ask, waits):
    await ask("searxng", Response("", 429, {"Retry-After": "7"}))
    assert waits == [7]
    await ask("arxiv", Response("", 503))
    assert waits[1:] == [0, 2]  # The retry's half second, and the rest of arXiv's three.


async def test_brave_is_paced_to_the_plan_that_its_refusal_names(db, monkeypatch, waits):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    replies = [Response("", 429, {"X-RateLimit-Limit": "1, 2000", "Retry-After": "0"}), Response({})]

    with Server(lambda _: replies.pop(0)) as server:
        found = await search(db, f"brave:{server.url}")

    assert (found.answered, len(waits)) == (("brave",), 2)


async def test_an_endless_reply_is_cut_off(ask, monkeypatch):
    monkeypatch.setattr(web, "RETRY_SECONDS", 0)

    found, _ = await ask("searxng", Response(iter(lambda: b" " * 999, None)), limits=Limits(page_bytes=5000))

    assert found.errors == ("searxng: the reply is over limits.page_bytes (5,000).",)


async def test_a_connection_that_was_never_made_uses_none_of_the_rate_limit(db, waits):
    with Server(None) as gone:
        pass

    await search(db, f"arxiv:{gone.url}")

    assert 3 not in waits


async def test_a_local_provider_is_asked_directly_and_any_other_through_the_proxy(ask, db, monkeypatch):
    with Server(lambda _: Response({"results": []})) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        _, direct = await ask("searxng", {"results": []})
        await search(db, "searxng:http://search.example")

    assert (len(direct), [request.headers["host"] for request in proxy.requests]) == (1, ["search.example"])


async def test_an_unusable_proxy_variable_is_named(db, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "gopher://127.0.0.1")

    found = await search(db, "searxng:http://search.example")

    assert found.errors[0].startswith("searxng: The proxy or certificate variables cannot be used.")


async def test_a_rate_limit_holds_across_runs(db, waits):
    with Server(lambda _: Response(FEED)) as server:
        for _ in range(3):
            await search(db, f"arxiv:{server.url}")

    assert waits == [3, 3]


async def test_a_provider_that_one_run_was_told_to_leave_alone_is_left_alone_by_the_next(db):
    with Server(lambda _: Response("", 406)) as server:
        first, second = [await search(db, f"arxiv:{server.url}") for _ in range(2)]

    assert (second, len(server.requests)) == (first, 1)


async def test_wikipedias_refusal_names_the_contact_setting(ask):
    found, _ = await ask("wikipedia", Response("", 403))

    assert "`footnote config set contact EMAIL`" in found.errors[0]
