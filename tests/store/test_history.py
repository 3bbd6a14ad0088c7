import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from store import history
from store.database import now
from store.history import conversation_runs, excerpt, history_rows, matching_words
from store.library import save_page
from store.records.brief import Brief
from store.records.evidence import Page
from store.records.options import Options
from store.records.report import Check, Report
from store.records.run import Run
from store.reports import save_report
from store.rows import put
from store.runs import insert_run


def add(db, run_id, question, report="", pages=(), kind="research", parent=None):
    insert_run(db, Run(run_id, kind, "done", Brief(question), Options(), now(), parent))
    if report:
        save_report(db, run_id, Report(1, "", report, Check((), ())))
    for number, text in enumerate(pages):
        page = Page(f"https://example.org/{run_id}/{number}", "Notices", text)
        row = {"run_id": run_id, "number": number, "page_id": save_page(db, page, page.url), "tier": "primary"}
        put(db, "sources", row | {"accessed": "", "note": "", "own": 0, "distrusted": 0})


def test_questions_come_before_reports_and_reports_before_sources_however_old(db):
    add(db, "title", "Ferry fares?")
    add(db, "long title", "What should a family expect of ferry fares in winter?")
    add(db, "often", "Boats?", "Ferry fares rose. Ferry fares fell. Ferry fares stayed.")
    add(db, "once", "Ships?", "Trains are quick, and buses are slow.\nA ferry has a low fare.")
    add(db, "two pages", "Ports?", pages=["Ferry fares are high.", "The fare of the ferry is low."])
    add(db, "one page", "Piers?", pages=["No ferry.\nAfter a long and bitter winter the ferry raised its fares."])
    add(db, "none", "Trams?", "A ferry.", ["A fare."])

    assert [(row.run.id, row.found_in, excerpt(db, row, "ferry fares")) for row in history_rows(db, "ferry fares")] == [
        ("title", "question", ""),
        ("long title", "question", ""),
        ("often", "report", "Ferry fares rose. Ferry fares fell. Ferry fares stayed."),
        ("once", "report", "A ferry has a low fare."),
        ("two pages", "source", "The fare of the ferry is low."),
        ("one page", "source", "…winter the ferry raised its fares."),
    ]


def test_an_old_question_is_found_behind_more_reports_than_are_ranked(db, monkeypatch):
    monkeypatch.setattr(history, "RANKED", 3)
    add(db, "old", "Ferries?")
    for n in range(5):
        add(db, f"new {n}", "Boats?", "A ferry.")

    assert [row.run.id for row in history_rows(db, "ferry", limit=2)] == ["old", "new 4"]


def test_a_conversation_is_one_row_that_shows_its_newest_or_its_matching_question(db):
    add(db, "run", "Ferries?")
    add(db, "a1", "Ice?", kind="ask", parent="run")
    add(db, "all1", "Fog?", kind="ask")
    add(db, "a2", "Is there ice in May?", kind="ask", parent="run")
    add(db, "all2", "Rain?", kind="ask")
    add(db, "a3", "Dogs?", kind="ask", parent="run")

    assert [(row.run.id, row.turns) for row in history_rows(db)] == [("a3", 3), ("all2", 2), ("run", 1)]
    assert [(row.run.id, row.turns) for row in history_rows(db, "ice")] == [("a1", 3)]
    assert [run.id for run in conversation_runs(db, None)] == ["all1", "all2"]


@pytest.mark.parametrize(
    ("words", "text", "found"),
    [
        ("running ferries", "The Ferry runs on rungs.", ["Ferry", "runs"]),
        ("use concurren", "A user uses concurrency.", ["uses", "concurrency"]),
        ("at", "An atom at rest.", ["at"]),
        ("売店 wi-fi", "売店と無料のWi-Fiがあります。", ["売店", "Wi", "Fi"]),
        ("(*", "(*", []),
    ],
)
def test_the_words_are_found_in_the_forms_that_the_text_has(words, text, found):
    assert [match[0] for match in matching_words(text, words)] == found


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.sampled_from('"*^:()[\\- ANDOR東\x00x') | st.characters(codec="utf-8")))
def test_no_search_text_is_taken_as_a_query_or_a_pattern(db, words):
    assert (history_rows(db, words), list(matching_words(" . ", words))) == ([], [])
