"""A run as commands print it."""

from collections import Counter

import click

from engine.api.status import connect
from store.database import Database
from store.records.report import Check
from store.records.run import Run
from tui.summary import verdict_name

EXIT_CODES = {"needs_review": 1, "failed": 3, "cancelled": 3, "paused": 4, "waiting_on_user": 4}

run_argument = click.argument("name", metavar="RUN")


def database() -> Database:
    """Opens the database until the command ends."""
    db = connect()
    click.get_current_context().call_on_close(db.close)
    return db


def exit_code(run: Run) -> int:
    return EXIT_CODES.get(run.status, 0)


def check_lines(check: Check) -> list[str]:
    lines = []
    for result in check.gates:
        lines.append(f"{result.gate:<10} {result.status}")
        lines += (f"  {f.status}{f' at line {f.line}' if f.line else ''}: {f.text}" for f in result.findings)
    ways = Counter(verdict_name(s) + (" by a judge" if s.judged else "") for s in check.statements)
    return [*lines, f"{len(check.statements)} statements: " + ", ".join(f"{n} {way}" for way, n in ways.most_common())]
