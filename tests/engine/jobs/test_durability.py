"""Workers in real processes: killed, interrupted, paused, queued."""

import json
import os
import signal
import threading
from collections import Counter
from pathlib import Path

import pytest
import scripted
from processes import start, status_of, wait_until
from shell import footnote
from threaded_workers import threaded_workers
from web import QUESTION


def evidence(tmp_path):
    footnote("export", "last", "--format", "evidence", "--out", "e.json", "--force")
    return json.loads((tmp_path / "e.json").read_text(encoding="utf-8"))


class Gate:
    """Holds the model's answers to one task until it is opened."""

    def __init__(self, model, task):
        self.reached, self.opened = threading.Event(), threading.Event()
        self.answer = getattr(scripted, task)
        model.replaced[task] = self

    def __call__(self, user):
        self.reached.set()
        self.opened.wait(90)
        return self.answer(user)


@pytest.mark.parametrize("task", ["reflect", "write"])
def test_a_killed_run_resumes_to_the_same_evidence_and_repeats_only_calls_in_flight(
    web, local_model, task, tmp_path, monkeypatch
):
    web.research()
    unbroken, calls = evidence(tmp_path), Counter(local_model.asked)
    monkeypatch.setenv("FOOTNOTE_HOME", str(tmp_path / "second"))
    local_model.asked.clear()
    web.server.requests.clear()
    gate = Gate(local_model, task)

    with start("research", QUESTION, *web.flags) as worker:
        assert gate.reached.wait(90)
        worker.kill()
    gate.opened.set()
    noticed = status_of()
    resumed = footnote("resume", "last", "--json")

    assert (noticed, resumed.json["status"]) == ("paused", "done")
    assert evidence(tmp_path) == unbroken
    assert {name for name, _ in Counter(local_model.asked) - calls} == {task}
    assert sorted(web.downloads()) == sorted(set(web.downloads()))


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_exits_130_and_leaves_a_resumable_run(web, local_model):
    gate = Gate(local_model, "read")
    with start(
        "research", QUESTION, *web.flags, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as worker:
        assert gate.reached.wait(90)
        worker.send_signal(signal.SIGINT)
        _, said = worker.communicate(timeout=60)
    gate.opened.set()

    assert (worker.returncode, status_of(), "Traceback" in said) == (130, "paused", False)
    assert footnote("resume", "last").code == 0


def test_a_detached_run_can_be_paused_resumed_and_cancelled_with_its_evidence_kept(web, local_model, tmp_path):
    reading = Gate(local_model, "read")
    assert web.research("--detach").json["status"] == "queued"
    assert reading.reached.wait(90)

    paused = footnote("pause", "last", "--json").json["status"]
    reading.opened.set()
    reflecting = Gate(local_model, "reflect")
    footnote("resume", "last", "--detach")
    assert reflecting.reached.wait(90)
    cancelled = footnote("cancel", "last", "--json").json
    reflecting.opened.set()

    assert (paused, cancelled["status"], cancelled["report"]) == ("paused", "cancelled", None)
    assert len(evidence(tmp_path)["claims"]) > 5
    assert (cancelled["stop_reason"], footnote("resume", "last", "--json").json["status"]) == (None, "done")


def test_write_now_cuts_a_round_short_and_reports_what_there_is(web, local_model):
    gate = Gate(local_model, "reflect")
    with threaded_workers():
        web.research("--detach", "--depth", "deep")
        assert gate.reached.wait(90)

        footnote("steer", "last", "--write-now")
    gate.opened.set()

    run = footnote("show", "last", "--json").json
    assert (run["stop_reason"], run["stats"]["rounds"]) == ("user", 1)


def test_runs_past_the_limit_queue_and_the_last_worker_starts_the_next(web, local_model, home):
    Path("engine").mkdir()  # A worker must not import the user's folder of that name.
    Path("engine/__init__.py").write_text("raise SystemExit(9)")
    home.mkdir()
    (home / "config.toml").write_text("[limits]\nparallel_runs = 1\n")
    gate = Gate(local_model, "plan")
    web.research("--detach", "--depth", "quick")
    assert gate.reached.wait(90)
    web.research("--detach", "--depth", "quick")

    waiting = [run["status"] for run in footnote("runs", "--json").json]
    gate.opened.set()

    assert waiting == ["queued", "running"]
    wait_until(lambda: [run["status"] for run in footnote("runs", "--json").json] == ["done", "done"])


def test_runs_started_at_once_on_a_new_database_all_finish(web):
    workers = [start("research", QUESTION, "--json", "--depth", "quick", *web.flags) for _ in range(3)]

    runs = [json.loads(worker.communicate(timeout=120)[0]) for worker in workers]

    assert [run["status"] for run in runs] == ["done"] * 3
    assert len({run["report"] for run in runs}) == 3
