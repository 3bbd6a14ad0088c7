import io
import zlib
from concurrent.futures import ThreadPoolExecutor

from documents import PROSE, pdf, read, reason
from PIL import Image

TABLE = "| Region | Notes | Sales |\n| --- | --- | --- |\n"


def test_a_report_keeps_its_structure_and_drops_its_running_heads():
    page = read(
        pdf(f"""#set document(title: "Rivers", author: "A. Roe")
#set page(width: 10cm, height: 14cm, margin: 2cm, header: [Acme report], numbering: "1")
#set par(justify: true)
= Method
{PROSE} It holds 2#super(typographic: false)[64] values.

- Cold water
- Fast water
#pagebreak()
```
if a:
    b()
```
#pagebreak()
The end.""")
    )
    assert (page.title, page.author, page.paged) == ("Rivers", "A. Roe", True)
    assert page.text.split("\n\f\n") == [
        f"# Method\n\n{PROSE} It holds 2^64 values.\n\n- Cold water\n- Fast water",
        "```\nif a:\n    b()\n```",
        "The end.",
    ]


def test_table_rows_keep_their_headers_through_wrapped_and_empty_cells():
    text = read(
        pdf("""Sales rose.
#table(columns: (2.5cm, 4cm, 2cm), align: (left, left, right), [Region], [Notes], [Sales],
[North and far west], [A long note that has to wrap over lines], [1,200], [South], [], [35], [East], [New], [7])""")
    ).text
    assert text == (
        f"Sales rose.\n\n{TABLE}| North and far west | A long note that has to wrap over lines | 1,200 |\n"
        "| South |  | 35 |\n| East | New | 7 |"
    )


def test_closely_set_figures_stay_in_their_columns():
    cells = "[Size], [64], [128], [256], [Old], [4.02], [3.81], [4.01], [New], [3.40], [3.24], [3.57]"
    assert read(pdf(f"#table(columns: 4, inset: (x: 3pt, y: 5pt), {cells})")).text == (
        "| Size | 64 | 128 | 256 |\n| --- | --- | --- | --- |\n"
        "| Old | 4.02 | 3.81 | 4.01 |\n| New | 3.40 | 3.24 | 3.57 |"
    )


def test_a_financial_statement_keeps_its_years_over_its_figures():
    markup = r"""#table(columns: (4cm, 5mm, 2cm, 5mm, 2cm), stroke: none, align: (left, left, right, left, right),
    [], [], [2024], [], [2023], [Revenue:], [], [], [], [],
    [Products], [\$], [12,345], [\$], [11,020], [Services], [], [(512)], [], [—])"""
    assert read(pdf(markup)).text.splitlines() == [
        "|  | 2024 | 2023 |",
        "| --- | --- | --- |",
        "| Revenue: |  |  |",
        "| Products | $12,345 | $11,020 |",
        "| Services | (512) | — |",
    ]


def test_a_table_that_runs_over_a_page_keeps_its_header():
    rows = ", ".join(f"[R{n}], [ok], [{n}]" for n in range(12))
    text = read(pdf(f"#set page(height: 7cm)\n#table(columns: 3, [Region], [Notes], [Sales], {rows})")).text
    assert [page[: len(TABLE)] for page in text.split("\n\f\n")] == [TABLE, TABLE]


def test_columns_and_hyphens_and_page_ends_do_not_break_sentences():
    sentence = "Internationalization considerations substantially complicate straightforward implementations."
    markup = "#set page(width: 12cm, height: 6cm, columns: 2)\n#set par(justify: true)\n" + f"{sentence} " * 14
    pages = read(pdf(markup)).text.split("\n\f\n")
    assert len(pages) > 1
    assert " ".join(filter(None, pages)) == " ".join([sentence] * 14)
    assert all(page.endswith(".") for page in pages if page)


def test_a_scan_is_named_as_one():
    file = io.BytesIO()
    Image.new("L", (60, 80)).save(file, "PDF")
    assert reason(file.getvalue()) == "scanned PDF with no text"


def test_limits_and_damage_are_named():
    assert reason(pdf("A#pagebreak()B"), file_pages=1) == "2 pages: limits.file_pages is 1"
    assert reason(b"%PDF-1.7\nnothing") == "damaged PDF"
    bomb = b"%PDF-1.7\n1 0 obj <</Filter [/FlateDecode /FlateDecode]>> stream\n"
    bomb += zlib.compress(zlib.compress(bytes(2_000_000)))
    assert reason(bomb, file_bytes=1_000_000) == "too large when unpacked: limits.file_bytes is 1000000 (1 MB)"


def test_several_threads_may_read_at_once():
    with ThreadPoolExecutor(4) as threads:
        assert {page.text for page in threads.map(read, [pdf(PROSE)] * 12)} == {PROSE}
