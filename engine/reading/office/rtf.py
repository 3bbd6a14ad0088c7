"""Prepares an RTF file for conversion, so that its text reads as a word processor shows it."""

import re
from dataclasses import dataclass, replace

from engine.reading.errors import over_limit
from engine.reading.formulas import FORMULA, OBJECT
from engine.reading.office.package import BYTES_PER_NODE
from engine.reading.office.signs import in_font, is_sign_font, shifted
from engine.reading.stopping import stop_if_unwanted
from store.records.options import Limits

TOKEN = re.compile(rb"\\([a-zA-Z]+)(-?\d{1,10})? ?|(?:\\'[0-9a-fA-F]{2}|\\[\\{}_~]|[^\\{}]++)++|\\.|[{}]", re.DOTALL)
FONT = re.compile(rb"\\f(\d+)\\[^;]{0,200}?[ }]([A-Za-z][\w ]{0,30})(?:\{[^;]{0,100})?;")
HEADING = re.compile(rb"\{\\s(\d+)\\[^;{}]{0,1000}?[ \n][hH]eading ([1-6]);")
ESCAPE = re.compile(rb"\\'([0-9a-fA-F]{2})|\\([\\{}])|[\r\n]")
SHIFTS = {b"super": 1, b"up": 1, b"sub": -1, b"dn": -1, b"nosupersub": 0}
NOT_TEXT = (b"fonttbl", b"colortbl", b"stylesheet", b"info", b"pict", b"fldinst", b"listtable", b"objdata")
SIGNS = (b"endash", b"emdash", b"lquote", b"rquote", b"ldblquote", b"rdblquote", b"bullet")
SYMBOL_FIELD = re.compile(rb'\{\\\*\\fldinst\W{0,9}SYMBOL (\d{2,3}) \\\\f "([\w ]+)"[^{}]*\}+?\{\\fldrslt[^{}]*\}')


@dataclass(frozen=True, slots=True)
class RtfLook:
    shift: int = 0
    font: str = ""  # Only a font of signs is named.
    hidden: bool = False
    deleted: bool = False
    is_text: bool = True
    is_dropped: bool = False
    fallback: int = 1  # Characters that follow a Unicode escape, for old readers.


def prepared_rtf(data: bytes, limits: Limits) -> bytes:
    if len(data) + BYTES_PER_NODE * data.count(b"{") + 10 * data.count(b"\\") > max(
        limits.file_bytes, Limits().file_bytes
    ):
        raise over_limit("too large with its formatting", "file_bytes", limits.file_bytes)
    data = SYMBOL_FIELD.sub(
        lambda field: b"{\\fldrslt%s}" % spelled(in_font(chr(int(field[1])), field[2].decode())), data
    )
    fonts = {
        int(found[1][:9]): name for found in FONT.finditer(data[:200_000]) if is_sign_font(name := found[2].decode())
    }
    headings = {found[1]: int(found[2]) for found in HEADING.finditer(data[:200_000])}
    pieces: list[bytes] = []
    outer: list[RtfLook] = []
    look, at = RtfLook(), 0
    while token := TOKEN.match(data, at):
        piece, word, at = token[0], token[1], token.end()
        if piece == b"{":
            stop_if_unwanted()
            outer.append(look)
        elif piece == b"}":
            look = outer.pop() if outer else look
        elif word == b"bin":
            piece, at = b"", at + max(0, int(token[2] or 0))
        elif look.is_dropped or word == b"mmathPict":  # The second is a picture of a formula that is spelled out too.
            piece, look = b"", replace(look, is_dropped=True)
        elif word == b"s" and token[2] in headings:
            piece = b"%s\\outlinelevel%d " % (piece, headings[token[2]] - 1)
        elif word == b"object":
            is_formula = b"Equation" in data[at : at + 300]
            piece = spelled(FORMULA if is_formula else OBJECT)
            look = replace(look, is_dropped=True)
        elif word == b"u" and token[2] and look.is_text and is_special(look):
            for _ in range(look.fallback):
                at += 4 if data.startswith(b"\\'", at) else data[at : at + 1] not in b"\\{}"
            piece = shown(chr(int(token[2]) % 0x10000), b"{\\uc0\\u%s }" % token[2], look)
        elif word in SIGNS or not (word or re.fullmatch(rb"\\[^'\\{}_~]", piece)):
            piece = shown("" if word else plain(piece), piece, look) if look.is_text and is_special(look) else piece
        elif word:
            look = changed(look, word, int(token[2] or 1), fonts)
        pieces.append(piece)
    return b"".join(pieces)


def changed(look: RtfLook, word: bytes, number: int, fonts: dict[int, str]) -> RtfLook:
    if word in SHIFTS:
        return replace(look, shift=SHIFTS[word] * bool(number))
    if word in NOT_TEXT:
        return replace(look, is_text=False)
    match word:
        case b"plain":
            return RtfLook(is_text=look.is_text, fallback=look.fallback)
        case b"f" if fonts:
            return replace(look, font=fonts.get(number, ""))
        case b"v":
            return replace(look, hidden=bool(number))
        case b"deleted":
            return replace(look, deleted=bool(number))
        case b"uc":
            return replace(look, fallback=max(0, min(number, 9)))
    return look


def is_special(look: RtfLook) -> bool:
    return bool(look.shift or look.font or look.hidden or look.deleted)


def plain(piece: bytes) -> str:
    """Only for a font of signs, in which a byte is a character."""
    unescaped = ESCAPE.sub(lambda found: bytes.fromhex(found[1].decode()) if found[1] else found[2] or b"", piece)
    return unescaped.replace(b"\\_", b"-").replace(b"\\~", b" ").decode("latin-1")


def shown(text: str, source: bytes, look: RtfLook) -> bytes:
    if look.hidden or look.deleted or not source.strip(b"\r\n"):
        return b""
    opening, _, closing = shifted(" ", look.shift).partition(" ")
    return spelled(opening) + (spelled(in_font(text, look.font)) if look.font and text else source) + spelled(closing)


def spelled(text: str) -> bytes:
    return b"{\\uc0%s }" % b"".join(b"\\u%d" % ord(each) for each in text) if text else b""
