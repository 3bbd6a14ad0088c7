"""A finished run's report as its file now has it, and saving a new version of it."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import replace as changed
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from engine.errors import BadInput
from engine.exports.current import saved_text
from engine.gates.check import run_gates
from engine.gates.verdicts import rule_on
from engine.report.frame import Imprint, remove_frame
from engine.report.frame_update import update_frame
from engine.report.leftovers import without_leftovers
from engine.report.parse import parse
from engine.report.tree import Block
from engine.stages.deliver import announce
from engine.stages.tools import Emit
from engine.stages.write.write import with_draft
from store.database import Database, transaction
from store.dossiers import load_dossier, save_dossier
from store.journal import run_stats
from store.records.dossier import Dossier
from store.records.report import Frame, Report, Statement
from store.records.run import Run
from store.reports import load_report, report_versions, save_report
from store.runs import find_run

BOM = "\ufeff"


def finished_work(db: Database, run: Run, version: int | None = None) -> tuple[Dossier, Report]:
    dossier, report = load_dossier(db, run), load_report(db, run.id, version) or load_report(db, run.id)
    if dossier is None or report is None:
        raise BadInput(
            f"Run {run.id} has no report: it is {run.status.replace('_', ' ')}. See `footnote show {run.id}`."
        )
    return dossier, report


def researched(db: Database, run: Run) -> Run:
    """The run whose sources this one uses, freshly loaded: itself or, for an answer, the run that it is about."""
    return find_run(db, run.parent if run.kind == "ask" and run.parent else run.id)


@dataclass(frozen=True)
class SavedReport:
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


def saved_report(dossier: Dossier, report: Report) -> SavedReport:
    text, path = saved_text(dossier, report).removeprefix(BOM), Path(report.path)
    has_bom = path.is_file() and path.read_bytes().startswith(BOM.encode())
    return SavedReport(dossier, report, text, parse(text), BOM * has_bom)


def next_version(
    db: Database, blocks: Sequence[Block], dossier: Dossier, old: SavedReport, change: str, frame: Frame
) -> tuple[Report, Dossier]:
    """The report that `blocks`, which still have their frame, make, and the dossier with them as its draft."""
    run, blocks = dossier.run, without_leftovers(blocks, dossier.plan, old.blocks)
    counts = {
        "rounds": len(dossier.rounds),
        "queries": sum(bool(each.providers or each.errors) for each in dossier.searches),
        "reads": len(dossier.sources),
    }
    imprint = Imprint(report_versions(db, run.id) + 1, replace(run_stats(db, run), **counts))
    # The text states its own gate results, so it is checked once to learn them and once as it is saved.
    draft, trial = update_frame(blocks, frame, dossier, imprint)
    markdown, new = update_frame(blocks, frame, dossier, changed(imprint, check=run_gates(draft, dossier, trial)))
    report = Report(imprint.version, "", old.bom + markdown, run_gates(markdown, dossier, new), new, change)
    return report, with_draft(dossier, remove_frame(blocks, frame))


def save_version(db: Database, report: Report, dossier: Dossier, before: Dossier, emit: Emit) -> None:
    with transaction(db):
        save_dossier(db, dossier, before)
        save_report(db, dossier.run.id, report)
        announce(report, dossier, emit)


def difference(old: str, new: str, names: tuple[str, str] = ("before", "after")) -> str:
    """A unified diff of two versions' texts."""
    return "\n".join(difflib.unified_diff(old.splitlines(), new.splitlines(), *names, n=0, lineterm=""))
