"""Cards: like elements side by side, each with a name that leads to another page.

On a shop's shelf or a front page they are the content. Anywhere else they advertise other pages.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby, zip_longest

from lxml.html import HtmlElement

from engine.reading import layout
from engine.reading.html.blocks import PageBlock, run_together, unmarked

FEWEST_CARDS = 3
LONGEST_CARD = 1_000  # Characters.
DEEPEST_CARD = 12  # Levels above its name.
LONGEST_INTRODUCTION = 1_000  # Characters of prose above a listing.
SHORTEST_ARTICLE = 400
PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?(?:[€円元]|kr\b|zł)")


def find_cards(blocks: list[PageBlock]) -> dict[int, HtmlElement]:
    """By the number of each block in a card, that card."""
    times = Counter(block.text for block in blocks)
    inside: dict[HtmlElement, list[int]] = defaultdict(list)
    named: dict[HtmlElement, None] = {}
    for number, block in enumerate(blocks):
        for element in block.path[:DEEPEST_CARD]:
            inside[element].append(number)
        if is_name(block) and times[block.text] < FEWEST_CARDS:
            named |= dict.fromkeys(block.path[:DEEPEST_CARD])
    rows: dict[object, list[HtmlElement]] = defaultdict(list)
    for element in named:
        own = [blocks[number] for number in inside[element][:60]]
        if sum(len(block.text) for block in own) < LONGEST_CARD and is_card(element, own):
            rows[element.getparent(), element.tag, *element.get("class", "").split()[:1]].append(element)
    cards = [card for row in rows.values() if len(row) >= FEWEST_CARDS for card in row]
    # Where cards are set in like rows, the innermost is the card.
    return {number: card for card in sorted(cards, key=lambda card: -len(inside[card])) for number in inside[card]}


def is_name(block: PageBlock) -> bool:
    if block.kind in ("table", "code") or not block.links or block.links[0][1].startswith("#"):
        return False
    return block.linked > 0.6 and len(block.text.lstrip("#- ")) > 8


def is_card(element: HtmlElement, blocks: list[PageBlock]) -> bool:
    """More than an entry of a menu, and less than a menu."""
    if len({block.links[0][1] for block in blocks if is_name(block)}) > 3:
        return False
    if any(block.kind in ("table", "code") for block in blocks):
        return False
    has_picture = next(element.iter("img", "picture", "time"), None) is not None
    is_titled = len(blocks) > 1 and any(block.kind == "heading" and is_name(block) for block in blocks)
    is_record = any(map(is_name, blocks[:3])) and sum(not block.links for block in blocks) > 1
    return has_picture or is_titled or is_record or any(PRICE.search(block.text) for block in blocks)


def is_listing(blocks: dict[int, PageBlock], cards: Collection[int], *, is_article: bool, is_product: bool) -> bool:
    """Whether the cards come before any long text, and are a good part of the page."""
    title = next((number for number, block in blocks.items() if block.element.tag == "h1" and number not in cards), 0)
    listed = [number for number in sorted(cards) if number > title and number in blocks]
    if not listed:
        return False
    prose = {n: len(block.text) for n, block in blocks.items() if n not in cards and block.linked < 0.5}
    prose = {number: size for number, size in prose.items() if size > 60}
    size = sum(len(blocks[number].text) for number in listed)
    if is_article:  # Many listings say so of themselves.
        return sum(prose.values()) < min(SHORTEST_ARTICLE, size / 2)
    introduction = sum(size for number, size in prose.items() if number < listed[len(listed) // 4])
    leads = introduction < LONGEST_INTRODUCTION and len(listed) > 12
    return size > (1.5 if is_product else 0.15 if leads else 0.8) * sum(prose.values())


def with_cards(blocks: dict[int, PageBlock], cards: dict[int, HtmlElement]) -> Iterator[PageBlock]:
    """Each card becomes one item, so that a price or a date is quoted with its name."""
    times = Counter(block.text for block in blocks.values())
    seen = set()  # A page may have each card again, for small screens or for a carousel's loop.
    for card, numbers in groupby(blocks, cards.get):
        own = [blocks[number] for number in numbers]
        if card is None:
            yield from own
            continue
        own = [each for each in own if not is_button(each, times[each.text])]
        name = max(own, key=lambda each: (each.kind == "heading", each.linked > 0.6), default=None)
        if name:
            text = run_together(list(dict.fromkeys(map(unmarked, [name, *own]))))
            links = tuple(link for each in (name, *own) for link in each.links)
            if (text, links) not in seen:
                yield PageBlock("card", layout.item(text), card, links)
            seen.add((text, links))


def without_cards(blocks: dict[int, PageBlock], cards: Collection[int]) -> list[PageBlock]:
    """A heading that stands over cards alone goes with them."""
    kept = [number for number in blocks if number not in cards]
    return [
        blocks[number]
        for number, following in zip_longest(kept, kept[1:], fillvalue=-1)
        if not (blocks[number].kind == "heading" and number + 1 in cards and blocks[number].element.tag != "h1")
        or (following >= 0 and blocks[following].kind != "heading")
    ]


def is_button(block: PageBlock, times: int) -> bool:
    """A link of its own, with the same words in many cards."""
    is_link = block.linked > 0.85 and next(block.element.iter("a"), None) is not None
    return is_link and times >= FEWEST_CARDS and not any(map(str.isdigit, block.text))
