"""No text from a page, a model or an edit can break the report's parser, or slip out of being plain text."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from engine.exports.document.spans import spans_of
from engine.report.inline import one_line, plain
from engine.report.markdown import render
from engine.report.parse import parse
from engine.report.tree import Citation, Sentence, block_quote, heading, item_list, paragraph, table, walk

PIECES = [
    *("[1]", "[c2]", "[SOURCED]", "[UNCHECKED]", "[x](y)", "<b>", "<http://a.b>", "&amp;", "```", "---", "==="),
    *("1.", "2)", "![", "__", "**", "~~", "東京。", "Word.", "e.g."),
    *'\\`*_[]<>|#+-!&~=.()"\n\r\t \x00\x1b\u2028\u00a0',
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=14).map("".join)
PLACES = {
    "paragraph": lambda sentence: paragraph([sentence]),
    "quote": lambda sentence: block_quote([sentence]),
    "list": lambda sentence: item_list([[sentence]]),
    "table": lambda sentence: table(["—"], [[[sentence]]]),
}


def letters(text):
    return "".join(text.split()).replace("—", "")


@settings(max_examples=150)
@given(TEXTS.filter(one_line), st.sampled_from(list(PLACES)))
def test_plain_text_comes_back_as_it_went_in_under_its_own_marker(text, kind):
    sentence = Sentence(Sentence.of(text).markup, (Citation(7),), "SOURCED")

    blocks = parse(render([PLACES[kind](sentence)]))

    sentences = [sentence for _, sentence in walk(blocks) if sentence.citations or sentence.text != "—"]
    assert [block.kind for block in blocks] == [kind]
    assert letters("".join(each.text for each in sentences)) == letters(one_line(text))
    assert {(each.sources, each.label, each.unchecked, each.refs) for each in sentences} == {
        ((7,), "SOURCED", False, ())
    }


@settings(max_examples=150)
@given(TEXTS.filter(one_line))
def test_a_heading_keeps_its_text(text):
    assert [(block.level, block.text) for block in parse(render([heading(2, text)]))] == [(2, one_line(text))]


@settings(max_examples=150)
@given(st.lists(TEXTS, max_size=5).map("\n".join))
def test_any_file_is_parsed_and_written_back_byte_for_byte(text):
    blocks = parse(text)

    assert render(blocks) == (text if blocks else "")


@settings(max_examples=150)
@given(TEXTS.map(one_line))
@example("It is ~~never~~ cheap.")
def test_an_export_shows_the_very_words_that_the_gates_check(markup):
    assert letters(one_line("".join(span.text for span in spans_of(markup)))) == letters(plain(markup))


@given(st.lists(st.sampled_from(["> ", "- ", "1. ", "  ", "| ", "|-|\n", "# ", "---\n", "\n", "Word "]), max_size=70))
def test_every_word_of_a_file_is_in_a_sentence_or_in_code(pieces):
    blocks = parse("\n" + "".join(pieces))

    kept = "".join(block.text + "".join(row.code or "" for row in block.rows) for block in blocks)
    assert kept.count("Word") == pieces.count("Word ")
