"""Each file in formats/ was written by the Footnote of its format, and every later one must open it whole."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import scripted
from contracts import NOTICE, PETS
from shell import footnote
from web import QUESTION

from store.collections import load_grid, runs_on
from store.dossiers import load_dossier
from store.events import events_after
from store.journal import model_calls
from store.library import load_page
from store.reports import load_report
from store.runs import list_runs
from store.vectors import all_vectors

FORMATS = sorted((Path(__file__).parent / "formats").glob("*.db"))


@pytest.fixture(params=FORMATS, ids=lambda path: path.stem)
def old_home(request, home):
    home.mkdir()
    shutil.copy(request.param, home / "footnote.db")


def test_its_runs_open_whole(old_home, db):
    waiting, answer, research = list_runs(db, limit=3)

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
    assert "ReportSaved" in [type(event).__name__ for _, event in events_after(db, research.id)]
    assert "plan" in [call.label for call in model_calls(db, research.id)[:2]]
    assert research in list_runs(db, "timeout")


def test_each_version_of_its_report_still_passes(old_home, db, tmp_path):
    for version in (1, 2):
        (tmp_path / "r.md").write_text(load_report(db, list_runs(db)[2].id, version).markdown, encoding="utf-8")

        assert footnote("check", "r.md").code == 0


def test_the_run_that_it_left_waiting_goes_on_to_a_report(old_home, home, web, model, tmp_path):
    # The run names the servers and the folder of the machine that made it.
    with closing(sqlite3.connect(home / "footnote.db")) as old, old:
        sql = "update runs set options = json_set(json_remove(options, '$.servers'), '$.search[0]', ?, '$.folder', ?)"
        old.execute(sql, [web.search, str(tmp_path)])
    model.replaced["plan"] = lambda user: scripted.plan(f"Question: {QUESTION}")

    run = footnote("answer", "last", "concurrent writers", "--json").json

    assert (run["status"], run["without_model"], Path(run["report"]).parent) == ("done", [], tmp_path)
    assert "concurrent writers" in model.messages("plan")[0]
    assert footnote("check", run["report"]).code == 0


@pytest.mark.parametrize("old_home", FORMATS[1:], ids=lambda path: path.stem, indirect=True)
def test_its_collection_opens_with_its_grid_its_conversation_and_its_vectors(old_home, db):
    grid = load_grid(db, "contracts")
    filled, answer = runs_on(db, "contracts")

    assert (grid.columns, filled.kind, filled.status) == ((NOTICE, PETS), "grid", "done")
    assert sorted(cell.answer for (_, column), cell in grid.cells.items() if column == NOTICE and cell.answer) == [
        "30 days", "one year", "three months",
    ]  # fmt: skip
    quotes = [(load_page(db, id).text, quote) for (id, _), cell in grid.cells.items() for quote in cell.quotes]
    assert [text[quote.start : quote.end] for text, quote in quotes] == [quote.text for _, quote in quotes]
    assert "repairs inside the unit" in load_report(db, answer.id).markdown
    (embedder,) = db.execute("select model from vectors").fetchone()
    assert next(all_vectors(db, embedder, [id for id, _ in grid.cells]))
    # Its folder was on the machine that made it, so only its web page is there to be asked.
    assert "5000 milliseconds" in footnote("ask", "contracts", "What is the busy timeout?", "--model", "none").out
