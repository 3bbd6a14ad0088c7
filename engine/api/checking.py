"""Running the gates again: on a file or a text that the user may have edited, or on someone's bundle."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from engine.analysts.registry import judge_alone
from engine.errors import BadInput
from engine.exports.bundle import is_bundle, read_bundle
from engine.exports.current import as_it_stands
from engine.gates.check import run_gates
from engine.jobs.control import journal_after, refuse_unchangeable
from engine.report.files import read_report_file
from engine.report.parse import parse
from engine.report.sources import RUN_STAMP
from engine.settings.options import amended, load_options
from engine.stages.review.rulings import judge_open_cases
from engine.stages.revise.versions import finished_work
from engine.text.evidence import Case
from store.database import Database
from store.dossiers import save_dossier
from store.errors import NoSuchRun
from store.records.dossier import Dossier
from store.records.report import Check, Finding, Judgment, Report
from store.records.run import Run
from store.reports import saved_at
from store.runs import find_run


@dataclass(frozen=True, slots=True)
class Judging:
    """Who decides the unclear statements again. With no model named, the run's own."""

    judge: str = "none"
    model: str | None = None
    reader_model: str | None = None

    def judged(self, markdown: str, dossier: Dossier, db: Database | None = None) -> Dossier:
        """Has the unclear statements judged. With `db`, a model's calls count against the run's caps there."""
        run = dossier.run
        if self.judge == "none" or run.kind == "audit":
            return dossier
        flags = {"model": self.model, "reader_model": self.reader_model, "judge": self.judge}
        options = amended(run.options, **flags) if db and run.options.model != "none" else load_options(**flags)
        journal = journal_after(db, replace(run, options=options), "check") if db and self.judge == "model" else None

        async def decide(cases: Sequence[Case]) -> list[Judgment | None]:
            return await judge_alone(cases, options, journal)

        return asyncio.run(judge_open_cases(parse(markdown), dossier, decide, again=True))


def check_file(
    db: Database,
    path: Path,
    run_name: str | None,
    *,
    judge: str = "none",
    model: str | None = None,
    reader_model: str | None = None,
) -> Check:
    limits, judging = load_options(model="none").limits, Judging(judge, model, reader_model)
    if is_bundle(path):
        if run_name:
            raise BadInput(f"{path} is a bundle, which brings its own evidence. Leave out --run.")
        return check_bundle(path, limits.file_bytes, judging)
    markdown = read_report_file(path, limits.report_bytes)
    dossier, report = origin_of(db, path, markdown, run_name)
    if (judged := judging.judged(markdown, dossier, db)) is not dossier:
        save_dossier(db, judged, dossier)
    return run_gates(markdown, judged, report.frame)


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


def gated_work(db: Database, run: Run, version: int | None = None) -> tuple[Dossier, Report]:
    refuse_unchangeable(run)
    return finished_work(db, run, version)


def current_report(db: Database, run: Run) -> tuple[Report, list[str]]:
    """A run's report as its file now has it, checked afresh, and warnings about it."""
    return as_it_stands(*finished_work(db, run))


def check_text(db: Database, run: Run, markdown: str) -> Check:
    dossier, report = gated_work(db, run)
    return run_gates(markdown, dossier, report.frame)


def check_bundle(path: Path, most_bytes: int, judging: Judging) -> Check:
    bundle, changed = read_bundle(path, most_bytes)
    dossier = bundle.dossier
    if judging.judge != "none":  # Whoever brings a judge does not take the author's on trust.
        dossier = judging.judged(bundle.report, replace(dossier, judgments={}))
    try:
        check = bundle.checked(dossier)
    except (LookupError, ValueError) as error:
        raise BadInput(f"{path} is a damaged bundle: its records do not fit together. Ask for it again.") from error
    broken = tuple(Finding("fail", f"The bundle was changed after it was made, in its {part}") for part in changed)
    gates = (replace(r, findings=broken + r.findings) if r.gate == "claims" else r for r in check.gates)
    return replace(check, gates=tuple(gates))
