"""Takes a queued run as far as it can go, and records how it ended."""

import asyncio
import gc
import sqlite3
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from engine.errors import FootnoteError, RunPaused
from engine.jobs.control import end_rework, start_queued_runs
from engine.jobs.embedding import embed_in_background
from engine.jobs.job import Halted, Job, Steered
from engine.jobs.lease import RunTaken, is_attended, lease, stop_expecting
from engine.run import carry_out
from engine.stages.brief.asking import NeedsUser
from engine.stages.deliver import status_after
from engine.stages.tools import Emit, open_tools
from store.database import Database, damaged, database_file, is_damage, now, open_database, transaction
from store.disk import create_private, keep_reserve, log_of
from store.inbox import close_order, open_orders
from store.records.orders import Cancel, Pause
from store.records.run import Status, Waiting
from store.reports import load_report
from store.runs import claim_run, find_run, update_run


async def work(db: Database, run_id: str, watcher: Emit | None = None, *, queue: bool = False) -> FootnoteError | None:
    """Works on a queued run, and gives the error that ended it, if any. With `queue`, only if there is room."""
    gc.set_threshold(50_000, 20, 100)  # Parsing pages makes millions of objects and few cycles.
    keep_reserve(database_file(db))
    with lease(db, run_id):
        most = find_run(db, run_id).options.limits.parallel_runs if queue else None
        claimed = claim_run(db, run_id, most)
        stop_expecting(db, run_id)
        error = await work_to_end(Job(db, find_run(db, run_id), watcher)) if claimed else None
    start_queued_runs(db)
    if claimed and not error and (run := find_run(db, run_id)).report:
        embed_in_background(
            db, run.brief.question, run.brief.sources, run.options, [run.collection] * bool(run.collection)
        )
    return error


async def work_to_end(job: Job) -> FootnoteError | None:
    try:
        while not await try_to_finish(job):
            pass
    except NeedsUser as need:
        end(job, "waiting_on_user", waiting=need.waiting)
    except Halted as halt:
        end(job, "paused" if isinstance(halt.order, Pause) else "cancelled")
    except (asyncio.CancelledError, KeyboardInterrupt):
        end(job, "paused", "Interrupted. The work is saved, and can be resumed.")
        raise
    except Exception as fault:
        error = explained(fault, job.db)
        with suppress(sqlite3.Error):  # If even this cannot be written, the lease shows that the worker is gone.
            end(job, "paused" if isinstance(error, RunPaused) else "failed", str(error))
        return error
    return None


async def try_to_finish(job: Job) -> bool:
    """Carries the job out. False if orders came, which may have changed the model, the sources or the work itself."""
    run = job.dossier.run
    async with open_tools(run, job.journal, job.emit, lambda: is_attended(job.db, run)) as job.tools:
        try:
            job.apply_orders()
            await carry_out(job)
        except Steered:
            return False
    report = load_report(job.db, job.dossier.run.id)
    with transaction(job.db):
        if any(not isinstance(order, Pause | Cancel) for _, order in job.orders()):
            return False
        end(job, status_after(report) if report else "done")  # A grid has no report.
    return True


def end(job: Job, status: Status, message: str = "", waiting: Waiting | None = None) -> None:
    run_id = job.dossier.run.id
    with transaction(job.db):
        update_run(job.db, run_id, status=status, message=message, waiting=waiting, seconds=job.seconds)
        if job.dossier.run.rework and status != "paused":
            end_rework(job.db, run_id)
        for order_id, order in open_orders(job.db, run_id):
            if isinstance(order, Pause | Cancel):
                close_order(job.db, order_id)


def explained(fault: Exception, db: Database) -> FootnoteError:
    if isinstance(fault, FootnoteError):
        return fault
    if is_damage(fault):
        return FootnoteError(str(damaged(database_file(db), fault)))
    if isinstance(fault, sqlite3.OperationalError | OSError):
        return RunPaused(f"Footnote could not store its work: {fault}. Mend that, then resume the run.")
    log = log_of(database_file(db))
    with suppress(OSError):
        create_private(log)
        with log.open("a", encoding="utf-8") as file:  # Without its message, which may quote a source or a key.
            file.writelines([f"{now()} {type(fault).__name__}\n", *traceback.format_tb(fault.__traceback__)])
    return FootnoteError(
        f"A fault in Footnote stopped the run ({type(fault).__name__}). Its evidence is saved; see {log}."
    )


if __name__ == "__main__":
    with suppress(RunTaken):
        asyncio.run(work(open_database(Path(sys.argv[1])), sys.argv[2], queue=True))
