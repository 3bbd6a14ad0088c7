"""Looks over a workbook before Calamine loads it: for sizes that would end the process, and for units."""

import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from engine.reading.errors import Unreadable, over_limit
from engine.reading.stopping import stop_if_unwanted
from store.records.options import Limits

BYTES_PER_CELL = 40  # Calamine fills the whole rectangle between the farthest cells.
BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
# In a format, [$€-407] is the euro with a locale, and [$-407] a locale alone.
CURRENCY = re.compile(r"(?<!\[)[$€£¥₹₩]|(?<=\")[A-Z]{3}(?= ?\")|(?<=\[\$)[A-Z]{3}")


class Unit(NamedTuple):
    """What a cell's format adds to the meaning of its number."""

    percent: bool = False
    currency: str = ""


def survey(package: zipfile.ZipFile, limits: Limits) -> dict[str, dict[tuple[int, int], Unit]]:
    """The units of each sheet's cells, which Calamine does not report. Refuses a sheet that spans too many cells."""
    if "xl/workbook.bin" in package.namelist():
        raise Unreadable("a binary workbook; save it as .xlsx")
    check_open_document(package, limits)
    strings = elements(package, "xl/sharedStrings.xml", "si")
    shared = {str(n): len(etree.tostring(each, method="text", encoding="unicode")) for n, each in enumerate(strings)}
    characters = 0
    styles = style_units(xml_part(package, "xl/styles.xml"))
    targets = {rel.get("Id"): rel.get("Target", "") for rel in xml_part(package, "xl/_rels/workbook.xml.rels")}
    found: dict[str, dict[tuple[int, int], Unit]] = {}
    for sheet in xml_part(package, "xl/workbook.xml").iter("{*}sheet"):
        target = next(targets[str(value)] for name, value in sheet.items() if str(name).endswith("}id"))
        units = found[sheet.get("name", "")] = {}
        height = width = down = 0
        for row in elements(package, target[1:] if target.startswith("/") else f"xl/{target}", "row"):
            down, across = int(row.get("r", down + 1)), 0
            for cell in row:
                down, across = position(cell.get("r", "")) or (down, across + 1)
                if len(cell):
                    height, width = max(height, down), max(width, across)
                    if cell.get("t") == "s":
                        characters += shared.get(cell.findtext("{*}v", ""), 0)
                    elif unit := styles.get(cell.get("s", "")):
                        units[down - 1, across - 1] = unit
            check_size(height, width, characters, limits)
    return found


def position(name: str) -> tuple[int, int] | None:
    """The row and column of a name such as AB12, from 1."""
    letters = name.rstrip("0123456789")
    return (int(name[len(letters) :]), column_number(letters)) if letters.isalpha() and letters != name else None


@lru_cache(maxsize=1024)
def column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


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


def elements(package: zipfile.ZipFile, name: str, tag: str) -> Iterator[etree._Element]:
    if name in package.namelist():
        with package.open(name) as stream:
            for _, element in etree.iterparse(stream, tag=f"{{*}}{tag}", resolve_entities=False):
                stop_if_unwanted()
                yield element
                element.clear()


def check_size(height: int, width: int, characters: int, limits: Limits) -> None:
    if height * width * BYTES_PER_CELL + characters > max(limits.file_bytes, 10_000_000):
        what = (
            "too large when unpacked"
            if characters > limits.file_bytes / 2
            else f"a sheet of {height:,} by {width:,} cells"
        )
        raise over_limit(what, "file_bytes", limits.file_bytes)


def check_open_document(package: zipfile.ZipFile, limits: Limits) -> None:
    """OpenDocument says how often a row or cell repeats. Its sheets are measured as one."""
    height = width = down = characters = 0
    sheet = None
    for row in elements(package, "content.xml", "table-row"):
        if (parent := next(row.iterancestors("{*}table"))) is not sheet:
            sheet, down = parent, height
        rows, across = repeats(row), 0
        down += rows
        for cell in row:
            across += repeats(cell)
            if len(cell) or any("value" in str(name) for name in cell.attrib):
                height, width = down, max(width, across)
                characters += rows * repeats(cell) * len(etree.tostring(cell, method="text", encoding="unicode"))
        check_size(height, width, characters, limits)


def repeats(element: etree._Element) -> int:
    return next((int(count) for name, count in element.items() if str(name).endswith("-repeated")), 1)


def xml_part(package: zipfile.ZipFile, name: str) -> etree._Element:
    """An empty element if the package has no such part."""
    if name not in package.namelist():
        return etree.Element("none")
    return etree.fromstring(package.read(name), etree.XMLParser(resolve_entities=False))
