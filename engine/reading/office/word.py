"""Prepares a Word document for conversion, so that its runs read as Word shows them."""

import re
import zipfile
from typing import Any

from lxml import etree

from engine.reading.formulas import FORMULA, OBJECT
from engine.reading.office.package import attribute, local_name, repacked, xml_part
from engine.reading.office.signs import SHIFTS, TITLE, UNKNOWN_SIGN, in_font, shifted
from engine.reading.stopping import stop_if_unwanted

TEXT_PARTS = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
CODE_STYLE = re.compile(r"code|preformatted|verbatim|macro")
OFF = ("0", "false", "off")
SPACE_KEPT = "{http://www.w3.org/XML/1998/namespace}space"

Look = dict[str, str]  # A run's properties by name, such as `vertAlign`.


def prepared_word(package: zipfile.ZipFile) -> bytes:
    styles = xml_part(package, "word/styles.xml")
    parts = {name: xml_part(package, name) for name in package.namelist() if TEXT_PARTS.fullmatch(name)}
    by_id = {attribute(style, "styleId"): style for style in styles.iterfind("{*}style")}
    names = {key: attribute(style.find("{*}name"), "val").lower() for key, style in by_id.items()}
    looks = {key: inherited_look(key, by_id) for key in by_id}
    for part in parts.values():
        for deleted in part.findall(".//{*}tr/{*}trPr/{*}del/../.."):
            deleted.getparent().remove(deleted)
        for paragraph in list(part.iter("{*}p")):
            stop_if_unwanted()
            style = attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
            prepare_paragraph(paragraph, names.get(style, ""), looks.get(style, {}), looks)
    for key, style in by_id.items():
        if CODE_STYLE.search(names[key]) and attribute(style, "type") == "paragraph":
            name = style.find("{*}name")
            name.set(name.tag.replace("}name", "}val"), "Source Code")  # The name that anydoc knows.
    return repacked(package, parts | {"word/styles.xml": styles})


def own_look(element: Any) -> Look:
    found = element.iterfind("{*}rPr/*")
    return {
        name: attribute(each, "ascii" if name == "rFonts" else "val")
        for each in found
        if (name := local_name(each)) in ("vertAlign", "vanish", "rFonts", "rStyle")
    }


def inherited_look(key: str, styles: dict[str, Any]) -> Look:
    look: Look = {}
    for _ in range(10):
        if key in styles:
            look = own_look(styles[key]) | look
            key = attribute(styles[key].find("{*}basedOn"), "val")
    return look


def prepare_paragraph(paragraph: Any, style: str, look: Look, looks: dict[str, Look]) -> None:
    if style.startswith("toc"):
        paragraph.clear()
        return
    for run in list(paragraph.iter(paragraph.tag[:-1] + "r")):
        if list(run.iterancestors(paragraph.tag))[:1] == [paragraph]:  # A text box has its own turn.
            own = own_look(run)
            prepare_run(run, look | looks.get(own.get("rStyle", ""), {}) | own)
            if run.find(".//{*}txbxContent") is not None:  # It floats, and must not cut its anchor's sentence.
                paragraph.append(run)
    if style == "title":
        etree.SubElement(etree.SubElement(paragraph, paragraph.tag[:-1] + "r"), paragraph.tag[:-1] + "t").text = TITLE


def prepare_run(run: Any, look: Look) -> None:
    is_hidden = look.get("vanish", "0") not in OFF
    for part in run:
        if (text := shown_text(part, look.get("rFonts", ""))) is None:
            continue
        text = "" if is_hidden else shifted(text, SHIFTS.get(look.get("vertAlign", ""), 0))
        if text != part.text:
            part.clear()
            part.tag, part.text = run.tag[:-1] + "t", text
            part.set(SPACE_KEPT, "preserve")


def shown_text(part: Any, font: str) -> str | None:
    """None for a part of a run that anydoc reads well."""
    match local_name(part):
        case "t":
            return in_font(part.text or "", font)
        case "ruby":
            return "".join(each.text or "" for each in part.iterfind("{*}rubyBase//{*}t"))
        case "noBreakHyphen":
            return "-"
        case "sym" if re.fullmatch("[0-9a-fA-F]{2,4}", code := attribute(part, "char")):
            sign = in_font(chr(int(code, 16)), attribute(part, "font"))
            return sign if sign.isprintable() else UNKNOWN_SIGN
        case "object":
            program = attribute(part.find("{*}OLEObject"), "ProgID")
            return FORMULA if program.startswith("Equation") else OBJECT
    return None
