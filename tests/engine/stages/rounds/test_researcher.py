"""Which queries a round makes."""

from dossiers import RANKER, after_reading, page, planned
from msgspec.structs import replace

from engine.analysts.quoting.reflection import reflect
from engine.stages.rounds.queries import queries_for_round
from store.records.evidence import Link
from store.records.plan import Budget


def test_of_a_contents_page_the_entry_that_suits_the_question_is_read_next():
    links = tuple(Link(title, f"https://example.org/{n}") for n, title in enumerate(["Index", "Installing a mill"]))

    dossier = after_reading(planned("How do I set up a mill?"), page("Mills", "# Mills", links=links))

    assert [query.text for query in reflect(RANKER, dossier).queries if query.purpose == "lead"] == [links[1].url]


def test_the_search_for_evidence_against_costs_no_option_its_place_in_a_section():
    dossier = planned("How do Alder and Birch differ in fares?")
    dossier = replace(dossier, plan=replace(dossier.plan, depth="quick", budget=Budget(rounds=1, queries=2)))

    assert [query.text for query in queries_for_round(dossier)] == [
        "Birch Alder fares",
        "Alder Birch fares problems limitations",
    ]
