"""What is done with a real finished report, from the lens."""

import asyncio
from pathlib import Path

import pytest
from piloting import WIDE, using
from threaded_workers import threaded_workers

from engine.stages.revise import revise
from store.reports import load_report
from store.runs import find_run
from tui.screens import conversation


@pytest.fixture(autouse=True)
def workers(web, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_ALLOW_NET", ",".join(web.allow_net))
    with threaded_workers():
        yield


@pytest.fixture
def run(db, web):
    return find_run(db, web.research("--depth", "quick").json["id"])


async def test_a_changed_page_is_found_by_refresh_and_revised_into_a_new_version(db, web, run):
    first = next(one for one in load_report(db, run.id).check.statements if one.quotes)
    for url, (site, title, text) in web.pages.items():
        web.pages[url] = (site, title, text.replace(first.quotes[0].text, ""))
    async with using(db, run.id, WIDE) as user:
        await user.sees("R revise")
        await user.press("U")
        await user.sees("1 changed", "no longer says")
        await user.press("escape")
        await user.sees("Revise them now?")
        await user.press("y")
        await user.sees("Revised", "Difference")
        await user.press("escape")
        await user.sees("version 2")
        await user.press("v")
        await user.sees("1. as first written")
        await user.press("enter")
        await user.sees("Version 2", "Difference")

    assert first.text not in [one.text for one in load_report(db, run.id).check.statements]


async def test_a_report_is_exported_and_a_distrusted_source_is_revised_out_of_it(db, run):
    async with using(db, run.id, WIDE) as user:
        await user.sees("m mend")
        await user.press("E")
        await user.sees("Save as")
        await user.press("down", *"out.html", "enter")
        await user.sees("Saved as out.html")
        await user.press("d")
        await user.sees("Revise them now?")
        await user.press("n")
        await user.sees("distrusted")
        await user.press("d")
        await user.sees("is trusted again")
        await user.no_longer_sees("distrusted")
        await user.press("d")
        await user.sees("Revise them now?")
        await user.press("y")
        await user.sees("Revised", "Difference")

    assert "Larkbase" in Path("out.html").read_text("utf-8")
    before, after = (
        [one.citations for one in load_report(db, run.id, n).check.statements if one.quotes] for n in (1, 2)
    )
    assert before[0] not in after


async def test_a_revision_that_is_called_off_saves_nothing_and_the_next_one_does(db, run, monkeypatch):
    ended = []

    async def endless(*_):
        try:
            await asyncio.Event().wait()
        finally:
            ended.append(True)

    gather = revise.gather
    monkeypatch.setattr(revise, "gather", endless)
    async with using(db, run.id) as user:
        await user.sees("m mend")
        await user.press("R", *"check [1]", "enter")
        await user.sees("● 0:", "Revising")
        await user.until(lambda: user.screen.count("Revising") == 2)
        await user.press("escape")
        await user.until(lambda: ended)
        await user.no_longer_sees("Revising")
        assert load_report(db, run.id).version == 1

        monkeypatch.setattr(revise, "gather", gather)
        await user.press("R")
        await user.type("Add how often Heronstore removes old row versions")
        await user.press("enter")
        await user.sees("Revised", "Outcome")

    assert "every 60 seconds" in load_report(db, run.id, 2).markdown


async def test_an_answer_comes_in_the_conversation_and_opens_in_the_lens(db, run, monkeypatch):
    # What a reading of the database sees if it began just before the answer was saved.
    monkeypatch.setattr(conversation, "conversation", lambda db, about: [])
    async with using(db, run.id) as user:
        await user.sees("m mend")
        await user.press("A")
        await user.type("What is the busy timeout of a Larkbase writer?")
        await user.press("enter")
        await user.sees("5000 milliseconds")
        await user.press("enter")
        await user.sees("Lens", "✓ supported", "Locking in Larkbase")
        await user.press("escape", "escape")
        await user.sees("Ask the sources")
        await user.until(lambda: "load" not in [one.name for one in user.app.workers])
        assert "5000 milliseconds" in user.screen
        await user.press("f9")
        await user.sees("Ask all runs")
        await user.type("How many connections does Heronstore accept?")
        await user.press("enter")
        await user.sees("100 concurrent")


async def test_a_file_is_audited_and_read_in_the_lens(db, web):
    link = f"[the manual]({web.server.url}/locking)"
    Path("theirs.md").write_text(
        f"# Notes\n\nA Larkbase writer gives up after a busy timeout of 9000 milliseconds ({link}).\n"
    )
    async with using(db, size=WIDE) as user:
        await user.press("ctrl+t")
        await user.sees("Audit a report")
        await user.press(*"theirs.md", "enter")
        await user.sees("[UNSUPPORTED]", "✗ unsupported", "5000 milliseconds")
        await user.press("escape", "3", "enter")
        await user.sees("1 statement in the report")
