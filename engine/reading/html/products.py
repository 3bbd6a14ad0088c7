"""A product's page: the seller's own words and price, without what customers wrote."""

import re
from collections.abc import Iterator
from typing import Any

from lxml.html import HtmlElement

from engine.reading import layout
from engine.reading.html.blocks import PageBlock, blocks_of
from engine.reading.html.metadata import as_list, linked_data, names
from engine.reading.html.tree import find, name_words, parse, strip

PRODUCTS = frozenset(("Product", "ProductGroup"))
REVIEWS = re.compile(r"\breviews?\b")
LONGEST_RATING = 60  # Words. Less is the average of the reviews, and none of them.
MOST_OFFERS = 20


def stated_product(root: HtmlElement) -> dict[str, Any]:
    """The one product that the page's linked data describes, if there is just one."""
    found = [each for each in linked_data(root) if not PRODUCTS.isdisjoint(map(str, as_list(each.get("@type"))))]
    return found[0] if len({str(each.get("name")) for each in found}) == 1 else {}


def strip_reviews(root: HtmlElement) -> None:
    def is_reviews(element: HtmlElement) -> bool:
        is_marked = element.get("itemprop") == "review" or element.get("id") == "reviews"
        named = is_marked or REVIEWS.search(name_words(element))
        return bool(named) and len(element.text_content().split()) > LONGEST_RATING and not find(element, ".//h1")

    strip(root, is_reviews)


def with_stated_facts(blocks: list[PageBlock], product: dict[str, Any], root: HtmlElement) -> list[PageBlock]:
    """Shops often leave the price and the description to a script, and state them only as data."""
    text = " ".join(block.text for block in blocks)
    figures, words = set(re.findall(r"\d+", text.replace(",", ""))), set(text.lower().split())
    missing = [
        PageBlock("paragraph", layout.paragraph(line), root, ())
        for amount, line in list(dict.fromkeys(prices(product)))[:MOST_OFFERS]
        if amount.partition(".")[0] not in figures
    ]
    for description in names(product.get("description"))[:1]:
        stated = description.lower().split()
        if sum(word in words for word in stated) < 0.6 * len(stated):
            missing += blocks_of(parse(f"<p>{description}"))
    after = next((number + 1 for number, block in enumerate(blocks) if block.element.tag == "h1"), 0)
    return [*blocks[:after], *missing, *blocks[after:]]


def prices(product: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each offer's amount, and the line that states it."""
    for offer in as_list(product.get("offers")):
        if isinstance(offer, dict) and isinstance(currency := offer.get("priceCurrency"), str):
            label = "Price" if "price" in offer else "Lowest price"
            amount = str(offer.get("price", offer.get("lowPrice")))
            if re.fullmatch(r"\d+(?:\.\d+)?", amount) and float(amount):
                yield amount, f"{' '.join([label, *(f'of {name}' for name in names(offer))])}: {amount} {currency}"
