"""Who owns a run. The lease is a file lock, which the system frees the moment that its holder dies."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import BadInput
from store.database import Database, database_file
from store.runs import change_status, runs_with_status

STARTUP_SECONDS = 30


def lease_file(db: Database, run_id: str, suffix: str = "lock") -> Path:
    folder = database_file(db).parent / "leases"
    folder.mkdir(exist_ok=True)
    return folder / f"{run_id}.{suffix}"


@contextmanager
def lease(db: Database, run_id: str, wait: float = 5) -> Iterator[None]:
    """It waits a moment, for a worker that is just leaving."""
    from filelock import FileLock, Timeout

    lock = FileLock(lease_file(db, run_id), timeout=wait)
    try:
        lock.acquire()
    except Timeout:
        raise Busy(f"Another process is working on run {run_id}. Wait for it, or pause the run.") from None
    try:
        yield
    finally:
        lock.release()


class Busy(BadInput):
    pass


def notice_dead_workers(db: Database) -> None:
    for run in runs_with_status(db, "running"):
        # On a full disk this cannot be recorded, and must not keep the user from deleting runs.
        with suppress(Busy, sqlite3.OperationalError), lease(db, run.id, wait=0):
            change_status(db, run.id, "running", "paused", "Its worker stopped. The work is saved, and can be resumed.")


def expect_worker(db: Database, run_id: str) -> None:
    """Tells other processes that this queued run is about to be started."""
    lease_file(db, run_id, "expected").touch()


def stop_expecting(db: Database, run_id: str) -> None:
    lease_file(db, run_id, "expected").unlink(missing_ok=True)


def is_expected(db: Database, run_id: str) -> bool:
    with suppress(FileNotFoundError):
        return time.time() - lease_file(db, run_id, "expected").stat().st_mtime < STARTUP_SECONDS
    return False
