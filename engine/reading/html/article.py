"""Chooses the blocks that are the page's article.

Readability finds the article among clutter, but drops small tables, short lists and whole sections of a manual.
So it only votes: the text comes from the page's own blocks, and what it lost is put back by their structure.
A page with no clutter needs no vote.
"""

import re
from collections import Counter
from collections.abc import Callable

from lxml.html import HtmlElement

from engine.reading.html.blocks import PageBlock, blocks_of
from engine.reading.html.tree import find, name_words, prose_size, strip_chrome, text_of

ASIDE = re.compile(r"\b(?:caption|credit|byline|bio|sidebar|comment|sponsor\w*|footer|popup|modal)\b")
# Page builders and price lists use these names for content too. They are asides where they are full of links.
PERHAPS_ASIDE = re.compile(
    r"\b(?:author|tags|meta|widget|gallery|subscri\w+|signup|teaser|recommend\w*|trending|popular|next|prev(?:ious)?)\b"
)
ARTICLE_MARKS = "//article|//time|//@itemprop[. = 'articleBody']|//meta[@content='article']"
LARGEST_VOTE = 20_000  # Elements. Readability's time grows faster than the page.
DEEPEST_VOTE = 100
SLIGHT = 300  # Characters. A vote for less found no article.
PROSE = 80  # Characters, below which a paragraph may be a label or a scrap.


def article_blocks(root: HtmlElement) -> list[PageBlock]:
    strip_chrome(root)
    frame = main_frame(root)
    blocks = blocks_of(frame)
    if is_plain(frame, blocks):
        return blocks
    # A price list or a manual has no one stretch of prose to find: its <main> is taken at its word.
    if (frame is not root and not find(root, ARTICLE_MARKS)) or not (kept := readability_vote(root, blocks)):
        return list(outside_asides(blocks, set(range(len(blocks))), frame).values()) or blocks
    return with_lost_content(blocks, kept, frame)


def main_frame(root: HtmlElement) -> HtmlElement:
    frames = find(root, "//main|//*[@role='main']")[:1]
    return frames[0] if frames and prose_size(frames[0]) > 0.5 * prose_size(root) else root


def is_set_aside(element: HtmlElement) -> bool:
    if element.tag in ("aside", "figcaption", "form"):
        return "footnote" not in element.get("class", "")
    if not len(element.attrib) or element.tag in ("html", "body", "article"):
        return False
    names = name_words(element)
    if not PERHAPS_ASIDE.search(names) or ASIDE.search(names):
        return bool(ASIDE.search(names))
    return len(find(element, ".//a")) > 1 and prose_size(element) < 0.8 * len(text_of(element))


def is_plain(frame: HtmlElement, blocks: list[PageBlock]) -> bool:
    if frame.xpath("count(.//*)") > LARGEST_VOTE or find(frame, "." + "/*" * DEEPEST_VOTE):
        return True
    if len(blocks) > 400 and sum(block.linked > 0.5 for block in blocks) > 0.9 * len(blocks):
        return True  # An index: once its links are gone, there is nothing to choose from.
    if any(map(is_set_aside, frame.iterdescendants("div", "aside", "section", "ul", "p", "td", "figcaption"))):
        return False
    scraps = sum(len(block.text) for block in blocks if not is_content(block) and block.kind != "heading")
    return scraps < max(SLIGHT, 0.25 * sum(len(block.text) for block in blocks))


def is_content(block: PageBlock) -> bool:
    least = {"paragraph": PROSE, "item": PROSE / 2, "heading": float("inf")}.get(block.kind, 0)
    return block.linked < 0.5 and (len(block.text) >= least or block.text.endswith((".", "。", ":")))


def readability_vote(root: HtmlElement, blocks: list[PageBlock]) -> set[int]:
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


def sizes(blocks: list[PageBlock], counts: Callable[[PageBlock], bool]) -> Counter[HtmlElement]:
    """How much text of a kind lies under each element."""
    total: Counter[HtmlElement] = Counter()
    for block in filter(counts, blocks):
        for element in block.path:
            total[element] += len(block.text)
    return total


def outside_asides(blocks: list[PageBlock], kept: set[int], frame: HtmlElement) -> dict[int, PageBlock]:
    voted = sizes([blocks[number] for number in kept], lambda _: True)
    # A wrapper of the article itself may be named for the sidebar next to it.
    asides = {each for each in sizes(blocks, lambda _: True) if voted[each] < 0.4 * voted[frame] and is_set_aside(each)}
    return {n: block for n, block in enumerate(blocks) if asides.isdisjoint(block.path) and not is_caption(block)}


def with_lost_content(blocks: list[PageBlock], kept: set[int], frame: HtmlElement) -> list[PageBlock]:
    """All from the first block that Readability kept to the last, and further where it missed much of the text."""
    body = outside_asides(blocks, kept, frame)
    if not (kept := kept & body.keys()):
        return blocks
    voted = sum(len(blocks[number].text) for number in kept)
    if voted < SLIGHT and sum(len(block.text) for block in body.values() if block.linked < 0.5) > 1.5 * voted:
        return list(body.values())
    last_path = set(blocks[max(kept)].path)
    container = next(element for element in blocks[min(kept)].path if element in last_path)
    whole = widened(container, list(body.values()), frame)
    inside = {number: block for number, block in body.items() if whole in block.path}
    content = [number for number, block in inside.items() if is_content(block)]
    if sum(len(blocks[number].text) for number in content) > 1.5 * voted:
        kept |= set(content)
    kept |= {number for number in content if blocks[number].kind in ("table", "code")}
    first, last = min(kept), max(kept)
    while first - 1 in inside and blocks[first - 1].kind == "heading":
        first -= 1
    while last + 1 in inside and blocks[last + 1].kind == "item" and blocks[last + 1].linked < 0.5:
        last += 1
    return [block for number, block in inside.items() if first <= number <= last]


def widened(container: HtmlElement, blocks: list[PageBlock], frame: HtmlElement) -> HtmlElement:
    """Readability may have taken one section of many: look for an ancestor with much more text, and little else."""
    content = sizes(blocks, is_content)
    noise = sizes(blocks, lambda block: block.linked >= 0.5 or (not is_content(block) and block.kind == "paragraph"))
    articles = len(find(container, "descendant-or-self::article"))
    for ancestor in container.iterancestors():
        gain = content[ancestor] - content[container]
        if len(find(ancestor, "descendant-or-self::article")) > max(1, articles):
            break  # Other stories, or readers' comments.
        if gain > 0.5 * content[container] and noise[ancestor] - noise[container] < 0.3 * gain:
            container = ancestor
        if ancestor is frame:
            break
    return container


def is_caption(block: PageBlock) -> bool:
    """Text beside a picture that an inline element names as its caption or credit."""
    if block.kind != "paragraph" or len(block.text) > 400:
        return False
    inner = find(block.element, "./span[@class]|./em[@class]|./small[@class]|./cite[@class]")
    named = (each for each in inner[:5] if re.search("caption|credit", each.get("class"), re.IGNORECASE))
    return sum(len(text_of(each)) for each in named) > 0.7 * len(block.text)
