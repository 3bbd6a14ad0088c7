"""Deleting runs, with all that Footnote holds only for them."""

import glob
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from engine.jobs.control import send
from engine.jobs.lease import lease, lease_file
from engine.settings.pacing import forget_old_paces
from store import erasing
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


def delete(db: Database, runs: Sequence[Run]) -> Deleted:
    """Deletes the runs, their answers, and whatever no other run uses. Files outside Footnote's folder stay."""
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
            private |= bool(run.brief.sources)
            remove_own_files(db, run)
            erasing.remove_run(db, run)
        for suffix in ("lock", "expected"):
            with suppress(OSError):
                lease_file(db, run.id, suffix).unlink()
    dropped = erasing.remove_unused(db, pages)
    for backup in backups_of(path):
        if erasing.holds_any(backup, doomed, dropped):
            backup.unlink()
    erasing.scrub(db, private=private or any(dropped.values()) or not runs)
    forget_old_paces()
    if list_runs(db, limit=1):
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
