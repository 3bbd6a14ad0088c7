"""LaTeX sources, as they would be printed. No other file is opened: an \\input leaves a mark."""

import re
from collections.abc import Iterator

from engine.reading import layout
from engine.reading.decoding import RawDocument
from engine.reading.errors import check_text_size
from engine.reading.formats.latex_source import ARGUMENT, printed_source
from engine.reading.formulas import PICTURE
from engine.reading.grids import document_table
from engine.reading.numbering import numbered_item
from engine.reading.stopping import stop_if_unwanted
from engine.reading.tex import tex_text
from engine.text.dates import date_in
from store.records.evidence import Page

OPTION = r"(?:\s*\[[^\[\]]{0,200}\])?"
LEVELS = {"part": 1, "chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5}
CODE = ("verbatim", "Verbatim", "lstlisting", "minted")
TABLES = ("tabular", "tabularx", "tabulary", "longtable")
FORMULAS = ("equation", "align", "gather", "multline", "eqnarray", "displaymath")
DRAWINGS = ("tikzpicture", "picture")
LISTS = ("itemize", "enumerate", "description", "thebibliography")
STRUCTURE = re.compile(
    rf"\\(?P<section>{'|'.join(LEVELS)})\*?{OPTION}\s*\{{(?P<title>{ARGUMENT})\}}"
    rf"|\\(?P<edge>begin|end)\s*\{{(?P<name>\w+)\*?\}}{OPTION}"
    rf"|\\(?P<item>item|bibitem)\b(?:\s*\[(?P<label>[^\[\]]{{0,200}})\])?|\n[ \t]*\n"
    r"|\\setcounter\{enum[iv]+\}\{(?P<count>\d{1,4})\}"
)
WITH_SIZE = ("minipage", "thebibliography", "subfigure", "multicols", "minted", *TABLES)
SETTINGS = re.compile(rf"(?:\{{{ARGUMENT}\}}){{0,2}}")
SPAN = re.compile(rf"\s*\\multi(column|row)\s*\{{(\d\d?)\}}\s*\{{{ARGUMENT}\}}")
RULE = re.compile(r"\\(?:c(?:midrule|line)(?:\([lr]*\))?\{[\d-]*\}|(?:top|bottom|mid)rule|hline|end(?:head|lastfoot))")
# A long table states its header again for later pages, and then its feet.
REPEATED = re.compile(
    r"\\endfirsthead.{0,3000}?\\endhead(?:.{0,3000}?\\endfoot)?|(?<=\\endhead).{0,3000}?\\endfoot", re.DOTALL
)
CAPTION = re.compile(rf"\s*\\caption{OPTION}\s*\{{({ARGUMENT})\}}(?:\s*\\label\{{[^{{}}]*\}})?\s*\\\\")
FIRST_LABELS = ("1.", "(a)", "i.", "A.")  # By the depth of an enumeration.


def read(raw: RawDocument) -> Page:
    check_text_size(len(raw.text), raw.limits)
    source = printed_source(raw.text, raw.limits)
    title, author, date = (stated(source, name) for name in ("title", "author", "date"))
    body = source.split("\\begin{document}", 1)[-1].partition("\\end{document}")[0]
    text = layout.join([layout.heading(1, title), *body_blocks(body)])
    return Page(raw.url, title, text, author=author, published=date_in(date))


def stated(source: str, name: str) -> str:
    found = re.search(rf"\\{name}{OPTION}\s*\{{({ARGUMENT})\}}", source)
    return layout.tidy(tex_text(re.sub(r"\s*\\[aA]nd\b", ";", found[1]))) if found and "\\today" not in found[1] else ""


def body_blocks(body: str) -> Iterator[str]:
    lists: list[int | None] = []  # The last number of each open list.
    pending, is_item, at = "", False, 0
    while True:
        stop_if_unwanted()
        mark = STRUCTURE.search(body, at)
        pending += body[at : mark.start() if mark else None]
        at, name = (mark.end(), mark["name"]) if mark else (0, "")
        inner = ""
        if mark and mark["edge"] == "begin":
            if name in WITH_SIZE and (settings := SETTINGS.match(body, at)):
                at = settings.end()
            if name in (*CODE, *TABLES, *FORMULAS, *DRAWINGS):
                end = re.compile(rf"\\end\s*\{{{name}\*?\}}|\Z").search(body, at)
                assert end
                inner, at = body[at : end.start()], end.end()
        if name in FORMULAS:  # It is part of its sentence.
            pending += f" $${inner}$$ "
            continue
        if name and name[-6:] in ("matrix", "cases", "split", "array", "ligned"):
            continue
        if (text := tex_text(pending)).strip():
            yield list_item(text, lists) if is_item and lists else layout.paragraph(text)
            is_item = False
        if not mark:
            return
        pending = (
            f"{mark['label']} "
            if mark["label"] and mark["item"] == "item"
            else "\\bibitem" * (mark["item"] == "bibitem")
        )
        if mark["item"] and lists:
            is_item, lists[-1] = True, None if lists[-1] is None else lists[-1] + 1
        elif mark["count"] and lists:
            lists[-1] = int(mark["count"])
        elif name in LISTS:
            lists = [*lists, 0 if name == "enumerate" else None] if mark["edge"] == "begin" else lists[:-1]
        yield opened_block(mark, inner)


def list_item(text: str, lists: list[int | None]) -> str:
    if lists[-1] is None:
        return layout.item(text, len(lists) - 1)
    first = FIRST_LABELS[sum(number is not None for number in lists[-5:-1]) % 4]
    return numbered_item(text, len(lists) - 1, first, lists[-1])


def opened_block(mark: re.Match[str], inner: str) -> str:
    name = mark["name"] if mark["edge"] == "begin" else ""
    if mark["section"]:
        return layout.heading(LEVELS[mark["section"]], tex_text(mark["title"]))
    if name in CODE:
        return layout.code(inner)
    if name in TABLES:
        rows = REPEATED.sub("", inner).replace("\\tabularnewline", "\\\\")
        caption = CAPTION.match(rows)
        title = layout.paragraph(tex_text(caption[1])) if caption else ""
        return layout.join([title, table_text(rows[caption.end() :] if caption else rows)])
    heading = {"abstract": "Abstract", "thebibliography": "References"}.get(name, "")
    return PICTURE if name in DRAWINGS else layout.heading(2, heading)


def table_text(source: str) -> str:
    """A spanning cell stands in each place that it covers."""
    grid: list[list[str]] = []
    hanging: dict[int, tuple[str, int]] = {}  # By column: the text, and the last row that it covers.
    for row in filter(str.strip, split(RULE.sub("", source), "\\\\")):
        line: list[str] = []
        for cell in split(re.sub(r"^\[[\d.-]+\w\w\]", "", row), "&")[:200]:
            span = SPAN.match(cell)
            text = tex_text(cell[span.end() :] if span else cell).strip()
            if span and span[1] == "row":
                hanging[len(line)] = (text, len(grid) + int(span[2]) - 1)
            above, last = hanging.get(len(line), ("", -1))
            line += [(text or (above if len(grid) <= last else ""))[:1_000]] * (
                int(span[2]) if span and span[1] == "column" else 1
            )
        grid.append(line)
    return document_table(grid) if any(map(any, grid)) and all(grid) else ""


def split(source: str, separator: str) -> list[str]:
    """At the separators that lie outside all braces."""
    parts, depth, start = [], 0, 0
    for token in re.finditer(r"\\.|[{}&]", source, re.DOTALL):
        depth += (token[0] == "{") - (token[0] == "}")
        if token[0] == separator and depth <= 0:
            parts.append(source[start : token.start()])
            start = token.end()
    return [*parts, source[start:]]
