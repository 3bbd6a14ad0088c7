"""Builds the document that the formats draw, from the report's tree and its check."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from engine.exports.document.parts import CitedStretch, Document, DocumentLine, DocumentPart, Tag, heading_part
from engine.exports.document.references import cited_in, is_source_table, reference_of, sources_part
from engine.exports.document.spans import Span, flat, visible
from engine.exports.document.stretches import Joiner
from engine.exports.document.tables import table_part
from engine.report.markdown import BULLET
from engine.report.parse import parse
from engine.report.phrases import SLOT, built_in_phrases, english_phrases, filled
from engine.report.sources import RUN_STAMP
from engine.report.tree import Block, Place, Row
from store.records.dossier import Dossier
from store.records.report import Check, Report, Statement

CHECK_BOX = re.compile(r"\[([ xX])\]")


def phrases_of(dossier: Dossier, report: Report) -> dict[str, str]:
    return english_phrases() | built_in_phrases(dossier.plan.language) | (report.frame.phrases or dossier.plan.phrases)


def compose(dossier: Dossier, report: Report) -> Document:
    phrases, blocks = phrases_of(dossier, report), parse(report.markdown)
    references = {source.number: reference_of(source, phrases) for source in cited_in(dossier, report)}
    joiner, checked = Joiner(dossier.sources, phrases), {s.place: s for s in report.check.statements}
    listing = max((b for b, block in enumerate(blocks) if is_source_table(block, phrases)), default=None)
    parts = []
    for b, block in enumerate(blocks):
        lines = [line_of(row, (b, r), checked, joiner) for r, row in enumerate(block.rows)]
        if b == listing:
            parts.append(sources_part(references, phrases, unread=lines[1:] if dossier.run.kind == "audit" else ()))
        elif block.kind != "front matter":
            parts.append(part_of(block, lines, phrases))
    title = parts.pop(0).text if parts and parts[0].level == 1 else flat(dossier.plan.title)
    dated = phrases["byline"].partition("{")[0]
    opening = [part for part in parts[:2] if part.kind == "text" and part.text.startswith(dated) and is_plain(part)]
    parts = [part for part in parts if part not in opening[:1] and (part.lines or part.kind == "rule")]
    if references and not any(part.kind == "sources" for part in parts):
        parts += [heading_part(2, phrases["sources"]), sources_part(references, phrases)]
    byline = opening[0].text if opening else str(dossier.plan.today)
    standing = standing_of(report.check, phrases, audit=dossier.run.kind == "audit")
    return Document(title, byline, standing, dossier.plan.language, with_lead_ins(parts), references, phrases)


def with_lead_ins(parts: Sequence[DocumentPart]) -> tuple[DocumentPart, ...]:
    """Marks a lone paragraph before a table, so that it stays on the table's page."""
    return tuple(
        replace(part, lines=(replace(part.lines[0], leads=True),)) if len(part.lines) == 1 and after.widths else part
        for part, after in pairwise([*parts, DocumentPart("rule")])
    )


def is_plain(part: DocumentPart) -> bool:
    return not any(stretch.cites or stretch.tags for line in part.lines for stretch in line.stretches)


def standing_of(check: Check, phrases: dict[str, str], *, audit: bool) -> Tag:
    tally = check.tally
    text = filled(phrases["export_checked"], confirmed=tally.confirmed, count=tally.confirmed + tally.unconfirmed)
    if tally.unconfirmed:
        text += f" · {filled(phrases['export_unconfirmed'], count=tally.unconfirmed)}"
    for key, count in (("count_notes", tally.notes), ("count_proposed", tally.proposed)):
        text += filled(phrases[key], count=count) if count else ""
    if check.red:
        return Tag(text if audit else f"{phrases['needs_review']} {text}", "bad")
    return Tag(text, "good" if tally.confirmed and not tally.open else "warning")


def line_of(row: Row, at: tuple[int, int], checked: dict[Place, Statement], joiner: Joiner) -> DocumentLine:
    bullets = BULLET.findall(row.prefix)
    unquoted = row.prefix.replace("> ", "")
    indent = len(unquoted) - len(unquoted.lstrip(" "))
    depth = len(bullets) + (indent + 1) // 3  # A level is indented by two or three spaces.
    bullet = "" if not bullets else bullets[-1].strip() if bullets[-1][0].isdigit() else "•"
    if box := CHECK_BOX.search(row.prefix):
        bullet = "☐" if box[1] == " " else "☑"
    cells = tuple(
        joiner.stretches([(sentence, checked.get((*at, c, s))) for s, sentence in enumerate(cell)])
        for c, cell in enumerate(row.cells)
    )
    return DocumentLine(cells, bullet, depth, None if row.code is None else visible(row.code))


def part_of(block: Block, lines: Sequence[DocumentLine], phrases: dict[str, str]) -> DocumentPart:
    match block.kind:
        case "heading":
            return DocumentPart("heading", tuple(lines), block.level)
        case "table":
            return table_part(lines)
        case "rule":
            return DocumentPart("rule")
    # A table inside a list or a quotation keeps its text, row by row.
    bar = (CitedStretch((Span("|"),)),)
    lines = [replace(line, cells=(tuple(s for cell in line.cells for s in (*bar, *cell))[1:],)) for line in lines]
    part = DocumentPart("text", tuple(line for line in lines if line.stretches or line.code is not None))
    if block.kind == "quote":
        return replace(part, kind="alert" if part.text.startswith(phrases["needs_review"]) else "quote")
    small = RUN_STAMP.search(part.text) or part.text.startswith(("[VERIFIED] ", phrases["method_notes"]))
    small = small or any(
        is_phrase(part.text, phrases[key]) for key in ("no_model", "not_synthesised", "counts", "tiers", "own_notes")
    )
    return replace(part, kind="note") if small and is_plain(part) else part


def is_phrase(text: str, template: str) -> bool:
    return re.fullmatch(r"\w+".join(map(re.escape, SLOT.split(template)[::2])), text) is not None
