"""Framing a gated draft, checking it as it will be saved, and saving it."""

from collections.abc import Iterator
from dataclasses import replace as changed
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from engine.errors import FootnoteError
from engine.exports.formats import document_named
from engine.exports.requests import export_beside, requested_format
from engine.gates.check import run_gates
from engine.report.files import numbered_names, revision_names, save_under_free_name
from engine.report.frame import Imprint, add_frame
from engine.report.phrases import is_translated
from engine.report.sources import run_stamp
from engine.report.tree import Block, Row
from engine.settings.folders import data_folder, expanded
from engine.stages.plan.plan import day_of
from engine.stages.plan.wording import with_more_phrases
from engine.stages.review.gate import gates_event
from engine.stages.tools import Emit, Stage, Tools
from engine.stages.write.write import draft_of
from store.records.dossier import Dossier
from store.records.events import Notice, ReportSaved
from store.records.report import Report
from store.records.run import Status

# Exports and changes by hand call no model, so what they may say is translated with the frame.
USED_LATER = ("export_", "key_", "count_", "kept", "needs_review", "own_notes")


def framed_draft(dossier: Dossier, imprint: Imprint) -> Report:
    """The next version of the report. It is not saved yet, and so has no path."""
    run, body = dossier.run, draft_of(dossier)
    if run.options.vault and not run.options.out and body[0].kind != "front matter":
        front = f"---\ndate: {day_of(run)}\ntags: [research, deep-research]\n---\n"
        body = [Block("front matter", (Row((), code=front),)), *body]
    markdown, frame = add_frame(body, dossier, imprint)
    # The text states its own gate results, so it is checked once to learn them and once as it is saved.
    markdown, frame = add_frame(body, dossier, changed(imprint, check=run_gates(markdown, dossier, frame)))
    return Report(imprint.version, "", markdown, run_gates(markdown, dossier, frame), frame)


class Consulted(dict[str, str]):
    """Phrases that note which of them are asked for."""

    def __init__(self, phrases: dict[str, str]) -> None:
        super().__init__(phrases)
        self.asked: set[str] = set()

    def get(self, key: str, default: Any = None) -> Any:
        self.asked.add(key)
        return super().get(key, default)


async def then_frame_wording(work: Stage, dossier: Dossier, tools: Tools) -> Dossier:
    """Does the last step before delivery, and then translates just the wording that the report's frame will use."""
    dossier = await work(dossier, tools)
    if not is_translated(plan := dossier.plan):
        return dossier
    phrases = Consulted(plan.phrases)
    framed_draft(replace(dossier, plan=replace(plan, phrases=phrases)), Imprint())
    used = phrases.asked | {key for key in plan.phrases if key.startswith(USED_LATER)}
    return replace(dossier, plan=await with_more_phrases(plan, used, tools))


def names_for(dossier: Dossier) -> Iterator[Path]:
    run = dossier.run
    if run.report:
        return revision_names(Path(run.report))
    options, slug, day = run.options, dossier.plan.slug, day_of(run)
    if options.out:  # Under a name such as report.pdf goes the export, and the Markdown beside it.
        return numbered_names(
            Path(options.out).with_suffix(".md") if document_named(options.out) else Path(options.out)
        )
    if options.vault:
        return numbered_names(expanded(options.vault) / "note" / f"{day}-research-{slug}.md")
    return numbered_names(Path(options.folder) / f"deep-research-{slug}-{day:%Y%m%d}.md")


def write_file(report: Report, dossier: Dossier, emit: Emit) -> Report:
    stamp = run_stamp(dossier.run.id, report.version)
    try:
        path = save_under_free_name(names_for(dossier), report.markdown, stamp)
    except OSError as error:
        spare = data_folder() / "reports" / next(names_for(dossier)).name
        path = save_under_free_name(numbered_names(spare), report.markdown, stamp)
        emit(
            Notice(f"The report could not go where it was meant to ({error.strerror}), so it is at {path}.", "warning")
        )
    return replace(report, path=str(path))


def write_requested_format(report: Report, dossier: Dossier, emit: Emit) -> None:
    if (kind := requested_format(dossier.run)) in ("", "markdown"):
        return
    try:
        path, warnings = export_beside(dossier, report)
    except (FootnoteError, OSError) as error:
        emit(Notice(f"The report could not be saved as {kind}: {error}", "warning"))
        return
    emit(Notice(f"Also saved as {path}"))
    for warning in warnings:
        emit(Notice(warning, "warning"))


def announce(report: Report, dossier: Dossier, emit: Emit) -> None:
    emit(gates_event(dossier.run.options.method.repair_cycles + report.version, report.check))
    emit(ReportSaved(report.version, report.path))


def status_after(report: Report) -> Status:
    return "needs_review" if report.check.red else "done"
