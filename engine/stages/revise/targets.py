"""Which statements a revision is about, and what is wrong with each."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, takewhile

from engine.analysts.editing import ReportLine
from engine.errors import BadInput
from engine.gates.statements import headers_of
from engine.report.provenance import overlaps
from engine.report.tree import Block, Place, walk
from engine.stages.revise.versions import SavedReport
from store.records.report import Statement

EMPTY_CELL = "—"
BRACKETED = r"[\[［【]([\d,、\s–-]{1,80}?)(?:, ?p\. ?\d+)?[\]］】]"  # [4], [1, 3], [2-4], [3, p. 12]
CITATION = re.compile(rf"{BRACKETED}|\b(?:source|citation|reference) #?(\d{{1,3}})\b", re.IGNORECASE)
RANGE = re.compile(r"(\d{1,4})(?: ?[-–] ?(\d{1,4}))?")


def numbers_in(instruction: str) -> set[int]:
    ranges = (each for found in CITATION.finditer(instruction) for each in RANGE.findall(found[1] or found[2]))
    return {number for first, last in ranges for number in range(int(first), int(last or first) + 1)}


def lines_of(old: SavedReport) -> list[ReportLine]:
    """The lines that a revision may change: the prose, an empty section's stand-in line and an empty cell's dash."""
    section, subheading, sections, subheadings = "", "", [], []
    for block in old.blocks:
        section = block.text if block.level == 2 else section
        subheading = block.text * (block.level > 2) if block.level else subheading
        sections.append(section)
        subheadings.append(subheading)
    planned = {each.heading for each in old.dossier.plan.sections} | {c.heading for c in old.dossier.analysis.outline}
    lines = []
    for statement in old.statements:
        section = sections[statement.place[0]]
        stands_in = section in planned and statement.text == old.report.frame.phrases.get("nothing_found")
        if statement.verdict == "context" and not stands_in:
            continue
        distrusted = [n for n in statement.citations if n in old.dossier.sources and old.dossier.sources[n].distrusted]
        trouble = f"source [{distrusted[0]}], which it cites, is distrusted" if distrusted else ""
        if not trouble and statement.citations and statement.verdict == "unsupported":
            trouble = f"its quotes do not support it: {statement.reason}"
        layout, code = layout_of(old.blocks, statement.place), code_after(old.blocks, statement.place)
        lines.append(
            ReportLine(statement, section, layout, trouble, statement.quotes, (), code, subheadings[statement.place[0]])
        )
    tables = {line.statement.place[0] for line in lines if old.blocks[line.statement.place[0]].kind == "table"}
    for place, sentence in walk(old.blocks):
        if place[0] in tables and place[1] and sentence.text == EMPTY_CELL:
            empty = Statement(EMPTY_CELL, sentence.line, (), "context", "the cell is empty", place=place)
            lines.append(ReportLine(empty, sections[place[0]], layout_of(old.blocks, place)))
    return sorted(lines, key=lambda line: line.statement.place)


def code_after(blocks: Sequence[Block], place: Place) -> str:
    b, r, c, s = place
    if s + 1 < len(blocks[b].rows[r].cells[c]):
        return ""
    following = chain(blocks[b].rows[r + 1 :], (blocks[n].rows[0] for n in range(b + 1, len(blocks)) if blocks[n].rows))
    return "\n\n".join(row.code or "" for row in takewhile(lambda row: row.code is not None, following))


def layout_of(blocks: Sequence[Block], place: Place) -> str:
    block = blocks[place[0]]
    if block.kind != "table":
        return {"list": "list item", "quote": "block quote"}.get(block.kind, "")
    columns = " | ".join(" ".join(sentence.text for sentence in cell) for cell in block.rows[0].cells)
    return f"cell under {' / '.join(filter(None, headers_of(block, place)))} in the table {columns}"


def citing(lines: Sequence[ReportLine], numbers: set[int]) -> set[Place]:
    if unknown := numbers - {number for line in lines for number in line.statement.citations}:
        raise BadInput(f"The report does not cite [{min(unknown)}]. `footnote cites FILE` shows what it cites.")
    return {line.statement.place for line in lines if numbers.intersection(line.statement.citations)}


def dependents(lines: Sequence[ReportLine], corrected: Sequence[tuple[ReportLine, str]]) -> list[ReportLine]:
    """The statements that rest on the same quotes as one that was corrected: repeats of it, and inferences from it."""
    found = []
    for line in lines:
        for other, now in corrected:
            if any(overlaps(quote, other.statement.quotes) for quote in line.statement.quotes):
                said = f"“{other.statement.text}” was " + (f"corrected to “{now}”" if now else "withdrawn")
                layout = "; ".join(filter(None, (line.layout, f"shares a quote with one that changed: {said}")))
                found.append(replace(line, layout=layout))
                break
    return found
