"""Prepares an OpenDocument text, sheet or presentation for conversion, so that it reads as it is shown."""

import copy
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from engine.reading.errors import Unreadable, over_limit
from engine.reading.formulas import OBJECT, from_mathml
from engine.reading.office.package import attribute, local_name, repacked, xml_part
from engine.reading.office.signs import NEW_PAGE, TITLE, in_font, shifted
from engine.reading.stopping import stop_if_unwanted
from store.records.options import Limits

TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
NOT_SHOWN = ("annotation", "table-of-content", "ruby-text")
FURNITURE = ("page-number", "footer", "header", "date-time")
LOOKS = ("text-position", "display", "font-name", "font-family")
STRIKES = ("text-line-through-style", "text-line-through-type")  # Calc gives only the second for part of a cell.
HIDDEN = ("collapse", "filter")

Look = dict[str, str]


def prepared_open_document(package: zipfile.ZipFile, limits: Limits) -> bytes:
    if xml_part(package, "META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise Unreadable("protected by a password")
    content = xml_part(package, "content.xml")
    looks = style_looks(xml_part(package, "styles.xml"), content)
    etree.strip_elements(content, *(f"{{*}}{name}" for name in NOT_SHOWN), with_tail=False)
    for frame in list(content.iter(f"{DRAW}frame")):
        prepare_frame(frame, package)
    for table in content.iterfind("{*}body/{*}spreadsheet/{*}table"):
        prepare_sheet(table, looks)
    for body in content.iterfind("{*}body"):
        prepare_text(body, {}, looks)
    slides = content.findall("{*}body/{*}presentation/{*}page")
    if len(slides) > limits.file_pages:
        raise over_limit("too many slides", "file_pages", limits.file_pages)
    for slide in slides[1:]:
        slide.addprevious(divider := etree.Element(slide.tag))
        box = etree.SubElement(etree.SubElement(divider, f"{DRAW}frame"), f"{DRAW}text-box")
        etree.SubElement(box, f"{TEXT}p").text = NEW_PAGE
    return repacked(package, {"content.xml": content})


def style_looks(*parts: Any) -> dict[str, Look]:
    fonts = {
        attribute(each, "name"): attribute(each, "font-family") for part in parts for each in part.iter("{*}font-face")
    }
    styles = {attribute(style, "name"): style for part in parts for style in part.iter("{*}style")}

    def lineage(name: str) -> Iterator[Any]:
        for _ in range(10):
            if name in styles:
                yield styles[name]
                name = attribute(styles[name], "parent-style-name")

    looks = {}
    for name in styles:
        look: Look = {}
        for style in reversed(list(lineage(name))):
            look |= {key: value for each in style for key in LOOKS if (value := attribute(each, key))}
            if strikes := {attribute(each, key) for each in style for key in STRIKES} - {""}:
                look["struck"] = "" if "none" in strikes else "yes"
            look |= {"title": TITLE} if attribute(style, "name") == "Title" else {}
        looks[name] = look | ({"font-family": fonts.get(look["font-name"], "")} if "font-name" in look else {})
    return looks


def prepare_text(element: Any, outer: Look, looks: dict[str, Look]) -> None:
    stop_if_unwanted()
    name = local_name(element)
    own = looks.get(attribute(element, "style-name"), {}) if name in ("p", "h", "span", "table-cell") else {}
    look = own if name == "note" else outer | own
    if name in ("section", "hidden-text") and (attribute(element, "display") == "none" or name == "hidden-text"):
        element.clear(keep_tail=True)
    if look and name != "note-citation":
        element.text = shown(element.text, look)
    for child in element:
        prepare_text(child, look, looks)
        if look:
            child.tail = shown(child.tail, look)
    if name == "p" and "title" in own:
        element.text = TITLE + (element.text or "")


def shown(text: str | None, look: Look) -> str | None:
    if not text or look.get("display") == "none" or look.get("struck"):
        return None
    position = look.get("text-position", "0").split(" ")[0]
    shift = 0 if re.fullmatch(r"[0.]*%?", position) else -1 if position.startswith(("sub", "-")) else 1
    return shifted(in_font(text, look.get("font-family", "")), shift)


def prepare_frame(frame: Any, package: zipfile.ZipFile) -> None:
    """A frame holds its content and then a picture of it. A chart keeps a table of its figures."""
    embedded = next(frame.iterchildren("{*}object", "{*}object-ole"), None)
    if attribute(frame, "class") in FURNITURE or frame.find(f"{DRAW}text-box/*/*/{TEXT}page-number") is not None:
        frame.clear(keep_tail=True)
    elif embedded is not None:
        inner = xml_part(package, f"{attribute(embedded, 'href').removeprefix('./').rstrip('/')}/content.xml")
        math = next((each for part in (embedded, inner) for each in part.iter("{*}math")), None)
        figures = inner.find(".//{*}chart/{*}table")
        del frame[:]
        if local_name(frame.getparent()) in ("p", "h", "span") and figures is None:
            frame.tag, frame.text = f"{TEXT}span", OBJECT if math is None else from_mathml(math)
        elif figures is None:
            box = etree.SubElement(frame, f"{DRAW}text-box")
            etree.SubElement(box, f"{TEXT}p").text = OBJECT if math is None else from_mathml(math)
        else:
            etree.SubElement(frame, f"{DRAW}text-box").append(copy.deepcopy(figures))
    elif frame.find("{*}table") is not None:
        etree.strip_elements(frame, f"{DRAW}image")


def prepare_sheet(table: Any, looks: dict[str, Look]) -> None:
    if looks.get(attribute(table, "style-name"), {}).get("display") == "false":
        table.clear()
    columns = (at for at, each in spread(table.iter("{*}table-column")) if attribute(each, "visibility") in HIDDEN)
    hidden = {n for at in columns for n in range(at.start, min(at.stop, 16_384))}
    for row in table.iter("{*}table-row"):
        stop_if_unwanted()
        if attribute(row, "visibility") in HIDDEN:
            row.clear()
        for at, cell in spread(row) if hidden else ():
            if len(cell) and hidden.issuperset(at):
                empty(cell)
        for cell in row:
            if len(cell) and (line := cell.find("{*}p")) is not None:
                prepare_cell(cell, line, looks.get(attribute(cell, "style-name"), {}))


def spread(elements: Iterable[Any]) -> Iterator[tuple[range, Any]]:
    """Each column or cell with the places that it fills."""
    end = 0
    for element in elements:
        count = attribute(element, "number-columns-repeated")[:9]
        yield range(end, end := end + (max(1, int(count)) if count.isdecimal() else 1)), element


def empty(cell: Any) -> None:
    del cell[:]
    for name in [name for name in cell.attrib if "value" in name]:
        del cell.attrib[name]


def prepare_cell(cell: Any, line: Any, look: Look) -> None:
    if look.get("struck"):
        empty(cell)
    elif day := attribute(cell, "date-value"):  # As shown, 5/3/24 could be either of two days.
        line.clear()
        line.text = day.removesuffix("T00:00:00").replace("T", " ")
    elif attribute(cell, "value").startswith("-") and re.fullmatch(r"[^-−(]*[1-9][^-−(]*", "".join(line.itertext())):
        line.text = f"-{line.text or ''}"  # Its sign is shown by a colour.
