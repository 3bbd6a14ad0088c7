"""The revised text: the edits, the corrections that they call for, and any new contradictions."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.analysts.editing import Redraft, ReportLine, as_quotation
from engine.gates.claims import is_quoted_code
from engine.report.frame import texts_of
from engine.report.outline import contradictions_span
from engine.report.phrases import phrase
from engine.report.provenance import later_first
from engine.report.tree import Block, Place, Row, section_span, table
from engine.retrieval import Ranker
from engine.stages.review.repair import as_saved
from engine.stages.revise.defaults import Defaults
from engine.stages.revise.editing import Editing
from engine.stages.revise.evidence import found_for
from engine.stages.revise.remarks import corrections
from engine.stages.revise.versions import SavedReport
from store.records.dossier import Dossier
from store.records.evidence import Quote
from store.records.report import Frame


def edited(
    drafted: Redraft, lines: Sequence[ReportLine], chosen: set[Place], old: SavedReport, dossier: Dossier
) -> tuple[list[Block], Dossier, Frame]:
    frame, by_place = old.report.frame, {line.statement.place: line for line in lines}
    editing, edits = Editing(old.blocks, frame), drafted.edits
    editing.replaced.update(distrusted_code(old.blocks, dossier))
    for text in drafted.texts:
        editing.insert(text, dossier)
    for edit in edits:
        editing.apply(edit)
    remarks = list(corrections(edits, by_place, dossier))
    for block, remark in remarks:
        editing.after.setdefault(end_of_gaps(old.blocks, frame) - 1 if block is None else block, []).append(remark)
    changed = {edit.place for edit in edits if edit.action == "correct"}
    standing = [by_place[place] for place in sorted(chosen - changed)]
    clashes = Defaults(
        old.blocks, dossier, found_for(Ranker(dossier.run.options), standing, dossier, old.dossier)
    ).clashes(standing)
    add_contradictions(clashes, editing, dossier)
    blocks, dossier = editing.finished(dossier, contradictions_span(old.blocks, dossier.plan))
    return as_saved(blocks), dossier, with_context(frame, [remark for _, remark in remarks])


def distrusted_code(blocks: Sequence[Block], dossier: Dossier) -> list[int]:
    """The code blocks that only a distrusted source has."""
    trusted = replace(dossier, sources={n: source for n, source in dossier.sources.items() if not source.distrusted})
    code = {b: block.rows[0].code or "" for b, block in enumerate(blocks) if block.kind == "code"}
    return [b for b, text in code.items() if is_quoted_code(text, dossier) and not is_quoted_code(text, trusted)]


def add_contradictions(clashes: Sequence[tuple[Quote, Quote]], editing: Editing, dossier: Dossier) -> None:
    plan = dossier.plan
    rows = [
        [editing.sentences(as_quotation(quote, dossier)) for quote in later_first(*pair, dossier)] for pair in clashes
    ]
    title = phrase(plan, "contradictions")
    listing = next((b for b in section_span(editing.blocks, title) if editing.blocks[b].kind == "table"), None)
    if listing is not None:
        last = len(editing.blocks[listing].rows) - 1
        editing.rows.setdefault((listing, last), []).extend(Row(tuple(map(tuple, row))) for row in rows)
    elif rows:
        editing.add_at_end(title, table([phrase(plan, "one_side"), phrase(plan, "other_side")], rows))


def with_gap_remark(blocks: Sequence[Block], frame: Frame, remark: Block) -> tuple[list[Block], Frame]:
    end = end_of_gaps(blocks, frame)
    return as_saved([*blocks[:end], remark, *blocks[end:]]), with_context(frame, [remark])


def end_of_gaps(blocks: Sequence[Block], frame: Frame) -> int:
    *_, gaps, _conclusion, _sources = frame.headings
    return section_span(blocks, gaps).stop


def with_context(frame: Frame, remarks: Sequence[Block]) -> Frame:
    return replace(frame, context=(*frame.context, *(text for remark in remarks for text in texts_of(remark))))
