"""Excel and OpenDocument workbooks."""

import io
import zipfile
from datetime import datetime, time

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from engine.reading import layout
from engine.reading.addresses import file_name
from engine.reading.errors import Unreadable
from engine.reading.formats.sheet_survey import survey
from engine.reading.grids import sheet_blocks
from store.records.evidence import Page
from store.records.options import Limits


def read_workbook(data: bytes, package: zipfile.ZipFile | None, url: str, limits: Limits) -> Page:
    units = survey(package, limits) if package else {}
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise Unreadable("protected by a password") from None
    blocks = []
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        top, left = sheet.start or (0, 0)
        unit_at = units.get(about.name, {})
        rows = [
            [cell_text(value, *unit_at.get((down, across), ())) for across, value in enumerate(row, left)]
            for down, row in enumerate(sheet.to_python(), top)
        ]
        for (first_row, first_column), (last_row, last_column) in sheet.merged_cell_ranges or ():
            fill_merged(rows, range(first_row - top, last_row - top + 1), first_column - left, last_column - left)
        if text := layout.join(sheet_blocks(rows)):
            blocks += [layout.heading(1, about.name), text]
    return Page(url, file_name(url), layout.join(blocks))


def fill_merged(rows: list[list[str]], covered: range, first: int, last: int) -> None:
    if not (0 <= covered[0] < len(rows) and 0 <= first < len(rows[0])):
        return
    text = rows[covered[0]][first]
    if first == 0 and last > 0 and sum(map(bool, rows[covered[0]])) == 1:
        return  # A title across the sheet.
    for row in rows[covered.start : covered.stop]:
        row[first : last + 1] = [text] * len(row[first : last + 1])


def cell_text(value: object, percent: bool = False, currency: str = "") -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        # Excel keeps 15 digits; what lies beyond is binary noise.
        figure = f"{value * 100:.12g}%" if percent else f"{value:.15g}"
        sign, digits = ("-", figure[1:]) if value < 0 else ("", figure)
        return f"{figure} {currency}" if currency.isalpha() else f"{sign}{currency}{digits}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)
