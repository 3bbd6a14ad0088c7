"""Real documents, made with the libraries that write them."""

import io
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
