"""Whatever a service replies, the result is storable hits or a line that names the failure."""

import json
from contextlib import suppress

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.reading.addresses import web_parts
from engine.search.base import SearchRequest
from engine.search.provider import SearchFailed, Setup
from engine.search.providers.mcp import json_values, links_in, record_hit, records_in
from engine.search.searcher import open_provider
from engine.settings.http import retry_after
from store.records.base import to_json
from store.records.options import Options

FIELDS = (
    "url title content description text raw_content snippet abstract publishedDate page_age year doi externalIds "
    "best_oa_location openAccessPdf abstract_inverted_index"
)
ATOMS = st.sampled_from([None, True, 0, 1e400, "", "https://a.example/", "http://[", "\ud800\0", "2024-02-30", "<i>"])
VALUES = ATOMS | st.lists(ATOMS, max_size=2) | st.dictionaries(st.sampled_from(["url", "DOI", "total"]), ATOMS)
RESULTS = st.lists(st.dictionaries(st.sampled_from(FIELDS.split()), VALUES, max_size=4), max_size=2)
PIECES = ["https://a.example/", "Title:", "word", "1. ", "\n\n", '{"url": ', *'\n []()*{}".\ud800']


def assert_storable(hits):
    assert json.loads(to_json(hits)) is not None
    assert all(web_parts(hit.url) and hit.title for hit in hits)


@given(results=RESULTS, cost=VALUES)
def test_the_reply_of_a_web_provider(results, cost):
    rows = [{"url": "https://a.example/", "doi": "https://a.example/", "title": "A"} | row for row in results]
    reply = {"results": rows, "data": rows, "web": {"results": rows}, "query": {"search": rows}, "costDollars": cost}
    for name in ("searxng", "wikipedia", "brave", "tavily", "exa", "openalex", "semanticscholar"):
        provider = open_provider(name, Setup(Options(), None, "https://a.example"))
        with suppress(SearchFailed):
            found = provider.understood(json.dumps(reply).encode(), SearchRequest("word"))
            assert_storable(found.hits)
            assert found.usage is None or 0 <= found.usage.cost < 100


@pytest.fixture(autouse=True, scope="module")
def keys():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("engine.search.web.own_key", lambda *_: "key")
        yield


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_the_text_of_an_mcp_tool(text):
    assert_storable(links_in(text) + [hit for record in records_in(json_values(text)) for hit in record_hit(record)])


@given(
    st.lists(st.sampled_from(["1", "9" * 20, ".", "-", " ", "Wed, ", "21 Oct ", "2015 ", "07:28 ", "+99"])).map("".join)
)
def test_retry_after(value):
    assert (retry_after(httpx.Headers({"Retry-After": value})) or 0) >= 0
