"""Bytes as a stored page. The kind of a document is told from its content."""

import re
import stat
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from engine.reading import layout
from engine.reading.addresses import file_name
from engine.reading.errors import Unreadable, over_limit
from engine.reading.stopping import Stopped
from engine.reading.walls import refuse_wall
from store.records.evidence import Page
from store.records.options import Limits

NOT_DOCUMENTS = {
    "an image, not a document": (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"),
    "a compressed archive; unpack it first": (b"\x1f\x8b", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a", b"BZh91AY"),
    "an RTF file; save it as .docx or PDF": (b"{\\rtf",),
}
# How a whole document opens, after any declaration and comments; and how a part of one does.
HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*+<(?:!doctype html|html|head|body|meta|title)\b", re.I | re.S
)
FRAGMENT = re.compile(r"\s*<(?:p|div|h[1-6]|table|article|section|main|ul|script)\b[^>]*>", re.IGNORECASE)
NOT_TEXT = "not text, or a kind of file that Footnote cannot read"
# Given its whole list, the library takes short Western text for Baltic or Central European.
ENCODINGS = [
    "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32",
    "cp1252", "cp1251", "cp932", "euc_jp", "gb18030", "big5", "cp949",
]  # fmt: skip
BYTES_PER_TAG = 40  # A tag costs far more time and memory than its own few bytes.
META_CHARSET = re.compile(rb"""<meta\s[^<>]{0,200}charset=["']?([\w-]+)""", re.IGNORECASE)
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m|\x00")
BINARY = re.compile("[\x00-\x07\x0e-\x19]")


def decode(data: bytes) -> str:
    """Raises `Unreadable` if the bytes are not text."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, threshold=100, cp_isolation=ENCODINGS, preemptive_behaviour=False)
    if not readings:
        raise Unreadable(NOT_TEXT)
    # Its ranking finds emoji and rare Chinese "messy", but valid UTF-8 is no accident.
    return str(max(readings, key=lambda reading: reading.encoding == "utf_8"))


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
        return finished(parse(data, url, limits, media_type, charset))
    except (Unreadable, Stopped, KeyboardInterrupt, SystemExit):
        raise
    except MemoryError:
        raise Unreadable("too large for this machine's memory") from None
    # Parsers raise all sorts on damaged input (a Rust panic is no Exception), and one document must not end a run.
    except BaseException as error:
        raise Unreadable(f"damaged file ({type(error).__name__})") from error


def read_copy(text: str, url: str, limits: Limits) -> Page:
    """A page's text as another service gave it."""
    if len(text) > limits.page_bytes:
        raise over_limit("too large", "page_bytes", limits.page_bytes)
    page = read_bytes(text.encode(errors="replace"), url, limits, charset="utf-8")
    refuse_wall(page.title, page.text)
    return page


def parse(data: bytes, url: str, limits: Limits, media_type: str, charset: str | None) -> Page:
    if not data:
        raise Unreadable("empty")
    if re.search(rb"(?:\A|\n)\W*%PDF-\d", data[:1024]):
        from engine.reading.formats.pdf import read_pdf

        return read_pdf(data, url, limits)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from engine.reading.formats.office import read_office

        return read_office(data, url, limits)
    for reason, signatures in NOT_DOCUMENTS.items():
        if data.startswith(signatures):
            raise Unreadable(reason)
    text = as_declared(data, charset) or decode(data)
    if len(BINARY.findall(text[:10_000])) > 2 + len(text[:10_000]) / 100:
        raise Unreadable(NOT_TEXT)
    text = COLOUR_CODE.sub("", text)
    if is_html(text[:5_000], url, media_type):
        from engine.reading.html.page import read_html

        if len(data) > limits.page_bytes:
            raise over_limit("too large", "page_bytes", limits.page_bytes)
        if text.count("<") * BYTES_PER_TAG > max(limits.page_bytes, Limits().page_bytes):
            raise over_limit("too many tags", "page_bytes", limits.page_bytes)
        return read_html(text, url)
    from engine.reading.formats.text import read_text

    return read_text(text, url)


def as_declared(data: bytes, charset: str | None) -> str:
    """Empty unless the server or the page names an encoding that fits. Latin-1 is a default, and fits anything."""
    if not charset and (meta := META_CHARSET.search(data[:2_000])) and b"16" not in meta[1]:
        charset = meta[1].decode()
    if charset and charset.lower() in ("utf-8", "utf8"):
        # Sites cut teasers in the middle of a character. That is no sign of another encoding.
        text = data.decode("utf-8-sig", "replace")
        return text if text.count("\ufffd") * 10 <= len(data) - len(text) else ""
    with suppress(LookupError, ValueError):
        if charset and charset.lower() not in ("iso-8859-1", "latin1", "latin-1"):
            return data.decode(charset).removeprefix("\ufeff")
    return ""


def is_html(start: str, url: str, media_type: str) -> bool:
    if HTML.match(start) or ("html" in media_type and re.search(r"</?[a-zA-Z][^<>]*>", start)):
        return True
    # Markdown may open with a tag too.
    return bool(FRAGMENT.match(start)) and not re.search(r"(?m)^#{1,6} ", start) and not url.endswith(".md")


def finished(page: Page) -> Page:
    if not page.text.strip():
        raise Unreadable("no text")
    opening = re.match(r"\s*# (.+)", page.text)
    title = layout.tidy(page.title) or (opening[1] if opening else layout.tidy(file_name(page.url)))
    return replace(page, title=title[:300], author=layout.tidy(page.author)[:300])
