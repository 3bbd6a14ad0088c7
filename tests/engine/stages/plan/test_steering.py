from pathlib import Path

import pytest
import scripted
from msgspec.structs import replace
from shell import footnote
from web import QUESTION

from engine.jobs.control import create_run, send
from engine.settings.options import load_options
from engine.stages.brief.asking import field_from
from engine.stages.brief.brief import steering_from, widens_scope
from store.dossiers import load_dossier, load_plan
from store.records.brief import Brief
from store.records.orders import ApprovePlan, CorrectBrief, Steer
from store.records.plan import Section
from store.runs import find_run

CLARIFY = [{"question": "For which workload?", "recommended": "Web services"}]


def text_of(result):
    return Path(result.json["report"]).read_text(encoding="utf-8")


def vague(user):
    return scripted.plan(user) | {"clarify": CLARIFY}


def test_a_vague_question_waits_and_is_asked_only_once(web, model):
    model.replaced = {"plan": vague}

    waiting = web.research("--depth", "quick")
    done = footnote("answer", "last", "Batch jobs", "--json")

    assert (waiting.code, waiting.json["status"]) == (4, "waiting_on_user")
    assert waiting.json["questions"] == [{"text": "For which workload?", "recommended": "Web services"}]
    assert (done.code, "For which workload? Batch jobs" in model.messages("plan")[1]) == (0, True)
    assert "We assumed" not in text_of(done)


def test_the_recommended_answer_settles_a_question_too(web):
    waiting = web.research("--depth", "quick", question="Larkbase")

    answered = footnote("answer", "last", *(question["recommended"] for question in waiting.json["questions"]))

    assert (waiting.code, answered.code) == (4, 0)


def test_with_yes_the_assumptions_go_into_the_report(web, model):
    model.replaced = {"plan": vague}

    assert "Web services" in text_of(web.research("--depth", "quick", "--yes")).split("## Gaps")[1]


def test_the_interview_skips_what_the_flags_answer_and_fills_the_brief(web, db):
    waiting = web.research("--interview", "--primary-only", "--words", "300", "--depth", "quick")
    footnote("answer", "last", "Pick a database", "Locks; timeouts", "")

    brief = find_run(db, "last").brief
    assert len(waiting.json["questions"]) == 3
    assert (brief.goal, brief.criteria, brief.scope_in) == ("Pick a database", ("Locks", "timeouts"), "")
    assert [c.answer for c in brief.clarifications if c.assumed] == ["The present state, anywhere"]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("about 2,000", 2000),
        ("three pages", 1050),
        ("5-6 pages", 2100),
        ("２０００字", 1000),
        ("2k", None),
        ("2", None),
    ],
)
def test_a_length_is_read_with_its_unit_or_left_in_the_users_words(answer, words):
    assert field_from("words", answer).get("words") == words


@pytest.mark.parametrize(
    ("text", "is_note", "url"),
    [
        ("https://example.org/wiki/Lark_(bird)", False, "https://example.org/wiki/Lark_(bird)"),
        ("Use this too (https://example.org/a).", True, "https://example.org/a"),
        ("https://example.org/a、これも読む", True, "https://example.org/a"),
    ],
)
def test_an_address_in_a_note_is_a_source(text, is_note, url):
    assert steering_from(text, ()) == Steer(text if is_note else "", (url,))


def test_an_edited_plan_is_the_one_that_runs(web, model, db):
    options = replace(load_options(search=(web.search,), allow_net=web.allow_net), edit_plan=True)
    run = create_run(db, Brief(QUESTION), options)
    footnote("resume", run.id)
    plan = load_plan(db, run.id)
    sections = (Section("", "", "How does Heronstore detect deadlocks?"), plan.sections[0])

    send(db, run.id, ApprovePlan(replace(plan, sections=sections, depth="quick")))
    done = footnote("resume", run.id, "--json")

    assert [line for line in text_of(done).splitlines() if line.startswith("## ")][2:4] == [
        "## How does Heronstore detect deadlocks?",
        "## Concurrent writers",
    ]
    assert (done.json["stats"]["rounds"], load_plan(db, run.id).budget.queries) == (1, 4)


def test_a_file_added_to_a_finished_run_gives_a_new_version(finished):
    first = finished("--depth", "quick")
    Path("test.txt").write_text("In our own test, Larkbase served 37 concurrent writers before it stalled.\n")

    second = footnote("steer", "last", "--source", "test.txt", "--json")

    assert Path(second.json["report"]).stem == Path(first.json["report"]).stem + "-rev"
    assert "37 concurrent writers" in text_of(second)
    assert [footnote("check", result.json["report"]).code for result in (first, second)] == [0, 0]


def test_orders_that_wait_together_do_not_undo_each_other(web, db, tmp_path):
    run = create_run(db, Brief(QUESTION), load_options(search=(web.search,), allow_net=web.allow_net))
    (tmp_path / "a.txt").write_text("Larkbase served 37 writers.")
    footnote("pause", run.id)

    for change in (("a note", "--source", "a.txt"), ("--language", "ja"), ("--depth", "quick")):
        footnote("steer", run.id, *change)
    footnote("resume", run.id)

    brief = find_run(db, run.id).brief
    assert (brief.notes, len(brief.sources), brief.language, brief.depth) == (("a note",), 1, "ja", "quick")


def test_every_note_of_the_users_is_searched(web, db):
    notes = ["journal pages", "background sweep", "server process", "busy timeout", "network file", "hot row", "LARK"]
    web.research("--depth", "quick")

    send(db, find_run(db, "last").id, *map(Steer, notes))
    footnote("resume", "last")

    assert set(notes) <= {search.query.text for search in load_dossier(db, find_run(db, "last")).searches}


def test_a_new_frame_is_researched_and_challenged_before_it_is_written_up(finished, db):
    finished("--depth", "quick")

    result = footnote("steer", "last", "How does Heronstore end a deadlock?", "--reframe", "--write-now", "--json")

    dossier = load_dossier(db, find_run(db, "last"))
    assert (result.json["stats"]["rounds"], "aborts one of the writers" in text_of(result)) == (2, True)
    assert all("deadlock" in search.query.text for search in dossier.refuting_searches)


def test_switching_language_writes_the_report_anew_without_new_research(finished, web):
    first = finished("--depth", "quick")
    requests = len(web.server.requests)

    second = footnote("steer", "last", "--language", "ja", "--json")

    assert ("## 結論" in text_of(second), len(web.server.requests)) == (True, requests)
    assert [footnote("check", result.json["report"]).code for result in (first, second)] == [0, 0]


def test_continuing_adds_sections_and_keeps_the_source_numbers(web, db):
    web.research()
    before = load_dossier(db, find_run(db, "last"))

    result = footnote("continue", "last", "How does Heronstore remove old row versions?", "--json")

    after = load_dossier(db, find_run(db, "last"))
    assert (result.code, after.plan.sections[: len(before.plan.sections)]) == (0, before.plan.sections)
    assert len(after.plan.sections) > len(before.plan.sections)
    assert before.sources.items() <= after.sources.items()
    assert "background sweep every 60 seconds" in text_of(result)
    assert sorted(web.downloads()) == sorted(set(web.downloads()))


def test_a_raised_budget_takes_a_capped_run_further(web, model):
    model.replaced = {"reflect": lambda user: scripted.reflect(user, answered=False)}
    capped = web.research("--depth", "deep", "--max-tokens", "24000").json

    refused = footnote("continue", "last", "And what of deadlocks?")
    raised = footnote("steer", "last", "--max-tokens", "900000", "--json").json

    assert (capped["stop_reason"], refused.code, raised["status"]) == ("tokens", 2, "done")
    assert raised["stats"]["rounds"] > capped["stats"]["rounds"]


def test_a_model_writes_a_finished_run_anew(web, model):
    web.research("--model", "none", "--depth", "quick")
    requests = len(web.server.requests)

    result = footnote("resume", "last", "--model", "anthropic:claude-haiku-5-5", "--json")

    assert ("Made without a model" in text_of(result), "[REASONED]" in text_of(result).split("## Sources")[0]) == (
        False,
        True,
    )
    assert (model.messages("plan"), len(web.server.requests)) == ([], requests)


def test_a_site_excluded_later_is_no_longer_cited(finished, db):
    finished("--depth", "quick")
    run = find_run(db, "last")

    send(db, run.id, CorrectBrief(replace(run.brief, exclude_sites=("localhost",))))

    assert "localhost" not in text_of(footnote("resume", "last", "--json"))


def test_only_a_looser_brief_widens_the_scope():
    strict = Brief("Kilns", scope_in="Japan", exclude_sites=("a.example",), primary_only=True)

    looser = [replace(strict, scope_in=""), replace(strict, exclude_sites=()), replace(strict, primary_only=False)]
    others = [replace(strict, language="ja"), replace(strict, scope_out="prices"), replace(strict, max_cost=9)]

    assert [widens_scope(strict, brief) for brief in looser + others] == [True] * 3 + [False] * 3


def test_an_order_that_does_not_apply_says_why(finished):
    finished("--depth", "quick")

    results = [footnote(command, "last") for command in ("pause", "cancel", "answer", "resume")]

    assert [(result.code, len(result.err.splitlines())) for result in results] == [(2, 1)] * 4
