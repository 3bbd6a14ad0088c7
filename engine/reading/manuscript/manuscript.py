"""A report from anywhere as Markdown that still has its links and note marks, which ordinary reading drops."""

import re
from dataclasses import dataclass
from pathlib import Path

from engine.errors import BadInput
from engine.reading.decoding import COLOUR_CODE, OFFICE_SIGNATURES, RawDocument, decode, is_html
from engine.reading.errors import Unreadable
from engine.reading.files import read_bytes
from store.records.options import Limits


@dataclass(frozen=True, slots=True)
class Manuscript:
    markdown: str
    has_lines: bool = False  # Its lines are those of the file.
    html: str = ""  # The file, if it is a web page.


def read_manuscript(path: Path, limits: Limits) -> Manuscript:
    try:
        if not path.is_file():
            raise BadInput(f"There is no file {path}. Name a report in Markdown, HTML, Word or PDF.")
        if path.stat().st_size > limits.report_bytes:
            raise BadInput(f"{path} is too large: limits.report_bytes is {limits.report_bytes:,}. Raise that setting.")
        return manuscript_of(path.read_bytes(), path.resolve().as_uri(), limits)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except Unreadable as reason:
        raise BadInput(f"Cannot audit {path}: {reason}. Name a report in Markdown, HTML, Word or PDF.") from reason


def manuscript_of(data: bytes, url: str, limits: Limits) -> Manuscript:
    page = read_bytes(data, url, limits)  # It refuses what is damaged, too large when unpacked, or no document.
    if page.paged and b"%PDF-" in data[:1024]:
        from engine.reading.manuscript.pdf import pdf_markdown

        return Manuscript(pdf_markdown(data))
    if data.startswith(OFFICE_SIGNATURES):
        from engine.reading.manuscript.word import CitingText
        from engine.reading.office.kinds import read

        return Manuscript(read(RawDocument(data, url, limits), CitingText).text)
    text = re.sub(r"\r\n?", "\n", decode(data))
    text = COLOUR_CODE.sub("", text).replace("\xa0", " ")
    if is_html(text[:5_000], url, "text/html" if url.lower().endswith((".html", ".htm")) else ""):
        from engine.reading.manuscript.html import html_markdown

        return Manuscript(html_markdown(text), html=text)
    return Manuscript(text, has_lines=True)
