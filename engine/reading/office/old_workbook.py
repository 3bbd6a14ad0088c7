"""Excel 97-2003 workbooks. anydoc would lose their exponents, and keep what is struck out."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd  # type: ignore[import-untyped]

from engine.reading import layout
from engine.reading.addresses import file_name
from engine.reading.decoding import RawDocument
from engine.reading.errors import Unreadable
from engine.reading.office.number_formats import BUILT_IN, formatted
from engine.reading.office.signs import ESCAPEMENTS, in_font
from engine.reading.office.workbook import BYTES_PER_CELL, ShownCells, sheet_text
from engine.reading.stopping import ReadingStopped, stop_if_unwanted
from store.records.evidence import Page


def read_old_workbook(streams: Any, raw: RawDocument) -> Page:
    try:
        data = streams.openstream("Workbook" if streams.exists("Workbook") else "Book").read()
        book = xlrd.open_workbook(
            file_contents=data or b"\0", logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
        )
        cells = OldSheetCells(book, raw)
        text = layout.join(sheet_text(name, cells.rows(number)) for number, name in enumerate(book.sheet_names()))
    except (Unreadable, ReadingStopped, MemoryError):
        raise
    except Exception as error:  # xlrd has no error of its own for most damage.
        is_locked = "encrypted" in str(error)
        raise Unreadable("protected by a password" if is_locked else "damaged file (its cells are not valid)") from None
    return Page(raw.url, file_name(raw.url), text)


class OldSheetCells(ShownCells):
    def __init__(self, book: Any, raw: RawDocument) -> None:
        super().__init__(raw, book.datemode)
        self.book, self.codes = book, BUILT_IN | {each.format_key: each.format_str for each in book.format_list}

    def rows(self, number: int) -> Iterator[list[str]]:
        sheet = self.book.sheet_by_index(number)
        self.book.unload_sheet(number)
        rows: dict[int, list[str]] = {}
        for down in range(sheet.nrows):
            stop_if_unwanted()
            rows[down] = [self.text(sheet, down, across) for across in range(sheet.row_len(down))]
            self.spend(BYTES_PER_CELL * (1 + len(rows[down])) + sum(map(len, rows[down])))
        for top, bottom, left, right in sheet.merged_cells:
            self.merge(rows, (top, left), (bottom - 1, right - 1))
        hidden = ({n for n, line in lines.items() if line.hidden} for lines in (sheet.rowinfo_map, sheet.colinfo_map))
        return self.shown({} if sheet.visibility else rows, *hidden)

    def text(self, sheet: Any, down: int, across: int) -> str:
        if (value := sheet.cell_value(down, across)) == "":
            return ""
        kind, fonts = sheet.cell_type(down, across), self.book.font_list
        style = self.book.xf_list[sheet.cell_xf_index(down, across)]
        if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            value = formatted(value, self.codes.get(style.format_key, ""), self.epoch)
        elif kind != xlrd.XL_CELL_TEXT:
            value = xlrd.error_text_from_code[value] if kind == xlrd.XL_CELL_ERROR else str(bool(value)).upper()
        if not (changes := sheet.rich_text_runlist_map.get((down, across))):
            return "" if fonts[style.font_index].struck_out else str(value)
        starts = pairwise([(0, style.font_index), *changes, (len(value), 0)])
        runs = ((value[start:end], fonts[font]) for (start, font), (end, _) in starts if not fonts[font].struck_out)
        return layout.styled((in_font(text, font.name), ESCAPEMENTS.get(font.escapement, 0)) for text, font in runs)
