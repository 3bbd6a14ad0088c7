"""Excel workbooks, read as a stream: anydoc takes five times the memory, and stops at some 600,000 cells."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from engine.reading import layout
from engine.reading.decoding import RawDocument
from engine.reading.errors import Unreadable, too_large
from engine.reading.grids import sheet_blocks
from engine.reading.office.number_formats import BUILT_IN, EPOCH, EPOCH_1904, formatted
from engine.reading.office.package import attribute, elements, local_name, xml_part
from engine.reading.office.signs import SHIFTS, in_font
from store.records.evidence import Page

CELL_NAME = re.compile(r"\$?([A-Za-z]{1,3})\$?(\d{1,7})")
ESCAPED = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
BYTES_PER_CELL = 8
ON = ("1", "true")


def read_workbook(package: zipfile.ZipFile, raw: RawDocument) -> Page:
    book = xml_part(package, "xl/workbook.xml")
    targets = {rel.get("Id"): rel.get("Target", "") for rel in xml_part(package, "xl/_rels/workbook.xml.rels")}
    blocks = []
    try:
        cells = SheetCells(package, raw, attribute(book.find("{*}workbookPr"), "date1904") in ON)
        for sheet in book.iter("{*}sheet"):
            part = posixpath.normpath(posixpath.join("/xl", targets.get(attribute(sheet, "id"), "")))[1:]
            if sheet.get("state", "visible") == "visible":
                blocks.append(sheet_text(sheet.get("name", ""), cells.rows(part)))
    except (ValueError, IndexError):
        raise Unreadable("damaged file (a cell's place or value is not valid)") from None
    return Page(raw.url, "", layout.join(blocks))


def sheet_text(name: str, rows: Iterator[list[str]]) -> str:
    text = layout.join(sheet_blocks(rows))
    return text and layout.join([layout.heading(1, name), text])


def is_struck(font: Any) -> bool:
    return font is not None and (strike := font.find("{*}strike")) is not None and strike.get("val", "1") in ON


def rich_text(string: Any) -> str:
    """Without the reading aids of Japanese, and without what is struck out."""
    runs = [(string.findtext("{*}t") or "", 0)]
    for run in string.iterfind("{*}r"):
        if not is_struck(run.find("{*}rPr")):
            font, shift = (attribute(run.find(f"{{*}}rPr/{{*}}{name}"), "val") for name in ("rFont", "vertAlign"))
            runs.append((in_font(run.findtext("{*}t") or "", font), SHIFTS.get(shift, 0)))
    text = layout.styled(runs) if runs[1:] else runs[0][0]
    return ESCAPED.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


@lru_cache(maxsize=1024)
def column_number(letters: str) -> int:
    """From 0."""
    return sum((ord(each) - ord("A") + 1) * 26**place for place, each in enumerate(reversed(letters.upper()[:3]))) - 1


class ShownCells:
    """What the sheets of a workbook have in common, in whichever format it is saved."""

    def __init__(self, raw: RawDocument, from_1904: bool) -> None:
        self.limits, self.epoch, self.size = raw.limits, EPOCH_1904 if from_1904 else EPOCH, 0

    def spend(self, size: int) -> None:
        """Shared strings, merged cells and gaps in a row take more room as text than in the file."""
        self.size += size
        if self.size > self.limits.file_bytes:
            raise too_large(self.limits)

    def shown(self, rows: dict[int, list[str]], hidden_rows: set[int], hidden_columns: set[int]) -> Iterator[list[str]]:
        """The rows that are shown, with an empty one for each gap."""
        width, last = max(map(len, rows.values()), default=0), 0
        for down in sorted(rows.keys() | hidden_rows):
            if down > last + 1:
                yield []
            line, last = rows.pop(down, []), down
            if down not in hidden_rows:
                line += [""] * (width - len(line) if width < 100 else 0)
                yield [text for n, text in enumerate(line) if n not in hidden_columns] if hidden_columns else line

    def merge(self, rows: dict[int, list[str]], *corners: tuple[int, int]) -> None:
        (top, left), (bottom, right) = corners
        first = rows.get(top, [])
        if not (text := "".join(first[left : left + 1])):
            return
        if right > left and sum(map(bool, first)) == 1 and not any(rows.get(bottom + 1, [])[:left]):
            return  # A title across the table.
        self.spend(max(0, bottom - top + 1) * (right + 1) * (BYTES_PER_CELL + len(text)))
        for down in range(top, bottom + 1):
            line = rows.setdefault(down, [])
            line += [""] * (right + 1 - len(line))
            line[left : right + 1] = [text] * (right + 1 - left)


class SheetCells(ShownCells):
    def __init__(self, package: zipfile.ZipFile, raw: RawDocument, from_1904: bool) -> None:
        super().__init__(raw, from_1904)
        self.package = package
        self.strings = [rich_text(each) for each in elements(package, "xl/sharedStrings.xml", "si")]
        styles = xml_part(package, "xl/styles.xml")
        stated = styles.iterfind("{*}numFmts/{*}numFmt")
        codes = BUILT_IN | {int(each.get("numFmtId", 0)): each.get("formatCode", "") for each in stated}
        struck = {str(n) for n, font in enumerate(styles.iterfind("{*}fonts/{*}font")) if is_struck(font)}
        # By a style's number, its format; None where its text is struck out.
        self.formats = {
            str(n): None if style.get("fontId") in struck else codes.get(int(style.get("numFmtId", 0)), "")
            for n, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        }

    def rows(self, part: str) -> Iterator[list[str]]:
        rows: dict[int, list[str]] = {}
        hidden_rows, hidden_columns, down = set[int](), set[int](), 0
        for element in elements(self.package, part, "col", "row", "mergeCell"):
            match local_name(element):
                case "row":
                    down = int(element.get("r", down + 1))
                    if element.get("hidden") in ON:
                        hidden_rows.add(down)
                    if line := self.row(element):
                        rows[down] = line
                case "col" if element.get("hidden") in ON:
                    columns = range(int(element.get("min", 1)) - 1, min(int(element.get("max", 0)), 16_384))
                    self.spend(len(columns))
                    hidden_columns.update(columns)
                case "mergeCell" if len(corners := CELL_NAME.findall(element.get("ref", ""))) == 2:
                    self.merge(rows, *((int(down), column_number(across)) for across, down in corners))
        return self.shown(rows, hidden_rows, hidden_columns)

    def row(self, row: Any) -> list[str]:
        line: list[str] = []
        across = -1
        for cell in row:
            across = column_number(name.rstrip("0123456789")) if (name := cell.get("r")) else across + 1
            if len(cell) and (text := self.text(cell)):
                line += [""] * (across - len(line))
                line.append(text)
        self.spend(BYTES_PER_CELL * len(line) + sum(map(len, line)))
        return line

    def text(self, cell: Any) -> str:
        code, kind = self.formats.get(cell.get("s", "0"), ""), cell.get("t", "n")
        last = cell[-1]
        if code is None:
            return ""
        if kind == "inlineStr":
            return rich_text(last)
        if not (value := last.text if last.tag.endswith("}v") else cell.findtext("{*}v")):
            return ""
        if kind == "n":
            return formatted(float(value), code, self.epoch)
        return self.strings[int(value)] if kind == "s" else str(value in ON).upper() if kind == "b" else str(value)
