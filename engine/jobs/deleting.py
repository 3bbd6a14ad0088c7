"""Deleting runs and collections, with all that Footnote holds only for them."""

import glob
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from engine.jobs.control import send
from engine.jobs.lease import lease, lease_file
from engine.search.collection import lock_of
from engine.settings.pacing import forget_old_paces
from store import erasing
from store.collections import list_collections, runs_on
from store.database import Database, database_file
from store.disk import backups_of, keep_reserve, log_of, release_reserve
from store.library import pages_of_run
from store.records.orders import Cancel
from store.records.run import Run
from store.runs import list_runs


@dataclass(frozen=True, slots=True)
class Deleted:
    runs: list[str]  # With their answers.
    pages: int
    bytes: int  # By which the database has shrunk.


def idle_runs(db: Database, days: float) -> list[Run]:
    return erasing.idle_since(db, datetime.now(UTC) - timedelta(days=days))


def remove_from_collection(db: Database, name: str, sources: Sequence[str] | None = None) -> Deleted:
    """Takes members out with their text or, given none, removes the collection with its conversation and grid.

    The jobs that filled the grid go in either case, since their journals hold passages of every document.
    """
    runs = runs_on(db, name, None if sources is None else "grid")
    deleted = delete(db, runs, lambda: erasing.remove_members(db, name, sources))
    if sources is None:
        lock_of(db, name).unlink(missing_ok=True)
    return deleted


def delete(db: Database, runs: Sequence[Run], also: Callable[[], set[int]] = set) -> Deleted:
    """Deletes the runs, their answers, and whatever nothing else uses. Files outside Footnote's folder stay.

    `also` removes something more once the runs have stopped, and gives the pages that it held.
    """
    path = database_file(db)
    release_reserve(path)
    erasing.prepare(db)
    size, pages, private = path.stat().st_size, set(), False
    doomed = {each.id: each for run in runs for each in erasing.with_answers(db, run)}
    for run in doomed.values():
        if run.status == "running":
            send(db, run.id, Cancel())
        with lease(db, run.id, wait=15):
            pages |= pages_of_run(db, run.id)
            private |= bool(run.brief.sources or run.collection)
            remove_own_files(db, run)
            erasing.remove_run(db, run)
        for suffix in ("lock", "expected"):
            with suppress(OSError):
                lease_file(db, run.id, suffix).unlink()
    dropped = erasing.remove_unused(db, pages | also())
    for backup in backups_of(path):
        if erasing.holds_any(backup, doomed, dropped):
            backup.unlink()
    erasing.scrub(db, private=private or any(dropped.values()) or not runs)
    forget_old_paces()
    if list_runs(db, limit=1) or list_collections(db):
        keep_reserve(path)
    else:
        log_of(path).unlink(missing_ok=True)
    return Deleted(list(doomed), len(dropped), max(0, size - path.stat().st_size))


def remove_own_files(db: Database, run: Run) -> None:
    """Deletes an answer's file, or a report that had no other place than Footnote's folder, with its exports."""
    home = database_file(db).parent
    for report in erasing.report_paths(db, run.id):
        if report.parent in (home / "answers", home / "reports"):
            for path in report.parent.glob(f"{glob.escape(report.stem)}.*"):
                path.unlink()
