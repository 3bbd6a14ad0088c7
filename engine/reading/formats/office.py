"""Office files: which kind one is, and whether it is safe to unpack."""

import io
import zipfile

from msgspec.structs import replace

from engine.reading.decoding import RawDocument
from engine.reading.errors import Unreadable, over_limit
from engine.reading.formats.sheet_survey import xml_part
from engine.text.dates import date_in
from store.records.evidence import Page
from store.records.options import Limits

# What libraries and templates write when nobody has filled in the properties.
PLACEHOLDERS = {"python-docx", "python-pptx", "openpyxl", "word document", "powerpoint presentation", "untitled"}
BYTES_PER_ELEMENT = 100  # What a parsed XML element takes in memory, at the least.


def read(raw: RawDocument) -> Page:
    data, url, limits = raw.data, raw.url, raw.limits
    from engine.reading.formats.sheets import read_workbook

    if not data.startswith(b"PK"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Unreadable("protected by a password")
        if any(name.encode("utf-16-le") in data for name in ("WordDocument", "PowerPoint Document")):
            raise Unreadable("an old Word or PowerPoint file; save it as .docx, .pptx or PDF")
        return read_workbook(data, None, url, limits)
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        folders = {name.partition("/")[0] for name in package.namelist()}
        kind = b""
        if "mimetype" in folders:
            with package.open("mimetype") as stated:
                kind = stated.read(100)
        if not folders & {"word", "ppt", "xl"} and b"spreadsheet" not in kind:
            raise Unreadable(
                "an OpenDocument or EPUB file; save it as .docx, .pptx or PDF"
                if kind
                else "a zip archive; unpack it first"
            )
        check_unpacked_size(package, limits, as_trees=bool(folders & {"word", "ppt"}))
        if "word" in folders:
            from engine.reading.formats.word import read_word

            page = read_word(data, url)
        elif "ppt" in folders:
            from engine.reading.formats.slides import read_slides

            page = read_slides(data, url, limits)
        else:
            page = read_workbook(data, package, url, limits)
        return with_properties(page, package)


def check_unpacked_size(package: zipfile.ZipFile, limits: Limits, *, as_trees: bool) -> None:
    too_large = over_limit("too large when unpacked", "file_bytes", limits.file_bytes)
    if sum(member.file_size for member in package.infolist()) > limits.file_bytes:
        raise too_large
    elements = 0
    for member in package.infolist():
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("damaged file (a compression that Office does not use)")
        # Read in pieces, a member that lies about its size fails its checksum before it fills the memory.
        with package.open(member) as stream:
            while piece := stream.read(1 << 20):
                elements += piece.count(b"<") - piece.count(b"</") if member.filename.endswith(("xml", "rels")) else 0
        if as_trees and elements * BYTES_PER_ELEMENT > max(limits.file_bytes, Limits().file_bytes):
            raise too_large


def with_properties(page: Page, package: zipfile.ZipFile) -> Page:
    core = xml_part(package, "docProps/core.xml")
    title, author, modified, description = (
        (core.findtext(f"{{*}}{name}") or "").strip() for name in ("title", "creator", "modified", "description")
    )
    # The day of creation is often a template's, so only the last change is kept.
    from_template = "generated" in description and "python-" in description
    return replace(
        page,
        title=page.title or ("" if title.lower() in PLACEHOLDERS else title),
        author="" if from_template or author.lower() in PLACEHOLDERS else author,
        modified="" if from_template else date_in(modified),
    )
