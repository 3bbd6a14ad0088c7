"""PDF files, with a form feed between their pages."""

import re
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from typing import Any

import pypdfium2

from engine.reading.decoding import RawDocument
from engine.reading.errors import Unreadable, over_limit
from engine.reading.formats.pdf_lines import WordRun, runs_of
from engine.reading.formats.pdf_prose import ProseLayout
from engine.reading.stopping import stop_if_unwanted
from engine.text.dates import date_in
from store.records.evidence import Page, Unread
from store.records.options import Limits

PDFIUM = threading.Lock()  # It is not thread-safe, even across documents.
STREAM = re.compile(rb"(?<!end)stream\r?\n?")
NO_TITLE = re.compile(
    r"(?i)untitled.*|microsoft \w+ - .*|.*\.(?:docx?|pdf|dvi|tex|indd|pptx?|xlsx?)|powerpoint presentation"
)
PIECE = 1 << 16
STAMP = 40  # Characters a page: a scan often has a page number or a scanner's mark as text.


def read(raw: RawDocument) -> Page:
    data, url, limits = raw.data, raw.url, raw.limits
    check_unpacked_size(data, limits)
    with PDFIUM, closing(open_pdf(data)) as document:
        if len(document) > limits.file_pages:
            raise over_limit(f"{len(document):,} pages", "file_pages", limits.file_pages)
        pages, scans = zip(*(read_page(document, number) for number in range(len(document))), strict=True)
        about = {key: document.get_metadata_value(key) for key in ("Title", "Author", "CreationDate", "ModDate")}
    if any(scans) and all(scan or not runs for runs, scan in zip(pages, scans, strict=True)):
        raise Unreadable("scanned PDF with no text")
    if not any(pages):
        raise Unreadable("PDF with no text")
    prose, scanned = ProseLayout(list(pages)), tuple(number for number, scan in enumerate(scans, 1) if scan)
    return Page(
        url,
        "" if NO_TITLE.fullmatch(about["Title"]) else about["Title"],
        prose.text(list(pages)),
        author=about["Author"],
        published=date_in(about["CreationDate"]),
        modified=date_in(about["ModDate"]),
        paged=True,
        unread=Unread(len(scanned) / len(pages), scanned) if scanned else None,
    )


def open_pdf(data: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise Unreadable("protected by a password" if "password" in str(error) else "damaged PDF") from None


def read_page(document: Any, number: int) -> tuple[list[WordRun], bool]:
    """Its text, and whether it is only a picture."""
    stop_if_unwanted()
    with closing(document[number]) as page, closing(page.get_textpage()) as textpage:
        runs = runs_of(textpage)
        if sum(len(run.text) for run in runs) >= STAMP:
            return runs, False
        width, height = page.get_size()
        boxes = (image.get_bounds() for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
        pictured = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
        return runs, pictured > (0.5 * width * height if runs else 0)


def check_unpacked_size(data: bytes, limits: Limits) -> None:
    """PDFium inflates a stream whole, so measure first. Pictures are never unpacked for their text."""
    size, view = 0, memoryview(data)
    starts = [match.end() for match in STREAM.finditer(data)]
    for start in starts:
        about = data[max(0, start - 1_000) : start].rpartition(b" obj")[2]
        if re.search(rb"/Subtype\s*/Image", about):
            continue
        pieces: Iterable[bytes] = (bytes(view[at : at + PIECE]) for at in range(start, len(data), PIECE))
        for _ in range(max(1, about.count(b"/Fl"))):
            pieces = inflated(pieces)
        with suppress(zlib.error):
            for piece in pieces:
                if (size := size + len(piece)) > limits.file_bytes:
                    raise over_limit("too large when unpacked", "file_bytes", limits.file_bytes)


def inflated(pieces: Iterable[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj()
    for piece in pieces:
        while piece:
            yield inflater.decompress(piece, PIECE)
            if inflater.eof:
                return
            piece = inflater.unconsumed_tail
