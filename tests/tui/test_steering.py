"""Real runs that ask the user, or are set going again from the app."""

import asyncio
from pydoc_data.topics import topics

import pytest
import scripted
import scripted_steps
from piloting import WIDE, using
from threaded_workers import threaded_workers
from web import QUESTION

from engine.api.runs import DEMO_QUESTION
from engine.stages.reflect.state import research_state
from store.dossiers import load_dossier
from store.reports import load_report
from store.runs import find_run

WIDER = "What do hospitals pay for medical imaging?"


@pytest.fixture(autouse=True)
def workers(web, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_SEARCH", web.search)
    monkeypatch.setenv("FOOTNOTE_ALLOW_NET", ",".join(web.allow_net))
    with threaded_workers():
        yield


async def test_the_demo_runs_from_the_first_screen_into_the_lens(db, monkeypatch):
    few = {name: topics[name] for name in ("exceptions", "raise", "with", "context-managers")}
    monkeypatch.setattr("pydoc_data.topics.topics", few)
    async with using(db) as user:
        await user.sees("Try the demo")
        await user.press("f4")
        await user.sees("Lens", "✓ supported", "all green")

    run = find_run(db, "last")
    assert (run.status, run.brief.question) == ("done", DEMO_QUESTION)


async def test_a_playbook_run_interviews_the_user_and_its_matrix_opens_cell_by_cell(db, model):
    async with using(db, size=WIDE) as user:
        await user.type(QUESTION)
        await user.press("f2")
        await user.sees("Playbook")
        await user.click("○ quick")
        await user.click("○ ach")
        await user.sees("● ach")
        await user.press("enter")
        await user.sees("Brief  playbook")
        await user.press("enter")
        await user.sees("What will you use the report for?", "1 of 5")
        await user.type("To choose one")
        await user.press("enter", "enter", "ctrl+s")
        await user.sees("Hypotheses", *scripted_steps.RIVALS, "Goal: To choose one")
        await user.press("enter")
        await user.sees("Lens")
        await user.press("escape", "9")
        await user.sees("E1*", "E3")
        await user.press("end", "right", "enter")
        await user.sees("E3 against H2", "contradicts: it would show", "Quotes")


async def test_a_finished_run_is_continued_reframed_and_written_anew_with_no_model(db, web, model):
    run = find_run(db, (await asyncio.to_thread(web.research, "--depth", "quick")).json["id"])
    async with using(db, run.id, WIDE) as user:
        for version, (key, title, text) in enumerate(
            [
                ("c", "Continue the research", "How are Heronstore deadlocks handled?"),
                ("F", "Reframe the question", "How do Larkbase and Heronstore writers wait?"),
                ("M", "Change the model", "none"),
            ],
            2,
        ):
            await user.sees("m mend")
            await user.press(key)
            await user.sees(title)
            await user.type(text)
            await user.press("enter")
            await user.sees(f"version {version} ·", "m mend")

    plans = model.messages("plan")
    assert ["deadlocks handled" in plans[1], "writers wait" in plans[2]] == [True, True]
    assert ["Made without a model" in load_report(db, run.id, n).markdown for n in (3, 4)] == [False, True]


async def test_a_wider_frame_is_taken_only_with_the_users_yes(db, web, model):
    wrong = {"reason": "The plan misread it.", "frame": WIDER, "widens": True}
    model.replaced = {"reflect": lambda user: scripted.reflect(user) | {"wrong_frame": [wrong]}}
    run = find_run(db, (await asyncio.to_thread(web.research)).json["id"])
    async with using(db, run.id) as user:
        await user.sees("Your consent", "Widen the research to", "Yes (y)")
        await user.press("y")
        await user.sees("Lens")

    assert [frame.outcome for frame in research_state(load_dossier(db, find_run(db, run.id))).frames] == ["taken"]
