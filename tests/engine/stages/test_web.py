import pytest
from msgspec.structs import replace
from web import QUESTION

from engine.search.base import Hit
from engine.stages.web import language_of_query, with_hit_metadata
from store.records.evidence import Page

URL = "https://a.example/2303.1v6"
BARE = Page(URL, "2303.1v6", "Text.")


@pytest.mark.parametrize(
    ("query", "run", "sent"),
    [
        ("SQLite 同時書込", "ja", "ja"),
        ("SQLite concurrent writers", "ja", "en"),
        ("東京の人口", "en", "ja"),
        ("Mieten in Berlin", "de", "de"),
    ],
)
def test_a_query_is_searched_in_its_own_language(query, run, sent):
    assert language_of_query(query, run) == sent


@pytest.mark.parametrize(
    ("page", "hit", "expected"),
    [
        (BARE, Hit(URL, "On locks", published="2023"), ("On locks", "", "")),
        (BARE, Hit(URL, URL), ("2303.1v6", "", "")),
        (replace(BARE, title="Its own"), Hit(URL, "On locks..."), ("Its own", "", "")),
        (
            replace(BARE, title="Preprint", published="2024-03-04"),
            Hit(URL, "On locks", published="2023-03-15", paper=True),
            ("On locks", "2023-03-15", "2024-03-04"),
        ),
    ],
)
def test_a_page_takes_what_it_lacks_from_its_search_result(page, hit, expected):
    found = with_hit_metadata(page, hit)
    assert (found.title, found.published, found.modified) == expected


def test_a_site_rule_that_a_provider_would_refuse_is_not_sent(web, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "secret")
    rules = [flag for site in ("https://www.a.example/", "b.example/blog") for flag in ("--exclude-site", site)]

    web.research("--search", f"brave:{web.server.url}", "--depth", "quick", *rules, question=QUESTION)

    queries = [request.query["q"] for request in web.server.requests if request.path.startswith("/res/")]
    assert {query.partition(" -")[2] for query in queries} == {"site:a.example"}
