"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from datetime import datetime, time
from typing import NamedTuple

from lxml import etree
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from engine.reading import layout
from engine.reading.addresses import file_name
from engine.reading.errors import Unreadable, over_limit
from engine.reading.formats.grids import sheet_blocks
from engine.reading.formats.office import xml_part
from store.records.evidence import Page
from store.records.options import Limits

BYTES_PER_CELL = 40  # Calamine fills the whole rectangle between the farthest cells.
BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
CELL_NAME = re.compile(r"([A-Za-z]+)(\d+)")
# In a format, [$€-407] is the euro with a locale, and [$-407] a locale alone.
CURRENCY = re.compile(r"(?<!\[)[$€£¥₹₩]|(?<=\")[A-Z]{3}(?= ?\")|(?<=\[\$)[A-Z]{3}")


class Unit(NamedTuple):
    """What a cell's format adds to the meaning of its number."""

    percent: bool = False
    currency: str = ""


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


def survey(package: zipfile.ZipFile, limits: Limits) -> dict[str, dict[tuple[int, int], Unit]]:
    """The units of each sheet's cells, which Calamine does not report. Refuses a sheet that spans too many cells."""
    styles = style_units(xml_part(package, "xl/styles.xml"))
    targets = {rel.get("Id"): rel.get("Target", "") for rel in xml_part(package, "xl/_rels/workbook.xml.rels")}
    found: dict[str, dict[tuple[int, int], Unit]] = {}
    for sheet in xml_part(package, "xl/workbook.xml").iter("{*}sheet"):
        target = next(targets[str(value)] for name, value in sheet.items() if str(name).endswith("}id"))
        units = found[sheet.get("name", "")] = {}
        height = width = down = 0
        with package.open(target[1:] if target.startswith("/") else f"xl/{target}") as stream:
            for _, row in etree.iterparse(stream, tag="{*}row", resolve_entities=False):
                down, across = int(row.get("r", down + 1)), 0
                for cell in row:
                    down, across = position(cell.get("r", "")) or (down, across + 1)
                    if len(cell):
                        height, width = max(height, down), max(width, across)
                        if unit := styles.get(cell.get("s")):
                            units[down - 1, across - 1] = unit
                row.clear()
                if height * width * BYTES_PER_CELL > max(limits.file_bytes, 10_000_000):
                    raise over_limit(f"a sheet of {height:,} by {width:,} cells", "file_bytes", limits.file_bytes)
    return found


def position(name: str) -> tuple[int, int] | None:
    if not (match := CELL_NAME.fullmatch(name)):
        return None
    return int(match[2]), sum((ord(letter) - 64) * 26**place for place, letter in enumerate(match[1].upper()[::-1]))


def style_units(styles: etree._Element) -> dict[str, Unit]:
    codes = BUILT_IN_FORMATS | {
        str(each.get("numFmtId")): each.get("formatCode", "") for each in styles.iter("{*}numFmt")
    }
    units = {}
    for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        code = codes.get(style.get("numFmtId", ""), "")
        currency = CURRENCY.search(code)
        unit = Unit("%" in re.sub(r'"[^"]*"|[\\_].', "", code), currency[0] if currency else "")
        if any(unit):
            units[str(number)] = unit
    return units
