"""The text of one PDF page as runs of words, with where each stands."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pypdfium2.raw as pdfium

from engine.reading import layout
from engine.reading.grids import is_figure

LINE_END_HYPHEN = "\ufffe"
WORD = re.compile(rf"[^\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?")
# A bullet, or the number of an item, reference or section: its text follows after a gap, but is no column.
MARKER = re.compile(r"[•◦▪‣●○■·*–\uf0a7\uf0b7-]|\(?\w{1,2}[.)]|\[\d+\]|(?:[A-Z]|\d+)(?:\.\d+)+\.?")
# By the name of the font, those of TeX included.
MONOSPACED = re.compile(r"mono|courier|consol|menlo|typewriter|cmtt|sftt|monl|txtt", re.IGNORECASE)
BOLD = re.compile(r"bold|black|heavy|demi|-medi|cmbx|sfbx|cmb\d", re.IGNORECASE)
CURRENCIES = ("$", "€", "£", "¥")
# Distances are in units of the type size.
COLUMN_GAP = 0.8
FIGURE_GAP = 0.45  # Columns of figures are set closer.
MONO_WIDTH = 0.6  # Of a monospaced letter, and about the most that an average letter takes.
NEXT_LINE = 0.65  # A superscript rises less than this.


@dataclass(slots=True)
class WordRun:
    """Words on one baseline with no wide gap between them. `y` grows upwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    mono: bool


class Glyphs:
    def __init__(self, textpage: Any) -> None:
        self.page = textpage.raw
        self.box, self.matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self.x, self.y = ctypes.c_double(), ctypes.c_double()
        self.name = ctypes.create_string_buffer(200)
        count = textpage.count_chars()
        text = textpage.get_text_range(errors="replace")
        if len(text) != count:  # PDFium left some out, so positions would not match.
            text = "".join(chr(min(pdfium.FPDFText_GetUnicode(self.page, n), 0x10FFFF)) for n in range(count))
        self.text: str = text.replace("\x02", LINE_END_HYPHEN).replace("\xad", "-")  # In a PDF it is drawn.

    def origin(self, index: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(self.page, index, self.x, self.y)
        return self.x.value, self.y.value

    def run(self, start: int, end: int) -> WordRun:
        page, matrix, box = self.page, self.matrix, self.box
        pdfium.FPDFText_GetMatrix(page, start, matrix)
        size = abs(pdfium.FPDFText_GetFontSize(page, start)) * math.hypot(matrix.c, matrix.d) or 1
        pdfium.FPDFText_GetFontInfo(page, start, self.name, len(self.name), None)
        font = self.name.value.decode("latin-1")
        pdfium.FPDFText_GetLooseCharBox(page, end - 1, box)
        x, y = self.origin(start)
        right = box.right
        # Turned text, as on a landscape page, is measured along its own baseline.
        if abs(matrix.b) > abs(matrix.a):
            x, y, right = (y, -x, box.top) if matrix.b > 0 else (-y, x, -box.bottom)
        elif matrix.a < 0:
            x, y, right = -x, -y, -box.left
        text = self.text[start:end].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return WordRun(text, x, right, y, size, *font_style(font))

    def pieces(self) -> Iterator[tuple[WordRun, bool]]:
        """Each word, cut where its baseline shifts, and whether a space stands before the piece."""
        for word in WORD.finditer(self.text):
            start, end = word.span()
            first, last = self.origin(start), self.origin(end - 1)
            # Asking where each letter stands is slow, so a plain word whose ends are level is taken as level.
            level = abs(first[1] - last[1]) < 0.5 and (end - start < 3 or word[0].isalpha())
            if not level and abs(first[0] - last[0]) > 0.01:
                baseline = first[1]
                for index in range(start + 1, end):
                    if abs((y := self.origin(index)[1]) - baseline) > 0.5:
                        yield self.run(start, index), start == word.start()
                        start, baseline = index, y
            yield self.run(start, end), start == word.start()


@lru_cache(maxsize=256)
def font_style(name: str) -> tuple[bool, bool]:
    return bool(BOLD.search(name)), bool(MONOSPACED.search(name))


def runs_of(textpage: Any) -> list[WordRun]:
    """In the order in which the page draws them, which is nearly always the order of reading."""
    runs: list[WordRun] = []
    for piece, spaced in Glyphs(textpage).pieces():
        if not runs or not extend(runs[-1], piece, spaced):
            runs.append(piece)
    return runs


def extend(run: WordRun, piece: WordRun, spaced: bool) -> bool:
    """Adds the piece to the run, unless it starts another line or column."""
    size, gap, rise = max(run.size, piece.size), piece.left - run.right, piece.y - run.y
    # Right-to-left words step backwards along their line.
    backwards = gap < -size and unicodedata.bidirectional(piece.text[0]) not in ("R", "AL")
    if abs(rise) > NEXT_LINE * size or backwards:
        return False
    marked = gap < 3 * size and MARKER.fullmatch(run.text) and not is_figure(piece.text)
    steps = gap / (MONO_WIDTH * size)
    in_code = run.mono and piece.mono and abs(steps - round(steps)) < 0.1  # A whole number of spaces.
    if run.text in CURRENCIES and gap < 8 * size and is_figure(piece.text):  # Accounts set the sign apart.
        run.text, run.right = run.text + piece.text, piece.right
        return True
    wide = COLUMN_GAP * size * (1.4 if run.text[-1:] in ".:?!," else 1)  # Justified text stretches more there.
    is_column = gap > wide or (
        gap > FIGURE_GAP * size and not piece.mono and (piece.text in CURRENCIES or is_figure(piece.text))
    )
    if is_column and not marked and not in_code:
        return False
    small = piece.size < 0.9 * run.size and gap < 0.2 * size
    if small and rise > 0.15 * size:
        run.text += layout.raised(run.text, piece.text)
    elif small and rise < -0.05 * size:
        run.text += layout.lowered(run.text, piece.text)
    else:
        spaces = max(1, round(steps)) if in_code else 1
        if run.size < 0.9 * piece.size and len(run.text) < 4:  # It began with a note's number.
            run.size, run.y, spaced, gap = piece.size, piece.y, True, size
        run.text += " " * spaces * (spaced and abs(gap) > 0.08 * size) + piece.text
        run.bold, run.mono = run.bold and piece.bold, run.mono and piece.mono
    run.left, run.right = min(run.left, piece.left), max(run.right, piece.right)
    return True
