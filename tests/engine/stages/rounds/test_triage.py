import pytest
from dossiers import planned

from engine.search.base import Hit
from engine.stages.rounds.tiers import tier_of
from engine.stages.rounds.triage import reading_order, triage
from store.records.evidence import Page
from store.records.plan import Query

FACT = planned("What is the default port of Larkbase?").plan
COMPARISON = planned("Which is older, Alder or Birch?").plan


def hit(title, snippet="", host="example.org", **more):
    return Hit(f"https://{host}/{abs(sum(map(ord, title)))}", title, snippet, **more)


def titles(hits):
    return [hit.title for hit in hits]


def test_junk_and_results_that_only_hold_part_of_a_word_are_dropped():
    hits = [
        hit("Public transport", "Transport in the city is cheap."),
        hit("Sign in", "Choose a port."),
        hit("The port explained", "A video on the port.", "youtube.com"),
        hit("Settings", "The port is 7100."),
    ]

    assert titles(triage(hits, Query("s1", "port"), FACT)) == ["Settings"]


def test_own_files_lead_and_results_that_words_cannot_judge_stay():
    hits = [hit("ポート番号", "既定の番号です。"), hit("Untitled"), hit("notes.txt", "Milk and eggs.", own=True)]

    assert titles(triage(hits, Query("s1", "port"), FACT)) == ["notes.txt", "ポート番号", "Untitled"]


def test_the_page_named_for_the_query_goes_before_those_that_mention_it():
    hits = [hit("Danish comedies", "Films by Ole Brandt."), hit("Ole Brandt (director)", "A maker of comedies.")]

    assert titles(triage(hits, Query("s1", "Ole Brandt"), FACT))[0] == "Ole Brandt (director)"


def test_each_option_is_read_before_any_gets_a_second_page_and_no_page_twice():
    alder = [hit("Alder", "Alder is old."), hit("Alder (ferry)", "Alder sails."), hit("Alder pier", "Alder docks.")]
    birch = [hit("Ships", "Birch is one of them.", "b.org"), alder[0]]

    order = reading_order([(Query("s1", "Alder"), alder), (Query("s1", "Birch"), birch)], COMPARISON)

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


def test_a_facets_word_or_a_sites_name_does_not_make_up_for_the_subject_and_indexes_are_dropped():
    plan = planned("Explain data types in Larkbase").plan
    hits = [
        hit("Limitations of Larkbase", "Larkbase has limitations on file size."),
        hit("Keyword Index", "Larkbase data types limitations"),
        hit("Datatypes", "Larkbase has five datatypes."),
    ]

    assert titles(triage(hits, plan.queries[-1], plan)) == ["Datatypes", "Limitations of Larkbase"]
