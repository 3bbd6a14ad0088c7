"""Each limit, just under and just over, through the real command, with its memory and time capped.

    python tests/bench/limits.py [WORD...]

With words, only the rows whose limit or input holds one. It makes its inputs, and removes each after use. Needs Linux,
for pictures the extra `ocr`, and for scripts the extra `browser`, whose processes are not capped or measured.
"""

import gzip
import itertools
import json
import math
import os
import re
import struct
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import chdir
from functools import partial
from pathlib import Path

from PIL import Image, ImageDraw

sys.path.insert(0, str(Path(__file__).parents[1] / "kit"))

from documents import binary_workbook, record
from old_office import old_message, old_slides, old_word, old_workbook
from servers import Response, Server

from engine.reading.office.kinds import LARGEST_PART
from store.records.options import Limits

LIMITS = Limits()
MOST_MEMORY, MOST_SECONDS = 4 * 1024**3, 900
UNDER, OVER = 0.995, 1.005
QUESTION = "How fast does the Aare flow?"
RESEARCH = ("--model", "none", "--search", "none", "--depth", "quick", "--yes", "--json")
CAPPED = f"""
import atexit, pathlib, resource, sys, time
if "/scripts" not in sys.argv[2]:  # Chromium reserves far more address space than it uses.
    resource.setrlimit(resource.RLIMIT_AS, ({MOST_MEMORY}, {MOST_MEMORY}))
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: pathlib.Path("used").write_text(f"{{time.process_time()}}\\n{{status.read_text()}}"))
from tui.cli import main
main(sys.argv[1:])
"""


def sentence(n):
    return f"At station {n} the Aare flows at {n % 97 + 3} metres a minute, as the survey of {1950 + n % 70} found."


def paragraph(n):
    return " ".join(sentence(5 * n + k) for k in range(5))


def pieces(piece, size):
    """`piece(0)`, `piece(1)` and so on, up to `size` bytes."""
    for n in itertools.count():
        if (size := size - len(text := piece(n).encode())) < 0:
            return
        yield text


def written(name, piece, size, start="", end=""):
    with Path(name).open("wb") as file:
        file.writelines(itertools.chain([start.encode()], pieces(piece, size), [end.encode()]))
    return name


def page(piece, size, start="<html><body>"):
    return Response(
        gzip.compress(start.encode() + b"".join(pieces(piece, size)), 1), headers={"Content-Encoding": "gzip"}
    )


PAGES = {
    "/prose": lambda size: page(lambda n: f"<p>{paragraph(n)}</p>", size),
    "/table": lambda size: page(
        lambda n: f"<tr><td>Station {n}</td><td>{paragraph(n)[:220]}</td></tr>", size, "<html><table><tr><th>A<th>B"
    ),
    "/thread": lambda size: page(
        lambda n: (
            f'<div><a href="/u/{n}">u{n}</a><time>May 1, 2024</time><div class="text">{paragraph(n) * 2}</div></div>'
        ),
        size,
        "<html><title>A forum</title>",
    ),
    "/listing": lambda size: page(
        lambda n: f'<li><img><a href="/{n}">Pump no. {n}</a><p>${n}. {paragraph(n)}</li>', size
    ),
    "/scripts": lambda size: Response(
        f"<body><script>fetch('/prose?n={size}').then(r => r.text()).then(t => document.body.innerHTML = t)</script>"
    ),
    "/tags": lambda size: page(lambda _: "<b>a</b>", size),
    "/zeros": lambda size: page(lambda _: "\0" * 10**6, size),
    "/hops": lambda left: (
        Response(status=302, headers={"Location": f"/hops?n={left - 1}"}) if left else Response(sentence(1))
    ),
    "/drip": lambda seconds: Response(time.sleep(1) or b"More is to come. " for _ in range(seconds)),
}


def text_file(size):
    return written("a.txt", lambda n: paragraph(n) + "\n\n", size)


def markdown_file(size):
    return written("a.md", lambda n: f"## Reach {n}\n\n{paragraph(n)}\n\n", size)


def csv_file(size):
    row = "{0},Aare,Bern,2024-03-05,{1}.5,{2},measured weekly\n"
    return written("a.csv", lambda n: row.format(n, n % 97, n % 991), size, "id,river,town,day,speed,depth,note\n")


def json_file(size):
    return written("a.json", lambda n: json.dumps({"id": n, "note": sentence(n)}) + ",\n", size, "[", "{}]")


def office_file(name, template, part, start, piece, end, size):
    """A library's empty document, with one part replaced."""
    template("empty.zip")
    with (
        zipfile.ZipFile("empty.zip") as empty,
        zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for member in empty.infolist():
            if member.filename != part:
                new.writestr(member.filename, empty.read(member))
                size -= member.file_size
        with new.open(part, "w") as stream:
            stream.writelines(itertools.chain([start.encode()], pieces(piece, size), [end.encode()]))
    return name


def as_trees(piece, size):
    """The bytes of such pieces that count as `size`, with each XML element and text at 100 more."""
    total = 0
    for text in map(piece, itertools.count()):
        if (size := size - len(text) - 100 * (text.count("<") - text.count("></"))) < 0:
            break
        total += len(text)
    return total


def package_file(name, members, part, start, piece, end, size):
    def template(path):
        with zipfile.ZipFile(path, "w") as package:
            for member in members.items():
                package.writestr(*member)

    return office_file(name, template, part, start, piece, end, size)


def word_file(size):
    start = '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>'

    def piece(n):
        return f"<w:p><w:r><w:t>{paragraph(n)}</w:t></w:r></w:p>"

    parts = (start, piece, "</w:body></w:document>")
    return package_file("a.docx", {}, "word/document.xml", *parts, as_trees(piece, size))


def open_document(kind, piece, size, around=("", "")):
    names = {"office": "office", "table": "table", "text": "text", "draw": "drawing"}
    spaces = (f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{full}:1.0"' for name, full in names.items())
    start = f"<office:document-content {' '.join(spaces)}><office:body><office:{kind}>{around[0]}"
    end = f"{around[1]}</office:{kind}></office:body></office:document-content>"
    members = {"mimetype": f"application/vnd.oasis.opendocument.{kind}"}
    return package_file("a.odf", members, "content.xml", start, piece, end, as_trees(piece, size))


def open_text(size):
    return open_document("text", lambda n: f"<text:p>{sentence(n)}</text:p>", size)


def open_sheet(size):
    row = (
        "<table:table-row>"
        + "<table:table-cell><text:p>{0:06}.5</text:p></table:table-cell>" * 8
        + "</table:table-row>"
    )
    return open_document("spreadsheet", row.format, size, ("<table:table>", "</table:table>"))


def open_slides(size):
    slide = "<draw:page><draw:frame><draw:text-box>{}</draw:text-box></draw:frame></draw:page>".format
    text = "".join(f"<text:p>{sentence(n)}</text:p>" for n in range(300))
    return open_document("presentation", lambda _: slide(text), size)


def old_file(make, size):
    Path("a.old").write_bytes(make(b"".join(pieces(lambda n: paragraph(n) + "\r", size - 300_000))))
    return "a.old"


def binary_excel_file(size):
    cells = b"".join(record(5, "IId", column, 0, 1000.625 + column) for column in range(16))
    rows = (record(0, "I13x", n) + cells for n in range(size // (len(cells) + 19)))
    with zipfile.ZipFile("a.xlsb", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for member in binary_workbook(b"".join(rows)).items():
            package.writestr(*member)
    return "a.xlsb"


def sign(n):
    picture = Image.new("L", (1200, 100), "white")
    ImageDraw.Draw(picture).text((20, 30), sentence(n), "black", font_size=28)
    return picture


def picture_file(size):
    """A pixel counts as three bytes."""
    side = math.isqrt(size // 3)
    picture = Image.new("RGB", (side, side), "white")
    picture.paste(sign(0).resize((6000, 500)))
    picture.save("a.png", compress_level=1)
    return "a.png"


def scanned_file(pages):
    """Every page shows the same strip. Pillow would take minutes to append so many."""
    strip = sign(0)
    fields = {256: strip.width, 257: strip.height, 258: 8, 262: 1, 273: 8, 279: strip.width * strip.height}
    page = struct.pack("<H", len(fields)) + b"".join(struct.pack("<HHII", tag, 4, 1, n) for tag, n in fields.items())
    places = [8 + fields[279] + n * (len(page) + 4) for n in range(pages)]
    links = [struct.pack("<I", place) for place in (*places, 0)]
    Path("a.tiff").write_bytes(b"II*\0" + links[0] + strip.tobytes() + page + page.join(links[1:]))
    return "a.tiff"


def rtf_file(size):
    """A group counts as 100 bytes more, and a command as 10."""
    piece = "{{\\f0 {}}}\\par\n".format
    share = len(piece(paragraph(99_999))) / (len(piece(paragraph(99_999))) + 120)
    return written("a.rtf", lambda n: piece(paragraph(n)), int(size * share), "{\\rtf1\\ansi ", "}")


def mail_file(size):
    return written("a.eml", lambda n: paragraph(n) + "\n\n", size, "MIME-Version: 1.0\nSubject: The Aare\n\n")


def mailbox_file(size):
    head = "From ann Mon Mar  3 10:00:00 2025\nFrom: ann@a.example\nSubject: Reach {}\nDate: 3 Mar 2025 10:00\n\n{}\n\n"
    return written("a.mbox", lambda n: head.format(n, paragraph(n) * 4), size)


def book_file(size):
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
        "a.opf": '<a><manifest><item id="a" href="a.html"/></manifest><spine><itemref idref="a"/></spine></a>',
    }
    return package_file("a.epub", members, "a.html", "<body>", lambda n: f"<p>{paragraph(n)}</p>", "", size)


def subtitle_file(size):
    return written("a.vtt", lambda n: f"00:01.000 --> 00:02.000\n{sentence(n)}\n\n", size, "WEBVTT\n\n")


def notebook_file(size):
    """A cell counts as its text and 200 bytes more."""
    cells = (paragraph(n) for n in range(size // (len(paragraph(9_999)) + 200)))
    cells = [{"cell_type": ("code", "markdown")[n % 2], "source": text} for n, text in enumerate(cells)]
    Path("a.ipynb").write_text(json.dumps({"cells": cells, "nbformat": 4}))
    return "a.ipynb"


def latex_file(size):
    piece = "\\section{{Reach {0}}} {1} It is $\\frac{{{0}}}{{2}}$~\\cite{{a}}. % Or not.\n\n".format
    return written("a.tex", lambda n: piece(n, paragraph(n)), size, "\\documentclass{article}\\begin{document}")


def feed_file(size):
    piece = "<item><title>Reach {}</title><description>{}</description></item>".format
    return written("a.rss", lambda n: piece(n, paragraph(n)), size, "<rss><channel>", "</channel></rss>")


PAGE_KINDS = {
    "EPUB": book_file, "subtitles": subtitle_file, "notebook": notebook_file, "LaTeX": latex_file, "feed": feed_file,
}  # fmt: skip
FILE_KINDS = {
    "text": text_file, "Markdown": markdown_file, "JSON": json_file, "Word, unpacked": word_file,
    "OpenDocument text, unpacked": open_text, "OpenDocument sheet, unpacked": open_sheet, "RTF": rtf_file,
    "mail": mail_file, "mailbox": mailbox_file, "CSV": csv_file, "OpenDocument slides, unpacked": open_slides,
    "old Excel": partial(old_file, old_workbook), "Outlook message": partial(old_file, old_message),
    "binary Excel, unpacked": binary_excel_file, "picture, unpacked": picture_file,
}  # fmt: skip


def excel_file(size):
    import xlsxwriter

    start = '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
    cells = "".join(f'<c r="{column}{{0}}" s="0" t="n"><v>{{0}}.0625{n}</v></c>' for n, column in enumerate("ABCDEFGH"))
    parts = (start, lambda n: f'<row r="{n + 1}">{cells.format(n + 1)}</row>', "</sheetData></worksheet>")
    return office_file(
        "a.xlsx", lambda name: xlsxwriter.Workbook(name).close(), "xl/worksheets/sheet1.xml", *parts, size
    )


def pdf_file(pages):
    """Thirty lines a page. PDFium rebuilds the missing table of offsets."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(pages))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {pages}/Kids[{kids}]/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for n in range(pages):
        lines = "BT /F 10 Tf 12 TL 60 780 Td " + " ".join(f"({sentence(30 * n + k)})'" for k in range(30)) + " ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {5 + 2 * n} 0 R>>")
        objects.append(f"<</Length {len(lines)}>>stream\n{lines}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    Path("a.pdf").write_text(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF")
    return "a.pdf"


def researched(source):
    return "research", QUESTION, "--source", source, *RESEARCH


def folder(files):
    for n in range(files):
        (path := Path("files", str(n % 100), f"{n}.txt")).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(sentence(n))
    return researched("files")


def question(characters):
    text = (f"{QUESTION} " + " ".join(map(sentence, range(characters // 50))))[: characters - 1] + "?"
    return "research", text, "--source", text_file(5_000), *RESEARCH


def report_to_check(size):
    """A real report, with the statements of its summary repeated."""
    run(*researched(text_file(5_000)), "--out", "report.md")
    start, heading, end = Path("report.md").read_text().partition("## Contradictions")
    cited = [line for line in start.split("\n\n") if "[1]" in line and not line.startswith("#")]
    written("report.md", lambda n: cited[n % len(cited)] + "\n\n", size - len(start + end), start, heading + end)
    return "check", "report.md", "--run", "last", "--json"


def report_to_audit(size, site):
    end = f"## References\n\n1. The survey. {site}/prose?n=50000\n"
    written("report.md", lambda n: f"{paragraph(n)} [1]\n\n", size, "# The Aare\n\n", end)
    return "audit", "report.md", "--model", "none", "--allow-net", "127.0.0.1", "--json"


def cases(site):
    """The limit, the input, and what makes it and gives the command's arguments."""

    def read(make, size):
        return "read", make(size), "--json"

    def fetch(path, size):
        return "read", f"{site}{path}?n={size}", "--json"

    def sizes(limit, name, make, most=0):
        for size in (int((most or getattr(LIMITS, limit)) * share) for share in (UNDER, OVER)):
            yield limit, f"{name}, {size / 1e6:.4g} MB", partial(make, size)

    def counts(limit, name, make, under=0):
        for count in (getattr(LIMITS, limit) - under, getattr(LIMITS, limit) + 1):
            yield limit, f"{count:,} {name}", partial(make, count)

    yield from counts("question_chars", "characters", question)
    yield from sizes("page_bytes", "gzipped prose", partial(fetch, "/prose"))
    largest = f"{site}/prose?n={int(LIMITS.page_bytes * UNDER)}"
    yield "page_bytes", "that smaller page, researched", partial(researched, largest)
    yield from sizes("page_bytes", "gzipped table", partial(fetch, "/table"))
    yield "page_bytes", "2 million tags, 8 MB", partial(fetch, "/tags", 8 * 10**6)
    yield "page_bytes", "gzipped zeros, 200 MB", partial(fetch, "/zeros", 200 * 10**6)
    for name in ("thread", "listing"):
        yield from sizes("page_bytes", f"gzipped {name}", partial(fetch, f"/{name}"))
    # Near the limit of size, Chromium may take longer than fetch_seconds allows.
    for size in (LIMITS.page_bytes // 4, int(LIMITS.page_bytes * OVER)):
        yield "page_bytes", f"text loaded by scripts, {size / 1e6:.4g} MB", partial(fetch, "/scripts", size)
    for name, make in PAGE_KINDS.items():
        yield from sizes("page_bytes", name, partial(read, make))
    for name, make in FILE_KINDS.items():
        yield from sizes("file_bytes", name, partial(read, make))
    for name, make in {"old Word": old_word, "old PowerPoint": old_slides}.items():
        yield from sizes("largest part", name, partial(read, partial(old_file, make)), LARGEST_PART)
    yield "file_bytes", "that smaller CSV, researched", lambda: researched(csv_file(int(LIMITS.file_bytes * UNDER)))
    yield from sizes("file_bytes", "Excel, unpacked", partial(read, excel_file))
    yield from counts("file_pages", "pages of PDF", partial(read, pdf_file))
    yield from counts("file_pages", "pages of TIFF", partial(read, scanned_file))
    yield from counts("redirects", "redirects", partial(fetch, "/hops"))
    yield from counts("fetch_seconds", "seconds of dripping", partial(fetch, "/drip"), under=3)
    yield from counts("folder_files", "files, researched", folder)
    yield from sizes("report_bytes", "to check", report_to_check)
    yield from sizes("report_bytes", "to audit", partial(report_to_audit, site=site))


def run(*arguments):
    """The exit code, and the start of the output and the end of the errors."""
    command = [sys.executable, "-P", "-c", CAPPED, *arguments]
    variables = os.environ | {"FOOTNOTE_HOME": str(Path("home").resolve()), "MALLOC_ARENA_MAX": "2"}
    with Path("out").open("w+") as out, Path("err").open("w+") as err:
        code = subprocess.run(command, stdout=out, stderr=err, env=variables, timeout=MOST_SECONDS).returncode
        out.seek(0), err.seek(0)
        return code, out.read(1_000) + err.read()[-1_000:]


def measured(limit, arguments):
    try:
        code, said = run(*arguments)
        seconds, _, status = Path("used").read_text().partition("\n")
    except (subprocess.TimeoutExpired, FileNotFoundError):
        return "**stopped by a cap** | |"
    if refusal := re.search(rf"{limit}\D{{1,9}}([\d,]*\d)", said):
        outcome = f"refused, naming {refusal[1]}"
    elif code > 1 or '"error":' in said or "Traceback" in said:
        outcome = f"**failed: {' '.join(said.split())[-150:]}**"
    else:
        outcome = "done"
    peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1024
    return f"{outcome} (exit {code}) | {float(seconds):.1f} | {peak:,}"


def respond(request):
    return PAGES[request.path](int(request.query["n"])) if request.path in PAGES else Response(status=404)


def main(words):
    print("| Limit | Input | Outcome | CPU seconds | Peak MiB |\n|---|---|---|---|---|")
    with Server(respond) as server:
        for limit, name, make in cases(server.url):
            if not words or any(word in f"{limit} {name}" for word in words):
                with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
                    print(f"| `{limit}` | {name} | {measured(limit, make())} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
