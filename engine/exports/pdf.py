"""A PDF, set by Typst. The report reaches the template as data, so none of it can be markup."""

import json
import re
import unicodedata
from dataclasses import asdict

import msgspec
import typst

from engine.assets import asset_text
from engine.errors import RunFailed
from engine.exports.document.charts import charts_of
from engine.exports.document.compose import compose
from engine.exports.document.parts import Document
from engine.exports.document.references import with_quotes
from engine.exports.document.style import load_style
from engine.exports.formats import Output
from engine.exports.requests import requested_count
from engine.settings.folders import config_folder
from engine.text.language import base_language
from store.records.dossier import Dossier
from store.records.report import Report

MISSING = re.compile(r'the text `"(.+?)"` could not be displayed')
ESCAPED = re.compile(r"\\u\{(\w+)\}")
INVISIBLE = ("Cf", "Zs", "Zl", "Zp")
MOST_MISSING = 0.05  # Of the report's characters. Beyond it, a PDF of code points would be no report.
SCALES = (1, 0.93, 0.86)  # Of the type, tried in turn to meet a number of pages.


def installed_fonts() -> typst.Fonts:
    return typst.Fonts(font_paths=[config_folder() / "fonts"])


def export(dossier: Dossier, report: Report) -> Output:
    brief, style, fonts = dossier.run.brief, load_style(), installed_fonts()
    document = compose(dossier, report) if brief.words else with_quotes(compose(dossier, report))
    data = asdict(document) | {
        "charts": [list(map(asdict, charts_of(part))) for part in document.parts],
        "style": msgspec.to_builtins(style),
        "scripts": style.script_fonts(document.language),
        "language": base_language(document.language),
    }
    text, warnings = json.dumps(data, ensure_ascii=False), []
    shown = " ".join([document.title, document.byline, document.standing.text, style.footer, *texts_of(document)])
    if missing := unprintable(shown, fonts):
        sample = "".join(missing[:5])
        advice = f"Install one that has them (such as Noto Sans CJK), or put it in {config_folder() / 'fonts'}."
        if sum(map(shown.count, missing)) > MOST_MISSING * len(shown):
            raise RunFailed(f"No font here can print {sample} and the like. {advice} The html format needs none.")
        warnings.append(f"No font here can print {sample}, so the PDF gives such characters as [U+…]. {advice}")
        text = text.translate({ord(character): f"[U+{ord(character):04X}]" for character in missing})
    requested = requested_count(brief, "pdf", "pages")
    for scale in SCALES:
        pdf = typeset("report.typ", fonts, report=text, scale=str(scale))
        if not requested or (pages := page_count(pdf)) <= requested:
            return Output(pdf, tuple(warnings))
    return Output(pdf, (*warnings, f"The PDF has {pages} pages with its sources; the brief asked for {requested}."))


def texts_of(document: Document) -> list[str]:
    code = [line.code for part in document.parts for line in part.lines if line.code]
    return [*(stretch.marked_text for stretch in document.stretches()), *code]


def typeset(template: str, fonts: typst.Fonts, *, archival: bool = False, **inputs: str) -> bytes:
    source = asset_text(f"templates/{template}").encode()
    pdf = typst.compile(source, font_paths=fonts, sys_inputs=inputs, pdf_standards=["a-2b"] if archival else [])
    assert isinstance(pdf, bytes)
    return pdf


def unprintable(text: str, fonts: typst.Fonts) -> list[str]:
    """The characters that no font has. Typst names them only for PDF/A, and otherwise prints a box in silence."""
    characters = [c for c in dict.fromkeys(text) if not c.isascii() and unicodedata.category(c) not in INVISIBLE]
    try:
        typeset("glyphs.typ", fonts, archival=True, characters=json.dumps(characters))
    except typst.TypstError as error:
        named = set(ESCAPED.sub(lambda code: chr(int(code[1], 16)), "".join(MISSING.findall(error.diagnostic))))
        return [character for character in characters if character in named]
    return []


def page_count(pdf: bytes) -> int:
    return len(re.findall(rb"/Type ?/Page\b", pdf))
