"""What is done with a real finished report, from the lens."""

import asyncio
import threading
from pathlib import Path

import pytest
from piloting import WIDE, using
from shell import footnote
from threaded_workers import threaded_workers

from engine.stages.revise import revise
from store.reports import load_report
from store.runs import find_run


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


CHANGE = "Add how often Heronstore removes old row versions"


@pytest.fixture
def held(monkeypatch):
    """A revision waits while this is set."""
    held, gather = threading.Event(), revise.gather

    async def gather_when_let_go(*arguments):
        while held.is_set():
            await asyncio.sleep(0.02)
        return await gather(*arguments)

    held.set()
    monkeypatch.setattr(revise, "gather", gather_when_let_go)
    yield held
    held.clear()


async def start_revision(user):
    await user.sees("m mend")
    await user.press("R")
    await user.type(CHANGE)
    await user.press("enter")
    await user.sees("● 0:", "· Revising")


async def quit_while_revising(db, run):
    async with using(db, run.id) as user:
        await start_revision(user)
        await user.pilot.exit(None)
    await user.until(lambda: find_run(db, run.id).status == "paused")


async def test_esc_gives_a_revision_up_and_the_next_one_is_saved(db, run, held):
    async with using(db, run.id) as user:
        await start_revision(user)
        await user.press("escape")
        await user.no_longer_sees("Revising")
        assert (find_run(db, run.id), load_report(db, run.id).version) == (run, 1)

        held.clear()
        await user.press("R", *CHANGE, "enter")
        await user.sees("Revised", "Outcome")

    assert "every 60 seconds" in load_report(db, run.id, 2).markdown


async def test_quitting_pauses_a_revision_and_one_key_resumes_it(db, run, held):
    await quit_while_revising(db, run)
    held.clear()
    async with using(db, size=WIDE) as user:
        await user.sees("‖ paused", "revision: How do")
        await user.click("revision: How do", times=2)
        await user.sees("Lens", "A revision is paused.", "p resume", CHANGE)
        await user.press("p")
        await user.sees("Revised", "every 60 seconds")
        await user.press("escape")
        await user.sees("version 2", "m mend")
        assert "A revision is" not in user.screen


async def test_a_paused_revision_is_given_up_and_the_report_stays(db, run, held):
    await quit_while_revising(db, run)
    async with using(db, run.id) as user:
        await user.sees("Lens", "A revision is paused.")
        await user.press("X")
        await user.sees("Give up the revision?")
        await user.press("y")
        await user.sees("m mend")

    assert (find_run(db, run.id), load_report(db, run.id).version) == (run, 1)


async def test_a_revision_that_runs_elsewhere_is_shown_and_its_version_arrives(db, run, held):
    elsewhere = asyncio.ensure_future(asyncio.to_thread(footnote, "revise", run.id, CHANGE))
    async with using(db, run.id) as user:
        try:
            await user.sees("Lens", "A revision is under way.", "Press p to pause it")
        finally:
            held.clear()
        await user.sees("version 2", "m mend")
    await elsewhere


async def test_an_answer_comes_in_the_conversation_and_opens_in_the_lens(db, run):
    async with using(db, run.id) as user:
        await user.sees("m mend")
        await user.press("A")
        await user.type("What is the busy timeout of a Larkbase writer?")
        await user.press("enter")
        await user.sees("5000 milliseconds")
        await user.press("enter")
        await user.sees("Lens", "✓ supported", "Locking in Larkbase")
        await user.press("escape")
        await user.sees("Ask the sources", "5000 milliseconds")
        await user.press("f9")
        await user.sees("Ask all runs")
        await user.type("How many connections does Heronstore accept?")
        await user.press("enter")
        await user.sees("100 concurrent")


async def test_a_selected_passage_and_an_answer_are_added_to_the_report(db, run):
    async with using(db, run.id) as user:
        await user.sees("m mend")
        lens = user.app.screen.lens
        await user.press("a")
        await user.sees("select more")
        await user.press("down", "shift+down")
        chosen = lens.page.text[lens.page.quote.start : lens.page.quote.end]
        await user.press("enter")
        await user.sees("version 2", "all green")
        await user.press("A")
        await user.type("What is the busy timeout of a Larkbase writer?")
        await user.press("enter")
        await user.sees("5000 milliseconds", "add to report")
        await user.press("ctrl+s")
        await user.until(lambda: load_report(db, run.id).version == 3)

    first, second, third = (load_report(db, run.id, version) for version in (1, 2, 3))
    added = [each for each in second.check.statements if each.quotes and each.text in chosen]
    assert (len(added) >= 2, len(second.check.statements) - len(first.check.statements)) == (True, 2)
    assert "### What is the busy timeout of a Larkbase writer?" in third.markdown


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
