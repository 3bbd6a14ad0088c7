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
        "City | Share\n--- | ---\n*Zürich* | 1,5\nBern | `2`",
        "City     Share\nZürich   1,5\nBern     2",
    ],
)
def test_a_table_reads_alike_however_it_was_saved(data):
    assert read(data).text == TABLE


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


def test_other_encodings_are_read():
    text = "東京は日本の首都であり、多くの人が住んでいる。人口はおよそ千四百万人である。"
    assert read(text.encode("shift_jis")).text == text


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
        (b"\x89PNG\r\n", "an image, not a document"),
        (bytes(range(256)) * 4, "not text, or a kind of file that Footnote cannot read"),
        (b"[" * 100_000, "JSON that is nested too deeply"),
    ],
    ids=["empty", "blank", "image", "binary", "deep"],
)
def test_what_is_not_a_document_says_so(data, expected):
    assert reason(data) == expected


def test_a_file_over_the_limit_is_refused(tmp_path):
    (path := tmp_path / "a.txt").write_text("Eleven char")
    with pytest.raises(Unreadable, match=r"^too large: limits.file_bytes is 10$"):
        read_file(path, Limits(file_bytes=10))
