"""Real documents, made with the libraries that write them."""

import io
import struct
import zipfile

from engine.reading.errors import Unreadable
from engine.reading.files import read_bytes
from store.records.options import Limits

URL = "https://example.org/docs/page"
PROSE = "The survey covered twelve rivers, and each was measured weekly, from the thaw until the first frost."


def read(data, url=URL, **limits):
    return read_bytes(data.encode() if isinstance(data, str) else data, url, Limits(**limits))


def reason(data, url=URL, **limits):
    """Why it cannot be read; None if it can."""
    try:
        read(data, url, **limits)
    except Unreadable as failure:
        return str(failure)
    return None


def html(body, head="<title>Rivers</title>"):
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


def pdf(markup):
    import typst

    return typst.compile(f"#set document(date: none)\n{markup}".encode(), ignore_system_fonts=True)


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def workbook(fill):
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        fill(book)
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return file.getvalue()


async def outcome(reader, url, **how):
    """The text, or the reason why there is none. Closes the reader."""
    try:
        return (await reader.read(url, **how)).text
    except Unreadable as failure:
        return str(failure)
    finally:
        await reader.aclose()


def resolver(*addresses):
    """Gives these addresses for every name."""

    async def resolve(host):
        return list(addresses)

    return resolve


def record(kind, shape="", *values):
    """A record of a binary workbook. Strings follow the values of `shape`."""
    numbers = [each for each in values if not isinstance(each, str | bytes)]
    body = struct.pack(f"<{shape}", *numbers)
    for each in values[len(numbers) :]:
        body += struct.pack("<I", len(each)) + each.encode("utf-16-le") if isinstance(each, str) else each
    return b"".join(bytes([n] if n < 128 else [n % 128 + 128, n // 128]) for n in (kind, len(body))) + body


def binary_workbook(sheet, strings=b""):
    """The parts of an .xlsb file. Fonts: plain, raised, struck. Styles: plain, struck, kilograms, a date."""
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def links(**targets):
        each = (f'<Relationship Id="{kind}" Type="{kinds}/{kind}" Target="{to}"/>' for kind, to in targets.items())
        space = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{"".join(each)}</Relationships>'

    fonts = (record(43, "4H13x", 220, marks, 400, rise, "Arial") for marks, rise in ((0, 0), (0, 1), (8, 0)))
    styles = (record(47, "3H10x", 0, code, font) for code, font in ((0, 0), (0, 2), (164, 0), (14, 0)))
    listed = record(156, "II", 0, 1, "worksheet", "Doses")
    return {
        "_rels/.rels": links(officeDocument="xl/workbook.bin"),
        "xl/_rels/workbook.bin.rels": links(worksheet="s.bin", styles="styles.bin", sharedStrings="sharedStrings.bin"),
        "xl/workbook.bin": b"".join([*map(record, (131, 143)), listed, *map(record, (144, 132))]),
        "xl/styles.bin": b"".join([
            record(278), record(615), record(44, "H", 164, '0.0" kg"'), record(616), record(611), *fonts, record(612),
            record(626), record(47, "3H10x", 65535, 0, 0), record(627), record(617), *styles, record(618), record(279),
        ]),
        "xl/sharedStrings.bin": record(159, "8x") + strings + record(160),
        "xl/s.bin": record(129) + sheet + record(130),
    }  # fmt: skip


def binary_doses():
    def row(number, hidden=False):
        return record(0, "IIHBB5x", number, 0, 300, 0, 0x10 * hidden)

    def text(column, words, style=0):
        return record(6, "II", column, style, words)

    def rich(words, *runs):
        return record(19, "B", 1, words, struct.pack(f"<I{len(runs)}H", len(runs) // 2, *runs))

    sheet = [
        record(390), record(60, "4IH", 3, 3, 2000, 0, 1), record(391), record(145),
        row(0), text(0, "Lot"), text(1, "Count"), text(2, "Note"), text(3, "Secret"),
        row(1), text(0, "A"), record(7, "3I", 1, 0, 0), record(7, "3I", 2, 0, 1), text(3, "x"),
        row(2), record(2, "IIi", 1, 2, 1250 << 2 | 3), text(2, "void", 1),
        row(3, hidden=True), text(0, "Hidden"),
        row(4), text(0, "B"), record(5, "IId", 1, 3, 45356), record(4, "IIB", 2, 0, 1),
        record(146), record(177), record(176, "4I", 1, 2, 0, 0), record(178),
    ]  # fmt: skip
    return binary_workbook(b"".join(sheet), rich("106 cells", 2, 1, 3, 0) + rich("is not liable", 3, 2, 7, 0))
