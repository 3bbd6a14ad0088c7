import io

import msgspec
import pypdfium2
import pytest
from documents import PROSE, pdf, read, reason
from drawn_pdfs import drawn, picture, text
from PIL import Image

from engine.errors import how_to_install
from engine.reading.pdf.ocr import scans
from store.library import page_digest
from store.records.evidence import Page, Unread

SENTENCE = "The tenant pays 1,250 euros on the first day of each month."
needs_ocr = pytest.mark.skipif(not scans.is_installed(), reason="needs the extra `ocr`")


def photographed(markup, width="8cm"):
    document = pypdfium2.PdfDocument(pdf(f"#set page(width: {width}, height: auto, margin: 5mm)\n{markup}"))
    return document[0].render(2).to_pil().convert("RGB")


def saved(image, kind, **how):
    file = io.BytesIO()
    image.save(file, kind, **how)
    return file.getvalue()


def part_scanned():
    document = pypdfium2.PdfDocument(pdf(PROSE))
    document.import_pages(pypdfium2.PdfDocument(saved(photographed(SENTENCE), "PDF")))
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def test_without_the_extra_a_scan_is_marked_and_the_extra_is_named(monkeypatch):
    monkeypatch.setattr(scans, "is_installed", lambda: False)
    page = read(part_scanned())
    assert (page.text, page.unread, bool(page.ocr)) == (
        f"{PROSE}\n\f\n[scanned page, not read]",
        Unread(0.5, (2,)),
        False,
    )
    advice = f"; reading it needs the extra `ocr`. {how_to_install('ocr')}"
    assert reason(saved(photographed(SENTENCE), "PDF")) == f"scanned PDF with no text{advice}"
    assert reason(saved(photographed(SENTENCE), "PNG")) == f"an image, not a document{advice}"


@needs_ocr
def test_a_scanned_page_is_read_in_its_place_and_known_as_ocr():
    page = read(part_scanned())
    assert (page.text, page.unread, page.ocr) == (f"{PROSE}\n\f\n{SENTENCE}", None, (2,))


@needs_ocr
@pytest.mark.parametrize(("kind", "angle"), [("PNG", 3), ("JPEG", 90)])
def test_a_picture_of_a_table_is_read_even_if_it_is_turned(kind, angle):
    table = photographed("#table(columns: 3, [Plant], [Coal], [Gas], [Alder], [410], [385], [Birch], [275], [240])")
    page = read(saved(table.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white"), kind))
    assert page.text == "| Plant | Coal | Gas |\n| --- | --- | --- |\n| Alder | 410 | 385 |\n| Birch | 275 | 240 |"
    assert (page.ocr, page.paged) == ((1,), False)


@needs_ocr
def test_the_columns_of_a_scan_are_read_in_turn():
    image = photographed(f"#columns(2)[{PROSE} #colbreak() {SENTENCE} {SENTENCE}]", width="12cm")
    assert read(saved(image, "PNG")).text.split() == f"{PROSE} {SENTENCE} {SENTENCE}".split()


@needs_ocr
def test_pages_past_the_most_that_are_read_are_named(monkeypatch):
    monkeypatch.setattr(scans, "MOST_PAGES", 1)
    image = photographed(SENTENCE)
    page = read(saved(image, "TIFF", save_all=True, append_images=[image]))
    assert (page.text, page.ocr, page.unread) == (f"{SENTENCE}\n\f\n[scanned page, not read]", (1,), Unread(0.5, (2,)))


@needs_ocr
def test_a_picture_that_cannot_be_read_says_why():
    blank = Image.new("L", (1000, 1000), "white")
    assert reason(saved(blank, "PNG")) == "an image, not a document; OCR found nothing that it can read"
    assert reason(saved(blank, "PNG")[:60]) == "an image, not a document; it is damaged"
    assert (
        reason(saved(blank, "PNG"), file_bytes=10**6) == "too large when unpacked: limits.file_bytes is 1000000 (1 MB)"
    )
    assert reason(saved(blank, "TIFF", save_all=True, append_images=[blank]), file_pages=1).startswith("2 pages: ")


def test_the_text_that_a_scanner_laid_over_its_picture_is_known_as_ocr():
    page = read(drawn([picture(0, 0, 595, 842), "3 Tr ", text(60, 500, PROSE)]))
    assert (page.text, page.ocr) == (PROSE, (1,))


def test_a_page_without_ocr_is_written_and_identified_as_before_there_was_any():
    page = Page("https://a.example/", "Rivers", "They flow.")
    assert "ocr" not in msgspec.json.decode(msgspec.json.encode(page))
    assert page_digest(page) == "5e77ad3d3dba5c520ca9e849f6099961ee694b481dac0861b220d668b7237f1d"
    assert page_digest(msgspec.structs.replace(page, ocr=(1,))) != page_digest(page)
