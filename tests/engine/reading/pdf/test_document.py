import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from documents import PROSE, pdf, read, reason
from drawn_pdfs import drawn, lines, picture, text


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


def test_columns_and_hyphens_and_page_ends_do_not_break_sentences():
    sentence = "Internationalization considerations substantially complicate straightforward implementations."
    markup = "#set page(width: 12cm, height: 6cm, columns: 2)\n#set par(justify: true)\n" + f"{sentence} " * 14
    pages = read(pdf(markup)).text.split("\n\f\n")
    assert len(pages) > 1
    assert " ".join(filter(None, pages)) == " ".join([sentence] * 14)
    assert all(page.endswith(".") for page in pages if page)


@pytest.mark.parametrize("recorded", ["(anonymous)", "Microsoft Word - final.doc", "J4471_v2", "Annual template"])
def test_a_title_that_the_pages_do_not_bear_out_gives_way_to_the_largest_type(recorded):
    page = [lines(60, 780, "Newts in Shallow", "Farm Ponds", size=20, step=24), text(60, 700, PROSE)]
    assert read(drawn(page, info=f"/Title({recorded})")).title == "Newts in Shallow Farm Ponds"


@pytest.mark.parametrize(
    ("shown", "published"),
    [
        ([], ""),
        (["3 March 2021"], "2021-03-03"),
        (["Received 2 May 2020; Published online: 14 June 2020"], "2020-06-14"),
        (["LEEDS, Feb. 8, 2023 - Acme has grown."], "2023-02-08"),
        (["For the year ended December 31, 2019"], ""),
        (["1 May 2020", "9 May 2020"], ""),
    ],
)
def test_the_date_is_the_one_that_the_first_page_gives_for_itself(shown, published):
    data = drawn([lines(60, 780, *shown, step=30), text(60, 700, PROSE)], info="/CreationDate(D:20240105120000)")
    assert (read(data).published, read(data).modified) == (published, "2024-01-05")


def test_a_head_of_two_lines_and_a_logo_are_dropped_from_every_page():
    head = lines(60, 800, "Acme Limited", "Notes to the accounts") + picture(450, 760, 60, 60)
    pages = [
        [head, text(60, 700 - 9 * n, f"Page {word} ends."), text(300, 40, "i" * n)] for n, word in enumerate("ABC", 1)
    ]
    assert read(drawn(*pages)).text == "Page A ends.\n\f\nPage B ends.\n\f\nPage C ends."


def test_limits_and_damage_are_named():
    assert reason(pdf("A#pagebreak()B"), file_pages=1) == "2 pages: limits.file_pages is 1"
    assert reason(b"%PDF-1.7\nnothing") == "damaged PDF"
    bomb = b"%PDF-1.7\n1 0 obj <</Filter [/FlateDecode /FlateDecode]>> stream\n"
    bomb += zlib.compress(zlib.compress(bytes(2_000_000)))
    assert reason(bomb, file_bytes=1_000_000) == "too large when unpacked: limits.file_bytes is 1000000 (1 MB)"


def test_several_threads_may_read_at_once():
    with ThreadPoolExecutor(4) as threads:
        assert {page.text for page in threads.map(read, [pdf(PROSE)] * 12)} == {PROSE}
