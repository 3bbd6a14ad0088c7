"""What lies over a PDF page: the values of its form, typed notes, and marks that strike text out."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pypdfium2.raw as pdfium

from engine.reading.pdf.ruling import Box, Stroke
from engine.reading.pdf.runs import MONO_WIDTH, WordRun

UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
CHOSEN = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
PASSWORD_FIELD = 1 << 13
MOST_ANNOTATIONS = 2_000  # On a page.


class Annotations:
    def __init__(self, page: Any, form: Any) -> None:
        """`form` is the document's form environment, if it has a form."""
        self.values: list[tuple[str, Box]] = []
        self.strikes: list[Stroke] = []
        for number in range(min(pdfium.FPDFPage_GetAnnotCount(page.raw), MOST_ANNOTATIONS)):
            annotation = pdfium.FPDFPage_GetAnnot(page.raw, number)
            try:
                if not pdfium.FPDFAnnot_GetFlags(annotation) & UNSEEN:
                    self.add(annotation, form)
            finally:
                pdfium.FPDFPage_CloseAnnot(annotation)

    def add(self, annotation: Any, form: Any) -> None:
        kind, text = pdfium.FPDFAnnot_GetSubtype(annotation), ""
        if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            self.strikes += (
                Stroke(0.55 * box.bottom + 0.45 * box.top, box.left, box.right) for box in areas(annotation)
            )
        elif kind == pdfium.FPDF_ANNOT_FREETEXT:
            text = wide_text(partial(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents"))
        elif kind == pdfium.FPDF_ANNOT_WIDGET and form:
            text = field_value(annotation, form.raw)
        if text := " ".join(text.split()):
            self.values.append((text, outline(annotation)))

    def words(self, printed: list[WordRun]) -> Iterator[WordRun]:
        """Each value, on the baseline and in the size of its label."""
        for text, box in self.values:
            level = [word for word in printed if box.bottom - 2 < word.y < box.top - 0.3 * word.size]
            label = min(level, key=lambda word: abs(word.right - box.left) - word.y, default=None)
            if any(word.text == text.partition(" ")[0] and box.left - 2 < word.left < box.right for word in level):
                continue  # The page shows it already.
            y, size = (label.y, label.size) if label else (box.top - 10, 10)
            yield WordRun(text, box.left + 2, min(box.right, box.left + 2 + MONO_WIDTH * size * len(text)), y, size)


def field_value(field: Any, form: Any) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, field)
    if kind in TICKED:
        return "☒" if pdfium.FPDFAnnot_IsChecked(form, field) else "☐"
    if kind in CHOSEN:
        options = range(pdfium.FPDFAnnot_GetOptionCount(form, field))
        if chosen := [n for n in options if pdfium.FPDFAnnot_IsOptionSelected(form, field, n)]:
            return ", ".join(wide_text(partial(pdfium.FPDFAnnot_GetOptionLabel, form, field, n)) for n in chosen)
    elif kind != pdfium.FPDF_FORMFIELD_TEXTFIELD or pdfium.FPDFAnnot_GetFormFieldFlags(form, field) & PASSWORD_FIELD:
        return ""
    return wide_text(partial(pdfium.FPDFAnnot_GetFormFieldValue, form, field))


def wide_text(fill: Callable[[Any, int], int]) -> str:
    buffer = ctypes.create_string_buffer(fill(None, 0))
    fill(ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def outline(annotation: Any) -> Box:
    box = pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(annotation, box)
    return Box(box.left, box.bottom, box.right, box.top).turned(0)


def areas(annotation: Any) -> Iterator[Box]:
    """One for each line of text that it marks."""
    quad = pdfium.FS_QUADPOINTSF()
    for number in range(count := pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, number, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield Box(min(xs), min(ys), max(xs), max(ys))
    if not count:
        yield outline(annotation)
