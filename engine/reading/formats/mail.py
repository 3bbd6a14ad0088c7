"""Mail: one message (.eml), a mailbox of them (.mbox), or a page that was saved as one (.mht)."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime
from itertools import groupby
from quopri import decodestring

from engine.reading import layout
from engine.reading.addresses import file_name
from engine.reading.decoding import COLOUR_CODE, RawDocument, decode
from engine.reading.errors import Unreadable, over_limit
from engine.reading.formats.text import prose_blocks
from engine.reading.html.page import check_markup, read_fragment, read_html
from engine.reading.stopping import stop_if_unwanted
from store.records.evidence import Page

# A mailbox that was pasted from a page or a terminal has no-break spaces or colour codes.
NEXT_MESSAGE = re.compile(
    rb"(?m)^(?:\x1b\[[\d;]*m)*From_[^\s\xa0]{1,300}?_\w{3}_\w{3}_\d\d?_[^\n]*\n".replace(b"_", rb"[ \xc2\xa0]++")
)
QUOTED = re.compile(r"(?:> ?)+")
EARLIER = re.compile(r"-+ ?(?:Original|Forwarded) message ?-+|_{20,}", re.IGNORECASE)
QUOTED_HEADING = "Quoted from an earlier message"
LONGEST_HEADER = 2_000
BYTES_PER_LINE = 40  # The mail parser keeps each line as a string of its own.


@dataclass(frozen=True, slots=True)
class Letter:
    subject: str
    sender: str
    to: str
    date: str
    text: str
    html: str
    attachments: tuple[str, ...]


def read(raw: RawDocument) -> Page:
    if BYTES_PER_LINE * raw.data.count(b"\n") > raw.limits.file_bytes + 10_000_000:
        raise over_limit("too many lines", "file_bytes", raw.limits.file_bytes)
    # Its parts name their own encodings, unless an editor has saved the whole as Unicode.
    is_resaved = raw.data.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE))
    data = (raw.text.encode(errors="replace") if is_resaved else raw.data).lstrip()
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    try:
        messages = (message_from_bytes(each, policy=policy.compat32) for each in NEXT_MESSAGE.split(data) if each)
        letters = [letter_of(message) for message in messages]
    except RecursionError:
        raise Unreadable("mail that is nested too deeply") from None
    if len(letters) == 1 and letters[0].html and re.search(rb"(?im)^Snapshot-Content-Location:", data[:2_000]):
        check_markup([letters[0].html], raw.limits)
        return read_html(letters[0].html, raw.url)
    return letter_page(letters, raw)


def header(message: Message, name: str) -> str:
    return words_of(message.get(name, ""))


def words_of(value: object) -> str:
    with suppress(HeaderParseError, Unreadable, ValueError):  # An encoded word that is damaged stays as it is.
        parts = decode_header(value[:LONGEST_HEADER] if isinstance(value, str) else value)  # type: ignore[arg-type]
        return "".join(part if isinstance(part, str) else decode(part, charset) for part, charset in parts)
    return str(value)


def letter_of(message: Message) -> Letter:
    stop_if_unwanted()
    bodies: dict[str, list[str]] = {"text/plain": [], "text/html": []}
    attachments = []
    for part in own_parts(message):
        if (name := part.get_filename()) or part.get_content_type() not in bodies:
            attachments.append(words_of(name or part.get_content_type()))
        else:
            text = COLOUR_CODE.sub("", decode(payload_of(part), part.get_content_charset()))
            is_flowed = str(part.get_param("format", "")).lower() == "flowed"
            bodies[part.get_content_type()].append(re.sub(r"(?<=\S) \r?\n(?=[^>\s])", " ", text) if is_flowed else text)
    day = ""
    with suppress(ValueError, OverflowError):
        day = parsedate_to_datetime(header(message, "date")).date().isoformat()
    subject, sender, to = (header(message, name) for name in ("subject", "from", "to"))
    text, html = ("\n\n".join(each) for each in bodies.values())
    return Letter(subject, sender, to, day, text, html, tuple(attachments))


def payload_of(part: Message) -> bytes:
    if str(part.get("content-transfer-encoding", "")).strip().lower() == "quoted-printable":
        # Servers may pad a line, and Python then misses that it is continued.
        del part["content-transfer-encoding"]
        return decodestring(re.sub(rb"=[ \t]+(?=\r?\n)", b"=", payload_of(part)))
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def own_parts(message: Message) -> Iterator[Message]:
    """A forwarded message is one part, since its words are not the sender's."""
    if message.get_content_maintype() == "multipart" and message.is_multipart():
        for part in message.get_payload():
            yield from own_parts(part)  # type: ignore[arg-type]
    else:
        yield message


def letter_page(letters: Sequence[Letter], raw: RawDocument) -> Page:
    check_markup([letter.html for letter in letters], raw.limits)
    text = layout.join(block for letter in letters for block in letter_blocks(letter, raw.url))
    if len(letters) != 1:
        return Page(raw.url, file_name(raw.url), text, modified=max((letter.date for letter in letters), default=""))
    return Page(raw.url, letters[0].subject, text, author=letters[0].sender, published=letters[0].date)


def letter_blocks(letter: Letter, url: str) -> Iterator[str]:
    yield layout.heading(1, letter.subject or "(no subject)")
    for name, value in (("From", letter.sender), ("To", letter.to), ("Date", letter.date)):
        yield layout.item(f"{name}: {value}") if value else ""
    yield from (layout.item(f"[attachment: {name}]") for name in letter.attachments)
    # The HTML version has the tables and the struck-out words; the plain one marks its quotations.
    if letter.html.strip() and not re.search(r"(?m)^>", letter.text):
        own, *earlier = re.split(
            r"(?i)(?=<blockquote[^<>]*(?:cite|gmail_quote)|<div[^<>]*divRplyFwdMsg)", letter.html, maxsplit=1
        )
        yield read_fragment(f"<body>{own}", url).text
        for markup in earlier:
            yield from (layout.heading(2, QUOTED_HEADING), read_fragment(markup, url).text)
    else:
        yield from plain_blocks(letter.text)


def plain_blocks(text: str) -> Iterator[str]:
    """What the sender quotes stands under a heading that says so."""
    lines = text.splitlines()
    end = next((n for n, line in enumerate(lines) if EARLIER.fullmatch(line.strip())), len(lines))
    marked = groupby(enumerate(lines), key=lambda each: each[0] >= end or each[1].startswith(">"))
    has_quoted = False
    for is_quoted, group in marked:
        if part := layout.join(
            prose_blocks("\n".join(QUOTED.sub("", line, 1) if line[:1] == ">" else line for _, line in group))
        ):
            has_quoted |= is_quoted
            yield layout.heading(2, QUOTED_HEADING if is_quoted else "The sender's words") if has_quoted else ""
            yield part
