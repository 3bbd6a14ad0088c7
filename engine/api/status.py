"""The database, and runs and checks in the form that programs are given."""

from collections.abc import Sequence
from typing import Any

from engine.jobs.lease import notice_dead_workers
from engine.settings.folders import database_path
from store.collections import load_grid
from store.database import Database, open_database
from store.dossiers import steps_without_model
from store.journal import run_stats
from store.records.report import Check, Statement
from store.records.run import Run
from store.reports import answered_in, gate_statuses, load_report


def connect() -> Database:
    """Opens the database. Runs whose worker has died are then shown as paused."""
    db = open_database(database_path())
    notice_dead_workers(db)
    return db


def run_json(db: Database, run: Run) -> dict[str, Any]:
    questions = run.waiting.questions if run.waiting and run.status == "waiting_on_user" else ()
    return {
        "id": run.id,
        "question": run.brief.question,
        "status": run.status,
        "answered": answered_in(db, run.id),
        "report": run.report,
        "stop_reason": run.stop_reason,
        "gates": gate_statuses(db, run.id),
        "stats": run_stats(db, run),
        "kind": run.kind,
        "collection": run.collection or None,
        "created": run.created,
        "message": run.message,
        "model": run.options.model,
        "without_model": steps_without_model(db, run.id),
        "questions": [{"text": question.text, "recommended": question.recommended} for question in questions],
    }


def full_run_json(db: Database, run: Run) -> dict[str, Any]:
    """A run's JSON, with the statements of an audit or an answer, or with the grid that it fills."""
    if run.kind == "grid":
        from engine.api.grids import grid_json

        return run_json(db, run) | grid_json(load_grid(db, run.collection))
    report = load_report(db, run.id) if run.kind != "research" else None
    return run_json(db, run) | ({"statements": statements_json(report.check.statements)} if report else {})


def statements_json(statements: Sequence[Statement]) -> list[dict[str, Any]]:
    names = ("text", "line", "citations", "verdict", "reason")
    return [{name: getattr(statement, name) for name in names} for statement in statements]


def check_json(check: Check) -> dict[str, Any]:
    findings = [
        {"gate": r.gate, "status": f.status, "line": f.line, "text": f.text} for r in check.gates for f in r.findings
    ]
    return {"gates": check.statuses, "statements": statements_json(check.statements), "findings": findings}
