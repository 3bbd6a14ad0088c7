import pytest
from dossiers import after_reading, page, planned
from msgspec.structs import replace

from engine.analysts.constraints import with_constraints
from engine.stages.reflect.reflect import reason_to_stop
from engine.stages.rounds.queries import queries_for_round, reworded
from store.records.plan import Budget, Query, Section
from store.records.rounds import Coverage, Search

QUESTION = "What is an Alder ferry?"
REFUTE = Query("s1", "Alder ferry problems", "refute")


def after(coverages, *, sufficient=(), proposed=(), made=(REFUTE,), rounds=5):
    """A dossier with a round for each level of coverage."""
    dossier = planned(QUESTION)
    sections = (*dossier.plan.sections, Section("s2", "Engine", "Which engine?"), Section("s3", "Ice", "And in ice?"))
    dossier = replace(dossier, plan=replace(dossier.plan, sections=sections, budget=Budget(rounds=rounds, queries=40)))
    for level in coverages:
        dossier = after_reading(dossier, page("Alder", "The Alder ferry is a car ferry."), queries=made)
        covers = tuple(Coverage(s.id, level - n, s.id in sufficient, 1, 1) for n, s in enumerate(dossier.plan.sections))
        last = replace(dossier.rounds[-1], coverage=level, sections=covers, next_queries=proposed)
        dossier = replace(dossier, rounds=(*dossier.rounds[:-1], last))
    return dossier


def test_open_sections_take_turns_least_covered_first_and_repeats_are_dropped():
    texts = [
        ("s1", "Alder ferry fares"),
        ("s2", "Alder ferry engine"),
        ("s3", "problem Alder ferries"),
        ("s3", "Alder ice"),
    ]
    proposed = tuple(Query(section, text, "gap") for section, text in texts)

    queries = queries_for_round(after([50], sufficient=("s2",), proposed=proposed))

    assert [query.text for query in queries] == ["Alder ice", "Alder ferry fares"]


def test_a_second_round_looks_for_evidence_against_and_sends_a_query_as_written():
    queries = queries_for_round(after([50], proposed=(Query("s1", "fares", "gap"),), made=()))

    assert [query.purpose for query in queries] == ["gap", "refute"]
    assert queries[0].text == "fares"


def test_a_query_that_code_writes_keeps_the_names():
    assert with_constraints(Query("s1", "fares", "gap"), planned(QUESTION).plan).text == "fares Alder"


def test_a_search_with_no_results_is_broadened():
    plan = planned(QUESTION).plan

    retry = reworded(Search(Query("s1", "Alder ferry winter timetable"), "no results"), plan.sections[0], plan)

    assert retry == Query("s1", "Alder ferry", "retry")


MORE = (Query("s1", "Alder fares", "gap"),)
EVERY = ("s1", "s2", "s3")


@pytest.mark.parametrize(
    ("state", "reason"),
    [
        ({"coverages": [90], "sufficient": EVERY}, "covered"),
        ({"coverages": [90], "sufficient": EVERY, "made": ()}, None),
        ({"coverages": [30, 60], "proposed": MORE, "rounds": 2}, "rounds"),
        ({"coverages": [50, 52, 54], "proposed": MORE}, "saturated"),
        ({"coverages": [50, 52, 64], "proposed": MORE}, None),
        ({"coverages": [50]}, "exhausted"),
    ],
)
def test_the_reason_to_stop(state, reason):
    assert reason_to_stop(after(**state)) == reason
