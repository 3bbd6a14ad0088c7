"""Clears an article of menus and labels, and makes its headings say what each part is about."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise

from lxml.html import HtmlElement

from engine.assets import asset_table
from engine.reading import layout
from engine.reading.html.blocks import PageBlock
from engine.reading.html.cards import PRICE

SHORT_DEFINITION = 80
LONGEST_TERM = 300
STATEMENT = re.compile(r"[.:。]$|[$€£¥%]|: ")
ENDINGS = {"label": r"\W*$", "box": r"\W*$", "pointer": r"\s?[:：|]", "appeal": ""}


@cache
def furniture(kind: str) -> re.Pattern[str]:
    phrases = "|".join(asset_table("words/reading/furniture.toml")[kind])
    return re.compile(rf"\W*(?:{phrases}){ENDINGS[kind]}", re.IGNORECASE)


def outlined(blocks: list[PageBlock], title: str) -> list[PageBlock]:
    blocks = list(with_terms(list(with_headings(without_menus(blocks), title)), title))
    end = max((number for number, block in enumerate(blocks) if block.kind != "heading"), default=len(blocks))
    return blocks[: end + 1]


def is_furniture(block: PageBlock) -> bool:
    if len(block.text) > 250 or block.kind in ("table", "code", "card") or block.element.tag == "dt":
        return False
    if block.linked > 0.4 and furniture("pointer").match(block.text):
        return True
    return bool(
        (block.kind != "item" and furniture("label").match(block.text)) or furniture("appeal").match(block.text)
    )


def is_bare_link(block: PageBlock) -> bool:
    if not block.links:
        return False
    if block.kind == "heading" or block.element.tag == "dt":
        return block.linked > 0.9 and "li" in (element.tag for element in block.path[:4])
    if block.kind == "paragraph" and "dd" in (element.tag for element in block.path[:2]):
        return False
    return block.kind in ("paragraph", "item") and block.linked > 0.85 and not block.text.endswith((".", "。"))


def without_menus(blocks: list[PageBlock]) -> list[PageBlock]:
    """A run of bare links is a menu, unless a sentence leads into it. A link above a price names what it is for."""
    chosen: list[PageBlock] = []
    menu_above = False
    blocks = [block for block in blocks if not is_furniture(block)]
    priced = {id(name) for name, below in pairwise(blocks) if len(below.text) < 25 and PRICE.search(below.text)}
    for bare, group in groupby(blocks, lambda block: is_bare_link(block) and id(block) not in priced):
        run = list(group)
        introduced = chosen and chosen[-1].text.endswith((":", "：")) and (len(chosen[-1].text) > 20 or len(run) == 1)
        if bare and not introduced and (len(run) > 1 or run[0].kind != "heading"):
            menu_above = True
            continue
        if menu_above and chosen and chosen[-1].kind == run[0].kind == "heading" and level(chosen[-1]) >= level(run[0]):
            chosen.pop()
        chosen += run
        menu_above = False
    return chosen


def level(heading: PageBlock) -> int:
    return heading.text.index(" ")


def with_headings(blocks: list[PageBlock], title: str) -> Iterator[PageBlock]:
    for number, block in enumerate(blocks):
        if number < 3 and block.text == title and len(blocks) > 1:
            yield replace(block, kind="heading", text=layout.heading(1, title))
        elif block.kind == "heading" and furniture("box").match(block.text):
            yield replace(block, kind="paragraph", text=block.text.lstrip("# "))
        else:
            yield block


def with_terms(blocks: list[PageBlock], title: str) -> Iterator[PageBlock]:
    """A defined term heads its definition, so that "The default is 100." is read under the setting's name."""
    path: list[PageBlock] = []  # The headings in force.
    term, ended = "", False
    terms = term_elements(blocks)
    for number, block in enumerate(blocks):
        while path and path[-1].element in terms and has_ended(path[-1], block, terms):
            path.pop()
            ended = True
        following = blocks[number + 1 : number + 3]
        if block.element in terms and following:
            name = block.text.removeprefix("- ") if block.kind == "item" else block.text
            term = f"{term.rstrip(';')}; {name}" if term else name
            if (following[0].element in terms and len(term) < LONGEST_TERM) or is_short_definition(following):
                continue
            depth = level(path[-1]) + 1 if path else 2
            block, term = replace(block, kind="heading", text=layout.heading(depth, term)), ""
        elif term:
            block, term = replace(block, kind="item", text=layout.item(f"{term.rstrip(':')}: {block.text}")), ""
        if block.kind == "heading":
            path = [*(each for each in path if level(each) < level(block)), block]
        elif ended:  # The text is back under the heading that the term interrupted.
            yield path[-1] if path else replace(block, kind="heading", text=layout.heading(1, title), links=())
        ended = False
        yield block


def term_elements(blocks: list[PageBlock]) -> set[HtmlElement]:
    """Those that the markup calls terms, and short bold lines that stand over a paragraph."""
    terms = {block.element for block in blocks if block.element.tag == "dt"}
    for block, below in pairwise(blocks):
        if below.kind == "paragraph" and len(below.text) > SHORT_DEFINITION and is_bold_label(block):
            terms.add(block.element)
    return terms - {each.element for each in blocks if each.kind == "heading" or len(each.text) > LONGEST_TERM}


def is_bold_label(block: PageBlock) -> bool:
    if len(block.text) > 100 or not opens_bold(block.element) or STATEMENT.search(block.text):
        return False
    return not any((child.tail or "").strip() for child in block.element)


def opens_bold(element: HtmlElement) -> bool:
    return (
        element.tag == "p"
        and len(element) > 0
        and element[0].tag in ("b", "strong")
        and not (element.text or "").strip()
    )


def has_ended(term: PageBlock, block: PageBlock, terms: set[HtmlElement]) -> bool:
    scope = term.element.getparent()
    if block.element is term.element:
        return False
    # A bold opening may be the next label, even where it is too doubtful to become a heading.
    if term.element.tag == "p" and opens_bold(block.element):
        return True
    return scope not in block.path or (block.element in terms and block.element.getparent() is scope)


def is_short_definition(blocks: list[PageBlock]) -> bool:
    first, *rest = blocks
    if first.kind != "paragraph" or len(first.text) > SHORT_DEFINITION:
        return False
    definition = next((element for element in first.path if element.tag == "dd"), None)
    return definition is not None and not any(definition in block.path for block in rest)
