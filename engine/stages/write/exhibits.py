"""A playbook's sections of the report, and its files beside the report."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from engine.playbooks.checkers import CHECKERS
from engine.playbooks.exhibit_writer import ExhibitWriter, resolved
from engine.playbooks.playbook import Exhibit, Playbook
from engine.playbooks.process_shown import follow_ups, objections
from engine.playbooks.shapes import Fact, Inference, Verdict, found_in
from engine.playbooks.workings import Task, playbooks_of, result_at, results_of
from engine.report.files import numbered_names, save_under_free_name
from engine.report.outline import Part, worded
from engine.report.remarks import NOTE_MARK
from engine.report.tree import Block, heading, paragraph, section_span
from engine.stages.tools import Tools
from store.records.analysis import Conclusion
from store.records.dossier import Dossier
from store.records.events import Notice
from store.records.plan import Section


def exhibits_of(dossier: Dossier) -> Iterator[tuple[str, Exhibit, Playbook]]:
    for playbook in playbooks_of(dossier):
        yield from ((worded(dossier.plan, each.heading), each, playbook) for each in playbook.sections)


def with_cited_inferences(dossier: Dossier) -> Dossier:
    """Adds to the analysis the inferences that a written section draws on, so that its writer can cite them."""
    writer = ExhibitWriter(dossier)
    for _, exhibit, playbook in exhibits_of(dossier):
        for each in found_in(tuple(result_at(path, playbook, dossier) for path in exhibit.draws_on), Inference):
            writer.cell(each)
    return writer.dossier


def assignment_for(title: str, dossier: Dossier) -> tuple[Dossier, Part] | None:
    """Presents a playbook's written section to its writer as a sub-question, with the claims that it draws on."""
    exhibit, playbook = next(((e, p) for name, e, p in exhibits_of(dossier) if name == title and e.write), (None, None))
    if exhibit is None or playbook is None:
        return None
    results = tuple(result_at(path, playbook, dossier) for path in exhibit.draws_on)
    judged: list[Inference | Verdict] = [*found_in(results, Inference), *found_in(results, Verdict)]
    texts = {resolved(Conclusion("", each.text, ()), (), dossier).text for each in judged}
    drawn = tuple(each for each in dossier.analysis.conclusions if each.text in texts or not exhibit.draws_on)
    ids = {*(id for fact in found_in(results, Fact) for id in fact.claims), *(id for e in drawn for id in e.premises)}
    section = Section("s0", title, exhibit.write)
    claims = {
        id: replace(claim, section=section.id)
        for id, claim in dossier.claims.items()
        if id in ids or not (ids and exhibit.draws_on)
    }
    plan = replace(dossier.plan, sections=(*dossier.plan.written, section))
    view = replace(dossier, plan=plan, claims=claims, analysis=replace(dossier.analysis, conclusions=drawn))
    return view, Part("section", title, section)


def with_exhibits(body: list[Block], dossier: Dossier) -> tuple[list[Block], Dossier]:
    """Puts each exhibit into its section, after any prose."""
    writer, explained, exhibits = ExhibitWriter(dossier), False, list(exhibits_of(dossier))
    for title, exhibit, playbook in exhibits:
        blocks = [block for path in exhibit.shows for block in shown(path, playbook, writer)]
        blocks += follow_ups(writer) if exhibit is exhibits[-1][1] else []
        if not explained and any(NOTE_MARK in block.text for block in blocks):
            blocks, explained = [paragraph(writer.said("own_notes")), *blocks], True
        end = section_span(body, heading(2, title).text).stop
        body = [*body[:end], *writer.sign(title, blocks), *body[end:]]
    return body, writer.dossier


def shown(path: str, playbook: Playbook, writer: ExhibitWriter) -> list[Block]:
    name, _, part = path.partition(".")
    step = playbook.step(name)
    if (result := Task(playbook, step).result(writer.dossier)) is None:
        return []
    if step.objects_to:
        return objections(result, writer)
    if step in playbook.review:
        return [heading(3, writer.words("reviewer_found")), *writer.blocks(getattr(result, part) if part else result)]
    if part and step.gives.get(part) == ["inquiry"]:
        return follow_ups(writer)
    if not step.checker:
        return writer.blocks(getattr(result, part) if part else result)
    parts = CHECKERS[step.checker].parts
    return [block for each in ([part] if part else parts) for block in parts[each](result, writer)]


def has_side_files(dossier: Dossier) -> bool:
    return any(task.step.checker and CHECKERS[task.step.checker].file for task, _ in results_of(dossier))


async def save_side_files(dossier: Dossier, tools: Tools) -> Dossier:
    """Saves the playbooks' files beside the report. A stamp lets a resumed run know a file that it wrote before."""
    run = dossier.run
    for number, (task, result) in enumerate(results_of(dossier), 1):
        if run.report and task.step.checker and (file := CHECKERS[task.step.checker].file):
            name, make = file
            stamp = f"{run.id}-e{run.edition}-{number}"
            try:
                names = numbered_names(Path(run.report).with_name(name))
                tools.emit(Notice(f"Saved {save_under_free_name(names, make(result, dossier, stamp), stamp)}"))
            except OSError as error:
                tools.emit(Notice(f"{name} could not be saved beside the report: {error.strerror}.", "warning"))
    return dossier
