"""A document's bytes, and the text that they hold."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from engine.reading.errors import Unreadable
from store.records.options import Limits

ARCHIVES = (b"\x1f\x8b", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a", b"BZh91AY")
OFFICE_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
# How a whole document opens, after any declaration and comments; and how a part of one does.
HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*+<(?:!doctype html|html|head|body|meta|title)\b", re.I | re.S
)
FRAGMENT = re.compile(r"\s*<(?:p|div|h[1-6]|table|article|section|main|ul|script)\b[^>]*>", re.IGNORECASE)
NOT_TEXT = "not text, or a kind of file that Footnote cannot read"
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m|\x00")
# Those in common use. Among all that ever were, a short text is often taken for one of DOS or of a mainframe.
# ISO 8859-2 would turn µ and ± into letters, which its Windows twin does not.
ENCODINGS = (
    "ascii", "utf-8", "cp874", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257",
    "koi8-r", "cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949",
)  # fmt: skip
# A byte that is a sign in Windows-1252, such as £ or µ, tells no language unless it stands in a word.
TELLING = rb"[\x81-\x9f\xc0-\xff]|[\x80-\xbf](?:(?<=[A-Za-z].)|(?=[\x80-\xff]|[A-Za-z][A-Za-z\x80-\xff]))"
BEYOND_ASCII = re.compile(rb"(?:%b).*[\x00-\x7f]{0,200}" % TELLING)
BINARY = re.compile("[\x00-\x07\x0e-\x19]")


def decode(data: bytes, charset: str | None = None) -> str:
    """The text, in the encoding that it or `charset` declares, or else in the likeliest. Raises `Unreadable`."""
    from w3lib.encoding import html_to_unicode

    # A browser's own guess, which is the default, takes £ for Ł.
    _, text = html_to_unicode(charset and f"text/plain; charset={charset}", data, auto_detect_fun=likeliest_encoding)
    if len(BINARY.findall(text[:10_000])) > 2 + len(text[:10_000]) / 100:
        raise Unreadable(NOT_TEXT)
    return text


def likeliest_encoding(data: bytes) -> str | None:
    import chardet

    lines = telling_lines(data)
    return chardet.detect(lines, include_encodings=ENCODINGS)["encoding"] if lines else "cp1252"


def telling_lines(data: bytes) -> bytes:
    """Those that go beyond ASCII, each with a little around it, since chardet judges by the first 16 kB alone."""
    pieces, end = [], 0
    for line in islice(BEYOND_ASCII.finditer(data), 1_000):
        pieces.append(data[max(end, line.start() - 200) : (end := line.end())])
    return b"".join(pieces).translate(None, b"\0\x1b")  # Padding and colour codes would make them look binary.


def is_html(start: str, url: str, media_type: str) -> bool:
    if HTML.match(start) or ("html" in media_type and re.search(r"</?[a-zA-Z][^<>]*>", start)):
        return True
    # Markdown may open with a tag too.
    return bool(FRAGMENT.match(start)) and not re.search(r"(?m)^#{1,6} ", start) and not url.endswith(".md")


@dataclass(frozen=True)
class RawDocument:
    """What a format's reader is given. `media_type` and `charset` are what a server said of the bytes."""

    data: bytes
    url: str
    limits: Limits
    media_type: str = ""
    charset: str | None = None

    @cached_property
    def text(self) -> str:
        """Raises `Unreadable` if the bytes are not text."""
        if self.data.startswith(ARCHIVES):
            raise Unreadable("a compressed archive; unpack it first")
        return COLOUR_CODE.sub("", decode(self.data, self.charset))
