import pytest
from dossiers import RANKER, planned

from engine.search.base import Hit
from engine.stages.rounds.tiers import tier_of
from engine.stages.rounds.triage import reading_order, triage
from store.records.evidence import Page
from store.records.plan import Query

FACT = planned("What is the default port of Larkbase?").plan
COMPARISON = planned("Which is older, Alder or Birch?").plan


def hit(title, snippet="", host="example.org", **more):
    return Hit(f"https://{host}/{abs(sum(map(ord, title)))}", title, snippet, **more)


def triaged(hits, query):
    return [each.hit for each in triage(RANKER, hits, query, query.text, FACT)]


def titles(hits):
    return [hit.title for hit in hits]


def test_junk_and_results_that_only_hold_part_of_a_word_are_dropped():
    hits = [
        hit("Tax support", "Help with a late return is cheap."),
        hit("Sign in", "Choose a port."),
        hit("The port explained", "A video on the port.", "youtube.com"),
        hit("Settings", "The port is 7100."),
    ]

    assert titles(triaged(hits, Query("s1", "port"))) == ["Settings"]


def test_own_files_lead_and_results_with_no_snippet_stay():
    hits = [hit("Untitled"), hit("notes.txt", "Milk and eggs.", own=True)]

    assert titles(triaged(hits, Query("s1", "port"))) == ["notes.txt", "Untitled"]


def test_the_page_named_for_the_query_goes_before_those_that_mention_it():
    hits = [hit("Danish comedies", "Films by Ole Brandt."), hit("Ole Brandt (director)", "A maker of comedies.")]

    assert titles(triaged(hits, Query("s1", "Ole Brandt")))[0] == "Ole Brandt (director)"


def test_each_option_is_read_before_any_gets_a_second_page_and_no_page_twice():
    alder = [hit("Alder", "Alder is old."), hit("Alder (ferry)", "Alder sails."), hit("Alder pier", "Alder docks.")]
    birch = [hit("Ships", "Birch is one of them.", "b.org"), alder[0]]

    def scored(option, hits):
        return triage(RANKER, hits, Query("s1", option), option, COMPARISON)

    order = reading_order([*scored("Alder", alder), *scored("Birch", birch)], COMPARISON)

    assert titles(order) == ["Alder", "Ships", "Alder (ferry)", "Alder pier"]


@pytest.mark.parametrize(
    ("url", "site", "tier"),
    [
        ("https://docs.larkbase.org/ports", "", "primary"),
        ("https://example.org/ports", "Larkbase 15.2 Documentation", "primary"),
        ("https://www.stat.go.jp/data", "", "primary"),
        ("https://arxiv.org/abs/1", "", "primary"),
        ("https://larkbase.example.com/ports", "Larkbase Fan Club", "secondary"),
        ("https://gov.example.com/ports", "", "secondary"),
        ("https://forum.larkbase.org/t/1", "", "tertiary"),
        ("https://ja.wikipedia.org/wiki/Larkbase", "", "tertiary"),
    ],
)
def test_a_pages_tier_follows_from_who_published_it(url, site, tier):
    assert tier_of(Page(url, "Ports", "Text.", site), FACT, own=False, paper=False)[0] == tier
