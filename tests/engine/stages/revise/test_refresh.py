"""Refreshing and distrusting the sources of a finished run."""

import re

import editing
import pytest
from editing import ONE_WRITER, TIMEOUT, change_page, number_of, statements_of, text_of
from shell import footnote

from engine.stages.revise.drift import drifts_of
from store.dossiers import load_dossier
from store.records.evidence import Page, Quote, Source
from store.records.report import Statement
from store.runs import find_run


def listed(result):
    return [(s["line"], s["text"]) for s in result.json["statements"]]


def test_refresh_downloads_again_and_lists_exactly_what_rests_on_the_changed_passage(finished, web, db):
    first = finished()
    stored = load_dossier(db, find_run(db, "last"))
    assert (footnote("refresh", "last").code, footnote("refresh", "last", "--json").json["statements"]) == (0, [])
    change_page(web, "/locking", "5000", "8000")
    change_page(web, "/versions", "Heronstore lets", "This page has a new opening. Heronstore lets")

    result = footnote("refresh", "last", "--json")

    assert listed(result) == [(s["line"], s["text"]) for s in statements_of(first) if "5000" in s["text"]] != []
    assert {(s["verdict"], "8000" in s["reason"]) for s in result.json["statements"]} == {("unsupported", True)}
    assert (result.code, load_dossier(db, find_run(db, "last"))) == (1, stored)


def test_an_unreachable_page_is_told_from_a_changed_one_and_is_not_revised(finished, web):
    first = finished()
    number = number_of(first, "/locking")
    del web.pages[web.server.url + "/locking"]

    result = footnote("refresh", "last", "--json", "--revise")

    assert listed(result) == [(s["line"], s["text"]) for s in statements_of(first) if number in s["citations"]]
    assert {s["verdict"] for s in result.json["statements"]} == {"unreachable"}
    assert [(s["number"], s["state"]) for s in result.json["sources"] if s["state"] != "unchanged"] == [
        (number, "unreachable")
    ]
    assert result.json["report"] == first.json["report"]


def test_refresh_leads_to_a_revision_after_which_nothing_is_out_of_date(finished, web):
    finished()
    change_page(web, "/locking", "5000", "8000")
    change_page(web, "/locking", ONE_WRITER, "Welcome.")

    result = footnote("refresh", "last", "--json", "--revise")

    cited = " ".join(s["text"] for s in statements_of(result) if s["citations"])
    assert (result.code, "8000" in cited, "5000" in cited, ONE_WRITER in cited) == (0, True, False, False)
    assert footnote("refresh", "last", "--json").json["statements"] == []


@pytest.mark.parametrize(
    ("old", "new", "now"),
    [
        ("The default is on.\n\n# Two", "The default is off.\n\n# Two", ["The default is off."]),
        ("# Two\n\nThe default is on.", "# Two\n\nThe default is off.", []),
        ("It saves pages.", "It saves all pages.", []),
        ("# One", "# The first", []),
        ("It saves pages. The default is on.", "Gone.", [None]),
    ],
)
def test_a_sentence_that_a_page_repeats_is_followed_in_its_own_place(old, new, now):
    text = "# One\n\nIt saves pages. The default is on.\n\n# Two\n\nThe default is on."
    source, page = Source(1, Page("u", "t", text), "primary", ""), Page("u", "t", text.replace(old, new))
    quote = Quote.cut(source, text.index("It"), text.index("on.") + 3)

    drifts = drifts_of(
        Statement("The default is on.", 1, (1,), "supported", "", quotes=(quote,)), {1: source}, {1: page}
    )

    assert [drift.span and page.text[slice(*drift.span)] for drift in drifts] == now


def test_distrust_lists_what_rests_on_the_source_and_can_be_undone(finished):
    first = finished()
    number, path = number_of(first, "/locking"), first.json["report"]
    resting = [(s["line"], s["text"]) for s in statements_of(first) if s["citations"] == [number]]

    result = footnote("distrust", "last", number, "--json")

    assert (result.code, listed(result), footnote("check", path).code) == (1, resting, 1)
    assert (footnote("distrust", "last", number, "--undo").code, footnote("check", path).code) == (0, 0)
    assert footnote("distrust", "last", 99).code == 2


def test_undoing_distrust_brings_back_the_claims_and_conclusions_of_each_source_in_turn(finished, model, db):
    finished()
    before = load_dossier(db, find_run(db, "last"))
    first, second = sorted({before.claims[id].quotes[0].source for id in before.analysis.conclusions[0].premises})[:2]

    for words in ((first,), (second,), (first, "--undo")):
        footnote("distrust", "last", *words)
    between = load_dossier(db, find_run(db, "last"))
    footnote("distrust", "last", second, "--undo")

    cited = {quote.source for claim in between.claims.values() for quote in claim.quotes}
    assert (first in cited, second in cited, between.analysis.conclusions) == (True, False, ())
    assert load_dossier(db, find_run(db, "last")) == before


def test_distrust_leads_to_a_revision_that_no_longer_cites_the_source(finished, model, monkeypatch):
    editing.teach(monkeypatch)
    number = number_of(finished(), "/locking")

    result = footnote("distrust", "last", number, "--json", "--revise")

    assert (result.code, f"[{number}]" in text_of(result), "/locking" in text_of(result)) == (0, False, False)
    assert "statements that rested on a distrusted source were withdrawn (Locking in Larkbase)" in text_of(result)


def test_a_verified_statement_keeps_its_other_source_and_loses_its_label(web):
    web.pages = {url: page for url, page in web.pages.items() if url.endswith("/locking")}
    first = web.research(question="How does Larkbase handle concurrent writers?")
    review = (
        "We tried Larkbase for a month with several writers. "
        "Larkbase allows only 1 writer at a time for each database file."
    )
    web.pages[web.server.url.replace("127.0.0.1", "localhost") + "/review"] = (
        "Reviews",
        "Larkbase writers reviewed",
        review,
    )
    verified = footnote("revise", "last", "check [1]", "--json")
    assert re.search(r"\[1\]\[2\] \[VERIFIED\]", text_of(verified))

    result = footnote("distrust", "last", 2, "--json", "--revise")

    assert {
        (s["text"].strip("“”"), s["verdict"], "loses [VERIFIED]" in s["reason"]) for s in result.json["statements"]
    } == {(ONE_WRITER, "supported", True)}
    assert [s for s in statements_of(result) if s["citations"]] == [s for s in statements_of(first) if s["citations"]]


def test_a_file_that_the_user_named_is_read_again_from_the_disk(tmp_path):
    (notes := tmp_path / "notes.md").write_text(f"# Larkbase writers\n\n{TIMEOUT}\n\n{ONE_WRITER}\n")
    footnote(
        "research", "What is the busy timeout of a Larkbase writer?", "--search", "none", "--source", notes, "--json"
    )
    notes.write_text(notes.read_text().replace("5000", "8000"))

    result = footnote("refresh", "last", "--json", "--revise")

    assert {s["text"].strip("“”") for s in result.json["statements"]} == {TIMEOUT}
    assert (result.code, "8000" in text_of(result)) == (0, True)


def test_a_playbooks_matrix_loses_the_rows_that_rested_on_a_distrusted_source(web, model, monkeypatch):
    editing.teach(monkeypatch)
    first = web.research("--playbook", "ach", "--yes", "--depth", "quick")
    rated = [line for line in text_of(first).splitlines() if re.search(r"\| (?:expected|compatible|tension)", line)]
    number = next(found[1] for line in rated if (found := re.search(r"\[(\d+)\]", line)))

    result = footnote("distrust", "last", number, "--json", "--revise")

    assert (result.code, f"[{number}]" in text_of(result)) == (0, False)
    assert [line in text_of(result) for line in rated] == [f"[{number}]" not in line for line in rated]
    assert "| — | observation" not in text_of(result)
