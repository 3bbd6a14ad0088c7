"""Seeing a queued run through: in the app, in the background, or in this process."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import click
from msgspec.structs import replace

from engine.api.status import full_run_json
from store.database import Database
from store.records.options import Attendance
from store.records.orders import Answer, Cancel, Order, Pause
from store.records.run import Run
from store.runs import find_run
from tui.commands._output import INTERRUPTED, json_option, note, print_json, say
from tui.commands._runs import exit_code
from tui.text import printable

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True, slots=True)
class Mode:
    as_json: bool
    plain: bool = False
    detach: bool = False

    @property
    def attended(self) -> bool:
        return sys.stdin.isatty() and sys.stdout.isatty() and not self.as_json and not self.detach

    @property
    def attendance(self) -> Attendance:
        return "app" if self.in_app else "terminal" if self.attended else ""

    @property
    def in_app(self) -> bool:
        return self.attended and not self.plain


def mode_options(command: F) -> F:
    command = click.option("--detach", is_flag=True, help="Work in the background, and return at once.")(command)
    command = click.option("--plain", is_flag=True, help="Work in this process, with no app.")(command)
    return json_option(command)


def follow_run(db: Database, run: Run, mode: Mode) -> int:
    from engine.api.runs import launch

    if run.status != "queued" or mode.detach:
        launch(db, run.id)
        print_outcome(db, run, mode)
        return 0
    if mode.in_app:
        from tui.commands._app import open_app

        launch(db, run.id)
        open_app(run.id)
        return 0
    return work_here(db, run, mode)


def work_here(db: Database, run: Run, mode: Mode, show: Callable[[Run], None] | None = None) -> int:
    """Works on a run in this process. `show` prints its report or its grid, in place of the usual summary."""
    import asyncio

    from engine.api.runs import send, work_on
    from tui.commands._progress import progress_printer

    while True:
        try:
            error = asyncio.run(work_on(db, run, progress_printer()))
        except KeyboardInterrupt:
            note(f"Interrupted. The work is saved; go on with `footnote resume {run.id}`.")
            return INTERRUPTED
        run = find_run(db, run.id)
        if error and run.status == "running":  # The database could not even be told.
            run = replace(run, status="paused", message=str(error))
        if run.status != "waiting_on_user" or not run.waiting or not mode.attended:
            break
        texts = [click.prompt(printable(q.text), printable(q.recommended), err=True) for q in run.waiting.questions]
        send(db, run.id, Answer(tuple(texts)), attended=mode.attendance)
    if show and (run.report or run.kind == "grid"):
        show(run)
    else:
        print_outcome(db, run, mode)
    if error:
        note(f"footnote: {' '.join(str(error).split())}")
    return error.exit_code if error else exit_code(run)


def print_outcome(db: Database, run: Run, mode: Mode) -> None:
    if mode.as_json:
        print_json(full_run_json(db, run))
    else:
        from tui.commands._outcome import outcome_lines

        say("\n".join(outcome_lines(db, run)))


def give_order(db: Database, name: str, order: Order, mode: Mode) -> int:
    """Sends an order and follows the run. If another worker has the run, it returns at once."""
    from engine.api.runs import send

    return follow_run(db, send(db, find_run(db, name).id, order, attended=mode.attendance), mode)


def halt_run(db: Database, name: str, order: Pause | Cancel, mode: Mode) -> None:
    from engine.api.runs import halt

    print_outcome(db, halt(db, find_run(db, name), order), mode)
