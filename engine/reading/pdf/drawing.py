"""What a PDF page draws besides text: lines, shading and pictures."""

import ctypes
from collections.abc import Iterator
from itertools import pairwise, repeat
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from engine.reading.pdf.ruling import Box, PageRuling, Stroke

Colour = tuple[int, int, int]
THIN = 4.1  # Points. A thicker bar is a shaded box.
MOST_SHAPES = 20_000  # On a page. More make a map or a plot, whose lines rule no table.
MOST_SEGMENTS = 4_000
DEEPEST = 8  # Groups within groups.
ADDRESS, INT = ctypes.c_void_p, ctypes.c_int


def by_address(function: Any, result: Any, *arguments: Any) -> Any:
    """A function of PDFium that takes plain addresses, and so half the time. For those called for each word."""
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, ADDRESS, *arguments))


PAGE_OBJECT = by_address(pdfium.FPDFPage_GetObject, ADDRESS, INT)
MEMBER = by_address(pdfium.FPDFFormObj_GetObject, ADDRESS, ctypes.c_ulong)
OBJECT_TYPE = by_address(pdfium.FPDFPageObj_GetType, INT)


class Drawing:
    def __init__(self, page: Any) -> None:
        self.across: list[Stroke] = []
        self.down: list[Stroke] = []
        self.shades: list[Box] = []
        self.sketches: list[Box] = []
        self.pictures: list[Box] = []
        self.shapes = self.curved = 0
        self.longest = max(page.get_size())
        self.last_text = 0
        self.sides = [ctypes.c_float() for _ in range(4)]
        count = pdfium.FPDFPage_CountObjects(page.raw)
        self.tints: set[tuple[Colour, int, int]] = set()  # Each shade by its bottom and top, and by its two sides.
        self.strips: list[tuple[Box, Colour]] = []
        self.add(map(PAGE_OBJECT, repeat(ctypes.cast(page.raw, ADDRESS).value), range(count)), None, 0)
        for box, colour in self.strips:
            ends = (box.bottom, box.top) if box.top - box.bottom > box.right - box.left else (box.left, box.right)
            # Or else it is the shading of a narrow cell.
            if (colour, round(ends[0]), round(ends[1])) not in self.tints or max(colour) < 100:
                self.add_bar(box)

    def ruling(self) -> PageRuling:
        return PageRuling(self.across, self.down, self.shades, self.sketches)

    def has_unseen_text(self) -> bool:
        """As a scanner's own OCR leaves it, over the picture of the page."""
        mode = pdfium.FPDFTextObj_GetTextRenderMode(ctypes.cast(self.last_text, pdfium.FPDF_PAGEOBJECT))
        return bool(mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)

    def add(self, addresses: Iterator[int], outer: Any, depth: int) -> None:
        for address in addresses:
            if (kind := OBJECT_TYPE(address)) == pdfium.FPDF_PAGEOBJ_TEXT:
                self.last_text = address
                continue
            thing = ctypes.cast(address, pdfium.FPDF_PAGEOBJECT)
            if kind == pdfium.FPDF_PAGEOBJ_FORM and depth < DEEPEST:
                members = map(MEMBER, repeat(address), range(pdfium.FPDFFormObj_CountObjects(thing)))
                self.add(members, matrix_of(thing, outer), depth + 1)
            elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                if (box := self.bounds(thing, outer)) and not self.add_bar(box):
                    self.pictures.append(box)
            elif kind == pdfium.FPDF_PAGEOBJ_PATH and self.shapes < MOST_SHAPES:
                self.shapes += 1
                if box := self.bounds(thing, outer):
                    self.add_path(thing, box, outer)

    def bounds(self, thing: Any, outer: Any) -> Box | None:
        left, bottom, right, top = self.sides
        if not pdfium.FPDFPageObj_GetBounds(thing, left, bottom, right, top):
            return None
        box = Box(left.value, bottom.value, right.value, top.value)
        if self.sketches and is_cropped(thing, box):  # Asking is slow, and plain pages hide nothing so.
            return None
        box = Box(*outer.on_rect(*box)) if outer else box
        return box if 0 <= box.area < 1e12 else None

    def add_bar(self, box: Box) -> bool:
        """Takes a thin box for a line. A dot is a piece of a line either way."""
        left, bottom, right, top = box
        if max(right - left, top - bottom) > 2 * self.longest:  # It is cropped, or meant for another page.
            return False
        if flat := top - bottom < THIN:
            self.across.append(Stroke((top + bottom) / 2, left, right))
        if upright := right - left < THIN:
            self.down.append(Stroke((left + right) / 2, bottom, top))
        return flat or upright

    def add_path(self, path: Any, box: Box, outer: Any) -> None:
        thickness = min(box.right - box.left, box.top - box.bottom)
        fill, stroked = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDFPath_GetDrawMode(path, fill, stroked)
        if thickness < THIN:
            self.strips.append((box, (0, 0, 0) if stroked.value else fill_colour(path)))
            return
        count = pdfium.FPDFPath_CountSegments(path)
        if fill.value and count <= 5:
            colour, (left, bottom, right, top) = fill_colour(path), map(round, box)
            self.tints |= {(colour, bottom, top), (colour, left, right)}
            self.shades += [box] * (min(colour) <= 250)
        if not (stroked.value or (fill.value and count > 5)) or count > MOST_SEGMENTS:
            return
        pdfium.FPDFPageObj_GetStrokeWidth(path, self.sides[0])
        if stroked.value and count == 2 and self.sides[0].value > THIN:  # A band, drawn as a thick line.
            return
        self.shapes += count // 10
        outlines = straight_outlines(path, count, matrix_of(path, outer))
        self.curved += count * (not outlines)
        sides = (side for points in outlines for side in pairwise(points))
        if not outlines or any(min(abs(x - far_x), abs(y - far_y)) > THIN for (x, y), (far_x, far_y) in sides):
            self.sketches.append(box)
            return
        for points in outlines:
            for part in pairwise(points) if stroked.value else [points]:
                xs, ys = zip(*part, strict=True)
                self.add_bar(Box(min(xs), min(ys), max(xs), max(ys)))


def matrix_of(thing: Any, outer: Any) -> Any:
    raw = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(thing, raw)
    matrix = PdfMatrix.from_raw(raw)
    return matrix.multiply(outer) if outer else matrix


def is_cropped(thing: Any, box: Box) -> bool:
    """Whether a crop hides it, as it does the rest of a drawing of which a part was placed."""
    clip, x, y = pdfium.FPDFPageObj_GetClipPath(thing), ctypes.c_float(), ctypes.c_float()
    for number in range(pdfium.FPDFClipPath_CountPaths(clip)):
        corners = []
        if (count := pdfium.FPDFClipPath_CountPathSegments(clip, number)) in (4, 5):
            for n in range(0, count - 1, 2):
                pdfium.FPDFPathSegment_GetPoint(pdfium.FPDFClipPath_GetPathSegment(clip, number, n), x, y)
                corners.append((x.value, y.value))
            (left, right), (bottom, top) = map(sorted, zip(*corners, strict=True))
            if box.left > right + 1 or box.right < left - 1 or box.bottom > top + 1 or box.top < bottom - 1:
                return True
    return False


def fill_colour(path: Any) -> Colour:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    pdfium.FPDFPageObj_GetFillColor(path, red, green, blue, alpha)
    return (red.value, green.value, blue.value) if alpha.value else (255, 255, 255)


def straight_outlines(path: Any, count: int, matrix: Any) -> list[list[tuple[float, float]]]:
    """The corners of each part of a path; none if it has a curve."""
    outlines: list[list[tuple[float, float]]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for number in range(count):
        segment = pdfium.FPDFPath_GetPathSegment(path, number)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        if kind == pdfium.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == pdfium.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        outlines[-1].append(matrix.on_point(x.value, y.value))
    return outlines
