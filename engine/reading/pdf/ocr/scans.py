"""Pages that are only pictures: read by OCR if the extra `ocr` is installed, and otherwise marked and named."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from engine.errors import how_to_install
from engine.reading import layout
from engine.reading.pdf.parts import PagePart, parts_of
from engine.reading.stopping import stop_if_unwanted
from store.records.evidence import Page, Unread

PIXELS = 3_000_000  # Of a page: about 175 to the inch on a sheet of A4.
LONGEST_SIDE = 6_000
MOST_PAGES = 100  # Of one file. Each takes seconds.
NEEDS_EXTRA = f"reading it needs the extra `ocr`. {how_to_install('ocr')}"
FOUND_NOTHING = "OCR found nothing that it can read"
NOT_READ = "[scanned page, not read]"


def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def read_into(pages: list[list[PagePart]], scanned: Sequence[int], picture_of: Callable[[int], Any]) -> set[int]:
    """Replaces the parts of the scanned pages, counted from 0, with what OCR reads. Gives those that stay unread."""
    unread = set(scanned)
    for number in scanned[:MOST_PAGES] if scanned and is_installed() else ():
        from engine.reading.pdf.ocr.recognition import recognised

        stop_if_unwanted()
        if found := recognised(picture_of(number)):
            pages[number] = parts_of(*found)
            unread.remove(number)
    return unread


def with_text(page: Page, texts: Sequence[str], scanned: Sequence[int], unread: set[int]) -> Page:
    """The page with its text, and with the numbers of the scans that were and were not read."""
    marked = (layout.join([text, NOT_READ]) if number in unread else text for number, text in enumerate(texts))
    return replace(
        page,
        text="\n\f\n".join(marked),
        unread=Unread(len(unread) / len(texts), tuple(sorted(number + 1 for number in unread))) if unread else None,
        ocr=tuple(number + 1 for number in scanned if number not in unread) or UNSET,
    )
