"""Files of Office 97-2003 and Outlook, of any size. Each maker takes paragraphs, and gives a file about as large."""

import gzip
import struct
from pathlib import Path

import olefile

FILES = Path(__file__).parents[1] / "engine" / "reading" / "office" / "files"
SECTOR, END, FREE, TABLE = 4096, -2, -1, -3


def compound_file(streams):
    """As [MS-CFB] lays it out, in version 4. Each stream is padded to a sector, so none needs the mini stream."""

    def entry(name, kind, right, child, start, size):
        title = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBB3i36xiQ", title, len(title), kind, 1, FREE, right, child, start, size)

    names = sorted(streams, key=lambda name: (len(name), name.upper()))
    entries, chains, body = [entry("Root Entry", 5, FREE, 1, END, 0)], [END], []
    for number, name in enumerate(names, 1):
        size = max(SECTOR, len(streams[name]))
        count = -(-size // SECTOR)
        entries.append(entry(name, 2, number + 1 if number < len(names) else FREE, FREE, len(chains), size))
        chains += [*range(len(chains) + 1, len(chains) + count), END]
        body.append(streams[name].ljust(count * SECTOR, b"\0"))
    tables = range(len(chains), len(chains) + len(chains) // 1023 + 1)
    table = struct.pack(f"<{tables.stop}i", *chains, *[TABLE] * len(tables)).ljust(len(tables) * SECTOR, b"\xff")
    fields = (0x3E, 4, 0xFFFE, 12, 6, 1, len(tables), 0, 0, SECTOR, END, 0, END, 0, *tables)
    head = struct.pack(f"<8s16x5H6x{9 + len(tables)}i", olefile.MAGIC, *fields).ljust(512, b"\xff")
    return b"".join([head.ljust(SECTOR, b"\0"), b"".join(entries).ljust(SECTOR, b"\0"), *body, table])


def streams_of(data):
    file = olefile.OleFileIO(data)
    return {path[0]: bytearray(file.openstream(path).read()) for path in file.listdir() if len(path) == 1}


def old_word(text):
    """A sample whose table of pieces points to the new text."""
    streams = streams_of((FILES / "terms.doc").read_bytes())
    document, table = streams["WordDocument"], streams["1Table"]
    pieces = struct.pack("<BI2IHIH", 2, 16, 0, len(text), 0, 2 * len(document) | 1 << 30, 0)
    struct.pack_into("<I28x", document, 0x4C, len(text))
    struct.pack_into("<II", document, 0x1A2, len(table), len(pieces))
    return compound_file(streams | {"WordDocument": document + text, "1Table": table + pieces})


def old_slides(text):
    """A sample whose first slide has a box for each 20,000 characters."""

    def record(kind, body, head=0xF):
        return struct.pack("<HHI", head, kind, len(body)) + body

    streams = streams_of(gzip.decompress((FILES / "doses.ppt.gz").read_bytes()))
    document, at, places = streams["PowerPoint Document"], 0, {}
    while at < len(document):
        kind, size = struct.unpack_from("<2xHI", document, at)
        places.setdefault(kind, at)
        at += 8 + size
    listed = document.index(struct.pack("<I", places[0x03EE]), places[0x1772] + 12)
    struct.pack_into("<I", document, listed, len(document))
    parts = (record(0x0FA8, text[n : n + 20_000], 0) for n in range(0, len(text), 20_000))
    boxes = b"".join(record(0xF004, record(0xF00D, record(0x0F9F, b"\4\0\0\0", 0) + part)) for part in parts)
    slide = record(0x03EE, record(0x040C, record(0xF002, record(0xF003, boxes))))
    return compound_file(streams | {"PowerPoint Document": document + slide})


def old_workbook(text):
    """It takes only the text's length, and fills that with numbers in sheets of 50,000 rows."""

    def record(kind, shape="", *values):
        return struct.pack(f"<HH{shape}", kind, struct.calcsize(f"<{shape}"), *values)

    def sheet(rows):
        cells = (record(0x203, "3Hd", row, column, 0, row + 0.5) for row in range(rows) for column in range(8))
        return record(0x809, "2H12x", 0x600, 0x10) + b"".join(cells) + record(0xA)

    whole, rest = divmod(len(text) // (8 * 18), 50_000)
    sheets = [sheet(50_000)] * whole + [sheet(rest)]
    start = record(0x809, "2H12x", 0x600, 5) + record(0x31, "14xBB5s", 5, 0, b"Arial") + record(0xE0, "4xH14x", 0xFFF4)
    at, names = len(start) + 15 * len(sheets) + 4, []
    for number, each in enumerate(sheets):
        names.append(record(0x85, "I2xBB3s", at, 3, 0, b"%03d" % number))
        at += len(each)
    return compound_file({"Workbook": b"".join([start, *names, record(0xA), *sheets])})


def old_message(text):
    body = text[: len(text) // 2].replace(b".\r", b"\n\n").decode().encode("utf-16-le")
    return compound_file({"__properties_version1.0": b"", "__substg1.0_1000001F": body})
