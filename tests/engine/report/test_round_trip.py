"""Markdown to the tree and back."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from engine.report.markdown import render
from engine.report.markers import split_sentences
from engine.report.parse import parse
from engine.report.tree import Citation, Sentence, edit, paragraph, walk

PIECES = [
    "# T",
    "## H",
    "One. Two. [1] [SOURCED]",
    "- a [2]",
    "  - b",
    "1. c",
    "> q",
    "```",
    "| a | b |",
    "|---|---|",
    "---",
]
PIECES += ["k: v", "", "", " ", "\tcode", "日本語。[3]", "<b>", "[x]: y"]
texts = st.builds(
    lambda bom, lines, newline: bom + newline.join(lines),
    st.sampled_from(["", "\ufeff"]),
    st.lists(st.sampled_from(PIECES), max_size=12).map(lambda lines: [*lines, "End."]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)


@given(texts)
@example("- a\n\n\n# T\n> q\n---\nEnd.")
def test_an_unedited_text_is_written_back_byte_for_byte(text):
    assert render(parse(text)) == text


def test_only_an_edited_block_is_written_anew_and_it_takes_the_files_line_ending():
    blocks = parse("#  T\r\n\r\n\r\n* a  [1]\r\n* b [2]\r\n\r\nOne.\r\nTwo.   [3]")

    edited = edit(blocks, lambda _, sentence: [] if sentence.text == "a" else [sentence])

    assert render(edited) == "#  T\r\n\r\n\r\n* b [2]\r\n\r\nOne.\r\nTwo.   [3]"


def test_a_sentence_borrows_the_next_marker_but_not_its_verdict():
    sentences = split_sentences(
        "One is `a[1]`. Two is so. [2, p. 5] [SOURCED] [UNCHECKED] Three is so. [UNCITED] Four is so."
    )

    assert [(s.text, s.citations, s.unchecked, s.mark, s.borrows) for s in sentences] == [
        ("One is a[1].", (Citation(2, 5),), False, "", True),
        ("Two is so.", (Citation(2, 5),), True, "", False),
        ("Three is so.", (), False, "UNCITED", False),
        ("Four is so.", (), False, "", True),
    ]


def test_sentences_know_their_lines():
    text = "---\ndate: 1\n---\n# T\n\nOne is\nso. Two is so.\nThree is so.\n\n| A |\n|---|\n| b |\n"

    assert [(s.text, s.line) for _, s in walk(parse(text))] == [
        *(("T", 4), ("One is so.", 6), ("Two is so.", 7), ("Three is so.", 8), ("A", 10), ("b", 12))
    ]


@pytest.mark.parametrize(
    "markdown",
    [
        ">" * 90 + " Hidden.",
        "".join("  " * depth + "- a\n" for depth in range(45)) + "\nHidden.",
        "| a | b |\n|---|---|\n| c | d | Hidden. |",
        "> | a |\n> |---|\n> | c | | Hidden. |",
        "|a" * 70 + "|\n" + "|-" * 70 + "|\n\nHidden.",
        "---\n" + "  - a\n" * 200 + "Hidden.",
    ],
    ids=["deep quotation", "deep list", "surplus cell", "quoted table", "wide table", "open front matter"],
)
def test_no_text_is_left_out_of_the_tree(markdown):
    assert any(sentence.text.endswith("Hidden.") for _, sentence in walk(parse(markdown)))


def test_each_row_of_a_table_is_as_wide_as_its_head():
    [block] = parse("a | b\n-|-\n| c |\nd \\| e | f | g\n||h")

    cells = [[[sentence.text for sentence in cell] for cell in row.cells] for row in block.rows]
    assert cells == [[["a"], ["b"]], [["c"], []], [["d | e"], ["f", "g"]], [[], ["h"]]]


SENTENCES = [
    "It is sold in the U.S.",
    "The rest is not.",
    "pgbench ran.",
    "He said “Go.”",
    "**So.**",
    "冬だ。",
    "See no. 5.",
]


@given(st.lists(st.sampled_from(SENTENCES), min_size=2, max_size=4))
@example(SENTENCES[:3])
def test_sentences_that_rest_on_one_source_are_read_back_apart(markups):
    sentences = [Sentence(markup, (Citation(1),), "SOURCED", line=1) for markup in markups]

    assert parse(render([paragraph(sentences)]))[0].sentences == sentences
