"""Finds the core of an article among clutter. Each block of prose votes for the elements that hold it."""

import re
from collections import defaultdict
from collections.abc import Set

from lxml.html import HtmlElement

from engine.reading.html.blocks import PageBlock, sizes

LEAST_TEXT = 25  # Characters of a block that votes, or of a box that says something.
CLAUSE = re.compile("[,，、]")
BOXES = frozenset(("div", "ul", "section", "aside", "table", "header", "footer"))


def voted_blocks(blocks: list[PageBlock], asides: Set[HtmlElement]) -> set[int]:
    """The numbers of the blocks in the element with most votes, and in the other parts of the same text."""
    size, linked = sizes(blocks), sizes(block for block in blocks if block.linked >= 0.5)
    votes: dict[HtmlElement, float] = defaultdict(float)
    for block in blocks:
        if block.kind != "heading" and len(block.text) >= LEAST_TEXT and block.linked < 0.5:
            holders = [element for element in block.path if size[element] > len(block.text)] or block.path
            weight = weight_of(block) / (1 if asides.isdisjoint(block.path) else 3)
            for holder, share in zip(holders, (1, 0.5), strict=False):
                votes[holder] += weight * share * (1 - linked[holder] / size[holder])
    parts = parts_of_text(votes) if votes else set()

    def is_kept(block: PageBlock) -> bool:
        for element in block.path:
            if element in parts:
                return block.linked < 0.5
            is_clutter = element in asides or size[element] < LEAST_TEXT or linked[element] > size[element] / 4
            if is_clutter and element.tag in BOXES:
                break
        return False

    return {number for number, block in enumerate(blocks) if is_kept(block)}


def weight_of(block: PageBlock) -> float:
    """Long sentences of many clauses tell an article. Lists and tables are found everywhere."""
    weight = 2 + len(CLAUSE.findall(block.text)) + min(len(block.text) / 100, 3)
    return min(weight, 10) / 2 if block.kind in ("item", "table") else weight


def parts_of_text(votes: dict[HtmlElement, float]) -> set[HtmlElement]:
    """The winner, its strong siblings, and elements of its own class, as advertisements cut a text into."""
    declared = [element for element in votes if element.get("itemprop") == "articleBody"]
    best = max(declared or votes, key=lambda element: votes[element])

    def belongs(element: HtmlElement) -> bool:
        if element.getparent() is best.getparent() and votes[element] >= max(10, votes[best] / 5):
            return True
        is_alike = element.tag == best.tag != "article" and element.get("class") == best.get("class", "")
        return is_alike and votes[element] >= 5

    return {best, *filter(belongs, votes)}
