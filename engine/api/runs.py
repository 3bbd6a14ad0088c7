"""Starting research, giving runs orders, and deleting them."""

import time
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from engine.errors import FootnoteError
from engine.jobs.control import allows, create_run, launch, send, start_queued_runs
from engine.jobs.deleting import Deleted, delete, idle_runs
from engine.jobs.lease import note_open_app, notice_dead_workers
from engine.settings.options import load_options
from engine.stages.brief.brief import checked_sources, widens_scope
from store.database import Database
from store.records.brief import Brief
from store.records.events import Event
from store.records.options import Options
from store.records.orders import Cancel, Pause
from store.records.run import Run
from store.runs import find_run

__all__ = [
    "Deleted", "allows", "checked_sources", "delete", "idle_runs", "launch", "note_open_app", "send",
    "start_queued_runs", "widens_scope",
]  # fmt: skip

HALT_SECONDS = 15
DEMO_QUESTION = (
    "How does Python handle exceptions? "
    "Cover the try statement, the raise statement, the finally clause and context managers."
)


def start_research(db: Database, brief: Brief, options: Options) -> Run:
    """Queues a run. `launch` gives it a worker of its own, and `work_on` carries it out in this process."""
    if options.attended == "app" and not options.yes:  # The plan is shown first, and a long run has an interview.
        interview = options.interview or brief.depth == "deep" or bool(brief.playbook)
        options = replace(options, edit_plan=True, interview=interview)
    return create_run(db, brief, options)


def start_demo(db: Database, out: str = "") -> Run:
    """Queues a real run that needs no network and no key, on the language reference that ships with Python."""
    options = load_options(model="none", search=("python-docs",), judge="none")
    options = replace(options, yes=True, offline=True, screen=False, mcp=(), folder=str(Path.cwd()), out=out)
    return create_run(db, Brief(DEMO_QUESTION, depth="standard"), options)


async def work_on(db: Database, run: Run, watcher: Callable[[Event], None] | None = None) -> FootnoteError | None:
    """Takes a queued run as far as it can go. Gives the error that ended it, if one did."""
    from engine.jobs.worker import work

    return await work(db, run.id, watcher)


def halt(db: Database, run: Run, order: Pause | Cancel) -> Run:
    """Pauses or cancels a run, and gives it as it is once its worker has let go."""
    run, due = send(db, run.id, order), time.monotonic() + HALT_SECONDS
    while run.status == "running" and time.monotonic() < due:
        time.sleep(0.05)
        notice_dead_workers(db)
        run = find_run(db, run.id)
    return run
