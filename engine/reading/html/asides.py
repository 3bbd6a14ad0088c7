"""What stands beside a page's text: captions, bylines, sidebars and readers' comments."""

import re

from lxml.html import HtmlElement

from engine.reading.html.blocks import PageBlock
from engine.reading.html.tree import find, has_more_children, name_words, prose_size, text_of

ASIDE = re.compile(r"\b(?:caption|credit|byline|bio|sidebar|comment|sponsor\w*|footer|popup|modal)\b")
# Page builders and price lists use these names for content too. They are asides where they are full of links.
PERHAPS_ASIDE = re.compile(
    r"\b(?:author|tags|meta|widget|gallery|subscri\w+|signup|teaser|recommend\w*|trending|popular|next|prev(?:ious)?)\b"
)


def is_set_aside(element: HtmlElement) -> bool:
    if element.tag in ("aside", "figcaption", "form"):
        return "footnote" not in element.get("class", "")
    if not len(element.attrib) or element.tag in ("html", "body", "article"):
        return False
    names = name_words(element)
    if not PERHAPS_ASIDE.search(names) or ASIDE.search(names):
        return bool(ASIDE.search(names))
    return len(find(element, ".//a")) > 1 and prose_size(element) < 0.8 * len(text_of(element))


def is_caption(block: PageBlock) -> bool:
    """Text beside a picture that an inline element names as its caption or credit."""
    if block.kind != "paragraph" or len(block.text) > 400 or has_more_children(block.element, 20):
        return False
    inner = [each for each in block.element.iterchildren("span", "em", "small", "cite") if each.get("class")]
    named = (each for each in inner[:5] if re.search("caption|credit", each.get("class"), re.IGNORECASE))
    return sum(len(text_of(each)) for each in named) > 0.7 * len(block.text)
