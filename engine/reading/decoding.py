"""A document's bytes, and the text that they hold."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from engine.reading.errors import Unreadable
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
        for reason, signatures in NOT_DOCUMENTS.items():
            if self.data.startswith(signatures):
                raise Unreadable(reason)
        text = as_declared(self.data, self.charset) or decode(self.data)
        if len(BINARY.findall(text[:10_000])) > 2 + len(text[:10_000]) / 100:
            raise Unreadable(NOT_TEXT)
        return COLOUR_CODE.sub("", text)
