"""Prepares a Word 97-2003 file for conversion, by changing the formatting of its runs in place.

Of a run's look, anydoc reports only bold, italic and struck. Footnote needs neither of the first two, so it uses them
for what would be lost: struck for all that is not shown, italic for raised text and bold for the Symbol font.
Names and offsets are those of Microsoft's [MS-DOC].
"""

import re
import struct
from collections.abc import Iterator
from typing import Any

from engine.reading.errors import Unreadable
from engine.reading.formulas import FORMULA, OBJECT

BOLD, ITALIC, STRUCK, SHIFT, FONT = 0x0835, 0x0836, 0x0837, 0x2A48, 0x4A4F
NOT_SHOWN = (STRUCK, 0x2A53, 0x0800, 0x083C)  # Struck once or twice, deleted, hidden.
OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)  # By a property's top three bits; 0 where its first byte gives the size.
STYLES, RUN_PAGES, FONTS = 0xA2, 0xFA, 0x112  # Where the file's header has each table's place and size.
OBJECT_FIELD = re.compile(
    rb"\x13 ?EMBED[ -~]{1,80}\x14\x01\x15|\x13\0(?: \0)?E\0M\0B\0E\0D\0(?:[ -~]\0){1,80}\x14\0\x01\0\x15\0"
)
WORD_97, PAGE_BYTES = 0xC1, 512


def prepare_old_word(streams: Any) -> None:
    """`streams` is the file, as olefile opens it for writing."""
    text = bytearray(streams.openstream("WordDocument").read())
    try:
        version, flags = struct.unpack_from("<H6xH", text, 2)
        if flags & 0x100:
            raise Unreadable("protected by a password")
        if version < WORD_97:
            raise Unreadable("a file of Word 95 or earlier; save it as .docx")
        name = "1Table" if flags & 0x200 else "0Table"
        tables = bytearray(streams.openstream(name).read())
        styles, runs, fonts = (slice(at, at + size) for at, size in (
            struct.unpack_from("<II", text, place) for place in (STYLES, RUN_PAGES, FONTS)
        ))  # fmt: skip
        tables[styles] = re.sub(rb"([\x35\x36]\x08)[\x01\x81]", b"\\1\0", tables[styles])
        symbol_fonts = {n for n, font in enumerate(font_names(bytes(tables[fonts]))) if font == "Symbol"}
        pages = tables[runs][4 * (len(tables[runs]) // 8 + 1) :]
        for (number,) in dict.fromkeys(struct.iter_unpack("<I", pages)):
            prepare_page(text, (number & 0x3FFFFF) * PAGE_BYTES, symbol_fonts)
        streams.write_stream("WordDocument", with_marks(bytes(text)))
        streams.write_stream(name, bytes(tables))
    except (struct.error, IndexError, OSError, ValueError):
        raise Unreadable("damaged file (its formatting cannot be read)") from None


def with_marks(text: bytes) -> bytes:
    """An embedded object is a field, whose code gives way to a mark. Soft hyphens fill the rest of its place."""

    def mark(field: re.Match[bytes]) -> bytes:
        encoding = "utf-16-le" if field[0][1] == 0 else "latin-1"
        code = field[0].decode(encoding, "replace")
        words = FORMULA if re.search("Equation|Math", code) else OBJECT
        return words.ljust(len(code), "\xad").encode(encoding)

    return OBJECT_FIELD.sub(mark, text)


def font_names(table: bytes) -> Iterator[str]:
    at = 4
    while at < len(table):
        entry = table[at + 1 : at + 1 + table[at]]
        yield entry[39:].decode("utf-16-le", "replace").partition("\0")[0]
        at += 1 + table[at]


def prepare_page(text: bytearray, start: int, symbol_fonts: set[int]) -> None:
    count = text[start + PAGE_BYTES - 1]
    offsets = text[start + 4 * (count + 1) : start + 5 * count + 4]
    for at in {start + 2 * offset for offset in offsets if offset}:
        properties = rewritten(bytes(text[at + 1 : at + 1 + text[at]]), symbol_fonts)
        text[at : at + 1 + len(properties)] = bytes([len(properties)]) + properties


def rewritten(properties: bytes, symbol_fonts: set[int]) -> bytes:
    """Never longer than it was."""
    kept, at = [], 0
    while at + 2 < len(properties):
        code = int.from_bytes(properties[at : at + 2], "little")
        end = at + 2 + (OPERAND_BYTES[code >> 13] or 1 + properties[at + 2])
        value = int.from_bytes(properties[at + 2 : end], "little")
        if code in NOT_SHOWN and value in (1, 0x81):
            kept.append(struct.pack("<HB", STRUCK, 1))
        elif code == SHIFT and value == 1:
            kept.append(struct.pack("<HB", ITALIC, 1))
        elif code == FONT and value in symbol_fonts:
            kept.append(struct.pack("<HB", BOLD, 1))
        elif code not in (BOLD, ITALIC):
            kept.append(properties[at:end])
        at = end
    return b"".join(kept)
