"""Refuses a PDF that is too large when unpacked, before PDFium sees it."""

import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress

from engine.reading.errors import too_large
from store.records.options import Limits

STREAM = re.compile(rb"(?<!end)stream\r?\n?")
PIECE = 1 << 16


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
                    raise too_large(limits)


def inflated(pieces: Iterable[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj()
    for piece in pieces:
        while piece:
            yield inflater.decompress(piece, PIECE)
            if inflater.eof:
                return
            piece = inflater.unconsumed_tail
