"""PowerPoint slides. A citation opens its passage, and the notes hold the quotes and whatever did not fit."""

import io
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.util import Pt

from engine.exports.deck import layout
from engine.exports.deck.chart import add_chart
from engine.exports.deck.layout import Slide, SlideItem
from engine.exports.deck.master import BODY, HEADING, THEME, TITLE, add_footers, element, styled_deck
from engine.exports.document.compose import compose
from engine.exports.document.parts import CitedStretch, Document, DocumentLine, DocumentPart, marked
from engine.exports.document.spans import Span
from engine.exports.document.style import Style, load_style
from engine.exports.formats import Output
from engine.exports.requests import requested_count
from engine.report.remarks import NOTE_MARK
from store.records.dossier import Dossier
from store.records.report import Report

TITLE_LAYOUT, TEXT_LAYOUT, BARE_LAYOUT = range(3)
SCALES = tuple(1.2 - step / 20 for step in range(18))  # Of the type: the largest that fits is taken.


def export(dossier: Dossier, report: Report) -> Output:
    document, requested = compose(dossier, report), requested_count(dossier.run.brief, "slides", "slides")
    return Output(
        SlideWriter(document, load_style()).written(layout.slides_of(document, requested and max(1, requested - 1)))
    )


class SlideWriter:
    def __init__(self, document: Document, style: Style) -> None:
        self.document, self.style = document, style
        self.file = styled_deck(style, document.title, document.language)

    def written(self, slides: Sequence[Slide]) -> bytes:
        self.title_slide()
        for slide in slides:
            pieces = layout.pieces_of(slide.items)
            has_text = any(not piece[0].table for piece in pieces)
            page = self.file.slides.add_slide(self.file.slide_layouts[TEXT_LAYOUT if has_text else BARE_LAYOUT])
            self.heading(page, slide.heading, 26, HEADING)
            if slide.chart:
                add_chart(page, slide.chart)
            else:
                self.body(page, slide.items)
            add_footers(page, self.footer(slide))
            if notes := "\n".join(self.notes(slide)):
                page.notes_slide.notes_text_frame.text = notes
        buffer = io.BytesIO()
        self.file.save(buffer)
        return buffer.getvalue()

    def footer(self, slide: Slide) -> str:
        phrases, said = self.document.phrases, [s for item in slide.items for s in item.line.stretches]
        noted = any(NOTE_MARK in stretch.text and not stretch.cites for stretch in said)
        hints = [phrases[key] for key, due in (("export_notes", noted), ("export_more", slide.left_out)) if due]
        hints += {f"{tag.sign} {tag.text}" for stretch in said for tag in stretch.tags if tag.sign}
        return " · ".join([self.style.footer or self.document.title[:80], *hints])

    def title_slide(self) -> None:
        document = self.document
        page = self.file.slides.add_slide(self.file.slide_layouts[TITLE_LAYOUT])
        self.heading(page, document.title, 40, TITLE)
        frame = page.placeholders[1].text_frame
        self.span(frame.paragraphs[0], Span(document.byline, colour="muted"), 14)
        self.span(frame.add_paragraph(), Span(document.standing.text, bold=True, colour=document.standing.colour), 14)
        for part in takewhile(lambda part: part.kind != "heading", document.parts):
            if part.kind == "note":  # Such as that no model wrote it.
                self.span(frame.add_paragraph(), Span(part.text, colour="muted"), 14)
        page.notes_slide.notes_text_frame.text = "\n".join(
            marked(line.stretches)
            for part in document.parts
            for line in (part.lines if part.kind in ("alert", "note") else ())
        )

    def heading(self, page: Any, text: str, largest: int, box: tuple[int, int, int, int]) -> None:
        size = next(
            (size for size in range(largest, 10, -2) if layout.text_height(text, 1.1 * size, box[2]) <= box[3]), 10
        )
        self.span(page.shapes.title.text_frame.paragraphs[0], Span(text), size if size < largest else 0)

    def body(self, page: Any, items: Sequence[SlideItem]) -> None:
        scale = next((each for each in SCALES if layout.height_of(items, each) <= layout.HEIGHT), SCALES[-1])
        top: float = BODY[1]
        for piece in layout.pieces_of(items):
            height = layout.piece_height(piece, scale)
            if table := piece[0].table:
                self.table(page, table, [item.line for item in piece], scale, top)
            else:
                place = page.placeholders[1]
                if len(piece) < len(items):
                    place.left, place.top, place.width, place.height = map(Pt, (BODY[0], top, layout.WIDTH, height))
                self.bullets(place.text_frame, piece, scale)
            top += height + 2 * layout.GAP

    def bullets(self, frame: Any, items: Sequence[SlideItem], scale: float) -> None:
        under, size = None, layout.TEXT_SIZE * scale
        for item in items:
            if item.under is not under and item.under:
                paragraph = self.paragraph(frame, item.under.lines[0])
                self.text(paragraph, item.under.lines[0].stretches, size)
                for run in paragraph.runs:
                    run.font.bold = True
            under, line = item.under, item.line
            paragraph = self.paragraph(frame, line)
            if line.code is not None:
                self.span(paragraph, Span(line.code, code=True), layout.CODE_SIZE * scale)
            self.text(paragraph, line.stretches, size)
        frame._txBody.remove(frame.paragraphs[0]._p)

    @staticmethod
    def paragraph(frame: Any, line: DocumentLine) -> Any:
        paragraph = frame.add_paragraph()
        paragraph.level = min(max(line.depth - 1, 0), 4)
        properties = paragraph._p.get_or_add_pPr()
        if not line.bullet:
            properties.attrib.update({"marL": "0", "indent": "0"})
            properties.append(element("a:buNone"))
        elif line.bullet[0].isdigit():
            start = min(max(int(line.bullet[:-1]), 1), 32767)
            earlier = paragraph._p.xpath(
                f"preceding-sibling::a:p/a:pPr[not(@lvl) or @lvl={paragraph.level}]/a:buAutoNum"
            )
            # PowerPoint counts on only while the starting number stays the same.
            first = int(earlier[-1].get("startAt")) if earlier else start
            start = first if first + len(earlier) == start else start
            properties.append(element("a:buAutoNum", type="arabicPeriod", startAt=start))
        elif line.bullet != "•":
            properties.append(element("a:buChar", char=line.bullet))
        return paragraph

    def table(self, page: Any, part: DocumentPart, lines: Sequence[DocumentLine], scale: float, top: float) -> None:
        lines = [part.lines[0], *lines]
        table = page.shapes.add_table(len(lines), len(part.widths), *map(Pt, (BODY[0], top, *BODY[2:]))).table
        for column, share in zip(table.columns, part.widths, strict=True):
            column.width = Pt(layout.WIDTH * share)
        table.first_row = True
        for row, line in zip(table.rows, lines, strict=True):
            row.height = Pt(layout.row_height(line, part, scale))
            for cell, stretches in zip(row.cells, line.cells, strict=True):
                cell.margin_left = cell.margin_right = cell.margin_top = cell.margin_bottom = Pt(layout.PADDING)
                cell.fill.solid()
                cell.fill.fore_color.theme_color = MSO_THEME_COLOR.ACCENT_1 if line is lines[0] else THEME["tint"]
                cell.text_frame.paragraphs[0].font.size = Pt(layout.table_size(part))
                self.text(cell.text_frame.paragraphs[0], stretches, layout.table_size(part) * scale)
                for run in cell.text_frame.paragraphs[0].runs if line is lines[0] else ():
                    run.font.color.theme_color = MSO_THEME_COLOR.BACKGROUND_1

    def text(self, paragraph: Any, stretches: Sequence[CitedStretch], size: float) -> None:
        for n, stretch in enumerate(stretches):
            doubt = stretch.tags[0].colour if stretch.doubted else ""
            for span in (*([Span(" ")] if n else []), *stretch.spans):
                self.span(paragraph, span, size, doubt)
            for cite in stretch.cites:
                self.span(paragraph, Span("\u00a0"), size * 0.5)
                self.span(paragraph, Span(f"[{cite.text}]", link=cite.link, colour="accent"), size * 0.75)
            for tag in stretch.tags:
                self.span(paragraph, tag.span, size * 0.6)

    def span(self, paragraph: Any, span: Span, size: float, colour: str = "") -> None:
        for n, text in enumerate(span.text.split("\n")):
            if n:
                paragraph._p.add_br().get_or_add_rPr().set("sz", str(round(size * 100)))
            run = paragraph.add_run()
            run.text, run.font.bold, run.font.italic = text, span.bold or None, span.italic or None
            run._r.get_or_add_rPr().set("lang", self.document.language)
            if size:
                run.font.size = Pt(round(size * (0.85 if span.small else 1), 1))
            if name := colour or span.colour:
                run.font.color.theme_color = THEME[name]
            if span.code:
                run.font.name = self.style.fonts.code[0]
            if span.link and not span.small:
                run.hyperlink.address = span.link

    def notes(self, slide: Slide) -> Iterator[str]:
        for item in slide.left_out:
            yield item.line.code or " | ".join(map(marked, item.line.cells))
        cites = (c for item in (*slide.items, *slide.left_out) for s in item.line.stretches for c in s.cites)
        for number, excerpt in dict.fromkeys((cite.source, each) for cite in cites for each in cite.excerpts):
            reference = self.document.references[number]
            yield f"[{number}] “{excerpt.text}” ({reference.title}, {reference.address})"
