"""Which pages a researcher reads, and which queries a round makes."""

from types import SimpleNamespace

from dossiers import page, planned
from msgspec.structs import replace

from engine.analysts.statistics.analyst import TextAnalyst
from engine.search.base import Hit, Results
from engine.stages.rounds.privacy import Privacy
from engine.stages.rounds.queries import queries_for_round
from engine.stages.rounds.researcher import Researcher
from engine.stages.web import ReadPage
from store.records.evidence import Link
from store.records.options import Method
from store.records.plan import Budget

SETUP = page("Quick Setup", "## Quick Setup\n\nFirst open the sluice:\n\n```\nsluice open\n```")
CHAPTER = [page(title, f"The {title.lower()} fills a book.") for title in ("History", "Glossary")] + [SETUP]
CONTENTS = page("Tidal mills", "# Tidal mills", links=tuple(Link(each.title, each.url) for each in CHAPTER))
OTHERS = [page(f"Tidal mills {n}", f"Tidal mills ground corn in county {n}.") for n in range(5)]


async def findings(question, found, **brief):
    """Of the first section of a quick run, whose every search finds these pages."""
    pages = {each.url: each for each in (*found, *CHAPTER)}

    async def search(text, language, without):
        return Results(tuple(Hit(each.url, each.title, each.text) for each in found))

    async def read(hit):
        return ReadPage(pages[hit.url], "2026-03-01")

    dossier = planned(question, **brief)
    dossier = replace(dossier, plan=replace(dossier.plan, depth="quick"))
    web = SimpleNamespace(search=search, read=read, searcher=SimpleNamespace(outside=[]))
    tools = SimpleNamespace(web=web, analyst=TextAnalyst(Method()), emit=id)
    return await Researcher(dossier, dossier.plan.sections[0], tools, Privacy(dossier)).research(
        dossier.plan.queries[:1]
    )


async def test_a_contents_page_gives_its_place_to_the_entry_that_suits_the_question():
    found = await findings("How do I set up tidal mills?", [CONTENTS, *OTHERS])

    assert [source.page for source in found.read] == [CONTENTS, *OTHERS[:2], SETUP]
    assert "First open the sluice:" in [pick.text for pick in found.reading.picks]


async def test_no_entry_is_followed_to_an_excluded_address_or_from_the_contents_of_another_subject():
    excluded = await findings("How do I set up tidal mills?", [CONTENTS], exclude_sites=("example.org/quick-setup",))
    other = await findings("How do I set up wind mills?", [CONTENTS])

    assert [source.page.title for source in excluded.read] == ["Tidal mills", "History"]
    assert (excluded.skipped, [source.page for source in other.read]) == ([], [CONTENTS])


def test_the_search_for_evidence_against_costs_no_option_its_place_in_a_section():
    dossier = planned("How do Alder and Birch differ in fares?")
    dossier = replace(dossier, plan=replace(dossier.plan, depth="quick", budget=Budget(rounds=1, queries=6)))

    assert [query.text for query in queries_for_round(dossier)] == [
        "Alder fares",
        "Alder fares limitations",
        "Birch Alder fares recommended",
        "Birch fares",
        "Birch fares limitations",
        "Alder Birch fares problems limitations",
    ]
