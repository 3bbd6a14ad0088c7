"""Whole journeys, with real workers."""

import threading
from pathlib import Path

import pytest
import scripted
from piloting import WIDE, using
from stored_runs import store_run
from threaded_workers import threaded_workers
from web import QUESTION

from store.reports import load_report
from store.runs import find_run


@pytest.fixture(autouse=True)
def searching(web, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_SEARCH", web.search)
    monkeypatch.setenv("FOOTNOTE_ALLOW_NET", ",".join(web.allow_net))


@pytest.fixture
def threads():
    with threaded_workers():
        yield


async def test_a_vague_question_is_clarified_planned_steered_and_goes_on_while_the_app_is_closed(db, local_model):
    reopened = threading.Event()

    def plan(user):
        asked = [] if "Larkbase and Heronstore" in user else [{"question": "Which ones?", "recommended": "Larkbase"}]
        return scripted.plan(f"Question: {QUESTION}") | {"clarify": asked}

    def read(user):
        reopened.wait(120)
        return scripted.read(user)

    local_model.replaced |= {"plan": plan, "read": read}
    async with using(db, size=WIDE) as user:
        await user.type("concurrent writers")
        await user.press("enter")
        await user.sees("Which ones?", "Recommended: Larkbase")
        await user.type("Larkbase and Heronstore")
        await user.press("enter")
        await user.sees("Worst case", "Write locks")
        await user.press("down", "d", "a")
        await user.type("How are Heronstore deadlocks handled?")
        await user.press("enter")
        await user.sees("2  How are Heronstore deadlocks")
        await user.press("enter")
        await user.sees("Locking in Larkbase", "round 1/3")
        await user.press("s")
        await user.type("Mind the network file system.")
        await user.press("enter")
        await user.sees("1 change will apply when this step ends.")

    async with using(db, size=WIDE) as user:
        await user.sees("● running")
        await user.press("shift+tab", "enter")
        await user.sees("Locking in Larkbase")
        reopened.set()
        await user.sees("Lens", "✓ supported", "✓ citations", "2025-03-05")
        await user.press("h", *"laptop")
        await user.sees("1 run", "concurrent writers")

    run = find_run(db, "last")
    assert (run.status, run.brief.notes) == ("done", ("Mind the network file system.",))
    assert [one.answer for one in run.brief.clarifications] == ["Larkbase and Heronstore"]
    headings = [line for line in Path(run.report).read_text("utf-8").splitlines() if line.startswith("## ")]
    assert headings[2:4] == ["## Concurrent writers", "## How are Heronstore deadlocks handled?"]


@pytest.mark.usefixtures("threads")
async def test_with_no_model_a_question_becomes_a_report_that_is_mended_in_the_lens(db):
    async with using(db) as user:
        await user.type("Larkbase")
        await user.press("enter")
        await user.sees("Recommended:")
        await user.press("enter")
        await user.sees("Worst case")
        await user.press("enter")
        await user.sees("Lens", "all green", "m mend")
        run = find_run(db, "last")

        await user.press("m")
        await user.sees("Edit it")
        await user.press("enter")
        await user.sees("Its citations stay.")
        await user.press("f7")
        await user.type("Larkbase allows 77 writers at a time.")
        await user.press("enter")
        await user.sees("version 2", "1 unconfirmed", "[UNCHECKED]", "m mend")

        await user.press("m")
        await user.sees("Strike it")
        await user.press("down", "enter")
        await user.sees("version 3", "all green")

    assert "77 writers" in load_report(db, run.id, 2).markdown
    assert "77 writers" not in Path(find_run(db, run.id).report).read_text("utf-8")


async def test_a_run_whose_worker_died_is_offered_for_resuming(db):
    async with using(db, store_run(db, status="running").id) as user:
        await user.sees("paused", "Its worker stopped.", "p resume")
