"""A web page as Markdown with its citations, and the lines of the page that its sentences stand on."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import get_args
from urllib.parse import unquote, urljoin

from lxml import etree
from lxml.html import HtmlElement

from engine.reading import layout
from engine.reading.html.blocks import BLOCK_TAGS, blocks_of
from engine.reading.html.maths import spell_formulas
from engine.reading.html.tree import HEADINGS, NEVER_TEXT, find, is_hidden, parse, remove, spell, text_of
from engine.reading.manuscript.notation import linked, raised
from store.records.evidence import Basis

NOTE_CALL = re.compile(r"[\[(]?(?:\d{1,4}|[a-z*†‡]|note \d+)[\])]?")
BACK_LINK = re.compile(r"[↩↑^\ufe0e\ufe0f\s\d]*")
UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|title|nav|sup)\b.*?(?:</\1\s*>|\Z)|<[^<>]*>", re.I | re.S)
OPENING_LETTERS = (40, 12)  # Tried in turn where the page does not have a sentence letter for letter.
FARTHEST = 200_000  # Letters between one sentence and the next.


def html_markdown(markup: str) -> str:
    root = parse(markup)
    base = next((element.get("href") for element in find(root, "//base[@href]")), "")
    spell_formulas(root)
    etree.strip_elements(root, *NEVER_TEXT, with_tail=False)
    for card in find(root, "//span[@role='note']|//*[@role='tooltip']"):  # What a citation shows on hover.
        remove(card)
    for label in find(root, "//span[not(*)]"):
        if label.text in (*get_args(Basis), "UNCHECKED"):  # As Footnote's own web pages show them.
            spell(label, f" [{label.text}] ")
    mark_notes(root)
    for element in list(root.iterdescendants()):
        if len(element.attrib) and is_hidden(element):
            remove(element)
    for link in find(root, "//a[@href]"):
        if not (target := link.get("href").strip()).startswith("#") and text_of(link):
            spell(link, linked(text_of(link), resolved(target, base)))
    for superscript in find(root, "//sup"):
        if re.match(r"\[\^|\[.*\]\(", text_of(superscript)):
            superscript.tag = "span"
        elif mark := raised(text_of(superscript)):
            spell(superscript, mark)
    return layout.join(block.text for block in blocks_of(root))


def resolved(target: str, base: str) -> str:
    try:
        return urljoin(base, target) if base else target
    except ValueError:  # Such as "http://[": it is listed as no web address.
        return target


def mark_notes(root: HtmlElement) -> None:
    """A short link to a later place in the page calls a note, and that place defines it."""
    order = {element: n for n, element in enumerate(root.iter())}
    targets = {each.get("id") or each.get("name"): each for each in find(root, "//*[@id or @name]")}
    labels: dict[HtmlElement, str] = {}
    used: set[str] = set()
    for link in find(root, "//a[starts-with(@href, '#')]"):
        text, target = text_of(link), targets.get(unquote(link.get("href")[1:]))
        if target is None:
            continue
        if order[target] < order[link]:
            if BACK_LINK.fullmatch(text) or NOTE_CALL.fullmatch(text):
                remove(link)
        elif NOTE_CALL.fullmatch(text):
            note = next(each for each in (target, *target.iterancestors()) if each.tag in (*BLOCK_TAGS, "tr"))
            if note.tag in (*HEADINGS, "body", "html", "section", "figure", "table"):
                continue
            label = text.strip("[]()")
            if note.tag in ("td", "th"):  # A row of a table of sources, which has its number already.
                spell(link, f"[{label}]")
                continue
            used.add(labels.setdefault(note, label if label.isdigit() and label not in used else f"n{len(labels)}"))
            spell(link, f"[^{labels[note]}]")
    for note, label in labels.items():
        if note.tag == "tr":
            continue
        for inner in note.iterdescendants(*BLOCK_TAGS, "br"):
            inner.tag = "span"
        note.tag, note.text = "p", f"[^{label}]: {note.text or ''}"


def letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).casefold()


def lines_in(markup: str, sentences: Sequence[str]) -> Iterator[int]:
    """For sentences in the page's order, the line on which each begins."""
    visible = UNSEEN.sub(lambda tag: "\n" * tag[0].count("\n"), markup)
    lines = [letters(html.unescape(line)) for line in visible.split("\n")]
    text, ends, at = "".join(lines), list(accumulate(map(len, lines))), 0
    for sentence in map(letters, sentences):
        for opening in (sentence, *(sentence[:size] for size in OPENING_LETTERS)):
            if (found := text.find(opening, at, at + len(opening) + FARTHEST)) >= 0:
                yield min(bisect_right(ends, found) + 1, len(lines))
                at = found + len(opening)
                break
        else:
            yield min(bisect_right(ends, at) + 1, len(lines))
