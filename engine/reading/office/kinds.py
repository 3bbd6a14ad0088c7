"""Office files and e-books: which kind one is, and which reader takes it."""

import io
import zipfile
import zlib
from typing import TYPE_CHECKING

from msgspec.structs import replace

from engine.reading.addresses import file_name
from engine.reading.decoding import RawDocument
from engine.reading.errors import Unreadable
from engine.reading.office.converted import ConvertedText, convert
from engine.reading.office.old_slides import prepare_old_slides
from engine.reading.office.old_word import prepare_old_word
from engine.reading.office.package import check_unpacked_size, xml_part
from engine.text.dates import date_in
from store.records.evidence import Page

if TYPE_CHECKING:
    from anydoc import Format

# What libraries and templates write when nobody has filled in the properties.
PLACEHOLDERS = {"python-docx", "python-pptx", "openpyxl", "word document", "powerpoint presentation", "untitled"}
DAMAGED = "damaged file (it is cut short, or not as it was saved)"
LARGEST_PART = 128 << 20  # Bytes. anydoc refuses more, but only after the work of preparing it.
FOLDERS: dict[str, "Format"] = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}
STATED_TYPES: dict[bytes, "Format"] = {b"epub": "epub", b".text": "odt", b"spreadsheet": "ods", b"presentation": "odp"}


def read(raw: RawDocument, writer: type[ConvertedText] = ConvertedText) -> Page:
    if raw.data.startswith(b"{\\rtf"):
        from engine.reading.office.rtf import prepared_rtf

        return convert(prepared_rtf(raw.data, raw.limits), "rtf", raw, writer)
    if not raw.data.startswith(b"PK"):
        return read_old_file(raw, writer)
    try:
        package = zipfile.ZipFile(io.BytesIO(raw.data))
        kind = kind_of(package)
        check_unpacked_size(package, raw.limits, as_trees=kind not in ("xlsx", "epub"))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Unreadable(DAMAGED) from None
    return read_package(package, kind, raw, writer)


def read_package(package: zipfile.ZipFile, kind: "Format", raw: RawDocument, writer: type[ConvertedText]) -> Page:
    match kind:
        case "epub":
            from engine.reading.office.epub import read_book

            return read_book(package, raw)
        case "pptx":
            from engine.reading.office.slides import read_slides

            page = read_slides(raw.data, raw.url, raw.limits)
        case "xlsx" if "xl/workbook.bin" not in package.namelist():
            from engine.reading.office.workbook import read_workbook

            page = read_workbook(package, raw)
        case "xlsx":
            from engine.reading.office.binary_workbook import read_binary_workbook

            page = read_binary_workbook(package, raw)
        case "docx":
            from engine.reading.office.word import prepared_word

            page = convert(prepared_word(package), kind, raw, writer)
        case _:
            from engine.reading.office.open_document import prepared_open_document

            page = convert(prepared_open_document(package, raw.limits), kind, raw, writer)
    return with_properties(replace(page, title=file_name(raw.url)) if kind in ("xlsx", "ods") else page, package)


def kind_of(package: zipfile.ZipFile) -> "Format":
    folders = {name.partition("/")[0] for name in package.namelist()}
    stated = b""
    if "mimetype" in package.namelist():
        with package.open("mimetype") as stream:
            stated = stream.read(100)
    kinds = [FOLDERS[name] for name in FOLDERS if name in folders]
    kinds += [STATED_TYPES[name] for name in STATED_TYPES if name in stated]
    if not kinds:
        raise Unreadable("a drawing or database; save it as PDF" if stated else "a zip archive; unpack it first")
    return kinds[0]


def read_old_file(raw: RawDocument, writer: type[ConvertedText]) -> Page:
    """The files of Office before 2007, and Outlook's messages, are small file systems."""
    import olefile  # type: ignore[import-untyped]

    copy = io.BytesIO(raw.data)
    try:
        streams = olefile.OleFileIO(copy, write_mode=True)
    except (OSError, ValueError, OverflowError):
        raise Unreadable(DAMAGED) from None
    if any(path[0].startswith("EncryptedPackage") for path in streams.listdir()):
        raise Unreadable("protected by a password")
    if streams.exists("__properties_version1.0"):
        from engine.reading.office.outlook import read_message

        try:
            return read_message(streams, raw)
        except OSError:
            raise Unreadable(DAMAGED) from None
    if streams.exists("Workbook") or streams.exists("Book"):
        from engine.reading.office.old_workbook import read_old_workbook

        return read_old_workbook(streams, raw)
    is_word = streams.exists("WordDocument")
    if not streams.exists(main := "WordDocument" if is_word else "PowerPoint Document"):
        raise Unreadable("a kind of Office file that Footnote cannot read; save it as PDF")
    if streams.get_size(main) > LARGEST_PART:
        raise Unreadable(f"too large to convert: its largest part is over {LARGEST_PART >> 20} MiB; split it")
    (prepare_old_word if is_word else prepare_old_slides)(streams)
    return convert(copy.getvalue(), "doc" if is_word else "ppt", raw, writer)


def with_properties(page: Page, package: zipfile.ZipFile) -> Page:
    is_open = "meta.xml" in package.namelist()
    stated = xml_part(package, "meta.xml" if is_open else "docProps/core.xml")
    names = ("title", *(("initial-creator", "date") if is_open else ("creator", "modified")), "description")
    title, author, modified, description = ((stated.findtext(f".//{{*}}{name}") or "").strip() for name in names)
    # The day of creation is often a template's, so only the last change is kept.
    from_template = "generated" in description and "python-" in description
    return replace(
        page,
        title=page.title or ("" if title.lower() in PLACEHOLDERS else title),
        author="" if from_template or author.lower() in PLACEHOLDERS else author,
        modified="" if from_template else date_in(modified),
    )
