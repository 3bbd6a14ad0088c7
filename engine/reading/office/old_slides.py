"""Prepares a PowerPoint 97-2003 file for conversion, as `old_word` does: raised text becomes italic, and Symbol bold.

Record types and masks are those of Microsoft's [MS-PPT]. A mask says which fields of a style follow it.
"""

import struct
from typing import Any

from engine.reading.errors import Unreadable
from engine.reading.stopping import stop_if_unwanted

WIDE_TEXT, STYLES, MASTER_STYLES, TEXT, FONT = 0x0FA0, 0x0FA1, 0x0FA3, 0x0FA8, 0x0FB7


def prepare_old_slides(streams: Any) -> None:
    """`streams` is the file, as olefile opens it for writing."""
    try:
        data = bytearray(streams.openstream("PowerPoint Document").read())
        at, length, symbol_fonts = 0, 0, set()
        while at + 8 <= len(data):
            stop_if_unwanted()
            head, kind, size = struct.unpack_from("<HHI", data, at)
            start, at = at + 8, at + 8 + size * (head & 0xF != 0xF)  # A container's records follow its head.
            body = bytes(data[start:at])
            if kind in (TEXT, WIDE_TEXT):
                length = len(body) // (1 + (kind == WIDE_TEXT))
            elif kind == FONT and body.startswith("Symbol\0".encode("utf-16-le")):
                symbol_fonts.add(head >> 4)
            elif kind in (STYLES, MASTER_STYLES):
                new = run_styles(body, length, symbol_fonts) if kind == STYLES else master_styles(body, head >> 4)
                data[start:at] = new.ljust(len(body), b"\0")[: len(body)]
        streams.write_stream("PowerPoint Document", bytes(data))
    except (OSError, ValueError, IndexError):
        raise Unreadable("damaged file (its formatting cannot be read)") from None


def number(body: bytes, at: int, size: int = 4) -> int:
    return int.from_bytes(body[at : at + size], "little")


def run_styles(body: bytes, length: int, symbol_fonts: set[int]) -> bytes:
    """The styles of a text's paragraphs come first, and then those of its runs. Each opens with its length."""
    at = 0
    while length >= 0 and at < len(body):
        length, at = length - number(body, at), paragraph_end(body, at + 6)
    pieces = [body[:at]]
    while at < len(body):
        pieces.append(body[at : at + 4])
        style, at = run_style(body, at + 4, symbol_fonts)
        pieces.append(style)
    return b"".join(pieces)


def master_styles(body: bytes, text_type: int) -> bytes:
    """A paragraph style and a run style for each level of indentation."""
    pieces, at = [body[:2]], 2
    while at < len(body):
        pieces += [body[at : (at := paragraph_end(body, at + 2 * (text_type > 4)))], bytes(4)]
        _, at = run_style(body, at, set())
    return b"".join(pieces)


def paragraph_end(body: bytes, at: int) -> int:
    mask = number(body, at)
    at += 4 + 2 * (bool(mask & 0xF) + (mask & 0xFDF0).bit_count() + bool(mask & 0x20))
    at += 2 + 4 * number(body, at, 2) if mask & 0x100000 else 0  # Tab stops.
    return at + 2 * (bool(mask & 0xE0000) + (mask & 0x210000).bit_count())


def run_style(body: bytes, at: int, symbol_fonts: set[int]) -> tuple[bytes, int]:
    """The new style, which is never longer, and where the old one ends. Its last field is the run's rise."""
    mask = number(body, at)
    font = at + 4 + 2 * bool(mask & 0xFFFF)
    end = font + 2 * ((mask & 0xEF0000).bit_count() + bool(mask & 0x40000))
    is_symbol = bool(mask & 0x10000) and number(body, font, 2) in symbol_fonts
    is_raised = bool(mask & 0x80000) and 0 < number(body, end - 2, 2) < 0x8000
    return struct.pack("<IH", style, style) if (style := is_symbol + 2 * is_raised) else bytes(4), end
