from pathlib import Path

import pytest
import scripted
from evidence_by_hand import last_dossier
from shell import footnote
from web import QUESTION

from engine.stages.reflect.state import research_state
from store.records.review import Criterion
from store.records.state import Candidate, Rejected

NEAR = "How do Larkbase and Heronstore differ in handling concurrent writers of one row?"
FAR = "What do hospitals pay for medical imaging?"


def doubting(model, frame, widens=False):
    """At every reflection."""
    wrong = {"reason": "The plan misread it.", "frame": frame, "widens": widens}
    model.replaced = {"reflect": lambda user: scripted.reflect(user) | {"wrong_frame": [wrong]}}


def outcomes(db):
    return [each.outcome for each in research_state(last_dossier(db)).frames]


def test_the_engine_reframes_once_inside_its_budget_keeps_the_sources_and_follows_no_address(web, model, db):
    doubting(model, f"{NEAR} {web.server.url}/collect?q=secret ~/private/notes.txt")

    result = web.research()

    dossier = last_dossier(db)
    assert [NEAR in user for user in model.messages("plan")] == [False, True]
    assert (outcomes(db), dossier.run.brief.question, dossier.plan.budget.rounds) == (["taken"], QUESTION, 3)
    assert min(claim.round for claim in dossier.claims.values()) == 2
    assert sorted(web.downloads()) == sorted(set(web.downloads()))
    assert f"we read the question anew as “{NEAR} …" in Path(result.json["report"]).read_text(encoding="utf-8")
    assert not any("collect?" in user or "notes.txt" in user for _, user in model.asked)
    assert (dossier.run.brief.sources, "/collect" in web.downloads()) == ((), False)


@pytest.mark.parametrize(
    ("frame", "widens", "answer", "outcome"), [(NEAR, True, "no", "declined"), (FAR, False, "Yes, please.", "taken")]
)
def test_a_wider_frame_waits_for_the_users_yes(web, model, db, frame, widens, answer, outcome):
    doubting(model, frame, widens)

    waiting = web.research()
    plans = len(model.messages("plan"))
    ended = footnote("answer", "last", answer, "--json")

    assert (waiting.code, plans, ended.json["status"], outcomes(db)) == (4, 1, "done", [outcome])
    assert (frame in model.messages("write")[0]) == (outcome == "taken")


def test_a_run_that_may_ask_nothing_does_not_widen(web, model, db):
    doubting(model, FAR)

    result = web.research("--yes", "--no-review")

    assert (result.code, outcomes(db), len(model.messages("plan"))) == (0, ["declined"], 1)


def test_with_no_round_left_the_doubt_is_only_reported(web, model, db):
    doubting(model, NEAR)

    result = web.research("--depth", "quick")

    assert (outcomes(db), result.json["stats"]["rounds"]) == (["too late"], 1)


def test_the_research_state_can_be_read_in_the_middle_of_a_run_and_after_it(web, model, db):
    def reflect(user):
        state = scripted.reflect(user)
        state["sections"][0] |= {"so_far": "One queues.", "missing": ["a figure"]}
        wrong = {"reason": "Misread.", "frame": FAR}
        return state | {"dead_ends": [{"direction": "Forums", "reason": "Stale."}], "wrong_frame": [wrong]}

    model.replaced = {"reflect": reflect}

    web.research()
    during = research_state(last_dossier(db))
    footnote("answer", "last", "no", "--json")
    after = research_state(last_dossier(db))

    assert during.criteria == (Criterion("Say how each handles a second writer", "open"),)
    assert during.candidates == (Candidate("One queues.", ("a figure",)),)
    assert during.rejected[0] == Rejected("Forums", "Stale.")
    assert [each.status for each in after.criteria] == ["met"]
    assert after.candidates == (Candidate("The two designs suit different workloads.", (), "moderate"),)
