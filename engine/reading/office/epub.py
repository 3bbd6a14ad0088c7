"""E-books: their chapters in reading order, each read as a page that is all content."""

import posixpath
import zipfile
from collections.abc import Iterator
from urllib.parse import unquote

from engine.reading import layout
from engine.reading.decoding import RawDocument, decode
from engine.reading.errors import Unreadable, check_text_size
from engine.reading.html.page import check_markup, read_fragment
from engine.reading.office.package import attribute, xml_part
from engine.text.dates import date_in
from store.records.evidence import Page


def read_book(package: zipfile.ZipFile, raw: RawDocument) -> Page:
    index = attribute(xml_part(package, "META-INF/container.xml").find(".//{*}rootfile"), "full-path")
    book = xml_part(package, index)
    # A table of contents is a menu.
    files = {
        each.get("id"): posixpath.normpath(posixpath.join(posixpath.dirname(index), unquote(each.get("href", ""))))
        for each in book.iterfind("{*}manifest/{*}item")
        if "nav" not in each.get("properties", "").split()
    }
    present = set(package.namelist())
    order = (files.get(each.get("idref"), "") for each in book.iterfind("{*}spine/{*}itemref"))
    chapters = [name for name in dict.fromkeys(order) if name in present]
    locked = {
        unquote(each.get("URI", "")) for each in xml_part(package, "META-INF/encryption.xml").iter("{*}CipherReference")
    }
    if not locked.isdisjoint(chapters):
        raise Unreadable("locked by its seller (DRM)")
    if not chapters:
        raise Unreadable("damaged file (the e-book lists no chapters)")
    check_text_size(sum(package.getinfo(name).file_size for name in chapters), raw.limits)
    markup = [decode(package.read(name)) for name in chapters]
    check_markup(markup, raw.limits)
    pages = [read_fragment(each, raw.url) for each in markup]

    def stated(name: str) -> Iterator[str]:
        return (each.text or "" for each in book.iterfind(f"{{*}}metadata//{{*}}{name}"))

    return Page(
        raw.url,
        next(stated("title"), ""),
        layout.join(page.text for page in pages),
        site=layout.tidy(next(stated("publisher"), "")),
        author="; ".join(stated("creator")),
        # A converter that is given no date writes the moment at which it ran.
        published=next((date_in(day) for day in stated("date") if day not in stated("meta")), ""),
        links=tuple(link for page in pages for link in page.links)[: layout.MOST_LINKS],
    )
