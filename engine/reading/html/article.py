"""Chooses the blocks that are the page's article.

Readability finds the article among clutter, but drops small tables, short lists and whole sections of a manual.
So it only votes: the text comes from the page's own blocks, and what it lost inside the article is put back.
A page with no clutter needs no vote.
"""

import re
from itertools import groupby

from lxml.html import HtmlElement

from engine.reading.html.blocks import Block, blocks_of
from engine.reading.html.tree import find, name_words, strip_chrome, text_of

CLUTTER = re.compile(r"\b(?:comment|sidebar|widget|footer|byline|author|caption|sponsor\w*|subscri\w+|popup|modal)\b")
ASIDE = re.compile(r"\b(?:caption|credit|byline|author|tags|meta|sidebar|widget|gallery|comment|subscri\w+|signup)\b")
CONTENTS = re.compile(r"(?:#+ )?\W*(?:(?:table of )?contents|on this page|in this article|目次|目录)\W*", re.IGNORECASE)
LARGEST_VOTE = 30_000  # Elements. Readability's time grows faster than the page.


def article_blocks(root: HtmlElement) -> list[Block]:
    strip_chrome(root)
    frame = main_frame(root)
    blocks = blocks_of(frame)
    if not is_plain(frame, blocks) and (kept := readability_vote(root, blocks)):
        blocks = with_lost_content(blocks, kept)
    return without_empty_sections(without_menus(blocks))


def main_frame(root: HtmlElement) -> HtmlElement:
    frames = find(root, "//main|//*[@role='main']")
    return frames[0] if frames and len(text_of(frames[0])) > 0.4 * len(text_of(root)) else root


def is_plain(frame: HtmlElement, blocks: list[Block]) -> bool:
    size = sum(len(block.text) for block in blocks)
    elements = find(frame, ".//*")
    if len(elements) > LARGEST_VOTE:
        return True
    if any(element.tag == "aside" or CLUTTER.search(name_words(element)) for element in elements if element.attrib):
        return False
    scraps = sum(len(block.text) for block in blocks if block.kind == "paragraph" and len(block.text) < 40)
    return scraps < 0.2 * size


def readability_vote(root: HtmlElement, blocks: list[Block]) -> set[int]:
    """The numbers of the blocks that Readability keeps."""
    from readability.readability import Document, Unparseable

    for number, block in enumerate(blocks):
        block.element.set("data-block", str(number))
    try:
        summary = Document(root).summary(html_partial=True)
    except Unparseable:
        return set()
    kept = set(re.findall(r'data-block="(\d+)"', summary))
    return {number for number, block in enumerate(blocks) if block.element.get("data-block") in kept}


def with_lost_content(blocks: list[Block], kept: set[int]) -> list[Block]:
    first, last = min(kept), max(kept)
    around = set(blocks[last].element.iterancestors())
    container = next((each for each in blocks[first].element.iterancestors() if each in around), blocks[first].element)
    inside = set(container.iter())
    chosen = []
    for number, block in enumerate(blocks):
        if is_aside(block, container):
            continue
        if number in kept or (block.element in inside and (block.kind in ("table", "code") or first < number < last)):
            chosen.append(block)
    return chosen


def is_aside(block: Block, container: HtmlElement) -> bool:
    if block.kind in ("table", "code"):
        return False
    for element in (block.element, *block.element.iterancestors()):
        if element is container:
            return False
        if element.tag in ("aside", "figcaption", "form") or ASIDE.search(name_words(element)):
            return True
    return False


def without_menus(blocks: list[Block]) -> list[Block]:
    """Drops tables of contents and runs of bare links."""
    chosen = []
    for bare, group in groupby(blocks, lambda block: block.kind in ("paragraph", "item") and block.linked > 0.9):
        run = list(group)
        introduced = chosen and chosen[-1].text.endswith((":", "：")) and not CONTENTS.fullmatch(chosen[-1].text)
        if not bare or introduced:
            chosen += run
    return [block for block in chosen if not CONTENTS.fullmatch(block.text)]


def without_empty_sections(blocks: list[Block]) -> list[Block]:
    end = max((number for number, block in enumerate(blocks) if block.kind != "heading"), default=len(blocks))
    return blocks[: end + 1]
