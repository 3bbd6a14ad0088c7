import json

import pytest
from documents import read, reason

from engine.reading.errors import Unreadable
from engine.reading.files import read_file
from store.records.options import Limits

TABLE = "| City | Share |\n| --- | --- |\n| Zürich | 1,5 |\n| Bern | 2 |"


@pytest.mark.parametrize(
    "data",
    [
        'City,Share\nZürich,"1,5"\nBern,2\n',
        "\ufeffCity;Share;\r\n\r\nZürich;1,5;\r\n;;\r\nBern;2;",
        "City\tShare\rZürich\t1,5\rBern\t2".encode("utf-16"),
        "sep=|\nCity|Share\nZürich|1,5\nBern|2",
        '[{"City": "Zürich", "Share": "1,5"}, {"City": "Bern", "Share": 2}]',
        '{"City": "Zürich", "Share": "1,5"}\n{"Share": 2, "City": "Bern"}\n',
        '// Exported today\n{"City": "Zürich", "Share": "1,5"},\n{"Share": 2, "City": "Bern"},\n',
        '[{"City": "Zürich", "Share": "1,5",}, {"City": "Bern", "Share": 2},\n]',
        "```csv\nCity;Share\nZürich;1,5\nBern;2\n```\n",
        "City | Share\n--- | ---\n*Zürich* | 1,5\nBern | `2`",
        "City     Share\nZürich   1,5\nBern     2",
    ],
)
def test_a_table_reads_alike_however_it_was_saved(data):
    assert read(data).text == TABLE


def test_a_semicolon_in_a_quoted_cell_is_not_the_separator():
    assert read('A,B\n1,"x;"\n2,y', "file:///a.csv").text == "| A | B |\n| --- | --- |\n| 1 | x; |\n| 2 | y |"


def test_titles_and_notes_around_a_table_are_not_rows():
    text = read("Shares, by city;\n;\nCity;Share\nZürich;1,5\nBern;2\n\nSource: the census.", "file:///a.csv").text
    assert text == f"Shares, by city\n\n{TABLE}\n\nSource: the census."


def test_nested_json_keeps_its_names_and_the_spelling_of_its_numbers():
    text = read('{"name": "Acme", "plans": {"pro": {"price": 9.50, "tags": ["a", "b"], "trial": false}}}').text
    assert text == "- name: Acme\n\n## plans / pro\n\n- price: 9.50\n- tags: a; b\n- trial: false"


def test_markdown_loses_its_markup_and_its_wrapping():
    page = read(
        "---\ntitle: 'Rivers'\ndate: 2024-03-05\n---\nSizes\n=====\nThe **Aare** is\n[long](https://a.example/x).[^1]\n"
        "See [[Notes|my notes]].\n\n* one\n  more\n\n~~~\na  = [[b]]\n~~~\n[^1]: By the map."
    )
    assert (page.title, page.published, [link.url for link in page.links]) == (
        "Rivers",
        "2024-03-05",
        ["https://a.example/x"],
    )
    assert page.text == (
        "# Sizes\n\nThe Aare is long. See my notes.\n\n- one more\n\n```\na  = [[b]]\n```\n\nNote 1: By the map."
    )


def test_plain_text_is_unwrapped_but_short_lines_stay_apart():
    text = "The survey, which covered twelve rivers, was led from\nBern, over years.\n\nMilk\nEggs\n* List<int> x"
    assert read(text).text == (
        "The survey, which covered twelve rivers, was led from Bern, over years.\n\nMilk\n\nEggs\n\n- List<int> x"
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("東京は日本の首都であり、多くの人が住んでいる。①", "cp932"),
        ("The café sells “coffee” for €4.", "cp1252"),
        ("Tea costs €3.50, and cake €4.", "cp1252"),
        ("The fee is £750.", "cp1252"),
        ("Bolt £12.50 Nut £3.10", "cp1252"),
        ("Dose 50 µg", "cp1252"),
        ("Łukasz 12", "cp1250"),
        ("Take 50 µg twice a day.", "cp1252"),
        ("The ticket costs ¥1,200.", "cp1252"),
        ("The mean was 4.2 ± 0.3 seconds.", "cp1252"),
        ("Add ½ cup of sugar and stir well.", "cp1252"),
        ("© 2021 Acme Ltd. All rights reserved.", "cp1252"),
        ("东京是日本的首都，有很多人住在那里。", "gbk"),
        ("서울은 대한민국의 수도이며 많은 사람이 산다.", "cp949"),
        ("Wrocław i Łódź leżą w Polsce, a Kraków też.", "cp1250"),
        ("Река течёт через город и впадает в море.", "koi8-r"),
        ("name 扮忿怠勘扮忿怠勘", "utf-8"),
        ("Vobe 👨‍🔧 ✅ a,b,c", "utf-8"),
        ("Set charset=cp1251 for Zürich.", "utf-8-sig"),
    ],
)
def test_encodings_are_read(text, encoding):
    assert read(text.encode(encoding)).text == text


def test_padding_and_colour_codes_do_not_hide_the_encoding():
    assert read("\x1b[32mTea\x1b[0m\0 costs €3.50.".encode("cp1252")).text == "Tea costs €3.50."


@pytest.mark.parametrize(
    ("end", "encoding"),
    [("The fee is £750.", "cp1252"), ("The fee is £750.", "utf-8"), ("Река течёт через город в море.", "cp1251")],
)
def test_the_first_letter_beyond_ascii_may_stand_far_into_a_file(end, encoding):
    assert read(("The fee is low.\n\n" * 15_000 + end).encode(encoding)).text.endswith(end)


def test_a_page_is_read_in_the_encoding_that_it_declares():
    assert read('<meta charset="iso-8859-2"><p>Łódź.'.encode("iso-8859-2")).text == "Łódź."


@pytest.mark.parametrize(
    "header", [",Sales,\nCity,Old EUR,New EUR", "City,Sales,\n,Old EUR,New EUR", "City,Sales Old,Sales New\n,EUR,EUR"]
)
def test_groups_and_units_join_the_header(header):
    assert read(f"{header}\nBern,1,2\nChur,3,4", "file:///a.csv").text.startswith(
        "| City | Sales Old EUR | Sales New EUR |\n| --- | --- | --- |\n| Bern | 1 | 2 |"
    )


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("City,2024,,2025,\n,Old,New,Old,New\n,kg,kg,-,-", "City | 2024 Old kg | 2024 New kg | 2025 Old | 2025 New"),
        ("City,2024,,2025,\nDraft,,,,\n,Old,New,Old,New", "City Draft | 2024 Old | 2024 New | 2025 Old | 2025 New"),
        ("City,2024,,Rank,Score\n,Old,New,,", "City | 2024 Old | 2024 New | Rank | Score"),
        ("City,Old,New,Rank,Score\nSouth,,,,\nSion,n/a,n/a,n/a,n/a", "City | Old | New | Rank | Score"),
    ],
)
def test_a_header_reaches_to_its_last_row(header, names):
    assert read(f"{header}\nBern,1,2,3,4\nChur,5,6,7,8", "file:///a.csv").text.splitlines()[0] == f"| {names} |"


def test_the_kind_is_told_from_the_content(tmp_path):
    path = tmp_path / "my notes.pdf"
    path.write_text("<html><p>Not a PDF.</p>")
    page = read_file(path, Limits())
    assert (page.url, page.title, page.text) == (path.resolve().as_uri(), "my notes.pdf", "Not a PDF.")


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"", "empty"),
        (b" \n", "no text"),
        (bytes(range(256)) * 4, "not text, or a kind of file that Footnote cannot read"),
        (b"[" * 100_000, "JSON that is nested too deeply"),
    ],
    ids=["empty", "blank", "binary", "deep"],
)
def test_what_is_not_a_document_says_so(data, expected):
    assert reason(data) == expected


def test_a_file_over_the_limit_is_refused(tmp_path):
    (path := tmp_path / "a.txt").write_text("Eleven char")
    with pytest.raises(Unreadable, match=r"^too large: limits.file_bytes is 10$"):
        read_file(path, Limits(file_bytes=10))


@pytest.mark.parametrize(
    "data", ["Title\n\nn,m\n1,2\n3,4\n5,6\n7,8", json.dumps([{"n": n, "m": n + 1} for n in (1, 3, 5, 7)])]
)
def test_a_very_long_table_is_written_in_parts_under_one_header(data, monkeypatch):
    for module in ("grids", "formats.data"):
        monkeypatch.setattr(f"engine.reading.{module}.LONGEST_TABLE", 3)
    tables = [block.splitlines() for block in read(data, "file:///a.csv").text.split("\n\n") if block != "Title"]
    assert [table[0] for table in tables] == ["| n | m |"] * 2
    assert [row for table in tables for row in table[2:]] == ["| 1 | 2 |", "| 3 | 4 |", "| 5 | 6 |", "| 7 | 8 |"]


def test_markdown_too_long_for_its_parser_keeps_its_headings(monkeypatch):
    monkeypatch.setattr("engine.reading.formats.text.LONGEST_MARKDOWN", 5)
    assert read("## Rivers\n\nThey *flow*.", "file:///a.md").text == "## Rivers\n\nThey *flow*."


def test_one_broken_character_does_not_garble_a_utf8_page():
    text = "Zürich’s “rivers” – the Limmat’s and the Sihl’s – flow."
    data = f'<meta charset="utf-8"><p>{text}</p><p>Read on'.encode() + "…".encode()[:2]
    assert read(data).text == f"{text}\n\nRead on\ufffd"


@pytest.mark.parametrize("margin", ["", ","])
def test_a_year_heads_its_own_group_of_columns_and_no_later_one(margin):
    lines = ["Region,2024,,2025,,", ",Units,Share,Units,Share,Change", "North,1,2,3,4,5", "South,6,7,8,9,10"]
    assert read("".join(f"{margin}{line}\n" for line in lines).encode(), "a.csv").text.startswith(
        "| Region | 2024 Units | 2024 Share | 2025 Units | 2025 Share | Change |"
    )


def test_colour_codes_that_json_spells_out_are_dropped():
    assert read(rb'{"city": "\u001b[32mBern\u001b[0m"}').text == "- city: Bern"
