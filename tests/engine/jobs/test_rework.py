"""A revision or a refresh that is interrupted: it goes on, gives way to other work, or is left alone."""

import json
import shutil
import threading
from collections import Counter
from pathlib import Path

import editing
import pytest
from editing import change_page, number_of, text_of
from model_servers import anthropic_error
from processes import start, status_of, wait_until
from shell import footnote

REVISE = ("revise", "last", "check [1]")
RESUME = ("resume", "last")
REFUSED = anthropic_error(401, "authentication_error", "invalid x-api-key")


@pytest.fixture(autouse=True)
def taught(monkeypatch):
    editing.teach(monkeypatch)


class Hold:
    """Stands in for `answer`, and holds each `wanted` request back until the command has been killed."""

    def __init__(self, answer, wanted=lambda request: True):
        self.answer, self.wanted = answer, wanted
        self.reached, self.killed = threading.Event(), threading.Event()

    def __call__(self, request):
        if self.wanted(request):
            self.reached.set()
            self.killed.wait(60)
        return self.answer(request)

    def kill(self, arguments, once=lambda: True):
        with start(*arguments) as worker:
            wait_until(lambda: self.reached.is_set() and once())
            worker.kill()
        self.killed.set()


def reports():
    return sorted(path.name for path in Path().glob("*.md"))


@pytest.fixture
def paused(web, model):
    """A finished run whose revision was paused by a refused key, after it had read and searched."""
    first = web.research("--depth", "quick")
    model.replaced["revise"] = lambda user: REFUSED
    result = footnote(*REVISE)
    del model.replaced["revise"]
    assert (result.code, "refused the key" in result.err, status_of()) == (4, True, "paused")
    return first


@pytest.mark.parametrize("again", [RESUME, REVISE], ids=["resume", "same command"])
def test_a_killed_revision_goes_on_and_repeats_only_the_call_in_flight(web, local_model, again):
    first = web.research("--depth", "quick")
    change_page(web, "/locking", "5000", "750")
    revise = ("revise", "last", f"check [{number_of(first, '/locking')}]")
    local_model.asked.clear()
    hold = local_model.replaced["revise"] = Hold(lambda user: {"changes": []})
    hold.kill(revise)
    requests = len(web.server.requests)

    result = footnote(*(revise if again == REVISE else again), "--json")

    assert [name for (name, _), times in Counter(local_model.asked).items() if times > 1] == ["revise"]
    assert len(web.server.requests) == requests
    assert (result.code, len(reports())) == (0, 2)
    assert any("750" in change["after"] for change in result.json["changes"])


@pytest.mark.parametrize("again", [RESUME, ("refresh", "last")], ids=["resume", "same command"])
def test_a_killed_refresh_goes_on_and_lists_what_has_changed(web, db, again):
    first = web.research()
    change_page(web, "/locking", "5000", "750")
    hold = web.server.respond = Hold(web.respond, lambda request: request.path == "/locking")
    hold.kill(("refresh", "last"), once=lambda: db.table("journal").count_where("not settled") == 1)
    web.server.requests.clear()

    result = footnote(*again, "--json")

    assert (result.code, result.json["status"], result.json["report"]) == (1, "done", first.json["report"])
    assert {"750" in statement["reason"] for statement in result.json["statements"]} == {True}
    assert web.downloads() == ["/locking"]


@pytest.mark.parametrize("place", ["stages.revise.revise.save_version", "jobs.worker.status_after"])
def test_ctrl_c_after_a_revision_wrote_its_file_leaves_one_new_version(web, db, place, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    web.research("--depth", "quick")
    with monkeypatch.context() as patch:
        patch.setattr(f"engine.{place}", interrupt)
        interrupted = footnote(*REVISE).code, status_of(), len(reports())

    result = footnote(*RESUME)

    assert interrupted == (130, "paused", 2)
    assert (result.code, len(reports()), db.table("reports").count) == (0, 2, 2)


def test_a_revision_that_a_refused_key_paused_goes_on_with_another_model(paused, model):
    model.asked.clear()

    result = footnote(*RESUME, "--model", "none", "--json")

    assert (result.code, result.json["report"].endswith("-rev.md"), model.asked) == (0, True, [])
    assert result.json["model"] == paused.json["model"] != "none"


def test_resume_last_means_the_paused_revision_though_a_question_came_after_it(paused):
    footnote("ask", "last", "What is the busy timeout?")

    result = footnote(*RESUME, "--json")

    assert (result.code, result.json["id"], len(reports())) == (0, paused.json["id"], 2)


def test_cancel_gives_a_paused_revision_up_and_leaves_the_run_done(paused):
    cancelled = footnote("cancel", "last", "--json").json

    assert (cancelled["status"], cancelled["report"], len(reports())) == ("done", paused.json["report"], 1)
    assert footnote(*RESUME).code == 2


@pytest.mark.parametrize(
    "command",
    [
        ("revise", "last", "check [2]"),
        ("continue", "last", "How does Heronstore detect deadlocks?"),
        ("steer", "last", "Prefer the makers' own figures."),
    ],
)
def test_other_work_on_the_report_takes_a_paused_revisions_place(paused, command):
    result = footnote(*command, "--json")

    assert (result.code, result.json["status"], len(reports())) == (0, "done", 2)
    assert "check \\[1\\]" not in text_of(result)


@pytest.mark.parametrize("command", [("answer", "last"), ("distrust", "last", "99"), ("revise", "last", "")])
def test_a_command_that_is_refused_leaves_a_paused_revision_as_it_is(paused, command):
    assert (footnote(*command).code, status_of()) == (2, "paused")


def test_the_report_can_be_shown_exported_and_asked_about_while_its_revision_is_paused(paused, model):
    run = paused.json["id"]

    shown = footnote("show", run)
    footnote("export", run, "--out", "copy.markdown", "--format", "markdown")
    asked = footnote("ask", run, "What is the busy timeout?", "--json")
    model.asked.clear()

    assert shown.out.strip() == text_of(paused).strip() == Path("copy.markdown").read_text(encoding="utf-8").strip()
    assert f"footnote resume {run}" in shown.err
    assert (asked.json["status"], status_of(run)) == ("done", "paused")
    assert (footnote("resume", run).code, [name for name, _ in model.asked]) == (0, ["revise"])


def test_a_cap_that_a_question_raises_while_a_revision_is_paused_stays_raised(paused, db):
    footnote("ask", "last", "What is the busy timeout?", "--max-cost", "7")

    (brief,) = db.execute("select brief from runs where id = ?", [paused.json["id"]]).fetchone()
    assert json.loads(brief)["max_cost"] == 7


def test_a_run_with_a_paused_revision_is_deleted_whole(paused, db):
    assert footnote("delete", "last").code == 0

    assert [db.table(name).count for name in ("runs", "journal", "events", "pages")] == [0, 0, 0, 0]


def test_a_refresh_reports_the_files_of_a_deleted_folder_as_unreachable(web):
    Path("notes").mkdir()
    Path("notes/locking.txt").write_text(next(iter(web.pages.values()))[2])
    footnote("research", "How does Larkbase handle concurrent writers?", "--search", "none", "--source", "notes")
    shutil.rmtree("notes")

    result = footnote("refresh", "last", "--json")

    assert (result.code, [source["state"] for source in result.json["sources"]]) == (1, ["unreachable"])
    assert {statement["verdict"] for statement in result.json["statements"]} == {"unreachable"}
