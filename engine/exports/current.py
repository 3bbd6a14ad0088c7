"""The report as it stands now: with the user's edits, and saying truly how it fares at the gates."""

from pathlib import Path

from msgspec.structs import replace

from engine.gates.check import run_gates
from engine.report.files import read_report_file
from engine.report.frame import opening, texts_of
from engine.report.markdown import render
from engine.report.parse import parse
from engine.report.phrases import phrase
from engine.report.sources import RUN_STAMP, run_stamp, statistics_line
from engine.report.tree import Block
from store.records.dossier import Dossier
from store.records.report import Check, Report, Stats


def as_it_stands(dossier: Dossier, report: Report) -> tuple[Report, list[str]]:
    text, warnings = saved_text(dossier, report), []
    edited = text.removeprefix("\ufeff").splitlines() != report.markdown.removeprefix("\ufeff").splitlines()
    if dossier.run.kind == "audit":  # Its verdicts are on someone else's text, which only another audit can check.
        return report, [f"{report.path} was edited; the audit is exported as it was made."] if edited else []
    if edited:
        warnings.append(f"{report.path} was edited, so its text was checked afresh and exported.")
    if edited or any(source.distrusted for source in dossier.sources.values()):
        report = checked_afresh(text if edited else report.markdown, dossier, report)
    if report.check.red:
        warnings.append(f"The report fails its gates. See why with `footnote check {report.path}`.")
    return report, warnings


def saved_text(dossier: Dossier, report: Report) -> str:
    """The text of the report's file, or the stored text if the file has gone or now holds another report."""
    if not (path := Path(report.path)).is_file():
        return report.markdown
    text = read_report_file(path, dossier.run.options.limits.report_bytes)
    stamps = [match[0] for match in RUN_STAMP.finditer(text)]
    ours = run_stamp(dossier.run.id, report.version) in stamps if stamps else text.strip()
    return text if ours else report.markdown


def checked_afresh(text: str, dossier: Dossier, report: Report) -> Report:
    """Runs the gates on a text, and brings the results in its banner and its last line up to date."""
    dossier = replace(dossier, plan=replace(dossier.plan, phrases=report.frame.phrases or dossier.plan.phrases))
    blocks = [block for block in parse(text) if not is_banner(block, dossier)]
    check = run_gates(render(blocks), dossier, report.frame)
    banner = [block for block in opening(dossier, 0, check, None) if block.kind == "quote"]
    title = next((b + 1 for b, block in enumerate(blocks) if block.level == 1), 0)
    text = render([*blocks[:title], *banner, *blocks[title:]])
    context = [*report.frame.context, *(said for block in banner for said in texts_of(block))]
    for old, new in zip(results(dossier, report.check), results(dossier, check), strict=True):
        if old != new:
            text, context = text.replace(old, new), [said.replace(old, new) for said in context]
    frame = replace(report.frame, context=tuple(context))
    return replace(report, markdown=text, frame=frame, check=run_gates(text, dossier, frame))


def is_banner(block: Block, dossier: Dossier) -> bool:
    return block.kind == "quote" and block.text.startswith(phrase(dossier.plan, "needs_review"))


def results(dossier: Dossier, check: Check) -> list[str]:
    return statistics_line(dossier, 0, Stats(), check, 0).text.split(" · ")
