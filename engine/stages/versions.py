"""A finished run's report: finding it from a file, and saving a new version of it."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from msgspec.structs import replace

from engine.errors import BadInput
from engine.jobs.journal import Ceiling, Journal
from engine.jobs.lease import lease
from engine.report.files import write_atomically
from engine.report.sources import RUN_STAMP
from engine.report.tree import Block
from engine.stages.bench import Bench, Emit, open_bench
from engine.stages.deliver import announce, next_version, status_after, write_file
from engine.stages.write import with_draft
from store.database import Database, now, transaction
from store.dossiers import load_dossier, save_dossier
from store.errors import NoSuchRun
from store.events import append_event
from store.journal import spent
from store.records.dossier import Dossier
from store.records.events import Event
from store.records.report import Report
from store.records.run import Run
from store.reports import load_report, save_report, saved_at
from store.runs import find_run, update_run


def finished_work(db: Database, run: Run, version: int | None = None) -> tuple[Dossier, Report]:
    dossier, report = load_dossier(db, run), load_report(db, run.id, version) or load_report(db, run.id)
    if dossier is None or report is None:
        raise BadInput(
            f"Run {run.id} has no report: it is {run.status.replace('_', ' ')}. See `footnote show {run.id}`."
        )
    return dossier, report


def origin_of(db: Database, path: Path, markdown: str, run_name: str | None) -> tuple[Dossier, Report]:
    """The run and version that a file came from: as named, else by its last line, else by its path."""
    stamps = [(run_id, int(version)) for run_id, version in reversed(RUN_STAMP.findall(markdown))]
    clues = [*stamps[:1], *filter(None, [saved_at(db, str(path.resolve()))])]
    if run_name:
        run = find_run(db, run_name)
        return finished_work(db, run, next((version for run_id, version in clues if run_id == run.id), None))
    for run_id, version in clues:
        try:
            return finished_work(db, find_run(db, run_id), version)
        except NoSuchRun:
            continue
    raise BadInput(f"{path} comes from no run in this database. Name one with --run, or use `footnote audit`.")


@asynccontextmanager
async def reopened_bench(db: Database, run: Run, what: str, watcher: Emit | None = None) -> AsyncIterator[Bench]:
    """For work on a finished run. It holds the lease, and the brief's caps apply afresh to this piece of work."""
    if run.status not in ("done", "needs_review"):
        raise BadInput(f"Run {run.id} is {run.status.replace('_', ' ')}. Wait for its report first.")
    journal, used, brief = Journal(db, run.id), spent(db, run.id), run.brief
    ceiling = Ceiling(
        brief.max_tokens and brief.max_tokens + used.tokens, brief.max_cost and brief.max_cost + (used.cost or 0)
    )
    journal.begin(f"{what} at {now()}", ceiling)

    def emit(event: Event) -> None:
        if append_event(db, run.id, journal.step, event) and watcher:
            watcher(event)

    with lease(db, run.id):
        async with open_bench(run, journal, emit) as bench:
            yield bench


def save_version(
    db: Database,
    body: Sequence[Block],
    dossier: Dossier,
    since: Dossier,
    change: str,
    emit: Emit,
    *,
    over: Report | None = None,
) -> Report:
    """With `over`, that version's file is replaced if the user has not edited it; its text stays in the database."""
    dossier = with_draft(dossier, list(body))
    report = next_version(db, body, dossier, change)
    if over and (path := Path(over.path)).is_file() and path.read_bytes() == over.markdown.encode():
        write_atomically(path, report.markdown.encode())
        report = replace(report, path=over.path)
    else:
        report = write_file(report, dossier, emit)
    with transaction(db):
        save_dossier(db, dossier, since)
        save_report(db, dossier.run.id, report)
        update_run(db, dossier.run.id, status=status_after(report), brief=dossier.run.brief)
        announce(report, dossier, emit)
    return report
