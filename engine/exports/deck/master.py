"""An empty, wide deck in the export style. The look is in its theme and master, so that new slides get it too."""

import copy
from datetime import UTC, datetime
from typing import Any

from lxml import etree
from pptx import Presentation
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.xmlchemy import OxmlElement
from pptx.util import Pt

from engine.exports.deck.layout import GAP, HEIGHT, INDENT, TEXT_SIZE, WIDTH
from engine.exports.document.style import Style

# Left, top, width and height, in points.
HEADING, BODY = (56, 20, WIDTH, 66), (56, 104, WIDTH, HEIGHT)
TITLE, SUBTITLE = (56, 120, WIDTH, 190), (56, 368, WIDTH, 110)
FOOTERS = {PP_PLACEHOLDER.FOOTER: (56, 502, 760, 22), PP_PLACEHOLDER.SLIDE_NUMBER: (844, 502, 60, 22)}
KEPT_LAYOUTS = ("Title Slide", "Title and Content", "Title Only")
SLOTS = {
    "dk1": "text", "dk2": "muted", "lt2": "tint", "accent1": "accent", "accent2": "good", "accent3": "warning",
    "accent4": "bad", "accent5": "muted", "accent6": "rule", "hlink": "accent", "folHlink": "accent",
}  # fmt: skip
THEME = {
    "text": MSO_THEME_COLOR.TEXT_1,
    "muted": MSO_THEME_COLOR.TEXT_2,
    "tint": MSO_THEME_COLOR.BACKGROUND_2,
    "accent": MSO_THEME_COLOR.ACCENT_1,
    "good": MSO_THEME_COLOR.ACCENT_2,
    "warning": MSO_THEME_COLOR.ACCENT_3,
    "bad": MSO_THEME_COLOR.ACCENT_4,
}


def element(tag: str, /, *children: Any, **attributes: object) -> Any:
    made = OxmlElement(tag)
    made.attrib.update({name: str(value) for name, value in attributes.items()})
    made.extend(children)
    return made


def fill(slot: str) -> Any:
    return element("a:solidFill", element("a:schemeClr", val=slot))


def styled_deck(style: Style, title: str, language: str) -> Any:
    file: Any = Presentation()
    file.slide_width, file.slide_height = Pt(960), Pt(540)
    file.element.sldSz.attrib.pop("type", None)
    properties = file.core_properties
    properties.title, properties.language = title[:255], language
    properties.author = properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    for layout in [layout for layout in file.slide_layouts if layout.name not in KEPT_LAYOUTS]:
        file.slide_layouts.remove(layout)
    set_theme(file.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME), style, language)
    set_text_styles(file.slide_master.element)
    boxes = {PP_PLACEHOLDER.TITLE: HEADING, PP_PLACEHOLDER.BODY: BODY, PP_PLACEHOLDER.OBJECT: BODY, **FOOTERS}
    boxes |= {PP_PLACEHOLDER.CENTER_TITLE: TITLE, PP_PLACEHOLDER.SUBTITLE: SUBTITLE}
    for page in (file.slide_master, *file.slide_layouts):
        for shape in list(page.placeholders):
            if box := boxes.get(shape.placeholder_format.type):
                place(shape, box)
            else:
                shape.element.getparent().remove(shape.element)
    add_band(file.slide_master, 14, 540)
    add_band(file.slide_layouts[0], 960, 340)
    return file


def set_theme(part: Any, style: Style, language: str) -> None:
    theme = parse_xml(part.blob)
    for slot, name in SLOTS.items():
        theme.find(f".//{{*}}clrScheme/{{*}}{slot}")[:] = [element("a:srgbClr", val=style.colour(name))]
    for fonts in theme.find(".//{*}fontScheme"):
        names = {"latin": style.fonts.office, "ea": style.script_fonts(language)[0], "cs": ""}
        fonts[:] = [element(f"a:{script}", typeface=name) for script, name in names.items()]
    part._blob = etree.tostring(theme, xml_declaration=True, encoding="UTF-8", standalone=True)


def set_text_styles(master: Any) -> None:
    [heading] = master.xpath("//p:titleStyle/a:lvl1pPr")
    heading.set("algn", "l")
    look = heading.find("{*}defRPr")
    look.attrib.update({"sz": "2600", "b": "1"})
    look[0] = fill("accent1")
    for depth, level in enumerate(master.xpath("//p:bodyStyle/*"), 1):
        level.attrib.update({"marL": str(Pt(INDENT * depth)), "indent": str(-Pt(INDENT))})
        level.find("{*}defRPr").set("sz", str(TEXT_SIZE * 100))
        level.find("{*}spcBef")[:] = [element("a:spcPts", val=GAP * 100)]
        level.insert(1, element("a:buClr", element("a:schemeClr", val="accent1")))


def place(shape: Any, box: tuple[int, int, int, int]) -> None:
    shape.left, shape.top, shape.width, shape.height = map(Pt, box)
    frame, body = shape.text_frame, shape.element.txBody
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    if box in (TITLE, HEADING):
        body.bodyPr.set("anchor", "b")
    if box not in (HEADING, BODY):
        look = element("a:defRPr", fill("bg1" if box == TITLE else "tx2"), sz=4000 if box == TITLE else 1000)
        side = "r" if box == FOOTERS[PP_PLACEHOLDER.SLIDE_NUMBER] else "l"
        body.find("{*}lstStyle")[:] = [element("a:lvl1pPr", element("a:buNone"), look, marL=0, indent=0, algn=side)]


def add_band(page: Any, width: int, height: int) -> None:
    band = page.shapes._spTree.add_autoshape(100, "Band", "rect", 0, 0, Pt(width), Pt(height))
    page.shapes._spTree.insert(2, band)  # Behind the text.
    band.remove(band.find("{*}style"))
    band.spPr.append(fill("accent1"))


def add_footers(page: Any, text: str) -> None:
    """Copies the layout's footer and number onto a slide, which would not show them otherwise."""
    for shape in page.slide_layout.placeholders:
        if shape.placeholder_format.type in FOOTERS:
            copied = copy.deepcopy(shape.element)
            copied.nvSpPr.cNvPr.set("id", str(page.shapes._next_shape_id))
            page.shapes._spTree.append(copied)
            if shape.placeholder_format.type == PP_PLACEHOLDER.FOOTER:
                page.shapes[-1].text_frame.text = text
