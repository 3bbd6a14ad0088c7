"""A run as commands print it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from engine.home import database_path
from engine.jobs.lease import notice_dead_workers
from store.database import Database, open_database
from store.dossiers import steps_without_model
from store.journal import run_stats
from store.records.report import Check, Statement
from store.records.run import Run
from store.reports import gate_statuses, load_report

EXIT_CODES = {"needs_review": 1, "failed": 3, "cancelled": 3, "paused": 4, "waiting_on_user": 4}

run_argument = click.argument("name", metavar="RUN")


def database() -> Database:
    """Closed when the command ends."""
    db = open_database(database_path())
    click.get_current_context().call_on_close(db.close)
    notice_dead_workers(db)
    return db


def exit_code(run: Run) -> int:
    return EXIT_CODES.get(run.status, 0)


def run_json(db: Database, run: Run) -> dict[str, Any]:
    questions = run.waiting.questions if run.waiting and run.status == "waiting_on_user" else ()
    return {
        "id": run.id,
        "question": run.brief.question,
        "status": run.status,
        "report": run.report,
        "stop_reason": run.stop_reason,
        "gates": gate_statuses(db, run.id),
        "stats": run_stats(db, run),
        "kind": run.kind,
        "created": run.created,
        "message": run.message,
        "model": run.options.model,
        "without_model": steps_without_model(db, run.id),
        "questions": [{"text": question.text, "recommended": question.recommended} for question in questions],
    }


def full_run_json(db: Database, run: Run) -> dict[str, Any]:
    """An audit or an answer is its statements."""
    report = load_report(db, run.id) if run.kind != "research" else None
    return run_json(db, run) | ({"statements": statements_json(report.check.statements)} if report else {})


def statements_json(statements: Sequence[Statement]) -> list[dict[str, Any]]:
    names = ("text", "line", "citations", "verdict", "reason")
    return [{name: getattr(statement, name) for name in names} for statement in statements]


def check_lines(check: Check) -> list[str]:
    lines = []
    for result in check.gates:
        lines.append(f"{result.gate:<10} {result.status}")
        lines += (f"  {f.status}{f' at line {f.line}' if f.line else ''}: {f.text}" for f in result.findings)
    ways = Counter(s.verdict + (" by a judge" if s.judged else "") for s in check.statements)
    return [*lines, f"{len(check.statements)} statements: " + ", ".join(f"{n} {way}" for way, n in ways.most_common())]
