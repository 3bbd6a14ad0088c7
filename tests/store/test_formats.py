"""Each file in formats/ was written by the Footnote of its format, and every later one must open it whole."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import scripted
from shell import footnote
from web import QUESTION

from store.dossiers import load_dossier
from store.events import events_after
from store.journal import model_calls
from store.reports import load_report
from store.runs import list_runs


@pytest.fixture(params=sorted((Path(__file__).parent / "formats").glob("*.db")), ids=lambda path: path.stem)
def old_home(request, home):
    home.mkdir()
    shutil.copy(request.param, home / "footnote.db")


def test_its_runs_open_whole(old_home, db):
    waiting, answer, research = list_runs(db)

    assert [(run.kind, run.status) for run in (waiting, answer, research)] == [
        ("research", "waiting_on_user"),
        ("ask", "done"),
        ("research", "done"),
    ]
    assert (waiting.brief.question, waiting.waiting.kind) == ("Larkbase", "clarify")
    assert "5000 milliseconds" in load_report(db, answer.id).markdown
    dossier = load_dossier(db, research)
    quotes = [quote for claim in dossier.claims.values() for quote in claim.quotes]
    assert [dossier.sources[q.source].page.text[q.start : q.end] for q in quotes] == [q.text for q in quotes] != []
    assert type(events_after(db, research.id)[-1][1]).__name__ == "ReportSaved"
    assert model_calls(db, research.id)[0].label == "plan"
    assert research in list_runs(db, "timeout")


def test_each_version_of_its_report_still_passes(old_home, db, tmp_path):
    for version in (1, 2):
        (tmp_path / "r.md").write_text(load_report(db, list_runs(db)[-1].id, version).markdown, encoding="utf-8")

        assert footnote("check", "r.md").code == 0


def test_the_run_that_it_left_waiting_goes_on_to_a_report(old_home, home, web, model, tmp_path):
    # The run names the search server and the folder of the machine that made it.
    with closing(sqlite3.connect(home / "footnote.db")) as old, old:
        sql = "update runs set options = json_set(options, '$.search[0]', ?, '$.folder', ?)"
        old.execute(sql, [web.search, str(tmp_path)])
    model.replaced["plan"] = lambda user: scripted.plan(f"Question: {QUESTION}")

    run = footnote("answer", "last", "concurrent writers", "--json").json

    assert (run["status"], run["without_model"], Path(run["report"]).parent) == ("done", [], tmp_path)
    assert "concurrent writers" in model.messages("plan")[0]
    assert footnote("check", run["report"]).code == 0
