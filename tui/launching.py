"""Starts runs and sends them orders. All of this is slow, so the app calls it on a thread."""

from pathlib import Path

from msgspec.structs import replace

from engine.errors import BadInput
from store.database import Database
from store.records.brief import Brief
from store.records.orders import Order
from store.records.run import Run


def start_research(db: Database, brief: Brief, interview: bool, files_only: bool) -> Run:
    from engine.api import runs
    from engine.settings.options import load_options

    if files_only and not brief.sources:
        raise BadInput("“My files only” needs a file or a folder. Press ctrl+o to attach one.")
    options = replace(load_options(search=("none",) * files_only), interview=interview, attended="app")
    return launched(db, runs.start_research(db, brief, replace(options, folder=str(Path.cwd()))))


def start_demo(db: Database) -> Run:
    from engine.api import runs

    return launched(db, runs.start_demo(db))


def start_audit(db: Database, path: Path) -> Run:
    from engine.api import auditing
    from engine.settings.options import load_options

    return launched(db, auditing.start_audit(db, path, replace(load_options(), folder=str(Path.cwd()))))


def send_order(db: Database, run_id: str, order: Order) -> None:
    from engine.api.runs import send

    launched(db, send(db, run_id, order, attended="app"))


def launched(db: Database, run: Run) -> Run:
    from engine.api.runs import launch

    launch(db, run.id)
    return run
