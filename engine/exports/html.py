"""One web page that needs nothing else: no script, font or picture is fetched."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import jinja2
from markupsafe import Markup
from msgspec.structs import asdict

from engine.assets import asset_text
from engine.exports.document.charts import charts_of
from engine.exports.document.compose import compose
from engine.exports.document.parts import DocumentLine
from engine.exports.document.style import Style, load_style
from engine.exports.formats import Output
from engine.report.markers import gap_after
from store.records.dossier import Dossier
from store.records.report import Report


@dataclass(slots=True)
class Node:
    """A line, or a list whose items are lists of nodes."""

    line: DocumentLine | None = None
    start: int | None = None  # Of a numbered list.
    items: list[list["Node"]] = field(default_factory=list)


def export(dossier: Dossier, report: Report) -> Output:
    document, style, script = compose(dossier, report), load_style(), asset_text("templates/report.js")
    templates = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    templates.globals.update(charts_of=charts_of, nested=nested, gap_after=gap_after)
    page = templates.from_string(asset_text("templates/report.html")).render(
        document=document,
        footer=style.footer,
        css=Markup(variables(style, document.language) + asset_text("styles/report.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return Output(page.lstrip().encode())


def variables(style: Style, language: str) -> str:
    generic = {"body": "serif", "heading": "sans-serif", "code": "monospace"}
    values = asdict(style.colours) | {
        name: "".join(f'"{font}",' for font in (*getattr(style.fonts, name), *style.script_fonts(language))) + last
        for name, last in generic.items()
    }
    if language[:2] not in style.scripts:  # Those fonts have Latin letters too, which must not stand in for a serif.
        values["body"] = "".join(f'"{font}",' for font in style.fonts.body) + "serif"
    return ":root{" + "".join(f"--{name}:{value};" for name, value in values.items()) + "}\n"


def nested(lines: Sequence[DocumentLine]) -> list[Node]:
    top: list[Node] = []
    lists: list[Node] = []
    for line in lines:
        del lists[line.depth :]
        if line.bullet:
            if len(lists) < line.depth:
                opened = Node(start=int(line.bullet[:-1]) if line.bullet[0].isdigit() else None)
                (lists[-1].items[-1] if lists else top).append(opened)
                lists.append(opened)
            lists[-1].items.append([])
        (lists[-1].items[-1] if lists else top).append(Node(line))
    return top
