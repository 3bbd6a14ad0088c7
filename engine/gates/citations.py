"""The citations gate: the citations, the source table and the stored sources agree."""

import re
from collections.abc import Iterator, Sequence

from engine.report.frame import source_table_at
from engine.report.provenance import OCR, date_note
from engine.report.sources import source_row, source_table
from engine.report.tree import Block, Cell, Row, walk
from store.records.dossier import Dossier
from store.records.evidence import Source
from store.records.plan import Plan
from store.records.report import Finding, Frame, GateResult

LINK_TARGET = re.compile(r"(?<!\\)\]\(<?([^\s)>]*)")
COLUMNS = ("number", "title", "URL", "quality", "access date")


def citations_gate(blocks: Sequence[Block], dossier: Dossier, frame: Frame) -> GateResult:
    listing = source_table_at(blocks, frame)
    rows = blocks[listing].rows[1:] if listing is not None else ()
    numbers = [unspaced_text(row.cells[0]) for row in rows]
    cited: dict[str, int] = {}
    for _, sentence in walk(blocks):
        for source in sentence.sources:
            cited.setdefault(str(source), sentence.line)
    listed, sources = set(numbers), {str(number): source for number, source in dossier.sources.items()}
    findings = [Finding("fail", f"[{n}] has no row in the source table", cited[n]) for n in cited if n not in listed]
    if listing is not None and headers_of(blocks[listing]) != headers_of(source_table(dossier.plan, [])):
        findings.append(Finding("fail", "The source table's headers were changed", blocks[listing].lines[0] + 1))
    for number, row in zip(numbers, rows, strict=True):
        line = next((sentence.line for cell in row.cells for sentence in cell), 0)
        faults = [
            *row_faults(row, sources.get(number), dossier.plan),
            *(["is cited nowhere"] if number not in cited else []),
        ]
        findings += (Finding("fail", f"Row {number} of the source table {fault}", line) for fault in faults)
    return GateResult("citations", (*findings, *wrong_dates(blocks, dossier)))


def wrong_dates(blocks: Sequence[Block], dossier: Dossier) -> Iterator[Finding]:
    for _, sentence in walk(blocks):
        true = (date_note(dossier.sources[n].page) for n in sentence.sources if n in dossier.sources)
        for note in sorted(set(sentence.notes) - {OCR, *true}):
            yield Finding("fail", f"No source that this sentence cites is {note}", sentence.line)


def headers_of(table: Block) -> list[str]:
    return [unspaced_text(cell) for cell in table.rows[0].cells]


def unspaced_text(cell: Cell) -> str:
    """A cell's text without white space, which depends on where sentences were split."""
    return "".join("".join(sentence.text for sentence in cell).split()).strip("—")


def row_faults(row: Row, source: Source | None, plan: Plan) -> Iterator[str]:
    if source is None:
        yield "is no source that was read"
    elif len(row.cells) != len(COLUMNS):
        yield f"should have {len(COLUMNS)} columns"
    else:
        for column, shown, stored in zip(COLUMNS, row.cells, source_row(plan, source), strict=True):
            targets = LINK_TARGET.findall("".join(sentence.markup for sentence in shown))
            if unspaced_text(shown) != unspaced_text(stored) or any(target != source.page.url for target in targets):
                yield f"has another {column} than the stored source"
