"""PDF files, with a form feed between their pages."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pypdfium2

from engine.reading.decoding import RawDocument
from engine.reading.errors import Unreadable, over_limit
from engine.reading.pdf.formulas import with_fractions
from engine.reading.pdf.front import author_of, date_of, title_of
from engine.reading.pdf.ocr import scans
from engine.reading.pdf.page import page_words
from engine.reading.pdf.parts import PagePart, parts_of
from engine.reading.pdf.prose import ProseLayout
from engine.reading.pdf.runs import runs_of
from engine.reading.pdf.unpacking import check_unpacked_size
from engine.reading.stopping import stop_if_unwanted
from engine.text.dates import date_in
from store.records.evidence import Page

PDFIUM = threading.Lock()  # It is not thread-safe, even across documents.


def read(raw: RawDocument) -> Page:
    check_unpacked_size(raw.data, raw.limits)
    with opened(raw.data) as document:
        with PDFIUM:
            count = len(document)
            about = {key: document.get_metadata_value(key) for key in ("Title", "Author", "CreationDate", "ModDate")}
        if count > raw.limits.file_pages:
            raise over_limit(f"{count:,} pages", "file_pages", raw.limits.file_pages)
        pages, sources = map(list, zip(*(read_page(document, number) for number in range(count)), strict=True))
        scanned = [number for number, source in enumerate(sources) if source == "scan"]
        unread = scans.read_into(pages, scanned, lambda number: rendered(document, number))
    if not any(parts for number, parts in enumerate(pages) if number not in unread):
        why = scans.FOUND_NOTHING if scans.is_installed() else scans.NEEDS_EXTRA
        raise Unreadable(f"scanned PDF with no text; {why}" if scanned else "PDF with no text")
    prose = ProseLayout(pages)
    texts = prose.page_texts()
    page = Page(
        raw.url,
        title_of(prose, about["Title"], " ".join(texts[:3])),
        "",
        author=author_of(about["Author"]),
        published=date_of(prose),
        modified=date_in(about["ModDate"] or about["CreationDate"]),
        paged=True,
    )
    return scans.with_text(page, texts, [number for number, source in enumerate(sources) if source != "text"], unread)


@contextmanager
def opened(data: bytes) -> Iterator[Any]:
    """The document, to be used while `PDFIUM` is held."""
    with PDFIUM:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            raise Unreadable("protected by a password" if "password" in str(error) else "damaged PDF") from None
        document.init_forms()
    try:
        yield document
    finally:
        with PDFIUM:
            document.close()


@contextmanager
def loaded(document: Any, number: int) -> Iterator[Any]:
    stop_if_unwanted()
    with PDFIUM:
        try:
            page = document[number]
        except pypdfium2.PdfiumError:
            raise Unreadable(f"damaged PDF: page {number + 1} cannot be opened") from None
        with closing(page):
            yield page


def read_page(document: Any, number: int) -> tuple[list[PagePart], str]:
    with loaded(document, number) as page:
        found = page_words(page, document.formenv)
    return parts_of(runs_of(with_fractions(found.words, found.ruling)), found.ruling, found.pictures), found.source


def rendered(document: Any, number: int) -> Any:
    """A picture of the page, for OCR."""
    with loaded(document, number) as page:
        width, height = page.get_size()
        scale = min(math.sqrt(scans.PIXELS / max(1, width * height)), scans.LONGEST_SIDE / max(1, width, height))
        with closing(page.render(scale)) as bitmap:
            return bitmap.to_pil().convert("RGB")
