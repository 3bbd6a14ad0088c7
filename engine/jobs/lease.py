"""Who owns a run. The lease is a file lock, which the system frees the moment that its holder dies."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import BadInput
from store.database import Database, database_file
from store.records.run import Run
from store.runs import WORKER_GONE, change_status, dead_unrecorded, runs_with_status

STARTUP_SECONDS = 30
APP_SECONDS = 10


def lease_file(db: Database, run_id: str, suffix: str = "lock") -> Path:
    folder = database_file(db).parent / "leases"
    folder.mkdir(exist_ok=True)
    return folder / f"{run_id}.{suffix}"


@contextmanager
def lease(db: Database, run_id: str, wait: float = 5) -> Iterator[None]:
    """Holds a run's lock, or raises `RunTaken`. It waits a moment, for a worker that is just leaving."""
    from filelock import FileLock, Timeout

    lock = FileLock(lease_file(db, run_id), timeout=wait)
    try:
        lock.acquire()
    except Timeout:
        raise RunTaken(f"Another process is working on run {run_id}. Wait for it, or pause the run.") from None
    try:
        yield
    finally:
        lock.release()


class RunTaken(BadInput):
    pass


def notice_dead_workers(db: Database) -> None:
    """Marks each running run whose lease is free as paused."""
    for run in runs_with_status(db, "running"):
        try:
            with lease(db, run.id, wait=0):
                change_status(db, run.id, "running", "paused", WORKER_GONE)
        except sqlite3.OperationalError:
            dead_unrecorded.add(run.id)
        except RunTaken:
            dead_unrecorded.discard(run.id)
        else:
            dead_unrecorded.discard(run.id)


def expect_worker(db: Database, run_id: str) -> None:
    """Tells other processes that this queued run is about to be started."""
    lease_file(db, run_id, "expected").touch()


def stop_expecting(db: Database, run_id: str) -> None:
    lease_file(db, run_id, "expected").unlink(missing_ok=True)


def is_expected(db: Database, run_id: str) -> bool:
    with suppress(FileNotFoundError):
        return time.time() - lease_file(db, run_id, "expected").stat().st_mtime < STARTUP_SECONDS
    return False


def note_open_app(db: Database) -> None:
    """Records that an app is open. The app calls this every few seconds."""
    lease_file(db, "app", "open").touch()


def is_attended(db: Database, run: Run) -> bool:
    """Whether a person is there to be asked. A run that was left in the app is attended while an app is open."""
    if run.options.yes or run.options.attended != "app":
        return not run.options.yes and run.options.attended == "terminal"
    with suppress(FileNotFoundError):
        return time.time() - lease_file(db, "app", "open").stat().st_mtime < APP_SECONDS
    return False
