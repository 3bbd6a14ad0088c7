"""Word documents, as they read with every tracked change accepted."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml

from engine.reading import layout
from engine.reading.addresses import web_parts
from engine.reading.grids import document_table
from store.records.evidence import Link, Page

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
CHARACTERS = {f"{W}tab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
WRAPPERS = {
    W + name for name in ("sdt", "sdtContent", "ins", "moveTo", "hyperlink", "smartTag", "fldSimple", "customXml")
}
CODE_STYLE = re.compile(r"code|preformatted|verbatim|macro")
SHIFTS: dict[str | None, int] = {"superscript": 1, "subscript": -1}
OFF = ("0", "false", "off")


def read_word(data: bytes, url: str) -> Page:
    document = docx.Document(io.BytesIO(data))
    reading = WordText(document)
    text = layout.join(reading.blocks(document.element.body))
    if notes := layout.join(block for note in reading.notes() for block in reading.blocks(note)):
        text = layout.join([text, layout.heading(1, "Notes"), notes])
    return Page(url, reading.title, text, links=tuple(islice(reading.links(), layout.MOST_LINKS)))


def children(parent: Any, *tags: str) -> Iterator[Any]:
    """Looks through content controls, links and insertions, but not deletions."""
    for child in parent:
        if child.tag in WRAPPERS:
            yield from children(child, *tags)
        elif child.tag in tags:
            yield child


def value(element: Any, path: str) -> str | None:
    """A property's value: None if it is absent, and empty if it is a bare switch."""
    found = element.find("/".join(W + step for step in path.split("/")))
    return None if found is None else str(found.get(f"{W}val", ""))


def paragraph_text(paragraph: Any) -> str:
    shown = (run for run in children(paragraph, f"{W}r") if value(run, "rPr/vanish") in (None, *OFF))
    return layout.styled((run_text(run), SHIFTS.get(value(run, "rPr/vertAlign"), 0)) for run in shown)


def run_text(run: Any) -> str:
    return "".join((part.text or "") if part.tag == f"{W}t" else CHARACTERS.get(part.tag, "") for part in run)


class WordText:
    def __init__(self, document: Any) -> None:
        self.document = document
        self.styles = {style.get(f"{W}styleId"): style for style in document.styles.element.iter(f"{W}style")}
        self.counts: Counter[tuple[str, int]] = Counter()
        self.title = ""
        self.numbered: set[tuple[str, int]] = set()
        for numbering in self.parts(RELATIONSHIP_TYPE.NUMBERING):
            designs = {each.get(f"{W}abstractNumId"): each for each in numbering.iter(f"{W}abstractNum")}
            for instance in numbering.iter(f"{W}num"):
                levels = designs.get(value(instance, "abstractNumId"), instance).iter(f"{W}lvl")
                self.numbered |= {
                    (instance.get(f"{W}numId"), depth)
                    for depth, level in enumerate(levels)
                    if value(level, "numFmt") == "decimal"
                }

    def parts(self, *kinds: str) -> list[Any]:
        return [parse_xml(rel.target_part.blob) for rel in self.document.part.rels.values() if rel.reltype in kinds]

    def notes(self) -> list[Any]:
        return [note for part in self.parts(RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES) for note in part]

    def links(self) -> Iterator[Link]:
        for link in self.document.element.iter(f"{W}hyperlink"):
            if (rel := self.document.part.rels.get(link.get(LINK_ID))) and web_parts(rel.target_ref):
                yield Link(layout.tidy(paragraph_text(link)), rel.target_ref)

    def inherited(self, paragraph: Any, path: str) -> str | None:
        element, style = paragraph, value(paragraph, "pPr/pStyle")
        for _ in range(10):
            if (found := value(element, path)) is not None or style not in self.styles:
                return found
            element = self.styles[style]
            style = value(element, "basedOn")
        return None

    def blocks(self, parent: Any) -> Iterator[str]:
        code: list[str] = []
        for element in children(parent, f"{W}p", f"{W}tbl"):
            style = (self.inherited(element, "name") or "").lower()
            if CODE_STYLE.search(style):
                code.append(paragraph_text(element))
                continue
            if code:
                yield layout.code("\n".join(code))
                code = []
            if element.tag == f"{W}tbl":
                yield from self.table(element)
            elif not style.startswith("toc"):
                yield self.paragraph(element, style)
                # A text box is stored twice, for new and old versions of Word.
                for box in element.iter(f"{W}txbxContent"):
                    if next(box.iterancestors("{*}Fallback", f"{W}txbxContent"), None) is None:
                        yield from self.blocks(box)
        yield layout.code("\n".join(code))

    def paragraph(self, element: Any, style: str) -> str:
        text = paragraph_text(element)
        if style == "title":
            self.title = self.title or text
            return layout.heading(1, text)
        if named := re.fullmatch(r"heading (\d)", style):
            return layout.heading(int(named[1]), text)
        if (level := int(self.inherited(element, "pPr/outlineLvl") or 9)) < 9:
            return layout.heading(level + 1, text)
        if (series := self.inherited(element, "pPr/numPr/numId") or "0") == "0":
            return layout.paragraph(text)
        depth = int(self.inherited(element, "pPr/numPr/ilvl") or 0)
        self.counts[series, depth] += 1
        self.counts[series, depth + 1] = 0
        return layout.item(text, depth, self.counts[series, depth] if (series, depth) in self.numbered else None)

    def table(self, table: Any) -> Iterator[str]:
        rows = [row for row in children(table, f"{W}tr") if value(row, "trPr/del") is None]
        cells = [list(children(row, f"{W}tc")) for row in rows]
        if len(rows) < 2 or all(len(row) < 2 for row in cells):
            yield from (block for row in cells for cell in row for block in self.blocks(cell))
            return
        grid: list[list[str]] = []
        for row, row_cells in zip(rows, cells, strict=True):
            line = [""] * min(int(value(row, "trPr/gridBefore") or 0), 63)
            for cell in row_cells:
                text = " ".join(map(paragraph_text, cell.iter(f"{W}p")))
                if value(cell, "tcPr/vMerge") in ("", "continue") and grid and len(line) < len(grid[-1]):
                    text = grid[-1][len(line)]
                line += [text] * (1 if len(row_cells) == 1 else min(int(value(cell, "tcPr/gridSpan") or 1), 63))
            grid.append(line)
        if len(grid[0]) == 1:
            yield layout.paragraph(grid.pop(0)[0])
            del rows[0]
        marked = next((n for n, row in enumerate(rows) if value(row, "trPr/tblHeader") in (None, *OFF)), 1)
        yield layout.table(grid[:marked], grid[marked:]) if marked else document_table(grid)
