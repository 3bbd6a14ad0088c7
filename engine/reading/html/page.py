"""An HTML document as a stored page."""

import re
from collections.abc import Sequence
from itertools import chain
from urllib.parse import urljoin

from lxml.html import HtmlElement
from msgspec.structs import replace

from engine.reading import layout
from engine.reading.addresses import web_parts
from engine.reading.decoding import RawDocument
from engine.reading.errors import Unreadable, check_text_size, over_limit
from engine.reading.html.article import ARTICLES, article_blocks
from engine.reading.html.blocks import PageBlock, blocks_of
from engine.reading.html.maths import spell_formulas
from engine.reading.html.metadata import dates_in_text, describe, page_kinds
from engine.reading.html.notices import notice_blocks, with_notices
from engine.reading.html.outline import outlined
from engine.reading.html.products import PRODUCTS, stated_product, strip_reviews, with_stated_facts
from engine.reading.html.threads import thread_blocks
from engine.reading.html.tree import find, parse, size_of, strip_unseen, text_of
from engine.reading.walls import refuse_wall
from store.records.evidence import Link, Page
from store.records.options import Limits

SCRAP = 200  # Characters: a text this short may be all that is left of a wall.
# A chapter's table of contents is no part of its text, but research follows its links. A site's sidebar is not one.
CONTENTS = (
    "//*/@class[. = 'toc' or starts-with(., 'toctree-wrapper')]"
    "/parent::*[not(ancestor-or-self::nav or ancestor::aside)]//a[@href][not(starts-with(@href, '#'))]"
)
BYTES_PER_TAG = 40  # A tag costs far more time and memory than its own few bytes.


def read(raw: RawDocument) -> Page:
    check_text_size(len(raw.data), raw.limits, "too large")
    check_markup([raw.text], raw.limits)
    return read_html(raw.text, raw.url)


def check_markup(parts: Sequence[str], limits: Limits) -> None:
    """Refuses HTML, in one part or several, that is more than a page may hold."""
    most = limits.page_bytes
    if sum(map(len, parts)) > most:
        raise over_limit("too large", "page_bytes", most)
    if sum(part.count("<") for part in parts) * BYTES_PER_TAG > max(most, Limits().page_bytes):
        raise over_limit("too many tags", "page_bytes", most)


def read_html(markup: str, url: str) -> Page:
    root = parse(markup)
    page = describe(root, url)
    base = next((absolute(url, element.get("href")) for element in find(root, "//base[@href]")), "") or url
    password, scripted = find(root, "//input[@type='password']"), find(root, "//script")
    notices = [text_of(notice)[:300] for notice in find(root, "//noscript|//dialog|//*/@role[. = 'dialog']/..")[:5]]
    contents = [(text_of(entry), entry.get("href")) for entry in find(root, CONTENTS)]
    blocks = main_blocks(root, page)
    text = layout.join(block.text for block in blocks)
    if web_parts(url):
        refuse_wall(page.title, text)
        if len(text) < SCRAP and not any(mark in text for mark in ".。|"):
            refuse_wall("", "\n".join(notices))
            if password or (scripted and size_of(root) < SCRAP / 4):
                raise Unreadable("login wall" if password else "empty script shell")
    if not text:
        raise Unreadable("no text on the page")
    published, modified = dates_in_text(text)
    return replace(
        page,
        text=text,
        published=page.published or published,
        modified=page.modified or modified,
        links=links_in(blocks, base, url, contents),
    )


def main_blocks(root: HtmlElement, page: Page) -> list[PageBlock]:
    kinds, product = page_kinds(root), stated_product(root)
    whereabouts = " ".join([page.url, page.site, *find(root, "//link[@rel='canonical']/@href|//title/text()")])
    spell_formulas(root)
    strip_unseen(root)
    notices = notice_blocks(root)
    if posts := thread_blocks(root, page.title, kinds, whereabouts):
        bodies = {block.element for block in posts[1:]}
        return with_notices(posts, [notice for notice in notices if bodies.isdisjoint(notice.path)])
    if for_sale := not kinds.isdisjoint(PRODUCTS) and kinds.isdisjoint(ARTICLES):
        strip_reviews(root)
    blocks = outlined(article_blocks(root, kinds), page.title)
    return with_notices(with_stated_facts(blocks, product, root) if for_sale else blocks, notices)


def read_fragment(markup: str, url: str) -> Page:
    """Markup that is all content, as rendered Markdown, a chapter or a letter is."""
    # XHTML may close any element in its opening tag, where HTML would leave it open.
    root = parse(re.sub(r"<(title|script|style|a)\b([^<>]*)/>", r"<\1\2></\1>", markup))
    spell_formulas(root)
    strip_unseen(root)
    blocks = blocks_of(root)
    return Page(url, "", layout.join(block.text for block in blocks), links=links_in(blocks, url, url))


def absolute(base: str, target: str) -> str:
    try:
        url = urljoin(base, layout.tidy(target)).partition("#")[0]
    except ValueError:
        return ""
    return url if web_parts(url) and len(url) < 2_000 else ""


def links_in(blocks: list[PageBlock], base: str, url: str, more: Sequence[tuple[str, str]] = ()) -> tuple[Link, ...]:
    links: dict[str, Link] = {}
    targets: dict[str, str] = {}
    for text, target in chain(*(block.links for block in blocks), more):
        if text:
            targets.setdefault(target.partition("#")[0], text)
    is_local = not web_parts(base)
    for target, text in targets.items():
        if target and (":" in target or not is_local) and (address := absolute(base, target)) not in ("", url):
            links.setdefault(address, Link(layout.tidy(text)[:200], address))
            if len(links) == layout.MOST_LINKS:
                break
    return tuple(links.values())
