"""An HTML tree as the blocks of the stored format."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from lxml import etree
from lxml.html import HtmlElement

from engine.reading import layout
from engine.reading.formulas import picture
from engine.reading.html.tables import holds_data, table_text
from engine.reading.html.tree import HEADINGS, find, text_of
from engine.reading.numbering import numbered_item

BLOCK_TAGS = frozenset((
    *HEADINGS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div",
    "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "html", "legend", "li",
    "main", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul",
))  # fmt: skip
BOXES = ("span", "a", "time", "label")
LINK_MARK = re.compile(r"[¶§#🔗↩↑^\ufe0e]+|\[(?:\d{1,3}|[a-z]|note \d+|edit)\]")
WRAPPED_UNSPACED = re.compile(f"(?<={layout.UNSPACED.pattern})[ \t]*\n\\s*(?={layout.UNSPACED.pattern})")
FIRST_LABELS = {style: f"{style}." for style in "aAiI"}  # By a list's type.
ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
Kind = Literal["paragraph", "heading", "item", "table", "code", "card"]


@dataclass(slots=True)
class PageBlock:
    kind: Kind
    text: str
    element: HtmlElement  # The nearest block element around it.
    links: tuple[tuple[str, str], ...]  # Text and target.
    path: tuple[HtmlElement, ...] = field(init=False)  # From that element up to the root.
    linked: float = field(init=False, default=0)  # The share of its letters that lie in links.

    def __post_init__(self) -> None:
        self.path = (self.element, *self.element.iterancestors())
        if self.links:
            in_links = "".join([text for text, _ in self.links])
            self.linked = letters(in_links) / max(1, letters(self.text.lstrip("0123456789. ")))


def letters(text: str) -> int:
    return len(text.encode().translate(None, ASCII_SIGNS)) if text.isascii() else sum(map(str.isalnum, text))


def sizes(blocks: Iterable[PageBlock]) -> Counter[HtmlElement]:
    """How much of their text lies under each element."""
    total: Counter[HtmlElement] = Counter()
    for block in blocks:
        size = len(block.text)
        for element in block.path:
            total[element] = total.get(element, 0) + size
    return total


def blocks_of(root: HtmlElement) -> list[PageBlock]:
    return Walk(root, tables=True).blocks


def unmarked(block: PageBlock) -> str:
    match block.kind:
        case "code":
            return block.text.strip("`").strip()
        case "heading":
            return block.text.lstrip("# ")
        case "item":
            return block.text.strip().removeprefix("- ")
    return block.text


def cell_text(cell: HtmlElement) -> str:
    if not len(cell):
        return str(cell.text or "")
    text = run_together([unmarked(block) for block in Walk(cell, tables=False).blocks])
    # A tick or a flag is often all that a cell holds.
    return text or " ".join(image.get("alt", "") for image in cell.iter("img"))


def run_together(pieces: list[str]) -> str:
    """Blocks as one line."""
    return " ".join([*(piece if piece[-1:] in ".,;:!?。、" else f"{piece};" for piece in pieces[:-1]), *pieces[-1:]])


def code_text(element: HtmlElement) -> str:
    pieces = [""]
    for event, node in etree.iterwalk(element, events=("start", "end")):
        if event == "start":
            text = "\n" if node.tag == "br" else "^" * (node.tag == "sup") + (node.text or "")
        elif node is not element:
            text = node.tail or ""
            if node.tag in ("div", "p") and not text.startswith("\n") and not pieces[-1].endswith("\n"):
                text = f"\n{text}"  # Highlighters wrap each line in an element.
        else:
            break
        if text:
            pieces.append(text)
    return "".join(pieces)


def stated_number(value: str | None, default: int) -> int:
    return int(value[:9]) if value and value.isdecimal() else default


def is_note_call(link: HtmlElement) -> bool:
    return "noteref" in f"{link.get('role')} {link.get('epub:type')}"


def is_task(box: HtmlElement) -> bool:
    """A box that states whether an item is done, and is not there for the visitor to tick."""
    return box.get("disabled") is not None and next(box.iterancestors("li", "td"), None) is not None


def stands_apart(element: HtmlElement) -> bool:
    """Style sheets part neighbours that the markup runs together: a rating of 4.9 and its 358 reviews."""
    previous = element.getprevious()
    if previous is None or previous.tail or element.tag not in BOXES or previous.tag not in BOXES:
        return False
    first = next(element.itertext(), "")[:1]
    unlike = element.tag != "span" or previous.tag != "span" or element.get("class") != previous.get("class")
    return (first.isupper() or (unlike and (first.isdigit() or first in tuple("$€£¥")))) and not find(
        element, "ancestor::code"
    )


def inline_picture(image: HtmlElement) -> str:
    """What stands for a picture within a sentence. An empty description marks an ornament, and a sign an emoji."""
    description = image.get("alt")
    return description if description is not None and not letters(description) else picture(description or "")


class Walk:
    """One pass over a tree, with no recursion: pages can nest very deeply."""

    def __init__(self, root: HtmlElement, *, tables: bool) -> None:
        self.blocks: list[PageBlock] = []
        self.tables = tables
        self.open = [root]
        self.pieces: list[str] = []
        self.links: list[tuple[str, str]] = []
        self.lists: list[tuple[str, int]] = []  # Of each open list, its first label if any, and the last number.
        self.item_begins = False
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                self.leave(element)
                if element is not root:
                    self.write(element.tail)
            elif self.enter(element):
                self.write(element.text)
            else:
                walk.skip_subtree()
        self.end_block()

    def write(self, text: str | None) -> None:
        if text:
            self.pieces.append(text)

    def enter(self, element: HtmlElement) -> bool:
        """Whether its content is still to be read."""
        tag = element.tag
        if tag not in BLOCK_TAGS:
            return self.enter_inline(element)
        self.end_block()
        self.open.append(element)
        if tag == "pre":
            self.add("code", layout.code(code_text(element)))
            return False
        if tag == "table" and self.tables and holds_data(element):
            for caption in find(element, "./caption"):
                self.add("table", layout.paragraph(cell_text(caption)))
            *titles, table = table_text(element, cell_text)
            self.add("table", layout.join(titles))
            self.links = [(text_of(link), link.get("href")) for link in find(element, ".//a[@href]")]
            self.add("table", table)
            return False
        if tag in ("ul", "ol"):
            first = FIRST_LABELS.get(element.get("type"), "1.") if tag == "ol" else ""
            self.lists.append((first, stated_number(element.get("start"), 1) - 1))
        elif tag == "li":
            self.item_begins = True
            if self.lists:
                first, last = self.lists[-1]
                self.lists[-1] = first, stated_number(element.get("value"), last + 1)
        return True

    def enter_inline(self, element: HtmlElement) -> bool:
        tag, before = element.tag, self.pieces[-1] if self.pieces else ""
        if before[-1:].isalnum() and stands_apart(element):
            self.write(" ")
        if tag == "br":
            # One break may only wrap a sentence; after a full stop or another break it ends a paragraph.
            following = (element.tail or "").lstrip()
            if self.open[-1].tag not in HEADINGS and not (following[:1].islower() or before.rstrip()[-1:] == ","):
                self.end_block()
            self.write(" ")
        elif tag == "a" and (target := element.get("href")) is not None:
            text = text_of(element)
            if ("#" in target and LINK_MARK.fullmatch(text)) or is_note_call(element):
                return False
            if "#" in target and len(text) < 4 and find(element, "./sup"):
                return False
            if element.get("name") is None or not target.startswith("#"):
                self.links.append((text, target))
        elif tag == "sup":
            if not find(element, ".//a[contains(@href, '#')]"):
                self.write(layout.raised(before, code_text(element).removeprefix("^")))
            return False
        elif tag == "sub":
            self.write(layout.lowered(before, element.text_content()))
            return False
        elif tag == "input" and element.get("type") == "checkbox" and is_task(element):
            self.write("☐ " if element.get("checked") is None else "☒ ")
        elif tag == "img" and before.strip() and (element.tail or "").strip():
            self.write(inline_picture(element))
        return True

    def leave(self, element: HtmlElement) -> None:
        if element.tag in BLOCK_TAGS:
            self.end_block()
            self.open.pop()
            if element.tag in ("ul", "ol"):
                self.lists.pop()
            elif element.tag == "li":
                self.item_begins = False

    def end_block(self) -> None:
        text = "".join(self.pieces)
        self.pieces.clear()
        if not text or text.isspace():
            self.links.clear()
            return
        text = text if text.isascii() else WRAPPED_UNSPACED.sub("", text)
        if not self.links and (card := next(self.open[-1].iterancestors("a"), None)) is not None and card.get("href"):
            self.links.append((text, card.get("href")))
        if (tag := self.open[-1].tag) in HEADINGS:
            self.add("heading", layout.heading(int(tag[1]), text))
        elif self.item_begins:
            depth, (first, number) = len(self.lists[1:]), self.lists[-1] if self.lists else ("", 0)
            self.add("item", numbered_item(text, depth, first, number) if first else layout.item(text, depth))
        else:
            self.add("paragraph", layout.paragraph(text))
        self.item_begins = False

    def add(self, kind: Kind, text: str) -> None:
        if text:
            self.blocks.append(PageBlock(kind, text, self.open[-1], tuple(self.links)))
        self.links.clear()
