"""Chooses the blocks that are the page's article.

A vote finds the article's core, and small tables, short lists and further sections are put back by their structure.
A page with no clutter needs no vote, and one of many parts, such as a listing or an offer, has no article to vote for.
"""

from itertools import pairwise

from lxml.html import HtmlElement

from engine.reading.html.asides import is_caption, is_set_aside
from engine.reading.html.blocks import PageBlock, blocks_of, sizes
from engine.reading.html.cards import find_cards, is_listing, with_cards, without_cards
from engine.reading.html.tree import find, is_chrome, prose_size, strip
from engine.reading.html.vote import voted_blocks

ARTICLES = frozenset(("Article", "NewsArticle", "BlogPosting", "ScholarlyArticle", "TechArticle", "Recipe"))
ARTICLE_MARKS = "//article|//time|//*/@itemprop[. = 'articleBody']|//meta[@content='article']"
LARGEST_VOTE = 20_000  # Elements. A larger page is a book or a register, and no article.
# The share of a page's prose that makes one stretch its article; less will do if the page says that it has one.
ARTICLE_SHARE, DECLARED_SHARE = 0.7, 0.25
SLIGHT = 300  # Characters. A vote for less found no article.
PROSE = 80  # Characters, below which a paragraph may be a label or a scrap.


def article_blocks(root: HtmlElement, kinds: set[str]) -> list[PageBlock]:
    """`kinds` are the page's schema.org types."""
    strip(root, is_chrome)
    frame = main_frame(root)
    blocks = blocks_of(frame)
    is_article = not kinds.isdisjoint(ARTICLES)
    cards = find_cards(blocks)
    asides = set(filter(is_set_aside, {element for block in blocks for element in block.path}))
    outside = outside_asides(blocks, blocks, asides)
    body = {n: block for n, block in enumerate(blocks) if n in outside or (n in cards and not in_aside(block))}
    if is_listing(body, cards, is_article=is_article, is_product="Product" in kinds):
        return from_title(list(with_cards(body, cards)))
    if is_plain(frame, blocks):
        return blocks
    whole = from_title(without_cards(body, cards)) or blocks
    is_marked = is_article or find(root, ARTICLE_MARKS)
    # A price list or a manual has no one stretch of prose to find: its <main> is taken at its word.
    if (frame is not root and not is_marked) or not (kept := voted_blocks(blocks, asides)):
        return whole
    article = with_lost_content(blocks, kept, asides, frame)
    found, present = (sum(len(block.text) for block in part if is_content(block)) for part in (article, whole))
    if not is_marked and present - found < 2 * SLIGHT:
        return whole  # A few sentences more are likelier a preamble than clutter.
    return article if found > (DECLARED_SHARE if is_article else ARTICLE_SHARE) * present else whole


def in_aside(block: PageBlock) -> bool:
    return any(element.tag == "aside" for element in block.path)


def from_title(blocks: list[PageBlock]) -> list[PageBlock]:
    """Without the little that stands above the page's title: offers, slogans and the way to the page."""
    title = next((number for number, block in enumerate(blocks) if block.element.tag == "h1"), 0)
    above, below = (sum(len(block.text) for block in part) for part in (blocks[:title], blocks[title:]))
    return blocks[title:] if above < min(2 * SLIGHT, 0.2 * below) else blocks


def main_frame(root: HtmlElement) -> HtmlElement:
    frames = find(root, "//main|//*/@role[. = 'main']/..")[:1]
    return frames[0] if frames and prose_size(frames[0]) > 0.5 * prose_size(root) else root


def is_plain(frame: HtmlElement, blocks: list[PageBlock]) -> bool:
    if frame.xpath("count(.//*)") > LARGEST_VOTE:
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


def outside_asides(blocks: list[PageBlock], kept: list[PageBlock], asides: set[HtmlElement]) -> dict[int, PageBlock]:
    # A wrapper of the text itself may be named for the sidebar next to it.
    held, total = sizes(kept if asides else []), sum(len(block.text) for block in kept)
    asides = {each for each in asides if held[each] < 0.4 * total}
    return {n: block for n, block in enumerate(blocks) if asides.isdisjoint(block.path) and not is_caption(block)}


def with_lost_content(
    blocks: list[PageBlock], kept: set[int], asides: set[HtmlElement], frame: HtmlElement
) -> list[PageBlock]:
    """All from the first block of the vote to the last, and further where it missed much of the text."""
    body = outside_asides(blocks, [blocks[number] for number in kept], asides)
    if not (kept := kept & body.keys()):
        return blocks
    voted = sum(len(blocks[number].text) for number in kept)
    unlinked = sum(len(block.text) for block in body.values() if block.linked < 0.5 or block.kind == "table")
    if voted < SLIGHT and unlinked > 1.5 * voted:
        return list(body.values())
    last_path = set(blocks[max(kept)].path)
    container = next(element for element in blocks[min(kept)].path if element in last_path)
    whole = widened(container, list(body.values()), frame)
    inside = {number: block for number, block in body.items() if whole in block.path}
    content = [number for number, block in inside.items() if is_content(block)]
    if sum(len(blocks[number].text) for number in content) > 1.5 * voted:
        kept |= set(content)
    sections = set(filter(is_one_of_sections, whole))
    kept |= {n for n in content if blocks[n].kind in ("table", "code") or not sections.isdisjoint(blocks[n].path)}
    first, last = min(kept), max(kept)
    while first - 1 in inside and blocks[first - 1].kind == "heading":
        first -= 1
    while last + 1 in inside and blocks[last + 1].kind == "item" and blocks[last + 1].linked < 0.5:
        last += 1
    return [block for number, block in inside.items() if first <= number <= last]


def widened(container: HtmlElement, blocks: list[PageBlock], frame: HtmlElement) -> HtmlElement:
    """The vote may have taken one section of many: look for an ancestor with much more text, and little else."""
    content = sizes(filter(is_content, blocks))
    noise = sizes(each for each in blocks if each.linked >= 0.5 or (not is_content(each) and each.kind == "paragraph"))
    articles = len(find(container, "descendant-or-self::article"))
    for part, ancestor in pairwise([container, *container.iterancestors()]):
        gain = content[ancestor] - content[container]
        if len(find(ancestor, "descendant-or-self::article")) > max(1, articles):
            break  # Other stories, or readers' comments.
        least = 0 if is_one_of_sections(part) else 0.5 * content[container]
        if gain > least and noise[ancestor] - noise[container] < 0.3 * gain:
            container = ancestor
        if ancestor is frame:
            break
    return container


def is_one_of_sections(element: HtmlElement) -> bool:
    """Whether it opens with a heading, as a neighbour of its own class does."""

    def shape(each: HtmlElement) -> tuple[object, ...]:
        return each.tag, each.get("class"), next((child.tag for child in each), "")

    neighbours = (each for each in (element.getprevious(), element.getnext()) if each is not None)
    return shape(element)[2] in ("h2", "h3") and shape(element) in map(shape, neighbours)
