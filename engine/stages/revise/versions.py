"""A finished run's report: finding it from a file, and saving a new version of it."""

import difflib
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from dataclasses import replace as changed
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from engine.errors import BadInput
from engine.gates.check import run_gates
from engine.gates.verdicts import rule_on
from engine.jobs.journal import Ceiling, Journal
from engine.jobs.lease import lease
from engine.models.budget import ceiling_after
from engine.report.files import write_atomically
from engine.report.formats.current import saved_text
from engine.report.frame import Imprint, remove_frame
from engine.report.frame_update import update_frame
from engine.report.parse import parse
from engine.report.sources import RUN_STAMP
from engine.report.tree import Block
from engine.stages.bench import Bench, Emit, open_bench
from engine.stages.brief.brief import with_caps
from engine.stages.write.deliver import announce, status_after, write_file
from engine.stages.write.write import with_draft
from store.database import Database, transaction
from store.dossiers import load_dossier, save_dossier
from store.errors import NoSuchRun
from store.events import append_event
from store.journal import run_stats, spent_in_all
from store.records.dossier import Dossier
from store.records.events import Event
from store.records.report import Frame, Report, Statement
from store.records.run import FINISHED, Run
from store.reports import load_report, report_versions, save_report, saved_at
from store.runs import find_run, update_run

BOM = "\ufeff"


def finished_work(db: Database, run: Run, version: int | None = None) -> tuple[Dossier, Report]:
    dossier, report = load_dossier(db, run), load_report(db, run.id, version) or load_report(db, run.id)
    if dossier is None or report is None:
        raise BadInput(
            f"Run {run.id} has no report: it is {run.status.replace('_', ' ')}. See `footnote show {run.id}`."
        )
    return dossier, report


def refuse_audit(run: Run) -> None:
    if run.kind == "audit":
        raise BadInput(
            f"Run {run.id} audits a report from elsewhere. Change that report, and `footnote audit` it again."
        )


def gated_work(db: Database, run: Run, version: int | None) -> tuple[Dossier, Report]:
    refuse_audit(run)
    return finished_work(db, run, version)


def require_finished(run: Run) -> None:
    refuse_audit(run)
    if run.status not in FINISHED:
        raise BadInput(f"Run {run.id} is {run.status.replace('_', ' ')}. Wait for its report first.")


def researched(db: Database, run: Run) -> Run:
    """The run as it is now. An answer stands for the run that it is about, whose source numbers it shares."""
    return find_run(db, run.parent if run.kind == "ask" and run.parent else run.id)


def origin_of(db: Database, path: Path, markdown: str, run_name: str | None) -> tuple[Dossier, Report]:
    """The run and version that a file came from: as named, else by its last line, else by its path."""
    stamps = [(run_id, int(version)) for run_id, version in reversed(RUN_STAMP.findall(markdown))]
    clues = [*stamps[:1], *filter(None, [saved_at(db, str(path.resolve()))])]
    if run_name:
        run = find_run(db, run_name)
        return gated_work(db, run, next((version for run_id, version in clues if run_id == run.id), None))
    for run_id, version in clues:
        try:
            return gated_work(db, find_run(db, run_id), version)
        except NoSuchRun:
            continue
    raise BadInput(f"{path} comes from no run in this database. Name one with --run, or use `footnote audit`.")


def journal_after(db: Database, run: Run, what: str, *, needed: bool = True) -> Journal:
    """A journal for more work on a run, under what is left of its caps. Too little for `needed` calls is refused."""
    journal, used, brief = Journal(db, run.id), spent_in_all(db, run.id), run.brief
    ceiling = ceiling_after(brief, used, run.options) if needed else Ceiling(brief.max_tokens, brief.max_cost, used)
    journal.begin(f"{what} {secrets.token_hex(4)}", ceiling)
    return journal


@asynccontextmanager
async def reopened_bench(
    db: Database, run: Run, what: str, watcher: Emit | None = None, *, needs_calls: bool = True
) -> AsyncIterator[Bench]:
    """For work on a finished run. It holds the lease, and saves the brief's caps, which may have been raised."""
    require_finished(run)
    journal = journal_after(db, run, what, needed=needs_calls)

    def emit(event: Event) -> None:
        if append_event(db, run.id, journal.step, event) and watcher:
            watcher(event)

    with lease(db, run.id):
        update_run(db, run.id, brief=with_caps(find_run(db, run.id).brief, run.brief.max_cost, run.brief.max_tokens))
        async with open_bench(run, journal, emit) as bench:
            yield bench


@dataclass(frozen=True)
class Standing:
    """A run's newest report as its file now has it, with the user's edits."""

    dossier: Dossier
    report: Report
    text: str
    blocks: list[Block]
    bom: str

    @cached_property
    def statements(self) -> list[Statement]:
        return [ruling.statement for ruling in rule_on(self.blocks, self.dossier, self.report.frame)]

    def locate(self, wanted: Statement) -> Statement:
        """The statement as it stands in the file, where the user may have moved or reworded it."""
        if same := [each for each in self.statements if each.text == wanted.text]:
            return min(same, key=lambda each: (each.place != wanted.place, abs(each.line - wanted.line)))
        known = {each.text for each in self.report.check.statements}
        edited = {each.text: each for each in self.statements if each.text not in known}
        if wanted.text in known and (close := difflib.get_close_matches(wanted.text, edited, 1)):
            return edited[close[0]]
        raise BadInput("That statement is no longer in the report. Open the report again.")


def standing_work(db: Database, run: Run) -> Standing:
    dossier, report = finished_work(db, run)
    text, path = saved_text(dossier, report).removeprefix(BOM), Path(report.path)
    has_bom = path.is_file() and path.read_bytes().startswith(BOM.encode())
    return Standing(dossier, report, text, parse(text), BOM * has_bom)


def save_version(
    db: Database,
    blocks: Sequence[Block],
    dossier: Dossier,
    old: Standing,
    change: str,
    emit: Emit,
    *,
    frame: Frame | None = None,
    in_place: bool = False,
) -> Report:
    """`blocks` still have their frame. With `in_place`, the old file is replaced if the user has not edited it."""
    frame, run = frame or old.report.frame, dossier.run
    counts = {"rounds": len(dossier.rounds), "queries": len(dossier.searches), "reads": len(dossier.sources)}
    imprint = Imprint(report_versions(db, run.id) + 1, replace(run_stats(db, run), **counts))
    # The text states its own gate results, so it is checked once to learn them and once as it is saved.
    draft, trial = update_frame(blocks, frame, dossier, imprint)
    markdown, new = update_frame(blocks, frame, dossier, changed(imprint, check=run_gates(draft, dossier, trial)))
    report = Report(imprint.version, "", old.bom + markdown, run_gates(markdown, dossier, new), new, change)
    dossier, path = with_draft(dossier, remove_frame(blocks, frame)), Path(old.report.path)
    if in_place and path.is_file() and path.read_bytes() == old.report.markdown.encode():
        write_atomically(path, report.markdown.encode())
        report = replace(report, path=str(path))
    else:
        report = write_file(report, dossier, emit)
    allowed = find_run(db, run.id).brief.allow_private_queries  # A yes for one revision is none for the next.
    with transaction(db):
        save_dossier(db, dossier, old.dossier)
        save_report(db, run.id, report)
        update_run(db, run.id, status=status_after(report), brief=replace(run.brief, allow_private_queries=allowed))
        announce(report, dossier, emit)
    return report


def difference(old: str, new: str, names: tuple[str, str] = ("before", "after")) -> str:
    """A unified diff of two versions' texts."""
    return "\n".join(difflib.unified_diff(old.splitlines(), new.splitlines(), *names, n=0, lineterm=""))
