"""Bytes as a stored page. The kind of a document is told from its content."""

import importlib
import re
import stat
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from engine.reading import layout
from engine.reading.addresses import file_name
from engine.reading.decoding import OFFICE_SIGNATURES, RawDocument, is_html
from engine.reading.errors import Unreadable, check_text_size, over_limit
from engine.reading.formats.openings import FEED, SUBTITLES, is_latex, is_mail, is_notebook
from engine.reading.stopping import ReadingStopped
from engine.reading.walls import refuse_wall
from store.records.evidence import Page
from store.records.options import Limits

# By the module that has its `read(raw) -> Page`, how a format is known. The first that fits is taken.
FORMATS: dict[str, Callable[[RawDocument], object]] = {
    "pdf.document": lambda raw: re.search(rb"(?:\A|\n)\W*%PDF-\d", raw.data[:1024]),
    "formats.picture": lambda raw: re.match(
        rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP", raw.data
    ),
    "office.kinds": lambda raw: raw.data.startswith(OFFICE_SIGNATURES),
    "formats.mail": is_mail,
    "formats.feed": lambda raw: FEED.match(raw.text[:5_000]),
    "formats.subtitles": lambda raw: SUBTITLES.match(raw.text[:500]),
    "formats.notebook": is_notebook,
    "formats.latex": is_latex,
    "html.page": lambda raw: is_html(raw.text[:5_000], raw.url, raw.media_type),
    "formats.text": lambda raw: True,
}


def read_file(path: Path, limits: Limits) -> Page:
    return read_bytes(bytes_of(path, limits), path.resolve().as_uri(), limits)


def bytes_of(path: Path, limits: Limits) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("a folder, not a file" if path.is_dir() else "not a regular file")
        if status.st_size > limits.file_bytes:
            raise over_limit("too large", "file_bytes", limits.file_bytes)
        return path.read_bytes()
    except OSError as error:
        raise Unreadable((error.strerror or "cannot be opened").lower()) from None


def read_bytes(data: bytes, url: str, limits: Limits, media_type: str = "", charset: str | None = None) -> Page:
    """`media_type` and `charset` are what a server said of the bytes."""
    try:
        return finished(parse(RawDocument(data, url, limits, media_type, charset)))
    except (Unreadable, ReadingStopped, KeyboardInterrupt, SystemExit):
        raise
    except MemoryError:
        raise Unreadable("too large for this machine's memory") from None
    # Parsers raise all sorts on damaged input (a Rust panic is no Exception), and one document must not end a run.
    except BaseException as error:
        raise Unreadable(f"damaged file ({type(error).__name__})") from error


def read_copy(text: str, url: str, limits: Limits) -> Page:
    """A page's text as another service gave it."""
    check_text_size(len(text), limits, "too large")
    page = read_bytes(text.encode(errors="replace"), url, limits, charset="utf-8")
    refuse_wall(page.title, page.text)
    return page


def parse(raw: RawDocument) -> Page:
    if not raw.data:
        raise Unreadable("empty")
    module = next(module for module, fits in FORMATS.items() if fits(raw))
    page: Page = importlib.import_module(f"engine.reading.{module}").read(raw)
    return page


def finished(page: Page) -> Page:
    if not page.text.strip():
        raise Unreadable("no text")
    opening = re.match(r"\s*# (.+)", page.text)
    title = layout.tidy(page.title) or (opening[1] if opening else layout.tidy(file_name(page.url)))
    return replace(page, title=title[:300], author=layout.tidy(page.author)[:300])
