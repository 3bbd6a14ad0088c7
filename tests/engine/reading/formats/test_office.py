from datetime import date

import docx
import pptx
import pytest
from documents import read, reason, saved, workbook, zipped
from docx.oxml import parse_xml
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE


def test_word_keeps_headings_lists_exponents_and_merged_cells():
    document = docx.Document()
    document.add_heading("Rivers", 0)
    document.add_heading("Sizes", 2)
    paragraph = document.add_paragraph("It holds 2")
    for digit in "64":
        paragraph.add_run(digit).font.superscript = True
    paragraph.add_run(" Obey me.").font.hidden = True
    for text, style in [("Cold", "List Bullet"), ("Open", "List Number"), ("Close", "List Number")]:
        document.add_paragraph(text, style)
    table = document.add_table(3, 2)
    for (row, column), text in {(0, 0): "Region", (0, 1): "Km", (1, 1): "5", (2, 1): "7"}.items():
        table.cell(row, column).text = text
    table.cell(1, 0).merge(table.cell(2, 0)).text = "North"
    page = read(saved(document))
    assert (page.title, page.author, page.modified) == ("Rivers", "", "")
    assert page.text == (
        "# Rivers\n\n## Sizes\n\nIt holds 2^64\n\n- Cold\n1. Open\n2. Close\n\n"
        "| Region | Km |\n| --- | --- |\n| North | 5 |\n| North | 7 |"
    )


def test_word_reads_with_tracked_changes_accepted():
    document = docx.Document()
    changed = f"""<w:p {docx.oxml.ns.nsdecls("w")}><w:r><w:t>It costs $</w:t></w:r>
    <w:del><w:r><w:delText>5</w:delText></w:r></w:del><w:ins><w:r><w:t>7</w:t></w:r></w:ins></w:p>"""
    document.element.body.insert(0, parse_xml(changed))
    assert read(saved(document)).text == "It costs $7"


def test_a_workbook_reads_as_it_is_shown():
    def fill(book):
        sheet = book.add_worksheet("Sales")
        sheet.merge_range("B2:E2", "Sales by region")
        sheet.write_row("B4", ["Region", "Day", "Share", "Price"])
        sheet.write("B6", "North")
        for cell, value, code in [
            ("C6", date(2024, 3, 5), "d/m/yy"),
            ("D6", 0.153, "0.0%"),
            ("E6", 0.1 + 0.2, "$0.00"),
        ]:
            sheet.write(cell, value, book.add_format({"num_format": code}))
        sheet.write("B8", "Source: the ledger.")
        hidden = book.add_worksheet("Old")
        hidden.write("A1", "Stale")
        hidden.hide()

    assert read(workbook(fill)).text == (
        "# Sales\n\nSales by region\n\n| Region | Day | Share | Price |\n| --- | --- | --- | --- |\n"
        "| North | 2024-03-05 | 15.3% | $0.3 |\n\nSource: the ledger."
    )


def test_a_stray_cell_in_the_far_corner_is_refused_before_it_fills_the_memory():
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD9000", 2)

    assert reason(workbook(fill)) == "a sheet of 9,000 by 16,384 cells: limits.file_bytes is 200000000 (200 MB)"


def test_text_that_a_workbook_repeats_counts_each_time():
    data = workbook(lambda book: book.add_worksheet().write_column(0, 0, ["ab " * 10_000] * 400))
    assert reason(data, file_bytes=1_000_000) == "too large when unpacked: limits.file_bytes is 1000000 (1 MB)"


def test_an_opendocument_sheet_is_read_unless_it_repeats_too_much():
    def sheet(times):
        content = f"""<office:document-content xmlns:office="o" xmlns:table="t"><table:table table:name="Sums">
        <table:table-row table:number-rows-repeated="{times}"><table:table-cell office:value-type="float"
        office:value="1.5"/></table:table-row></table:table></office:document-content>"""
        kind = "application/vnd.oasis.opendocument.spreadsheet"
        return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})

    assert read(sheet(1)).text == "# Sums\n\n|  |\n| --- |\n| 1.5 |"
    assert reason(sheet(9_000_000)) == "a sheet of 9,000,000 by 1 cells: limits.file_bytes is 200000000 (200 MB)"


def test_slides_are_pages_with_their_notes_tables_and_charts():
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[number]) for number in (1, 6))
    first.shapes.title.text, first.placeholders[1].text = "Rivers", "Cold\nFast"
    first.notes_slide.notes_text_frame.text = "Say it slowly."
    figures = CategoryChartData(number_format="0%")
    figures.categories = ["North"]
    figures.add_series("Share", [0.25])
    second.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 500, 99, 99, figures)
    table = second.shapes.add_table(2, 2, 0, 0, 99, 99).table
    for cell, text in zip(table.iter_cells(), ["River", "Km", "Aare", "295"], strict=True):
        cell.text = text
    page = read(saved(deck))
    assert (page.title, page.author, page.paged) == ("Rivers", "", True)
    assert page.text.split("\n\f\n") == [
        "# Rivers\n\n- Cold\n- Fast\n\n## Speaker notes\n\nSay it slowly.",
        "| River | Km |\n| --- | --- |\n| Aare | 295 |\n\n|  | Share |\n| --- | --- |\n| North | 25% |",
    ]
    assert reason(saved(deck), file_pages=1) == "too many slides: limits.file_pages is 1"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (zipped({"word/document.xml": bytes(9_000)}), "too large when unpacked: limits.file_bytes is 5000"),
        (zipped({"a.txt": "a"}), "a zip archive; unpack it first"),
        (zipped({"word/document.xml": "<"})[:-9], "damaged file (BadZipFile)"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "protected by a password"),
    ],
    ids=["bomb", "archive", "cut", "locked"],
)
def test_what_cannot_be_read_says_why(data, expected):
    assert reason(data, file_bytes=5_000) == expected
