"""Pictures of text, such as a scan, a photograph of a page or a screenshot."""

import io
import math
import warnings
from typing import Any

from PIL import Image, ImageOps

from engine.reading.decoding import RawDocument
from engine.reading.errors import Unreadable, over_limit, too_large
from engine.reading.pdf.ocr import scans
from engine.reading.pdf.parts import PagePart
from engine.reading.pdf.prose import ProseLayout
from store.records.evidence import Page
from store.records.options import Limits

KINDS = ("PNG", "JPEG", "TIFF", "GIF", "WEBP")
NO_DOCUMENT = "an image, not a document"
BYTES_A_PIXEL = 3


def read(raw: RawDocument) -> Page:
    if not scans.is_installed():
        raise Unreadable(f"{NO_DOCUMENT}; {scans.NEEDS_EXTRA}")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(raw.data), formats=KINDS) as file:
            count = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1  # Other frames are no pages.
            if count > raw.limits.file_pages:
                raise over_limit(f"{count:,} pages", "file_pages", raw.limits.file_pages)
            pages: list[list[PagePart]] = [[] for _ in range(count)]
            unread = scans.read_into(pages, range(count), lambda number: frame(file, number, raw.limits))
    except Image.DecompressionBombError:
        raise too_large(raw.limits) from None
    except (OSError, SyntaxError, EOFError):
        raise Unreadable(f"{NO_DOCUMENT}; it is damaged") from None
    if not any(pages):
        raise Unreadable(f"{NO_DOCUMENT}; {scans.FOUND_NOTHING}")
    return scans.with_text(
        Page(raw.url, "", "", paged=count > 1), ProseLayout(pages).page_texts(), range(count), unread
    )


def frame(file: Any, number: int, limits: Limits) -> Image.Image:
    """The right way up, on white, and no larger than OCR needs."""
    file.seek(number)
    if file.width * file.height * BYTES_A_PIXEL > limits.file_bytes:
        raise too_large(limits)
    picture = ImageOps.exif_transpose(file)
    if picture.mode.startswith("I"):  # Sixteen bits of grey.
        picture = picture.convert("I").point(lambda value: value / 256)
    picture = picture.convert("RGBA")
    if (scale := min(math.sqrt(scans.PIXELS / math.prod(picture.size)), scans.LONGEST_SIDE / max(picture.size))) < 1:
        picture = picture.resize((math.ceil(picture.width * scale), math.ceil(picture.height * scale)))
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
