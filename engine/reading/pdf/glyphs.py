"""The words of a PDF page, with where each stands. Each question to PDFium is slow, so few letters are asked about."""

import ctypes
import math
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import pypdfium2.raw as pdfium

from engine.reading.pdf.drawing import ADDRESS, INT, by_address
from engine.reading.pdf.fonts import font_style, legible
from engine.reading.pdf.leftward import leftward_lines, logical_line, logical_word
from engine.reading.pdf.ruling import PageRuling, Stroke
from engine.reading.pdf.runs import LINE_END_HYPHEN, RIGHT_TO_LEFT, WordRun, turned

# A row of dots is a word of its own.
WORD = re.compile(rf"\.(?: ?\.){{3,}}+|(?:[^\s.{LINE_END_HYPHEN}]++|\.(?!\.\.\.))++{LINE_END_HYPHEN}?")
ORDINARY = re.compile(r"[A-Za-z]+[a-z][,.;:]?")
LAST_DIGIT = re.compile(r"[0-9](?=\D*$)")
ORIGIN = by_address(pdfium.FPDFText_GetCharOrigin, INT, INT, ADDRESS, ADDRESS)
LOOSE_BOX = by_address(pdfium.FPDFText_GetLooseCharBox, INT, INT, ADDRESS)
OWNER = by_address(pdfium.FPDFText_GetTextObject, ADDRESS, INT)


class Glyphs:
    def __init__(self, textpage: Any) -> None:
        self.page = textpage.raw
        self.strikes: dict[WordRun, list[Stroke]] = {}
        self.box, self.matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self.x, self.y = ctypes.c_double(), ctypes.c_double()
        self.address = ctypes.cast(self.page, ADDRESS).value
        self.to_x, self.to_y, self.to_box = map(ctypes.addressof, (self.x, self.y, self.box))
        self.name = ctypes.create_string_buffer(200)
        self.styles: dict[int, tuple[float, int, bool, bool, bool]] = {}
        count = textpage.count_chars()
        text = textpage.get_text_range(errors="replace")
        if len(text) != count:  # PDFium left some out, so positions would not match.
            text = "".join(chr(min(pdfium.FPDFText_GetUnicode(self.page, n), 0x10FFFF)) for n in range(count))
        self.text: str = text.replace("\x02", LINE_END_HYPHEN).replace("\xad", "-")  # In a PDF it is drawn.

    def words(self, ruling: PageRuling) -> Iterator[WordRun]:
        """Each word, cut where its baseline shifts. What is struck out keeps its place, and has no text."""
        spans: dict[WordRun, tuple[int, int, bool]] = {}
        word = None
        for match in WORD.finditer(self.text):
            start, end = match.span()
            like = word and ORDINARY.fullmatch(match[0]) and self.word_like(word, start, end)
            spans[word := like or self.word(start, end)] = start, end, bool(like)
        # A damaged file can put a word at no finite place.
        spans = {word: span for word, span in spans.items() if abs(word.left) + abs(word.right) + abs(word.y) < 1e9}
        self.strikes = ruling.strikes(spans)
        leftward = leftward_lines(self.text)
        for line, words in groupby(spans.items(), lambda item: leftward.get(item[1][0])):
            if line is not None:
                yield from logical_line([self.leftward_word(word, start, end) for word, (start, end, _) in words])
                continue
            for word, (start, end, is_level) in words:
                if word not in self.strikes and (is_level or self.is_plain(word, start, end)):
                    yield word
                elif RIGHT_TO_LEFT.search(word.text):
                    yield self.leftward_word(word, start, end)
                else:
                    yield from self.pieces(word, start, end)

    def style(self, index: int) -> tuple[float, int, bool, bool, bool]:
        """The size, the turn, and whether the font is bold, monospaced or for formulas."""
        page, matrix = self.page, self.matrix
        owner = OWNER(self.address, index)
        if owner not in self.styles:
            pdfium.FPDFText_GetMatrix(page, index, matrix)
            size = abs(pdfium.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d)
            pdfium.FPDFText_GetFontInfo(page, index, self.name, len(self.name), None)
            turn = (1 if matrix.b > 0 else 3) if abs(matrix.b) > abs(matrix.a) else 2 * (matrix.a < 0)
            self.styles[owner] = (size if 0.01 < size < 1e4 else 1, turn, *font_style(self.name.value))
        return self.styles[owner]

    def origin(self, index: int, turn: int) -> tuple[float, float]:
        ORIGIN(self.address, index, self.to_x, self.to_y)
        return turned(self.x.value, self.y.value, turn) if turn else (self.x.value, self.y.value)

    def edges(self, index: int, turn: int) -> tuple[float, float]:
        box = self.box
        LOOSE_BOX(self.address, index, self.to_box)
        if turn % 2:
            return (box.bottom, box.top) if turn == 1 else (-box.top, -box.bottom)
        return (-box.right, -box.left) if turn else (box.left, box.right)

    def word(self, start: int, end: int) -> WordRun:
        size, turn, bold, mono, is_math = self.style(start)
        x, y = self.origin(start, turn)
        text = self.text[start:end]
        if not (text.isascii() and text.isprintable()):
            text = legible(text, is_math)
        drawn, right = self.text.startswith(" \r", end), self.edges(end - 1, turn)[1] - self.lean(end) * size
        return WordRun(text, x, right, y, size, bold, mono, is_math, turn, True, drawn)

    def word_like(self, last: WordRun, start: int, end: int) -> WordRun | None:
        """Most words go on from the last in its plain type, and two questions are enough to tell."""
        if last.bold or last.mono or last.math or last.turn:
            return None
        ORIGIN(self.address, start, self.to_x, self.to_y)
        left, size, box = self.x.value, last.size, self.box
        if self.y.value != last.y or not 0.1 * size < left - last.right < 0.6 * size:
            return None
        LOOSE_BOX(self.address, end - 1, self.to_box)
        right, bottom, top, word = box.right, box.bottom, box.top, self.text[start:end]
        if not (0 < right - left < size * (end - start) and bottom < last.y < top < last.y + 1.3 * size):
            return None
        if top - bottom < 0.85 * size or last.text.isupper():  # Small capitals may open a paragraph.
            return None
        return WordRun(word, left, right - self.lean(end) * size if word[-1] == "f" else right, last.y, size)

    def lean(self, end: int) -> float:
        """An italic f leans over the space after it."""
        return 0.1 * (self.text.startswith("f ", end - 1) and not pdfium.FPDFText_IsGenerated(self.page, end))

    def is_plain(self, word: WordRun, start: int, end: int) -> bool:
        """Whether its letters stand level, close together and unstruck, as far as its ends show."""
        if not 0 <= word.right - word.left <= 1.1 * word.size * (end - start):
            return False
        if end - start > 1 and abs(self.origin(end - 1, word.turn)[1] - word.y) > 0.5:
            return False
        if not word.text.isascii() and RIGHT_TO_LEFT.search(word.text):
            return False
        if (word.text[:-1].isalpha() and not word.text[-1].isdigit()) or word.text[:2] == "..":
            return True
        digit = LAST_DIGIT.search(self.text, start, end)
        if digit and self.superior_rise(digit.start()):
            return False
        inner = (n for n in range(start + 1, end - 1) if self.text[n].isalnum())
        return all(abs(self.origin(n, word.turn)[1] - word.y) <= 0.5 for n in inner)

    def superior_rise(self, index: int) -> float:
        """Some fonts have raised figures of their own, which claim the baseline and size of the text."""
        size, turn, *_ = self.style(index)
        if turn or self.text[index] not in "0123456789":
            return 0
        other, top = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharBox(self.page, index, other, other, self.y, top)
        bottom = self.y.value
        rise = bottom - self.origin(index, 0)[1]
        return rise if 0.65 * size > rise > 0.4 * (top.value - bottom) > 0.1 * size else 0

    def pieces(self, word: WordRun, start: int, end: int) -> Iterator[WordRun]:
        places = [self.origin(index, word.turn) for index in range(start, end)]
        if runs_down(word, places):
            word.left, word.right, word.y = -places[0][1] - word.size, -places[-1][1], places[0][0]
            word.turn = 3
            yield word
            return
        rises = [self.superior_rise(index) for index in range(start, end)]
        struck = self.struck(word, start, end)
        first = 0
        for n in range(1, len(places) + 1):
            if n < len(places) and struck[n] == struck[first] and bool(rises[n]) == bool(rises[first]):
                apart = places[n][0] - places[n - 1][0] > 1.5 * word.size
                if not apart and abs(places[n][1] - places[first][1]) <= 0.5:
                    continue
            piece = self.word(start + first, start + n)
            piece.spaced = not first or places[first][0] - places[first - 1][0] > 1.5 * word.size
            if rises[first]:
                piece.y, piece.size = piece.y + rises[first], 0.6 * piece.size
            if struck[first]:
                piece.text = ""
            yield piece
            first = n

    def struck(self, word: WordRun, start: int, end: int) -> list[bool]:
        """For each letter. A line that ends in the middle of one, or that underlines raised ones, strikes nothing."""
        struck = [False] * (end - start)
        for line in self.strikes.get(word, ()):
            edges = [self.edges(index, 0) for index in range(start, end)]
            borders = [side for pair in edges for side in pair]
            inside = (x for x in line[1:] if word.left + 0.3 * word.size < x < word.right - 0.3 * word.size)
            if all(min(abs(x - border) for border in borders) < 0.08 * word.size + 0.6 for x in inside):
                for n, (left, right) in enumerate(edges):
                    above = line.at > self.origin(start + n, 0)[1] + 0.1 * word.size
                    struck[n] |= above and line.start < (left + right) / 2 < line.end
        return struck

    def leftward_word(self, word: WordRun, start: int, end: int) -> WordRun:
        edges = [self.edges(index, word.turn) for index in range(start, end)]
        text = "" if all(self.struck(word, start, end)) else logical_word(self.text[start:end], edges)
        word.text, word.left, word.right = legible(text, False), min(edges)[0], max(right for _, right in edges)
        return word


def runs_down(word: WordRun, places: list[tuple[float, float]]) -> bool:
    """Whether upright letters stand one under another, as in vertical Japanese."""
    (x, y), (last_x, last_y) = places[0], places[-1]
    steps = len(places) - 1
    return steps > 1 and not word.turn and abs(x - last_x) < 0.7 * word.size and y - last_y > 0.7 * word.size * steps
