"""One page of a PDF as words and ruling, with a mark for each picture."""

import re
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal

from engine.reading.formulas import PICTURE
from engine.reading.pdf.annotations import Annotations
from engine.reading.pdf.drawing import Drawing
from engine.reading.pdf.glyphs import Glyphs
from engine.reading.pdf.ruling import Box, PageRuling
from engine.reading.pdf.runs import ILLEGIBLE, WordRun, insert_by_place

STAMP = 40  # Characters a page: a scan often has a page number or a scanner's mark as text.
MARGIN = 0.1  # Of the page's height. A court's or an archive's stamp stands there, and may be longer.
OUTLINED = 3_000  # Segments of curves. So many with no text are letters drawn as shapes.
SMALLEST_PICTURE = 50  # Points. A smaller one is an ornament, unless it stands in a line of text.
MOST_PICTURES = 200
GARBLED = re.compile(f"{re.escape(ILLEGIBLE)}|[\ue000-\uf8ff]{{2}}")


@dataclass(frozen=True, slots=True)
class PageWords:
    words: list[WordRun]
    ruling: PageRuling
    pictures: list[Box]
    source: Literal["text", "scan", "ocr"]  # A scan's words are at most a stamp. A scanner may have done the OCR.


def page_words(page: Any, form: Any) -> PageWords:
    drawing, notes = Drawing(page), Annotations(page, form)
    drawing.across += notes.strikes
    ruling = drawing.ruling()
    with closing(page.get_textpage()) as textpage:
        words = list(Glyphs(textpage).words(ruling))
    for value in list(notes.words(words)):
        insert_by_place(words, value)
    sheet = Box(*page.get_bbox())
    covered = sum(box.area for box in drawing.pictures) / (sheet.area or 1)
    if is_scan(words, sheet, covered, drawing):
        return PageWords([word for word in words if not GARBLED.search(word.text)][:STAMP], ruling, [], "scan")
    if covered > 0.5 and drawing.has_unseen_text():
        return PageWords(words, ruling, [], "ocr")
    pictures = []
    for box in drawing.pictures[:MOST_PICTURES]:
        if mark := inline_mark(box, words):
            insert_by_place(words, mark)
        elif min(box.right - box.left, box.top - box.bottom) > SMALLEST_PICTURE and not is_backdrop(box, words):
            pictures.append(box)
    return PageWords(words, ruling, pictures, "text")


def is_scan(words: list[WordRun], sheet: Box, covered: float, drawing: Drawing) -> bool:
    """Whether what the page says can only be seen. So it is too with a font that does not name its letters."""
    if sum(bool(GARBLED.search(word.text)) for word in words[:200]) > max(3, len(words[:200]) / 2):
        return True
    if not words:
        return covered > 0 or drawing.curved > OUTLINED
    if covered <= 0.5:
        return False
    margin = MARGIN * (sheet.top - sheet.bottom)
    in_margins = all(not word.turn and not sheet.bottom + margin < word.y < sheet.top - margin for word in words)
    return (in_margins and covered > 0.75) or sum(len(word.text) + 1 for word in words) <= STAMP


def inline_mark(box: Box, words: list[WordRun]) -> WordRun | None:
    """A formula or a figure that is set as a picture within a line. A small one that opens a line is its bullet."""
    height = box.top - box.bottom
    level = [word for word in words if box.bottom - 3 < word.y < box.top and height < 3 * word.size and not word.turn]
    if any(word.left + 1 < box.right and word.right - 1 > box.left for word in level):
        return None
    before = [word for word in level if -1 < box.left - word.right < word.size]
    after = [word for word in level if -1 < word.left - box.right < word.size and box.right - box.left > 1.5 * height]
    beside = next(iter(before + after), None)
    return beside and WordRun(PICTURE, box.left, box.right, beside.y, beside.size)


def is_backdrop(box: Box, words: list[WordRun]) -> bool:
    return sum(box.holds(word.left, word.y) for word in words) > min(20, len(words) / 2)
