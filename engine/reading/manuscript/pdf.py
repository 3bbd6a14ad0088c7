"""A PDF as Markdown with its citations. They travel through the page layout as short private-use tokens."""

import ctypes
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

from engine.reading import layout
from engine.reading.manuscript.notation import linked, raised
from engine.reading.pdf.annotations import areas
from engine.reading.pdf.document import loaded, opened
from engine.reading.pdf.drawing import Drawing
from engine.reading.pdf.glyphs import Glyphs
from engine.reading.pdf.parts import parts_of
from engine.reading.pdf.prose import ProseLayout
from engine.reading.pdf.ruling import Box
from engine.reading.pdf.runs import LINE_END_HYPHEN, WordRun, runs_of

OPEN, CLOSE, NOTE = "\ue0f0", "\ue0f1", "\ue0f2"
LINKS = 0xF0000  # The token of the first link.
# A link that a page's end has cut from its words still cites.
LINKED = re.compile(f"(?:{OPEN}([^{OPEN}\n]*?))?([\U000f0000-\U000ffffd])")
LEFT_OVER = re.compile(f"[{OPEN}\U000f0000-\U000ffffd]")
ADDRESS_AT_END = re.compile(r"https?:\S*$")
ENTRY = re.compile(r"\[(\d{1,4})\](?: |$)")


def pdf_markdown(data: bytes) -> str:
    urls: list[str] = []
    pages, notes = [], []
    with opened(data) as document:
        for number in range(len(document)):
            with loaded(document, number) as page, closing(page.get_textpage()) as textpage:
                ruling = Drawing(page).ruling()
                pieces = list(Glyphs(textpage).words(ruling))
                mark_links(pieces, list(link_areas(document, page)), urls)
            prose, own_notes = without_notes(with_whole_addresses(runs_from(pieces)))
            pages.append(parts_of(prose, ruling))
            notes += own_notes
    text = "\n\n".join([*ProseLayout(pages).page_texts(), *notes])
    # A sentence that runs over a page's end is moved up without the mark that follows it.
    text = re.sub(rf"\s*\n((?:{CLOSE}[^{CLOSE}]*{CLOSE}|[\U000f0000-\U000ffffd])+) ?", r"\1 ", text)
    text = LINKED.sub(lambda link: spelled_link(link[1] or "", urls[ord(link[2]) - LINKS]), text)
    text = re.sub(f"{CLOSE}([^{CLOSE}]*){CLOSE}", lambda mark: raised(mark[1]) or mark[1], text)
    return re.sub(f" ?{NOTE}", "\n\n", LEFT_OVER.sub("", text))


def spelled_link(text: str, url: str) -> str:
    """Words are marked whole, so the punctuation around a link is put outside it again."""
    inner = text.replace(CLOSE, "").lstrip("(“").rstrip(".,;:)”。")
    before, _, after = text.replace(CLOSE, "").partition(inner) if inner else ("", "", "")
    if CLOSE in text:
        return re.sub(f"{CLOSE}([^{CLOSE}]*){CLOSE}", lambda mark: linked(mark[1], url), text)
    return before + linked(url if inner.startswith("http") else inner, url) + after


def link_areas(document: Any, page: Any) -> Iterator[tuple[str, Box]]:
    position, link = ctypes.c_int(0), pdfium.FPDF_LINK()
    while pdfium.FPDFLink_Enumerate(page.raw, position, link):
        action = pdfium.FPDFLink_GetAction(link)
        if action and pdfium.FPDFAction_GetType(action) == pdfium.PDFACTION_URI:
            url = ctypes.create_string_buffer(pdfium.FPDFAction_GetURIPath(document.raw, action, None, 0))
            pdfium.FPDFAction_GetURIPath(document.raw, action, url, len(url))
            boxes = list(areas(annotation := pdfium.FPDFLink_GetAnnot(page.raw, link)))
            pdfium.FPDFPage_CloseAnnot(annotation)
            yield from ((url.value.decode(errors="replace"), box) for box in boxes)


def lies_in(piece: WordRun, box: Box) -> bool:
    shared = min(box.right, piece.right) - max(box.left, piece.left)
    narrower = min(box.right - box.left, piece.right - piece.left)
    return box.bottom <= piece.y + piece.size / 4 <= box.top and shared > narrower / 2


def mark_links(pieces: list[WordRun], links: list[tuple[str, Box]], urls: list[str]) -> None:
    mark_superscripts(pieces)
    targets = [next((url for url, box in links if lies_in(piece, box)), "") for piece in pieces]
    for piece, before, url, after in zip(pieces, ["", *targets], targets, [*targets[1:], ""], strict=False):
        if url and url != before:
            piece.text = OPEN + piece.text
        if url and url != after and len(urls) < 0xFFFD:
            piece.text += chr(LINKS + len(urls))
            urls.append(url)


def mark_superscripts(pieces: list[WordRun]) -> None:
    """A raised number after a word calls a note. One that opens a line defines it."""
    for before, piece, after in zip([None, *pieces], pieces, [*pieces[1:], None], strict=False):
        if not (raised(piece.text) or piece.text == ","):
            continue
        if before and is_above(piece, before) and abs(piece.left - before.right) < before.size:
            piece.text, piece.y, piece.size = f"{CLOSE}{piece.text}{CLOSE}", before.y, before.size
        elif after and is_above(piece, after) and piece.text.isdigit():
            piece.text, piece.y, piece.size = f"[^{piece.text}]: ", after.y, after.size
            piece.right = after.left


def is_above(mark: WordRun, word: WordRun) -> bool:
    return mark.size < 0.9 * word.size and 0.15 * word.size < mark.y - word.y < 0.65 * word.size


def runs_from(pieces: list[WordRun]) -> list[WordRun]:
    runs = runs_of(pieces)
    # In a list of references no space may lie between the entries. In prose, a line may begin with a citation.
    entries = [(run, int(entry[1])) for run in runs if (entry := ENTRY.match(run.text))]
    for (_, before), (run, number) in pairwise(entries):
        if number == before + 1:
            run.text, run.gaps = NOTE + run.text, []
    return runs


def with_whole_addresses(runs: list[WordRun]) -> list[WordRun]:
    """An address that was broken at a line's end is joined on the line where it starts."""
    kept: list[WordRun] = []
    for run in runs:
        start = ADDRESS_AT_END.search(kept[-1].text) if kept and kept[-1].y > run.y else None
        first, _, rest = run.text.partition(" ")
        broken = start and not LEFT_OVER.match(start[0][-1]) and not re.match(rf"https?:|{NOTE}|\[|\d+\.$", first)
        if broken and re.search(r"[/=_]|\w[.-]\w|[\U000f0000-\U000ffffd]", first):
            kept[-1].text = kept[-1].text.replace(LINE_END_HYPHEN, "-") + first
            run.text, run.gaps = rest, []
        if run.text:
            kept.append(run)
    return kept


def without_notes(runs: list[WordRun]) -> tuple[list[WordRun], list[str]]:
    """A note goes on for as long as the lines keep its size and spacing."""
    prose: list[WordRun] = []
    notes: list[list[WordRun]] = []
    for before, run in zip([None, *runs], runs, strict=False):
        if re.match(r"\[\^\d+\]: ", run.text):
            notes.append([run])
        elif (
            notes
            and before is notes[-1][-1]
            and abs(run.size - before.size) < 0.3
            and -1 < before.y - run.y < 1.7 * run.size
        ):
            notes[-1].append(run)
        else:
            prose.append(run)
    return prose, [layout.unwrap(run.text for run in note).replace(LINE_END_HYPHEN, "-") for note in notes]
