"""Jupyter notebooks: their text, their code and what it printed."""

import json
import re
from collections.abc import Iterator
from typing import Any

from engine.reading import layout
from engine.reading.decoding import COLOUR_CODE, RawDocument
from engine.reading.errors import Unreadable, over_limit
from engine.reading.formats.text import read_marked_text
from engine.reading.formulas import PICTURE
from engine.reading.html.page import check_markup, read_fragment
from engine.reading.tex import from_tex
from store.records.evidence import Page
from store.records.options import Limits

FORMULA_OR_CODE = re.compile(
    r"(?<!`)(`++)[^`]*+\1|\$\$([^$]{1,2000})\$\$|(?<![\\\w])\$(?!\s)([^$\n]{1,500})(?<!\s)\$(?!\d)"
)
BYTES_PER_PART = 200  # Each is parsed alone.


def read(raw: RawDocument) -> Page:
    try:
        parts = [part for cell in json.loads(raw.text, strict=False)["cells"] for part in cell_parts(cell)]
    except json.JSONDecodeError as error:
        raise Unreadable(f"damaged notebook (its JSON breaks at line {error.lineno})") from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise Unreadable("damaged notebook (its cells are not as Jupyter writes them)") from None
    most = raw.limits.page_bytes
    if sum(len(text) + BYTES_PER_PART for _, text in parts) > max(most, Limits().page_bytes):
        raise over_limit("too much text", "page_bytes", most)
    check_markup([text for kind, text in parts if kind in ("html", "markdown")], raw.limits)
    pages = [part_page(kind, text, raw.url) for kind, text in parts if text.strip()]
    links = tuple(link for page in pages for link in page.links)[: layout.MOST_LINKS]
    return Page(raw.url, "", layout.join(page.text for page in pages), links=links)


def cell_parts(cell: Any) -> Iterator[tuple[str, str]]:
    """The kind and the text of its source and of each output."""
    yield "markdown" if cell["cell_type"] == "markdown" else "code", "".join(cell["source"])
    for output in cell.get("outputs", ()):
        shown = output.get("data", {})
        if any(kind.startswith("image/") for kind in shown):
            yield "markdown", PICTURE
        elif "<table" in (markup := "".join(shown.get("text/html", ""))):
            yield "html", markup
        elif "text/markdown" in shown:
            yield "markdown", "".join(shown["text/markdown"])
        elif "ename" in output:
            yield "code", f"{output['ename']}: {output.get('evalue', '')}"
        else:
            yield "code", "".join(output.get("text") or shown.get("text/plain", ""))


def part_page(kind: str, text: str, url: str) -> Page:
    if kind == "code":
        return Page(url, "", layout.code(COLOUR_CODE.sub("", text)))
    if kind == "html":
        return read_fragment(f"<body>{text}", url)
    return read_marked_text(FORMULA_OR_CODE.sub(spelled, text), url)


def spelled(found: re.Match[str]) -> str:
    return found[0] if found[1] else re.sub(r"[\\*_<\[]", r"\\\g<0>", from_tex(found[2] or found[3]))
