"""The files under `files/` were saved by LibreOffice 7.4, but for the Outlook message, which a library wrote."""

import gzip
from datetime import date
from pathlib import Path

import docx
import pptx
import pytest
from documents import binary_doses, read, reason, saved, workbook, zipped
from docx.oxml import parse_xml
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from engine.reading.office.number_formats import formatted

FILES = Path(__file__).with_name("files")
LOCKED = (
    (FILES / "fee.msg")
    .read_bytes()
    .replace(*(name.encode("utf-16-le") for name in ("__substg1.0_0037001F", "EncryptedPackage\0\0\0\0")))
)
NAMES = docx.oxml.ns.nsdecls("w", "m") + ' xmlns:o="urn:schemas-microsoft-com:office:office"'


def word_file(*paragraphs):
    document = docx.Document()
    for number, runs in enumerate(paragraphs):
        document.element.body.insert(number, parse_xml(f"<w:p {NAMES}>{runs}</w:p>"))
    return saved(document)


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def open_document(kind, body):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{full}:1.0"'
        for name, full in {"office": "office", "table": "table", "text": "text", "draw": "drawing"}.items()
    )
    content = f"<office:document-content {spaces}><office:body><office:{kind}>{body}</office:{kind}></office:body>"
    members = {"mimetype": f"application/vnd.oasis.opendocument.{kind}"}
    return zipped(members | {"content.xml": f"{content}</office:document-content>"})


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


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (f"<w:del><w:r><w:delText>5</w:delText></w:r></w:del><w:ins>{run('7')}</w:ins>", "7"),
        (run("500", "<w:strike/>") + run("750"), "750"),
        (run("5") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "5µg"),
        ('<w:r><w:sym w:font="Symbol" w:char="F02D"/><w:t>20</w:t><w:noBreakHyphen/><w:t>fold</w:t></w:r>', "−20-fold"),
        ('<w:r><w:sym w:font="Webdings" w:char="F041"/></w:r>', "[symbol]"),
        ("<m:oMath><m:rad><m:deg/><m:e><m:r><m:t>81</m:t></m:r></m:e></m:rad></m:oMath>", "√81"),
        (f"<w:r><w:ruby><w:rt>{run('ひがし')}</w:rt><w:rubyBase>{run('東')}</w:rubyBase></w:ruby></w:r>", "東"),
        ('<w:r><w:object><o:OLEObject ProgID="Equation.3"/></w:object></w:r>', "[formula]"),
    ],
)  # fmt: skip
def test_a_sentence_in_word_reads_as_it_is_shown_and_loses_no_part(runs, expected):
    assert read(word_file(run("It is ") + runs + run(" here."))).text == f"It is {expected} here."


def test_a_text_box_does_not_cut_the_sentence_that_anchors_it():
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('A box.')}</w:p></w:txbxContent></w:pict></w:r>"
    assert read(word_file(run("It is not ") + box + run("true."))).text == "It is not true.\n\nA box."


def test_a_deleted_row_is_left_out():
    document = docx.Document()
    table = document.add_table(2, 1)
    table.cell(0, 0).text, table.cell(1, 0).text = "Kept.", "Deleted."
    table.rows[1]._tr.get_or_add_trPr().append(parse_xml(f"<w:del {NAMES}/>"))
    assert read(saved(document)).text == "Kept."


def test_clauses_keep_the_numbers_that_word_shows():
    assert read((FILES / "clauses.docx").read_bytes()).text == (
        "# 7. Termination\n\n- 7.1 Either party may give written notice.\n- 7.2 The period is sixty days.\n\n"
        "# 8. Liability\n\n- 8.1 The cap is one year of fees."
    )


@pytest.mark.parametrize(("kind", "formula"), [("odt", "√81"), ("rtf", "√81"), ("doc", "[object]")])
def test_a_document_reads_alike_in_each_format(kind, formula):
    assert read((FILES / f"terms.{kind}").read_bytes()).text.split("\n\n") == [
        "# Terms",
        "It holds 2^64 bytes of H2O.",
        "It costs $750 and is due in 7 days.",
        "Keep 50 µg at −20 degrees.",
        f"The side is {formula} metres.",
        "| Region | Km |\n| --- | --- |\n| North | 5 |\n| North | 7 |",
    ]


def test_an_object_in_rtf_leaves_a_mark():
    data = rb"{\rtf1 It is {\object\objemb{\*\objclass Equation.3}{\result 2}} or 10{\super 6}.}"
    assert read(data).text == "It is [formula] or 10^6."


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_other_workbooks_show_their_formats_and_hide_what_is_hidden(kind):
    assert read((FILES / f"rates.{kind}").read_bytes()).text.removeprefix("# Rates\n\n") == (
        "| Item | Rate | Weight | From |\n| --- | --- | --- | --- |\n| Card | 4.5% | 12 kg | 2024-03-05 |"
    )


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_other_workbooks_keep_exponents_and_signs_and_drop_what_is_struck(kind):
    assert read((FILES / f"doses.{kind}").read_bytes()).text == (
        "# Doses\n\nTrial doses\n\n| Site | Cells | Price | Change | Done |\n| --- | --- | --- | --- | --- |\n"
        "| North | 10^6 | $750 | -5 | TRUE |\n| North | 50 µg |  | 00501 | #DIV/0! |"
    )


def test_old_slides_keep_exponents_and_symbols_and_take_no_italics_for_them():
    assert read(gzip.decompress((FILES / "doses.ppt.gz").read_bytes())).text == (
        "# Doses\n\n- Give many of 10^6 cells in H2O.\n- Keep 50 µg in 東京.\n\n## Speaker notes\n\nSay 2^64 slowly."
    )


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (50, '"R$"0', "R$50"),
        (50, "#,##0.00 [$€-407]", "50.00 €"),
        (501, "00000", "00501"),
        (5551234, "000-0000", "555-1234"),
        (2.675, "0.00", "2.68"),
        (0.045, "0.0%", "4.5%"),
        (-1234.5, "#,##0.00_);(#,##0.00)", "(1,234.50)"),
        (-5, "0;[Red]0", "-5"),
        (0, '0;-0;"-"', "-"),
        (1234567, '[>=1000000]0.0,,"M";0', "1.2M"),
        (12345.678, "0.00E+00", "1.23E+04"),
        (1.5, "# ?/?", "1 1/2"),
        (12, 'General" kg"', "12 kg"),
        (45356.5, "d/m/yy h:mm", "2024-03-05 12:00"),
        (45356, "mmm-yy", "2024-03"),
        (1.5625, "[h]:mm", "37:30"),
    ],
)
def test_a_number_reads_as_its_format_shows_it(value, code, expected):
    assert formatted(value, code) == expected


def test_struck_cells_and_hidden_rows_and_columns_are_left_out_of_a_workbook():
    def fill(book):
        sheet = book.add_worksheet("Prices")
        for number, row in enumerate([["Item", "Cost", "Old", "Size"], ["Hidden", 1, 2, 3], ["Pump", 4]]):
            sheet.write_row(number, 0, row)
        sheet.write("C3", 500, book.add_format({"font_strikeout": True}))
        sheet.write_rich_string("D3", "10", book.add_format({"font_script": 1}), "6")
        sheet.set_row(1, options={"hidden": True})
        sheet.set_column("B:B", options={"hidden": True})

    assert read(workbook(fill)).text == "# Prices\n\n| Item | Size |\n| --- | --- |\n| Pump | 10^6 |"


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
        "| North | 2024-03-05 | 15.3% | $0.30 |\n\nSource: the ledger."
    )


def test_a_merged_cell_that_covers_the_sheet_is_refused_before_it_fills_the_memory():
    rows = '<sheetData><row><c><v>1</v></c><c><v>2</v></c></row></sheetData><mergeCell ref="A1:XFD900000"/>'
    members = {
        "xl/workbook.xml": '<workbook><sheet id="a"/></workbook>',
        "xl/_rels/workbook.xml.rels": '<all><one Id="a" Target="sheet.xml"/></all>',
        "xl/sheet.xml": f"<worksheet>{rows}</worksheet>",
    }
    assert reason(zipped(members)) == "too large when unpacked: limits.file_bytes is 200000000 (200 MB)"


def test_text_that_a_workbook_repeats_counts_each_time():
    data = workbook(lambda book: book.add_worksheet().write_column(0, 0, ["ab " * 10_000] * 400))
    assert reason(data, file_bytes=1_000_000) == "too large when unpacked: limits.file_bytes is 1000000 (1 MB)"


def test_an_opendocument_sheet_that_repeats_too_much_is_refused():
    cell = '<table:table-cell table:number-columns-repeated="999"><text:p>1</text:p></table:table-cell>'
    row = f'<table:table-row table:number-rows-repeated="9000000">{cell}</table:table-row>'
    assert reason(open_document("spreadsheet", f"<table:table>{row}</table:table>")).startswith("too large to convert")


def test_an_opendocument_slide_is_a_page_even_when_it_is_empty():
    slide = "<draw:page><draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame></draw:page>"
    data = open_document("presentation", "".join(map(slide.format, ["One.", "", "Three."])))
    page = read(data)
    assert (page.paged, [part.strip() for part in page.text.split("\f")]) == (True, ["One.", "", "Three."])
    assert reason(data, file_pages=2) == "too many slides: limits.file_pages is 2"


def test_a_book_is_read_in_the_order_of_its_spine_unless_it_is_locked():
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="text/book.opf"/></container>',
        "text/book.opf": """<package><metadata><title>Rivers</title><creator>Ann</creator><date>2020-05-02</date>
        </metadata><manifest><item id="a" href="a%20b.html"/><item id="b" href="b.html"/></manifest>
        <spine><itemref idref="b"/><itemref idref="a"/></spine></package>""",
        "text/a b.html": "<html><head><title/></head><body><p>It holds 2<sup>64</sup>.</p></body></html>",
        "text/b.html": "<html><body><h1>One</h1></body></html>",
    }
    page = read(zipped(members))
    assert (page.title, page.author, page.published) == ("Rivers", "Ann", "2020-05-02")
    assert page.text == "# One\n\nIt holds 2^64."
    lock = {"META-INF/encryption.xml": '<encryption><CipherReference URI="text/b.html"/></encryption>'}
    assert reason(zipped(members | lock)) == "locked by its seller (DRM)"
    assert reason(zipped(members), page_bytes=50) == "too much text: limits.page_bytes is 50"


def test_an_outlook_message_is_read_as_mail():
    page = read((FILES / "fee.msg").read_bytes())
    assert (page.title, page.author, page.published) == ("Fee", "Bob Roe", "2025-03-03")
    assert page.text.endswith("- [attachment: terms.pdf]\n\nThe fee is €750.")


def test_slides_are_pages_with_their_notes_tables_and_charts():
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[number]) for number in (1, 6))
    first.shapes.title.text, first.placeholders[1].text = "Rivers", "Cold\nFast"
    struck = first.placeholders[1].text_frame.paragraphs[0].add_run()
    struck.text = " or warm"
    struck.font._element.set("strike", "sngStrike")
    first.notes_slide.notes_text_frame.text = "Say 2"
    power = first.notes_slide.notes_text_frame.paragraphs[0].add_run()
    power.text = "64"
    power.font._element.set("baseline", "30000")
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
        "# Rivers\n\n- Cold\n- Fast\n\n## Speaker notes\n\nSay 2^64",
        "| River | Km |\n| --- | --- |\n| Aare | 295 |\n\n|  | Share |\n| --- | --- |\n| North | 25% |",
    ]
    assert reason(saved(deck), file_pages=1) == "too many slides: limits.file_pages is 1"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (zipped({"word/document.xml": bytes(9_000)}), "too large when unpacked: limits.file_bytes is 5000"),
        (zipped({"a.txt": "a"}), "a zip archive; unpack it first"),
        (zipped({"word/document.xml": "<"})[:-9], "damaged file (it is cut short, or not as it was saved)"),
        (zipped({"word/document.xml": "<"}), "damaged file (its part word/document.xml is not valid XML)"),
        (LOCKED, "protected by a password"),
    ],
    ids=["bomb", "archive", "cut", "broken", "locked"],
)
def test_what_cannot_be_read_says_why(data, expected):
    assert reason(data, file_bytes=5_000) == expected


def test_a_binary_workbook_reads_as_it_is_shown():
    assert read(zipped(binary_doses())).text.splitlines()[2:] == [
        "| Lot | Count | Note |",
        "| --- | --- | --- |",
        "| A | 10^6 cells | is liable |",
        "| A | 12.5 kg |  |",
        "| B | 2024-03-05 | TRUE |",
    ]


def test_items_on_a_slide_keep_their_numbers():
    slides = pptx.Presentation()
    frame = slides.slides.add_slide(slides.slide_layouts[1]).placeholders[1].text_frame
    for text, level, scheme in [
        ("Open", 0, "arabicPeriod"),
        ("Gently", 1, "alphaLcParenR"),
        ("Shut", 0, "arabicPeriod"),
    ]:
        paragraph = frame.add_paragraph()
        paragraph.text, paragraph.level = text, level
        style = paragraph._p.pPr
        style.append(style.makeelement(pptx.oxml.ns.qn("a:buAutoNum"), type=scheme, startAt="3"))
    assert read(saved(slides)).text == "3. Open\n  - c) Gently\n4. Shut"
