"""Binary Excel workbooks (.xlsb). Record numbers and layouts are those of Microsoft's [MS-XLSB]."""

import posixpath
import struct
import zipfile
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from engine.reading import layout
from engine.reading.decoding import RawDocument
from engine.reading.errors import Unreadable
from engine.reading.office.number_formats import BUILT_IN, formatted
from engine.reading.office.package import xml_part
from engine.reading.office.signs import ESCAPEMENTS, in_font
from engine.reading.office.workbook import BYTES_PER_CELL, ShownCells, sheet_text
from engine.reading.stopping import stop_if_unwanted
from store.records.evidence import Page

ROW, SHARED_STRING, FONT, FORMAT, STYLE, COLUMNS, OPTIONS, SHEET, MERGED = 0, 19, 43, 44, 47, 60, 153, 156, 176
BEGIN_CELL_STYLES, END_CELL_STYLES = 617, 618
# What a cell's record holds. 8 to 11 are results of formulas, and 12 to 18 leave out the column, which is the next.
CELLS = {
    1: "blank", 2: "packed", 3: "error", 4: "truth", 5: "number", 6: "text", 7: "shared", 62: "rich",
    8: "text", 9: "number", 10: "truth", 11: "error",
    12: "blank", 13: "packed", 14: "error", 15: "truth", 16: "number", 17: "text", 18: "shared",
}  # fmt: skip
ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!"}
LAST_ROW, LAST_COLUMN = 1_048_575, 16_383


class Font(NamedTuple):
    name: str
    shift: int
    is_struck: bool


def read_binary_workbook(package: zipfile.ZipFile, raw: RawDocument) -> Page:
    targets = {rel.get("Id"): rel.get("Target", "") for rel in xml_part(package, "xl/_rels/workbook.bin.rels")}
    blocks = []
    try:
        book = [record for record in records(package, "xl/workbook.bin") if record[0] in (OPTIONS, SHEET)]
        cells = BinarySheetCells(package, raw, any(kind == OPTIONS and body[0] & 1 for kind, body in book))
        for kind, body in book:
            if kind == SHEET and not any(body[:4]):  # It is not hidden.
                link, end = string_at(body, 8)
                part = posixpath.normpath(posixpath.join("/xl", targets.get(link, "")))[1:]
                blocks.append(sheet_text(string_at(body, end)[0], cells.rows(part)))
    except (struct.error, IndexError):
        raise Unreadable("damaged file (a cell's place or value is not valid)") from None
    return Page(raw.url, "", layout.join(blocks))


def records(package: zipfile.ZipFile, name: str) -> Iterator[tuple[int, bytes]]:
    data = package.read(name) if name in package.namelist() else b""
    at = 0
    while at < len(data):
        stop_if_unwanted()
        kind, at = number_at(data, at)
        size, at = number_at(data, at)
        yield kind, data[at : (at := at + size)]


def number_at(data: bytes, at: int) -> tuple[int, int]:
    """A number of seven bits a byte, and where it ends."""
    number = 0
    for place in range(4):
        number |= (data[at + place] & 0x7F) << 7 * place
        if data[at + place] < 0x80:
            break
    return number, at + place + 1


def string_at(body: bytes, at: int) -> tuple[str, int]:
    end = at + 4 + 2 * struct.unpack_from("<I", body, at)[0]
    return body[at + 4 : end].decode("utf-16-le", "replace"), end


def unpacked(value: bytes) -> float:
    """Thirty bits are a whole number or the start of a float, and either may be in hundredths."""
    [bits] = struct.unpack_from("<i", value)
    number = bits >> 2 if bits & 2 else struct.unpack("<d", struct.pack("<4xi", bits & ~3))[0]
    return float(number / 100 if bits & 1 else number)


class BinarySheetCells(ShownCells):
    def __init__(self, package: zipfile.ZipFile, raw: RawDocument, from_1904: bool) -> None:
        super().__init__(raw, from_1904)
        self.package = package
        self.fonts: list[Font] = []
        self.styles: list[tuple[str, Font]] = []
        codes, is_for_cells = dict(BUILT_IN), False
        for kind, body in records(package, "xl/styles.bin"):
            if kind == FONT:
                self.fonts.append(Font(string_at(body, 21)[0], ESCAPEMENTS.get(body[6], 0), bool(body[2] & 8)))
            elif kind == FORMAT:
                codes[int.from_bytes(body[:2], "little")] = string_at(body, 2)[0]
            elif kind == STYLE and is_for_cells:
                code, font = struct.unpack_from("<2xHH", body)
                self.styles.append((codes.get(code, ""), self.fonts[font]))
            is_for_cells = kind == BEGIN_CELL_STYLES or (is_for_cells and kind != END_CELL_STYLES)
        self.strings = [body for kind, body in records(package, "xl/sharedStrings.bin") if kind == SHARED_STRING]

    def rows(self, part: str) -> Iterator[list[str]]:
        rows: dict[int, list[str]] = {}
        hidden_rows, hidden_columns, down, across = set[int](), set[int](), 0, -1
        for kind, body in records(self.package, part):
            if kind in CELLS:
                across, body = (across + 1, body) if 12 <= kind <= 18 else (struct.unpack_from("<I", body)[0], body[4:])
                if text := self.text(CELLS[kind], int.from_bytes(body[:3], "little"), body[4:]):
                    line = rows.setdefault(down, [])
                    gap = max(0, min(across, LAST_COLUMN) - len(line))
                    self.spend(BYTES_PER_CELL * (gap + 1) + len(text))
                    line += [""] * gap + [text]
            elif kind == ROW:
                down, across = struct.unpack_from("<I", body)[0], -1
                if body[11] & 0x10:
                    hidden_rows.add(down)
            elif kind == COLUMNS and body[16] & 1:
                first, last = struct.unpack_from("<II", body)
                self.spend(len(columns := range(first, min(last, LAST_COLUMN) + 1)))
                hidden_columns.update(columns)
            elif kind == MERGED:
                top, bottom, left, right = struct.unpack_from("<4I", body)
                self.merge(rows, (top, left), (min(bottom, LAST_ROW), min(right, LAST_COLUMN)))
        return self.shown(rows, hidden_rows, hidden_columns)

    def text(self, holds: str, style: int, value: bytes) -> str:
        code, font = self.styles[style] if style < len(self.styles) else ("", Font("", 0, is_struck=False))
        if holds in ("shared", "rich"):
            return self.rich_text(
                self.strings[struct.unpack_from("<I", value)[0]] if holds == "shared" else value, font
            )
        if font.is_struck or holds == "blank":
            return ""
        match holds:
            case "text":
                return string_at(value, 0)[0]
            case "truth":
                return str(bool(value[0])).upper()
            case "error":
                return ERRORS.get(value[0], "#N/A")
        return formatted(unpacked(value) if holds == "packed" else struct.unpack_from("<d", value)[0], code, self.epoch)

    def rich_text(self, body: bytes, font: Font) -> str:
        """`font` is the cell's, which holds until the text names another."""
        text, end = string_at(body, 1)
        if not body[0] & 1:
            return "" if font.is_struck else text
        [count] = struct.unpack_from("<I", body, end)
        changes = [(start, self.fonts[n]) for start, n in struct.iter_unpack("<HH", body[end + 4 :][: 4 * count])]
        self.spend(len(body))
        # The runs begin at counts of UTF-16 units, not of characters.
        units = body[5:end]
        spans = pairwise([(0, font), *sorted(changes), (end, font)])
        runs = ((units[2 * start : 2 * stop], each) for (start, each), (stop, _) in spans if not each.is_struck)
        return layout.styled((in_font(run.decode("utf-16-le", "replace"), each.name), each.shift) for run, each in runs)
