"""RSS and Atom feeds: each item under its title, with its author and date."""

import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Any

from lxml import etree
from msgspec.structs import replace

from engine.reading import layout
from engine.reading.decoding import RawDocument
from engine.reading.errors import Unreadable, over_limit
from engine.reading.html.page import absolute, check_markup, read_fragment
from engine.reading.stopping import stop_if_unwanted
from engine.text.dates import date_in
from store.records.evidence import Link, Page
from store.records.options import Limits

BYTES_PER_ITEM = 400  # Each is parsed alone.
# Feeds are often not quite XML: they use HTML's entities and bare ampersands.
AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?:#?\w{1,30};)?", re.DOTALL)


def read(raw: RawDocument) -> Page:
    check_markup([raw.text], raw.limits)
    source = AMPERSAND.sub(lambda found: found[0] if found[0][0] == "<" else escape(unescape(found[0])), raw.text)
    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True, encoding="utf-8")
    root = etree.fromstring(source.lstrip().encode(errors="replace"), parser)
    if root is None:
        raise Unreadable("damaged feed (it is not XML)")
    entries = list(root.iter("{*}item", "{*}entry"))
    if len(entries) * BYTES_PER_ITEM > max(raw.limits.page_bytes, Limits().page_bytes):
        raise over_limit("too many items", "page_bytes", raw.limits.page_bytes)
    bodies = [f"<body>{markup_of(entry)}" for entry in entries]
    check_markup(bodies, raw.limits)
    blocks = (
        block for entry, body in zip(entries, bodies, strict=True) for block in entry_blocks(entry, body, raw.url)
    )
    page = Page(raw.url, field(next(root.iter("{*}channel"), root), "title"), layout.join(blocks))
    links = (
        Link(field(entry, "title"), absolute(raw.url, address_of(entry))) for entry in entries[: layout.MOST_LINKS]
    )
    newest = max(map(date_of, entries), default="")
    return replace(page, modified=newest, links=tuple(link for link in links if link.url))


def field(entry: Any, *names: str) -> str:
    found = (entry.find(f"{{*}}{name}") for name in names)
    texts = ("".join(each.itertext()) for each in found if each is not None)
    return layout.tidy(unescape(re.sub(r"</?[a-z]+>", "", next(filter(str.strip, texts), ""))))


def date_of(entry: Any) -> str:
    return date_in(field(entry, "pubDate", "published", "date", "updated"))


def address_of(entry: Any) -> str:
    links = (each for each in entry.iterfind("{*}link") if each.get("rel", "alternate") == "alternate")
    return next((str(each.get("href") or each.text or "") for each in links), "")


def markup_of(entry: Any) -> str:
    for name in ("encoded", "content", "description", "summary"):
        for body in entry.iterfind(f"{{*}}{name}"):
            if body.get("type") == "xhtml" or (len(body) and name == "description"):
                return (body.text or "") + "".join(etree.tostring(each, encoding="unicode") for each in body)
            if (body.text or "").strip():
                is_plain = name in ("content", "summary") and "html" not in body.get("type", "")
                return str(escape(body.text) if is_plain else body.text)
    return ""


def entry_blocks(entry: Any, body: str, url: str) -> Iterator[str]:
    stop_if_unwanted()
    about = ", ".join(filter(None, (field(entry, "creator", "author/{*}name", "author"), date_of(entry))))
    yield layout.heading(2, f"{field(entry, 'title') or 'Item'}{f' ({about})' if about else ''}")
    yield read_fragment(re.sub(r"(?i)<(/?)h[12]\b", r"<\1h3", body), url).text
