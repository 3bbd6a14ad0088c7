"""What a person is told on the command line when a run has ended or waits."""

from collections.abc import Iterator

from engine.api.views import first_section, gap_topic, render
from store.collections import load_grid
from store.database import Database
from store.dossiers import load_dossier
from store.records.report import Report
from store.records.run import FINISHED, Run
from store.reports import load_report
from tui.commands._runs import check_lines
from tui.grid_text import grid_lines
from tui.summary import MANY_SOURCES


def outcome_lines(db: Database, run: Run) -> Iterator[str]:
    report = load_report(db, run.id)
    if report and run.status in FINISHED:
        yield from report_lines(db, run, report)
    elif run.kind == "grid" and run.status in FINISHED:
        yield from grid_lines(load_grid(db, run.collection))
    yield f"Run {run.id}: {run.status.replace('_', ' ')}"
    if run.status == "waiting_on_user" and run.waiting:
        yield from (f"  {q.text} (recommended: {q.recommended})" for q in run.waiting.questions)
        yield f"Go on with `footnote answer {run.id} TEXT...`; with no TEXT it takes what is recommended."
    elif run.status == "paused":
        yield f"Go on with `footnote resume {run.id}`."


def report_lines(db: Database, run: Run, report: Report) -> Iterator[str]:
    dossier = load_dossier(db, run)
    assert dossier is not None
    if summary := first_section(report):
        yield render(summary).strip() + "\n"
    yield from (f"Gap that matters: {gap_topic(gap)}" for gap in dossier.analysis.gaps if gap.hurts_purpose)
    yield from check_lines(report.check)
    yield f"Report: {report.path}"
    if len(dossier.sources) >= MANY_SOURCES:
        yield f"Its sources can be questioned (`footnote ask {run.id} TEXT`) or exported (`--format vault`)."
