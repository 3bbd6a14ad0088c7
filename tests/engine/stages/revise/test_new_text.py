"""A revision that writes whole blocks, and what the user adds by hand."""

import asyncio
import re
from datetime import date

import editing
import pytest
from editing import ONE_WRITER, TIMEOUT, numbers, quotes, text_of
from msgspec.structs import replace
from shell import footnote

from engine.api.reports import ChosenPassage, Strike, add_to_report, mend
from engine.errors import BadInput
from engine.report.leftovers import bare_subheadings
from engine.report.parse import parse
from engine.stages.revise.versions import finished_work
from store.records.evidence import Page, Source
from store.runs import find_run, update_run

NOTICE = Source(1, Page("https://pier.example/", "Pier", "Writers queue at the pier. It shuts at six."), "primary", "")


def section(text, heading):
    return text.split(f"## {heading}\n\n")[1].split("\n## ")[0]


@pytest.fixture
def revising(model, finished, monkeypatch):
    """Revises the section on write locks, with this reply to the request."""
    editing.teach(monkeypatch)
    before = finished()

    def revise(instruction, reply):
        model.replaced["scope"] = lambda user: {"blocks": numbers(user, "(Write locks)"), "directions": []}
        model.replaced["revise"] = lambda user: {"changes": []} | reply(user)
        return footnote("revise", "last", instruction, "--json")

    revise.before = text_of(before)
    return revise


def test_a_section_is_written_anew_with_a_proposal_and_the_rest_keeps_its_bytes(revising):
    def reply(user):
        markdown = f"### Locks since 1984\n\n{TIMEOUT} [Q{quotes(user, TIMEOUT)[0]}]\n\n```sql\nSELECT 1;\n```"
        return {"blocks": [{"after": numbers(user, "")[-1], "replaces_from": 1, "markdown": markdown}]}

    result = revising("Rewrite the section around the busy timeout, with exact code", reply)

    assert re.sub(r" \[\d\]", "", section(text_of(result), "Write locks")) == (
        f"{TIMEOUT} [SOURCED]\n\n> Our own proposal, which no source gives and we have not tested. [PROPOSED]\n"
        ">\n> ```sql\n> SELECT 1;\n> ```\n"
    )
    assert section(text_of(result), "Concurrent writers") == section(revising.before, "Concurrent writers")
    assert (result.code, result.json["outcome"]) == (0, "Passages: 1 written anew.")


def test_a_stored_passage_that_no_claim_quotes_is_offered_by_its_meaning(revising, model, db):
    unquoted = "A Heronstore server needs an administrator to tune its memory for many writers."
    dossier, _ = finished_work(db, find_run(db, "last"))

    revising("Say what staff it takes to look after the database", lambda user: {})

    assert unquoted not in [quote.text for claim in dossier.claims.values() for quote in claim.quotes]
    assert quotes(model.messages("revise")[0], unquoted) != []


def test_what_a_revision_could_not_do_is_said_to_the_user_and_in_the_report(revising):
    result = revising("Give the price", lambda user: {"not_done": "No quote gives a price."})

    assert result.json["outcome"] == "Nothing was changed. Not done: No quote gives a price†."
    assert "(Give the price), not done: No quote gives a price†." in section(text_of(result), "Gaps")


def test_a_chosen_passage_is_quoted_in_whole_sentences_under_the_next_number(finished, db):
    finished()
    run = find_run(db, "last")
    dossier, old = finished_work(db, run)
    after = next(each for each in old.check.statements if ONE_WRITER in each.text)

    report = asyncio.run(add_to_report(db, run, ChosenPassage(NOTICE, 8, 13), after))

    added = [block for block in editing.prose_of(report.markdown) if block not in editing.prose_of(old.markdown)]
    assert added == [f"> Writers queue at the pier. [{max(dossier.sources) + 1}] [SOURCED]\n\n"]
    assert (report.check.red, footnote("check", report.path).code) == (False, 0)
    with pytest.raises(BadInput, match="no sentence"):
        asyncio.run(add_to_report(db, run, ChosenPassage(NOTICE, 900, 910)))


@pytest.mark.parametrize("dates", [{"published": "2020"}, {"published": "2019-01-01", "modified": "2021-01-01"}])
def test_a_passage_that_may_be_later_than_the_cutoff_is_not_added(finished, db, dates):
    finished()
    run = find_run(db, "last")
    update_run(db, run.id, brief=replace(run.brief, before=date(2020, 6, 15)))
    late = replace(NOTICE, page=replace(NOTICE.page, **dates))

    with pytest.raises(BadInput, match="cut-off, 2020-06-15"):
        asyncio.run(add_to_report(db, run, ChosenPassage(late, 8, 13)))


def test_an_answer_is_added_under_its_question_and_the_heading_goes_with_its_last_statement(finished, db):
    finished()
    run = find_run(db, "last")
    answer = footnote("ask", "all", "What is the busy timeout of a Larkbase writer?", "--json").json

    report = asyncio.run(add_to_report(db, run, find_run(db, answer["id"])))

    title = "### What is the busy timeout of a Larkbase writer?"
    at = [block.raw.strip() for block in parse(report.markdown)].index(title)
    added = [each for each in report.check.statements if each.place[0] == at + 1]
    assert TIMEOUT in added[0].text
    assert {each.verdict for each in added} == {"supported"}
    for statement in reversed(added):
        report = asyncio.run(mend(db, run, statement, Strike()))
    assert title not in report.markdown


def test_distrusting_a_source_leaves_no_empty_heading(finished):
    before = text_of(first := finished())
    number = editing.number_of(first, "/locking")

    after = text_of(footnote("distrust", "last", number, "--revise", "--json"))

    assert ["Locking in Larkbase" in section(text, "Executive Summary") for text in (before, after)] == [True, False]
    assert bare_subheadings(parse(after)) == set()
