"""A Word file with Word's own headings, lists and tables. A citation jumps to its source, and its tip is the quote."""

import io
from collections.abc import Sequence
from typing import Any

from docx.shared import Pt, RGBColor

from engine.exports.document.compose import compose
from engine.exports.document.parts import Cite, CitedStretch, Document, DocumentLine, DocumentPart, text_of
from engine.exports.document.references import with_quotes
from engine.exports.document.spans import Span
from engine.exports.document.style import Style, load_style
from engine.exports.formats import Output
from engine.exports.word_styles import INDENT, element, new_list, styled_file
from engine.report.markers import gap_after
from store.records.dossier import Dossier
from store.records.report import Report

HYPERLINK = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/hyperlink"
LONGEST_TIP = 255  # Word's limit.
LONGEST_WHOLE_ROW = 1_000  # Characters. Word cuts off a row that may not break and is taller than the page.
PARAGRAPH_STYLES = {"text": "Normal", "quote": "Quote", "note": "Small Print", "alert": "Alert"}


def export(dossier: Dossier, report: Report) -> Output:
    document = compose(dossier, report)
    writer = WordWriter(document if dossier.run.brief.words else with_quotes(document), load_style())
    return Output(writer.written())


class WordWriter:
    def __init__(self, document: Document, style: Style) -> None:
        self.document, self.style = document, style
        self.file = styled_file(style, document.title, document.language)
        self.ids = {each.name: each.style_id for each in self.file.styles}  # python-docx searches for each use.

    def written(self) -> bytes:
        standing = self.document.standing
        self.file.add_paragraph(self.document.title, "Title")
        self.file.add_paragraph(self.document.byline, "Small Print")
        self.span(self.file.add_paragraph(style="Small Print"), Span(standing.text, bold=True, colour=standing.colour))
        for part in self.document.parts:
            if part.kind == "heading":
                self.text(self.file.add_heading(level=max(1, part.level - 1)), part.lines[0].stretches)
            elif part.kind in ("table", "sources"):
                self.table(part)
            elif part.kind == "rule":
                self.file.add_paragraph(style="Rule")
            else:
                self.flow(part.lines, PARAGRAPH_STYLES[part.kind])
        buffer = io.BytesIO()
        self.file.save(buffer)
        return buffer.getvalue()

    def flow(self, lines: Sequence[DocumentLine], style: str) -> None:
        lists: dict[tuple[int, str], int] = {}
        for line in lines:
            paragraph = self.file.add_paragraph(line.code)
            paragraph._p.style = self.ids[style if line.code is None else "Code"]
            if line.leads:
                paragraph.paragraph_format.keep_with_next = True
            lists = {key: number for key, number in lists.items() if key[0] <= line.depth}
            if line.bullet:
                key = (line.depth, line.bullet[-1])
                lists[key] = lists.get(key) or new_list(self.file, line.bullet, line.depth, self.style)
                numbering = paragraph._p.get_or_add_pPr().get_or_add_numPr()
                numbering.get_or_add_ilvl().val, numbering.get_or_add_numId().val = 0, lists[key]
            elif line.depth:
                paragraph.paragraph_format.left_indent = INDENT * line.depth
            self.text(paragraph, line.stretches)

    def table(self, part: DocumentPart) -> None:
        section = self.file.sections[0]
        room = section.page_width - section.left_margin - section.right_margin
        table = self.file.add_table(0, len(part.widths), "Report Table")
        table.autofit = False
        for column, share in zip(table.columns, part.widths, strict=True):
            column.width = int(room * share)
        for r, line in enumerate(part.lines):
            row = table.add_row()
            whole = len(text_of(line.stretches)) <= LONGEST_WHOLE_ROW
            flags = [name for name, wanted in (("cantSplit", whole), ("tblHeader", r == 0)) if wanted]
            row._tr.get_or_add_trPr().extend(map(element, flags))
            for cell, stretches in zip(row.cells, line.cells, strict=True):
                cell.paragraphs[0]._p.style = self.ids["Table Text" if r else "Table Heading"]
                cell.paragraphs[0].paragraph_format.keep_with_next = line.leads or None
                self.text(cell.paragraphs[0], stretches)
            for run in row.cells[0].paragraphs[0].runs if part.kind == "table" else ():
                run.bold = True
            if line.anchor:
                start = element("bookmarkStart", id=line.anchor, name=f"source_{line.anchor}")
                row.cells[0].paragraphs[0]._p.extend([start, element("bookmarkEnd", id=line.anchor)])
        self.file.add_paragraph(style="Table Text")

    def text(self, paragraph: Any, stretches: Sequence[CitedStretch]) -> None:
        for n, stretch in enumerate(stretches, 1):
            for span in stretch.spans:
                run = self.span(paragraph, span)
                if stretch.doubted:
                    run.font.color.rgb = RGBColor.from_string(self.style.colour(stretch.tags[0].colour))
            if stretch.cites:
                paragraph.add_run("\u00a0")
            for cite in stretch.cites:
                self.cite(paragraph, cite)
            for tag in stretch.tags:
                self.span(paragraph, tag.span)._r.style = self.ids["Basis"]
            if n < len(stretches):
                paragraph.add_run(" " if stretch.tags else gap_after(stretch.text))

    def span(self, paragraph: Any, span: Span) -> Any:
        run = paragraph.add_run(span.text)
        if span.code or span.link:
            run._r.style = self.ids["Code Text" if span.code else "Hyperlink"]
        run.bold, run.italic = span.bold or None, span.italic or None
        if span.small:
            run.font.size = Pt(round(self.style.size * 0.72))
        if span.colour:
            run.font.color.rgb = RGBColor.from_string(self.style.colour(span.colour))
        if span.link:
            link = element("hyperlink")
            link.rId = self.file.part.relate_to(span.link, HYPERLINK, is_external=True)
            wrap(run, link)
        return run

    def cite(self, paragraph: Any, cite: Cite) -> None:
        run = paragraph.add_run(f"[{cite.text}]")
        run._r.style = self.ids["Citation"]
        if reference := self.document.references.get(cite.source):
            tip = " ".join(f"“{excerpt.text}”" for excerpt in cite.excerpts) or reference.title
            tip = tip if len(tip) <= LONGEST_TIP else tip[: LONGEST_TIP - 1] + "…"
            wrap(run, element("hyperlink", anchor=f"source_{cite.source}", tooltip=tip))


def wrap(run: Any, link: Any) -> None:
    run._r.addprevious(link)
    link.append(run._r)
