"""PowerPoint files. A slide is a page, so a quote carries its number."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml import parse_xml
from pptx.shapes.group import GroupShape

from engine.reading import layout
from engine.reading.errors import over_limit
from engine.reading.formulas import FORMULA, OBJECT, picture
from engine.reading.grids import document_table
from engine.reading.numbering import numbered_item
from engine.reading.office.number_formats import formatted
from engine.reading.office.package import attribute, local_name
from engine.reading.office.signs import FONT_AREA, in_font
from store.records.evidence import Page
from store.records.options import Limits

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE)
BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)


def read_slides(data: bytes, url: str, limits: Limits) -> Page:
    slides = pptx.Presentation(io.BytesIO(data)).slides
    if len(slides) > limits.file_pages:
        raise over_limit("too many slides", "file_pages", limits.file_pages)
    return Page(url, "", "\n\f\n".join(layout.join(slide_blocks(slide)) for slide in slides), paged=True)


def slide_blocks(slide: Any) -> Iterator[str]:
    # A shape with a formula is stored twice, in a wrapper that python-pptx passes over.
    for wrapper in slide.element.findall("{*}cSld/{*}spTree/{*}AlternateContent"):
        if (shape := wrapper.find("{*}Choice/{*}sp")) is not None:
            wrapper.getparent().replace(wrapper, shape)
    title = slide.shapes.title
    if title is not None:
        yield layout.heading(1, " ".join(map(paragraph_text, title.element.iter(f"{A}p"))))
    yield from shape_blocks(shape for shape in slide.shapes if shape != title)
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None and notes.text.strip():
        yield layout.heading(2, "Speaker notes")
        yield from (layout.paragraph(paragraph_text(each._p)) for each in notes.paragraphs)


def shape_blocks(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        role = shape.placeholder_format.type if shape.is_placeholder else None
        if isinstance(shape, GroupShape):
            yield from shape_blocks(shape.shapes)
        elif getattr(shape, "has_table", False):
            yield table_text(shape.table)
        elif getattr(shape, "has_chart", False):
            yield from chart_blocks(shape.chart)
        elif local_name(shape.element) == "pic":
            yield picture(attribute(shape.element.find("{*}nvPicPr/{*}cNvPr"), "descr"))
        elif local_name(shape.element) == "graphicFrame":
            yield from diagram_items(shape)
        elif role not in FURNITURE:
            yield from text_blocks(shape.element, role in BULLETED)


def text_blocks(shape: Any, is_bulleted: bool) -> Iterator[str]:
    """A level's count goes on past deeper items, and ends at any other paragraph."""
    counts: dict[int, tuple[str, int]] = {}
    for paragraph in shape.iter(f"{A}p"):
        if not (text := paragraph_text(paragraph)).strip():
            continue
        depth, counted = int(attribute(paragraph.find(f"{A}pPr"), "lvl") or 0), paragraph.find(f"{A}pPr/{A}buAutoNum")
        first = "" if counted is None else first_label(counted.get("type", ""))
        last, number = counts.get(depth, ("", 0))
        number = number + 1 if first == last else int(attribute(counted, "startAt") or 1)
        counts = {level: count for level, count in counts.items() if level < depth} | {depth: (first, number)}
        if first:
            yield numbered_item(text, depth, first, number)
        elif is_bulleted and paragraph.find(f"{A}pPr/{A}buNone") is None:
            yield layout.item(text, depth)
        else:
            yield layout.paragraph(text)


def first_label(scheme: str) -> str:
    """Of a numbering such as "romanLcParenBoth"."""
    style = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}.get(scheme[:7], "1")
    return f"({style})" if scheme.endswith("ParenBoth") else f"{style})" if scheme.endswith("ParenR") else f"{style}."


def diagram_items(shape: Any) -> list[str]:
    """The words of a SmartArt diagram, or the mark for another program's object."""
    if (name := attribute(shape.element.find(".//{*}relIds"), "dm")) not in shape.part.rels:
        return [FORMULA if attribute(shape.element.find(".//{*}oleObj"), "progId").startswith("Equation") else OBJECT]
    diagram = parse_xml(shape.part.related_part(name).blob)
    return [layout.item(paragraph_text(paragraph)) for paragraph in diagram.iter(f"{A}p")]


def paragraph_text(paragraph: Any) -> str:
    runs = paragraph.iterchildren(f"{A}r", f"{A}fld", f"{A}br", "{*}m")
    return layout.styled((run_text(run), shift(run)) for run in runs)


def run_text(run: Any) -> str:
    if local_name(run) == "m":
        is_plain = all(local_name(part) in ("r", "oMathParaPr") for each in run.iter("{*}oMath") for part in each)
        return "".join(each.text or "" for each in run.iter("{*}t")) if is_plain else FORMULA
    if attribute(run.find(f"{A}rPr"), "strike") in ("sngStrike", "dblStrike"):
        return ""
    font, signs = (attribute(run.find(f"{A}rPr/{A}{name}"), "typeface") for name in ("latin", "sym"))
    return FONT_AREA.sub(lambda sign: in_font(sign[0], signs), in_font(run.findtext(f"{A}t", " "), font))


def shift(run: Any) -> int:
    style = run.find(f"{A}rPr")
    baseline = 0 if style is None else float(style.get("baseline", "0").rstrip("%"))
    return (baseline > 0) - (baseline < 0)


def table_text(table: Any) -> str:
    grid: list[list[str]] = []
    for row in table.rows:
        line: list[str] = []
        for cell in row._tr.tc_lst:
            if cell.hMerge and line:
                line.append(line[-1])
            elif cell.vMerge and grid:
                line.append(grid[-1][len(line)])
            else:
                line.append(" ".join(map(paragraph_text, cell.iter(f"{A}p"))))
        grid.append(line)
    return document_table(grid) if grid else ""


def chart_blocks(chart: Any) -> Iterator[str]:
    """The figures behind a chart, from the values that the file keeps for drawing it."""
    root = chart.element
    for title in root.iterfind("{*}chart/{*}title"):
        yield layout.paragraph(" ".join(map(paragraph_text, title.iter(f"{A}p"))))
    names, rows = [""], dict[str, dict[int, str]]()
    for series in root.iter("{*}ser"):
        labels = points(series, "cat") or points(series, "xVal")
        code = series.findtext("{*}val//{*}formatCode", "")
        for index, figure in (points(series, "val") or points(series, "yVal")).items():
            rows.setdefault(labels.get(index, index), {})[len(names)] = formatted(float(figure), code)
        names.append(series.findtext("{*}tx//{*}v", ""))
    yield layout.table(
        [names], ([label, *(row.get(n, "") for n in range(1, len(names)))] for label, row in rows.items())
    )


def points(series: Any, axis: str) -> dict[str, str]:
    found = ((point.get("idx"), point.findtext("{*}v", "")) for point in series.iterfind(f"{{*}}{axis}//{{*}}pt"))
    by_index: dict[str, str] = {}
    for index, text in found:
        if text and not text.startswith("#"):
            by_index.setdefault(index, text)
    return by_index
