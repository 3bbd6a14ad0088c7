"""A Word document as Markdown with its citations."""

import io
import re
from collections import Counter
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from lxml import etree

from engine.reading import layout
from engine.reading.formats.word import LINK_ID, W, WordText, paragraph_text, value
from engine.reading.manuscript.notation import linked, raised

NOTE_PARTS = {RELATIONSHIP_TYPE.FOOTNOTES: "footnote", RELATIONSHIP_TYPE.ENDNOTES: "endnote"}
LINK_FIELD = re.compile(r'\s*HYPERLINK\s+"([^"]+)"')


def word_markdown(data: bytes) -> str:
    document = docx.Document(io.BytesIO(data))
    reading, body = WordText(document), document.element.body
    spell_citations(body, document.part, reading)
    labels: dict[tuple[str, str], str] = {}
    counts: Counter[str] = Counter()
    for call in list(body.iter(f"{W}footnoteReference", f"{W}endnoteReference")):
        kind = etree.QName(call).localname.removesuffix("Reference")
        counts[kind] += 1
        label = f"{'e' * (kind == 'endnote')}{counts[kind]}"
        spell(call.getparent(), f"[^{labels.setdefault((kind, call.get(f'{W}id')), label)}]")
    blocks = list(reading.blocks(body))
    for relation in document.part.rels.values():
        if kind := NOTE_PARTS.get(relation.reltype, ""):
            for note in parse_xml(relation.target_part.blob):
                if label := labels.get((kind, note.get(f"{W}id", "")), ""):
                    spell_citations(note, relation.target_part, reading)
                    blocks.append(f"[^{label}]: " + layout.tidy(" ".join(map(paragraph_text, note.iter(f"{W}p")))))
    return layout.join(blocks)


def text_in(run: Any) -> str:
    return "".join(piece.text or "" for piece in run.iter(f"{W}t"))


def spell(run: Any, text: str) -> None:
    run.clear()
    etree.SubElement(run, f"{W}t").text = text


def spell_link(runs: list[Any], url: str) -> None:
    text = "".join(map(text_in, runs))
    for run in runs:
        spell(run, "")
    if runs:
        spell(runs[0], " " * text.startswith(" ") + linked(text, url) + " " * text.endswith(" "))


def spell_citations(root: Any, part: Any, reading: WordText) -> None:
    for link in list(root.iter(f"{W}hyperlink", f"{W}fldSimple")):
        relation, field = part.rels.get(link.get(LINK_ID)), LINK_FIELD.match(link.get(f"{W}instr", ""))
        if url := relation.target_ref if relation else field and field[1]:
            spell_link(list(link.iter(f"{W}r")), url)
    for paragraph in list(root.iter(f"{W}p")):
        spell_fields(paragraph)
        marks: list[Any] = []
        for run in [*paragraph.iter(f"{W}r"), None]:
            if run is not None and is_raised(run, reading) and text_in(run):
                marks.append(run)
                continue
            if mark := raised("".join(map(text_in, marks))):
                for n, each in enumerate(marks):
                    spell(each, "" if n else mark)
            marks = []


def is_raised(run: Any, reading: WordText) -> bool:
    style = reading.styles.get(value(run, "rPr/rStyle"), run)
    return "superscript" in (value(run, "rPr/vertAlign"), value(style, "rPr/vertAlign"))


def spell_fields(paragraph: Any) -> None:
    """Older documents keep a link as a field: its instruction, then the runs that show it."""
    instruction = ""
    shown: list[Any] = []
    for run in list(paragraph.iter(f"{W}r")):
        stage = next((each.get(f"{W}fldCharType") for each in run.iter(f"{W}fldChar")), "")
        if stage == "end" and (field := LINK_FIELD.match(instruction)):
            spell_link(shown, field[1])
        if stage in ("begin", "end"):
            instruction, shown = "", []
        instruction += "".join(each.text or "" for each in run.iter(f"{W}instrText"))
        if instruction and text_in(run):
            shown.append(run)
