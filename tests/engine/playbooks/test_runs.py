"""Whole runs that follow a playbook."""

import re
from collections import Counter
from pathlib import Path
from queue import Queue

import pytest
import scripted
import scripted_steps
import yaml
from evidence_by_hand import dossier_of, last_dossier
from msgspec.structs import replace
from processes import start
from python_calamine import CalamineWorkbook
from shell import footnote
from web import QUESTION

from engine.analysts.model.showing_sources import show_sources
from engine.jobs.control import create_run, send
from engine.jobs.worker import work
from engine.models.tokens import tokens_in
from engine.playbooks.checkers.matrix_shown import MOVES
from engine.playbooks.workings import matrix_of
from engine.report.files import save_under_free_name
from engine.settings.options import load_options
from engine.stages.write import exhibits
from store.records.brief import Brief
from store.records.orders import ApprovePlan

MANUAL = Path(__file__).parents[3] / "docs" / "playbooks.md"


@pytest.fixture
def model(local_model):
    return local_model


def follow(web, name, *flags, **question):
    result = web.research("--playbook", name, "--yes", *flags, **question)
    assert (result.code, result.json["status"]) == (0, "done"), result.err
    return Path(result.json["report"])


def headings_of(report):
    return re.findall(r"^## (.*)", report.read_text(encoding="utf-8"), re.MULTILINE)[1:-4]


def steps_asked(model):
    return [name for name, _ in model.asked if "/" in name]


def test_each_pass_and_step_sees_only_what_its_file_lists_and_nothing_dated_after_the_cut_off(web, model):
    respond = web.server.respond

    def dated(request):
        response = respond(request)
        if request.path in ("/deadlocks", "/connections"):
            response.body = response.body.replace("2025-03-05", "2025-09-09")
        return response

    web.server.respond = dated
    model.replaced = {"read": lambda user: scripted.read(user) | {"context": ["The manuals look PRIVATE."]}}

    follow(web, "analogical-foresight", "--before", "2025-06-01")

    asked = dict(model.asked)
    proposer, a, b, c = (asked[name] for name in ("analogical-foresight/proposer", "ach/A", "ach/B", "verify"))
    frame = scripted.between(asked["analogical-foresight/candidates"], "results")
    assert proposer == f"Today: 2025-06-01\nReport language: en\n\n<results>\n{frame}\n</results>"
    assert (frame.count("\n"), frame[:7]) == (0, "frame: ")
    assert set(re.findall(r"^<(\w+)>", a, re.MULTILINE)) == {"brief", "source"}
    assert not any(text in a for text in (*scripted_steps.RIVALS, "it would show", "two designs"))
    assert ("My own reading" in b, "it would show" in b, "<report>" in b) == (True, True, False)
    assert ("it would show" in c, "<report>" in c) == (True, True)
    assert ("PRIVATE" in asked["analyse"], "PRIVATE" in a + b + c) == (True, False)
    assert [name.split("/")[1] for name in steps_asked(model)] == [
        *("frame", "candidates", "proposer", "transfer", "rivals", "channels", "matrix", "A", "B")
    ]
    sent = "\n".join(user for _, user in model.asked)
    assert {"/deadlocks", "/connections"} <= set(web.downloads())
    assert not any(text in sent for text in ("aborts one of the writers", "100 concurrent connections", "2025-09"))
    assert set(re.findall(r"Today: (.*)", sent)) == {"2025-06-01"}


def test_unclustered_cases_need_no_proposer_and_no_analogy_is_a_result(web, model):
    model.replaced = {
        "analogical-foresight/candidates": lambda user: {"cases": [], "clustered": False},
        "analogical-foresight/transfer": lambda user: {"claims": []},
    }

    report = follow(web, "analogical-foresight")

    assert [name.split("/")[1] for name in steps_asked(model)] == ["frame", "candidates", "transfer"]
    assert headings_of(report)[:4] == ["The Target", "Historical Cases", "Weighing the Cases", "Concurrent writers"]
    assert "We found no defensible analogy." in report.read_text(encoding="utf-8")


def test_a_matrix_is_sent_back_once_and_saved_without_its_faulty_row_and_an_edited_cell_is_red(web, model):
    def matrix(user):
        made = scripted_steps.matrix(user)
        made["rows"][1]["cells"].pop()
        return made | {"premises": made["rows"][0]["claims"]}

    model.replaced = {"ach/matrix": matrix}
    Path("competing-hypotheses.yaml").write_text("mine")

    report = follow(web, "ach", "--depth", "quick")
    saved = yaml.safe_load(Path("competing-hypotheses-2.yaml").read_text(encoding="utf-8"))
    green = footnote("check", report).code
    text = report.read_text(encoding="utf-8")
    report.write_text(text.replace("| expected | contradicts |", "| contradicts | expected |"), encoding="utf-8")

    assert Path("competing-hypotheses.yaml").read_text() == "mine"
    assert re.search(r"### What to do\n\n- Measure the waits first\. .*\[REASONED\]", text)
    assert [each["text"] for each in saved["hypotheses"]] == scripted_steps.RIVALS
    assert ["E2 needs one cell for H2" in user for user in model.messages("ach/matrix")] == [False, True]
    assert ([row["id"] for row in saved["rows"]], "ach/matrix kept faults (1)" in text) == (["E1", "E3"], True)
    assert saved["rows"][1]["cells"]["H2"] == {"rating": "contradicts", "reason": "it would show"}
    assert all(row["sources"][0]["quote"] in web.pages[row["sources"][0]["path"]][2] for row in saved["rows"])
    assert (green, footnote("check", report).code) == (0, 1)


async def test_hypotheses_are_edited_with_the_plan_before_any_search(web, model, db):
    options = replace(load_options(), search=(web.search,), allow_net=web.allow_net, edit_plan=True, folder=".")
    run = create_run(db, Brief(QUESTION, playbook="ach", depth="quick"), options)
    await work(db, run.id)
    plan, searched = last_dossier(db).plan, list(web.server.requests)

    send(db, run.id, ApprovePlan(replace(plan, hypotheses=(*plan.hypotheses, "The disk is slow"))))
    await work(db, run.id)

    assert (list(plan.hypotheses), searched) == (scripted_steps.RIVALS, [])
    assert "H3: The disk is slow" in model.messages("ach/matrix")[0]
    assert [len(row.cells) for row in matrix_of(last_dossier(db)).rows] == [3, 3, 3]


@pytest.mark.parametrize(("confidence", "outcome"), [("low", "changed"), ("moderate", "stands")])
def test_an_objection_counts_as_met_only_if_the_matrix_really_changed(web, model, db, confidence, outcome):
    def matrix(user):
        if "A verifier objects" not in user:
            return scripted_steps.matrix(user)
        responses = [{"number": 1, "changed": True, "response": "Lowered."}]
        return {"responses": responses, "result": scripted_steps.matrix(user) | {"confidence": confidence}}

    model.replaced = {"ach/matrix": matrix, "ach/B": lambda user: {"objections": ["The confidence is too high."]}}

    text = follow(web, "ach").read_text(encoding="utf-8")

    assert [each.outcome for each in last_dossier(db).analysis.review.objections] == [outcome]
    assert ("The confidence is too high†." in text.split("## Gaps")[1]) == (outcome == "stands")
    assert ("| The confidence is too high†. | Lowered†. |" in text) == (outcome == "changed")
    assert "### The independent reviewer's own view\n\nMy own reading†." in text


NOTE = """# Incident

Writes to Larkbase stalled at 14:05. The team had moved to a new disk that morning.

A tool named Quillback held a lock from 13:50 onward.
"""


def test_the_steps_read_the_users_note_whole_cite_it_and_report_no_search_that_was_not_made(model, db):
    Path("note.md").write_text(NOTE, encoding="utf-8")

    def channels(user):
        parts = [{"hypothesis": text, "splits": 1} for text in ("A tool held the lock", "A writer held the lock")]
        return {"hypotheses": parts, "inquiries": [scripted_steps.inquiry("Logs", "server log of the disk")]}

    def matrix(user):
        id = re.search(r"^(S1\.\d+) A tool named", user, re.MULTILINE)[1]
        cells = [{"hypothesis": n, "reason": "it would show", "rating": "expected"} for n in (1, 2, 3, 4)]
        row = {"row": 1, "kind": "observation", "claims": [id], "origin": "the note", "cells": cells}
        looked = [{"where": "the server log", "query": "server log of the disk"}, {"where": "the note", "source": 1}]
        standing = {"channels": looked, "premises": [id], "text": "It fits the lock.", "standing": "possible"}
        return {
            "new_hypotheses": [{"hypothesis": "The disk was slow"}],
            "rows": [row | {"proposition": NOTE.splitlines()[-1]}],
            "linchpins": [{"row": 1} | dict.fromkeys(MOVES, "Quillback is cleared.")],
            "standings": [standing | {"hypothesis": n} for n in (1, 2, 3, 4)],
            "premises": [id],
            "judgment": "A lock is the likeliest cause.",
        }

    model.replaced = {"ach/channels": channels, "ach/matrix": matrix}
    flags = ("--playbook", "ach", "--source", "note.md", "--search", "none", "--yes", "--json")

    run = footnote("research", "Why did writes to Larkbase stall?", *flags).json

    text = Path(run["report"]).read_text(encoding="utf-8")
    for step in ("rivals", "channels", "matrix", "A", "B"):
        shown = scripted.between(model.messages(f"ach/{step}")[0], "source")
        assert ("whole)" in shown, re.findall(r"^S1\.\d+ (\w+)", shown, re.MULTILINE)) == (True, ["Writes", "The", "A"])
    assert last_dossier(db).plan.hypotheses == (
        *("A tool held the lock", "Writers abort each other", "A writer held the lock", "The disk was slow"),
    )
    assert re.search(r"\| E1 \| A tool named Quillback held a lock from 13:50 onward\. \[1\] \[SOURCED\]", text)
    assert "| the server log† | not searched: no source here holds it |" in text
    assert "| the note† | read in your source “Incident” |" in text
    assert "We searched" not in text
    assert run["stats"]["queries"] == sum(search.made for search in last_dossier(db).searches)


def test_a_source_that_does_not_fit_is_shown_with_its_cuts_marked():
    long = "\n\n".join(f"Entry {n} of the log says that the kiln was cold." for n in range(400))
    dossier = dossier_of({"file:///long.md": long, "file:///short.md": "The kiln cracked."})
    dossier = replace(dossier, sources={n: replace(each, own=True) for n, each in dossier.sources.items()})

    shown = show_sources(dossier, 1_000, own=True)

    assert tokens_in(shown) <= 1_000
    assert re.findall(r"(cut): \d+ of its 400 passages|(whole)\)", shown) == [("cut", ""), ("", "whole")]
    assert "\n[…]\n" in shown


def test_what_an_inquiry_found_reaches_the_report(web, model, db):
    text = follow(web, "ach", "--depth", "quick").read_text(encoding="utf-8")

    dossier = last_dossier(db)
    found = dossier.bearing_on(next(section.id for section in dossier.plan.sections if section.opened_by))
    assert max(found, key=lambda claim: claim.weight).text in text


def test_a_pro_forma_is_computed_checked_and_exported_once_though_its_worker_dies(web, model, monkeypatch):
    def save_and_fail(*arguments):
        save_under_free_name(*arguments)
        raise RuntimeError

    with monkeypatch.context() as patch:
        patch.setattr(exhibits, "save_under_free_name", save_and_fail)
        failed = web.research("--playbook", "pro-forma", "--yes", "--depth", "quick", question=scripted_steps.DEAL)
    resumed = footnote("resume", "last", "--json")
    report = Path(resumed.json["report"])
    text = report.read_text(encoding="utf-8")
    results = CalamineWorkbook.from_path("pro-forma.xlsx").get_sheet_by_name("Results").to_python()
    report.write_text(text.replace("| 5,109 USD", "| 6,109 USD"), encoding="utf-8")

    assert (failed.json["status"], resumed.json["status"]) == ("failed", "done")
    assert sorted(path.suffix for path in Path().iterdir() if path.is_file()) == [".md", ".xlsx"]
    assert "| Buying† | \\-15,993 USD [ESTIMATED] | 5,109 USD [ESTIMATED] | 22.6% [ESTIMATED] | 2.89 years [" in text
    assert "| Price† | $12,000 [ESTIMATED] | Your assumption |" in text
    assert "| Rent | 2,999 USD [ESTIMATED] | 7,219 USD [ESTIMATED] | 3,789 USD [ESTIMATED] |" in text.replace("†", "")
    assert results[2][1:] == pytest.approx([-15992.71, 5109.14, 0.2262, 2.894], rel=1e-3)
    assert footnote("check", report).code == 1


def test_a_playbook_written_from_the_manual_changes_the_steps_and_sections(web, model, home):
    (home / "playbooks").mkdir(parents=True)
    example = re.search(r"```markdown\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    (home / "playbooks" / "pre-mortem.md").write_text(example, encoding="utf-8")

    def ranking(user):
        cause = {"cause": "Writers queue at Zorblax", "evidence": scripted_steps.fact(user), "likelihood": "high"}
        cause["consequence"] = scripted_steps.inference(user, "Writers would wait.")
        return {"causes": [cause], "conclusions": [scripted_steps.inference(user)]}

    model.replaced = {
        "plan": lambda user: scripted.plan(user) | {"playbooks": ["pre-mortem"] * ("Playbook pre-mortem: " in user)},
        "pre-mortem/stories": lambda user: {"failures": [scripted_steps.inquiry("Deadlock", "Heronstore deadlock")]},
        "pre-mortem/ranking": ranking,
        "pre-mortem/sceptic": lambda user: {"objections": []},
    }

    report = Path(web.research().json["report"])

    text = report.read_text(encoding="utf-8")
    assert steps_asked(model) == ["pre-mortem/stories", "pre-mortem/ranking", "pre-mortem/sceptic"]
    assert "Heronstore deadlock" in [request.query.get("q") for request in web.server.requests]
    assert headings_of(report) == ["How It Fails", "What to Do Now", "Concurrent writers", "Write locks"]
    assert re.search(r"\| Writers queue at …† \| .*\[SOURCED\] \| Writers would wait\. .*\[REASONED\] \| high \|", text)
    assert "[SOURCED]" in text.split("## What to Do Now")[1].split("##")[0]
    assert "Answered only when: each risk" in model.messages("reflect")[0]
    assert footnote("check", report).code == 0


def test_a_file_of_prose_alone_draws_the_conclusions(web, model, home, db):
    (home / "playbooks").mkdir(parents=True)
    (home / "playbooks" / "a.md").write_text("---\nname: wary\ndescription: Always.\n---\nAssume the worst.\n")
    model.replaced = {"wary/method": lambda user: {"conclusions": [scripted_steps.inference(user, "Expect waits.")]}}

    follow(web, "wary", "--depth", "quick")

    assert [each.text for each in last_dossier(db).analysis.conclusions] == ["Expect waits."]


def test_a_playbooks_headings_follow_the_reports_language(web, model):
    report = follow(web, "look-back", "--depth", "quick", "--language", "ja")

    assert headings_of(report)[0] == "Forecast and Outcome (traduit)"
    assert "| Result (traduit) | partly right (traduit) |" in report.read_text(encoding="utf-8")


def test_steps_that_fail_leave_a_gated_report_that_says_so(web, model):
    model.replaced = dict.fromkeys(scripted_steps.STEPS, lambda user: "nonsense")

    text = follow(web, "ach").read_text(encoding="utf-8")

    assert "The playbook's step ach/matrix could not be done" in text
    assert list(Path().glob("*.yaml")) == []


def test_a_run_with_a_hand_over_stays_inside_its_estimate(web, model):
    most = footnote("estimate", QUESTION, "--json", "--depth", "quick", *web.flags).json

    stats = web.research("--playbook", "analogical-foresight", "--yes", "--depth", "quick").json["stats"]

    assert (stats["rounds"], most["rounds"] >= 4) == (4, True)
    assert stats["queries"] <= most["queries"] + most["allowance"]


def test_a_run_killed_in_its_steps_and_reviews_repeats_no_finished_call(web, model):
    tasks, reached, killed = ["analogical-foresight/proposer", "ach/B", "answer"], Queue(), Queue()

    def held_the_first_time(task):
        def answer(user):
            if len(model.messages(task)) == 1:
                reached.put(task)
                killed.get(timeout=90)
            return scripted_steps.STEPS.get(task, lambda user: {"answers": []})(user)

        return answer

    objection = {"sentences": [1], "text": "The verdict is too wide."}
    model.replaced = {task: held_the_first_time(task) for task in tasks}
    model.replaced["verify"] = lambda user: {"objections": [objection]}

    command = ["research", QUESTION, "--playbook", "analogical-foresight", "--yes", *web.flags]
    for task in tasks:
        with start(*command) as worker:
            assert reached.get(timeout=90) == task
            worker.kill()
        killed.put(task)
        command = ["resume", "last", "--json"]
    resumed = footnote(*command)

    # Two steps may be shown the same text, so the name counts too.
    assert [name for (name, _), times in Counter(model.asked).items() if times > 1] == tasks
    assert (resumed.json["status"], len(list(Path().glob("*.yaml")))) == ("done", 1)
