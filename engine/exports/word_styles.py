"""An empty Word file in the export style. Its named styles let the reader restyle all of it."""

from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from engine.exports.document.style import Style

PAPERS = {"a4": (Mm(210), Mm(297)), "us-letter": (Mm(215.9), Mm(279.4))}
MARGIN, INDENT = Mm(23), Pt(18)
LONGEST_PROPERTY = 255
# Size as a share of the body's, colour, bold, and points before and after.
PARAGRAPHS = {
    "Normal": (0.95, "text", False, 0, 7),
    "Title": (2.1, "text", True, 0, 10),
    "Heading 1": (1.33, "accent", True, 20, 8),
    **{f"Heading {level}": (1, "text", True, 12, 4) for level in range(2, 6)},
    "Quote": (0.95, "text", False, 0, 7),
    "Small Print": (0.76, "muted", False, 0, 4),
    "Alert": (0.85, "bad", False, 0, 4),
    "Code": (0.8, "text", False, 0, 7),
    "Rule": (0.5, "text", False, 0, 7),
    "Table Text": (0.82, "text", False, 3, 3),
    "Table Heading": (0.82, "accent", True, 3, 3),
    "Footer": (0.7, "muted", False, 0, 0),
}
CHARACTERS = {
    "Citation": (0.76, "accent", True),
    "Basis": (0.58, "muted", False),
    "Hyperlink": (0, "accent", False),
    "Code Text": (0, "", False),
}


def element(tag: str, /, *children: Any, **attributes: object) -> Any:
    made = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    made.extend(children)
    return made


def styled_file(style: Style, title: str, language: str) -> Any:
    file: Any = docx.Document()
    properties, section = file.core_properties, file.sections[0]
    properties.title, properties.language = title[:LONGEST_PROPERTY], language
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    for setting in file.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
    section.page_width, section.page_height = PAPERS[style.paper]
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = MARGIN
    for name, (scale, colour, bold, before, after) in PARAGRAPHS.items():
        named = text_style(file, name, WD_STYLE_TYPE.PARAGRAPH, style, language, scale, colour, bold)
        named.element.remove(named.element.get_or_add_pPr())
        named.element.get_or_add_pPr().extend(decoration(name, style))
        spacing = named.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.12
        if "Heading" in name:
            spacing.keep_with_next = True
    file.styles["Quote"].paragraph_format.left_indent = Pt(10)
    for name, look in CHARACTERS.items():
        text_style(file, name, WD_STYLE_TYPE.CHARACTER, style, language, *look)
    add_table_style(file, style)
    footer = section.footer.paragraphs[0]
    footer.paragraph_format.tab_stops.add_tab_stop(section.page_width - 2 * MARGIN, WD_TAB_ALIGNMENT.RIGHT)
    footer.add_run(f"{style.footer or title[:90]}\t")
    footer._p.append(element("fldSimple", footer.add_run("1")._r, instr="PAGE"))
    return file


def text_style(
    file: Any, name: str, kind: WD_STYLE_TYPE, style: Style, language: str, scale: float, colour: str, bold: bool
) -> Any:
    named = file.styles[name] if name in file.styles else file.styles.add_style(name, kind)
    font = style.fonts.code[0] if name.startswith("Code") else style.fonts.office
    named.element.remove(named.element.get_or_add_rPr())
    fonts = element("rFonts", ascii=font, hAnsi=font, cs=font, eastAsia=style.script_fonts(language)[0])
    tongue = element("lang", **{"eastAsia" if language[:2] in style.scripts else "val": language})
    named.element.get_or_add_rPr().extend([fonts, tongue])
    named.font.bold = bold or None
    if scale:
        named.font.size = Pt(round(2 * style.size * scale) / 2)
    if colour:
        named.font.color.rgb = RGBColor.from_string(style.colour(colour))
    return named


def border(side: str, style: Style, colour: str = "rule", eighths: int = 4, space: int = 0) -> Any:
    return element(side, val="single", sz=eighths, space=space, color=style.colour(colour))


def decoration(name: str, style: Style) -> list[Any]:
    outline = [element("outlineLvl", val=int(name[-1]) - 1)] if name.startswith("Heading") else []
    if name in ("Heading 1", "Rule"):
        return [element("pBdr", border("bottom", style, space=3)), *outline]
    if name == "Quote":
        return [element("pBdr", border("left", style, eighths=18, space=8))]
    return [element("shd", val="clear", fill=style.colour("tint"))] if name == "Code" else outline


def add_table_style(file: Any, style: Style) -> None:
    margins = element("tblCellMar", *(element(side, w=100, type="dxa") for side in ("left", "right")))
    lines = element("tblBorders", border("bottom", style), border("insideH", style))
    head = element(
        "tcPr",
        element("tcBorders", border("bottom", style, "accent", 8)),
        element("shd", val="clear", fill=style.colour("tint")),
    )
    table = file.styles.add_style("Report Table", WD_STYLE_TYPE.TABLE)
    table.element.extend([element("tblPr", lines, margins), element("tblStylePr", head, type="firstRow")])


def new_list(file: Any, bullet: str, depth: int, style: Style) -> int:
    """Adds a numbering for one list, so that it starts where the report's does, and gives its id."""
    numbering, counted = file.part.numbering_part.element, bullet[0].isdigit()
    number = 1 + max(map(int, numbering.xpath("w:abstractNum/@w:abstractNumId")))
    level = element(
        "lvl",
        element("start", val=bullet[:-1] if counted else 1),
        element("numFmt", val="decimal" if counted else "bullet"),
        element("lvlText", val=f"%1{bullet[-1]}" if counted else bullet),
        element("pPr", element("ind", left=INDENT.twips * depth, hanging=INDENT.twips)),
        element("rPr", element("color", val=style.colour("accent"))),
        ilvl=0,
    )
    numbering.insert(0, element("abstractNum", level, abstractNumId=number))
    return int(numbering.add_num(number).numId)
