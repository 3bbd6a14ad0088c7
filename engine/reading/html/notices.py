"""Notices that change how a page is to be read: retracted, corrected, outdated, satire. Clutter often holds them."""

import re
from functools import cache
from itertools import islice

from lxml.html import HtmlElement

from engine.assets import asset_table
from engine.reading.html.blocks import PageBlock, blocks_of
from engine.reading.html.tree import HEADINGS, name_words, raw_text, text_of

LONGEST_NOTICE = 1_200
MOST_NOTICES = 5
OTHERS_WORDS = re.compile(r"\b(?:comments?|reviews?|related|teaser)\b")
HOLDERS = ("p", "div", "aside", "section", "footer", "header", "li", "td", *HEADINGS)


@cache
def notice_pattern() -> re.Pattern[str]:
    return re.compile("|".join(asset_table("words/reading/furniture.toml")["notice"]), re.IGNORECASE)


def notice_blocks(root: HtmlElement) -> list[PageBlock]:
    """Call it before the clutter is stripped."""
    holders: dict[HtmlElement, None] = {}
    for element in root.iter(*HOLDERS):
        if next(element.iterchildren(*HOLDERS), None) is not None and not (element.text or "").strip():
            continue
        if len(element) > 20 or not notice_pattern().search(raw_text(element)[:300].strip()):
            continue
        # A bare label, such as "Correction", stands over its notice.
        is_label = element.tag in HEADINGS or (len(text_of(element)) < 25 and "." not in text_of(element))
        following = list(islice(element.itersiblings(*HOLDERS), 1)) if is_label else []
        if is_own(element) and len(holders) < 2 * MOST_NOTICES:
            holders |= dict.fromkeys(each for each in (element, *following) if len(text_of(each)) < LONGEST_NOTICE)
    return [block for element in holders for block in blocks_of(element) if block.linked < 0.9]


def is_own(element: HtmlElement) -> bool:
    """Neither a link to another story nor a reader's remark."""
    if sum(len(text_of(link)) for link in element.iter("a")) > 0.9 * len(text_of(element)):
        return False
    around = (element, *element.iterancestors("a", "div", "li", "section", "ol", "ul"))
    return not any(each.tag == "a" or OTHERS_WORDS.search(name_words(each)) for each in around)


def with_notices(blocks: list[PageBlock], notices: list[PageBlock]) -> list[PageBlock]:
    """Those that were lost stand first, under the title, since they speak of the whole page."""
    kept = "\n".join(block.text for block in blocks) if notices else ""
    lines = {block.text.lstrip("#- "): block for block in notices}
    lost = [
        PageBlock("paragraph", line, block.element, block.links) for line, block in lines.items() if line not in kept
    ]
    after = int(bool(blocks) and blocks[0].text.startswith("# "))
    return [*blocks[:after], *lost, *blocks[after:]] if blocks else []
