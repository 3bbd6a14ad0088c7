"""What a person is told of a run as it goes, and when it has ended."""

from collections.abc import Iterator

from engine.report.markdown import render
from engine.report.parse import parse
from engine.report.tree import section_span
from store.database import Database
from store.dossiers import load_dossier
from store.records import events
from store.records.report import Report
from store.records.run import FINISHED, Run
from store.reports import load_report
from tui.commands._output import note
from tui.commands._runs import check_lines

MANY_SOURCES = 10


def show_progress(event: events.Event) -> None:
    if line := progress_line(event):
        note(line)


def progress_line(event: events.Event) -> str:
    match event:
        case events.StepStarted(stage, round):
            return f"Round {round}" if round else stage[0].upper() + stage[1:]
        case events.FolderIndexed(folder, done, total):
            filled = 20 * done // max(total, 1)
            return f"  indexing [{'#' * filled:<20}] {done:,} of {total:,} files in {folder}"
        case events.PlanMade(plan):
            cost = "an unknown cost" if plan.budget.cost is None else f"${plan.budget.cost:.2f}"
            most = f"  at most {plan.budget.queries} queries, {plan.budget.tokens:,} tokens and {cost}"
            return "\n".join([*(f"  - {section.heading}" for section in plan.sections), most])
        case events.SearchEnded(_, search):
            return f"  {search.query.purpose}: {search.query.text} ({search.outcome})"
        case events.PageRead(url=url, title=title):
            return f"  read: {title} <{url}>"
        case events.PageSkipped(_, skip):
            return f"  skipped: {skip.url} ({skip.reason})"
        case events.RoundEnded(round):
            return f"  coverage {round.coverage}%"
        case events.Stopped(reason):
            return f"Stopped: {reason}"
        case events.ObjectionSettled(objection):
            return f"  objection ({objection.outcome}): {objection.text}"
        case events.Notice(text, level):
            return f"  {level}: {text}"
    return ""


def outcome_lines(db: Database, run: Run) -> Iterator[str]:
    report = load_report(db, run.id)
    if report and run.status in FINISHED:
        yield from report_lines(db, run, report)
    yield f"Run {run.id}: {run.status.replace('_', ' ')}"
    if run.status == "waiting_on_user" and run.waiting:
        yield from (f"  {q.text} (recommended: {q.recommended})" for q in run.waiting.questions)
        yield f"Go on with `footnote answer {run.id} TEXT...`; with no TEXT it takes what is recommended."
    elif run.status == "paused":
        yield f"Go on with `footnote resume {run.id}`."


def report_lines(db: Database, run: Run, report: Report) -> Iterator[str]:
    blocks, dossier = parse(report.markdown), load_dossier(db, run)
    if report.frame.headings:
        yield render([blocks[b] for b in section_span(blocks, report.frame.headings[0])]).strip() + "\n"
    yield from (
        f"Gap that matters: {gap.topic}" for gap in (dossier.analysis.gaps if dossier else ()) if gap.hurts_purpose
    )
    yield from check_lines(report.check)
    yield f"Report: {report.path}"
    if dossier and len(dossier.sources) >= MANY_SOURCES:
        yield f"Its sources can be questioned (`footnote ask {run.id} TEXT`) or exported (`--format vault`)."
