"""What is a citation, and what only looks like one."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.reading.manuscript.notation import OUR_MARKS
from engine.stages.audit.citations import with_numbered_citations

LIST = "\n\n## References\n\n" + "".join(f"{n}. Page. https://example.com/{n}\n" for n in range(1, 5))


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("It is so [2-4].", "It is so [2][3][4]."),
        ("It is so [1]–[3].", "It is so [1][2][3]."),
        ("It is so [1], [3; 4].", "It is so [1][3][4]."),
        ("It is so.<sup>1,3</sup> Too.²˒⁴", "It is so.[1][3] Too.[2][4]"),
        ("It is so[web:1][web:2].", "It is so[1][2]."),
        ("これは事実です［１］。", "これは事実です[1]。"),
        ("It is so ([example.com](https://example.com/2?utm_source=x)).", "It is so [2]."),
        ("It is so. [Example](https://example.com/3) [Other](https://example.org/a_(b))", "It is so. [3][5]"),
        ("See [the guide](https://example.org/) for more.", "See the guide[5] for more."),
        ("It is so.\ue200cite\ue202turn0search3\ue201", "It is so.[5]"),
        ("It covers 5 m² and 10<sup>3</sup> homes [1].", "It covers 5 m^2 and 10^3 homes [1]."),
        ("In [2023] it set `a[1]` to [0, 1] [2].", "In \\[2023\\] it set `a[1]` to \\[0, 1\\] [2]."),
        ("Version 3.1 has two (2) modes [1].", "Version 3.1 has two (2) modes [1]."),
        ("```\nx[1] = 'https://example.com/1'\n```", "```\nx[1] = 'https://example.com/1'\n```"),
        ("![a chart](https://example.com/c.png)It is so [1].", "It is so [1]."),
    ],
)
def test_citations_are_rewritten_and_the_rest_is_left(written, read):
    assert with_numbered_citations(written + LIST)[0].strip() == read


def cited(markdown):
    text, references = with_numbered_citations(markdown)
    return text.split(), {each.number: each.url for each in references}


def test_each_chapter_may_have_a_list_of_its_own():
    text = "A [1].\n\nSources:\n[1] https://example.com/a\n\nB [1].\n\nSources:\n[1] https://example.com/b"

    assert cited(text) == (["A", "[1].", "B", "[2]."], {1: "https://example.com/a", 2: "https://example.com/b"})


def test_of_two_lists_in_a_row_the_one_with_links_is_meant():
    assert cited("A [1].\n\n## References\n1. A book.\n\nSources:\n[1] https://example.com/a")[1] == {
        1: "https://example.com/a"
    }


def test_an_entry_may_wrap_name_a_doi_or_repeat_the_one_before():
    text = (
        "A.[^1] B.[^2] C.[^3]\n\n[^1]: A title,\n    https://example.com/a.\n"
        "[^2]: Ibid., 4.\n[^3]: Abe. doi:10.1000/x.1."
    )

    assert cited(text)[1] == {1: "https://example.com/a", 2: "https://example.com/a", 3: "https://doi.org/10.1000/x.1"}


def test_authors_are_told_apart_by_year_and_letter():
    entries = "".join(
        f"- {name} T. https://example.com/{n}\n"
        for n, name in enumerate(["Abe, K. (2020a).", "Abe, K. (2020b).", "Müller, J. (2019)."])
    )

    words, urls = cited(
        f"So (Abe, 2020b; Müller et al. 2019), in (March 2020), but (Nobody, 2001).\n\n# Bibliography\n{entries}"
    )

    assert " ".join(words) == "So [1][2], in (March 2020), but [3]."
    assert urls == {1: "https://example.com/1", 2: "https://example.com/2", 3: ""}


def test_prose_under_a_heading_called_notes_stays_prose():
    assert cited("## Notes\n\nIt is [fast](https://example.com/a) now.")[0] == [
        "##",
        "Notes",
        "It",
        "is",
        "fast[1]",
        "now.",
    ]


def test_neither_a_citation_nor_code_beside_a_link_becomes_part_of_its_address_or_title():
    text, references = with_numbered_citations("So https://example.com/a[^x]. Use [`wal` mode](https://example.com/b).")

    assert text == "So [3][2]. Use `wal` mode[1]."
    assert {(each.url, each.title) for each in references if each.url} == {
        ("https://example.com/a", ""),
        ("https://example.com/b", "`wal` mode"),
    }


MARKS = "[ ] ( ) 1 03 ² ^ ① ٣ <sup> </sup> ` ``` 【 】 † | . \\ <!-- --> [1] [2-3] [^1] [a] [web:1] Ibid. see word"
ADDRESSES = "http://a.b/c https://a.b/d_(e) http://[ http://a:99999 doi:10.1000/x www.e.com"
OPENINGS = ["# Sources\n", "## Notes\n", "1. ", "- ", "[1] ", "[^1]: ", "[a]: ", "| 1 | ", "|---|\n", "\n", ""]
PIECES = [*MARKS.split(), *ADDRESSES.split(), *(f"\n{each}" for each in OPENINGS), " ", "(Abe, 2020)", "Abe (2020). "]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_keeps_its_lines_and_gets_none_of_our_marks(text):
    prose, references = with_numbered_citations(text)

    assert prose.count("\n") == text.count("\n")
    assert re.findall(f"[{OUR_MARKS}]", prose + "".join(each.url + each.title for each in references)) == []
