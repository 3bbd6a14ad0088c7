import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text.sentences import sentence_spans


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["13.1. Introduction to locks.", "They came in version 3.7.0.", "See Section 13.1.", "It says more."],
        ["Locks conflict.", "(But never with themselves.)", "Others (see Acme Inc.) Europe sells do not."],
        [
            "Stop at a transaction ID.",
            "Continuously feeding it helps.",
            'He said "ask for ID. Now."',
            "Ask for DR. Smith.",
        ],
        ["Table 9.9. String functions"],
        ["Use a log, e.g. The WAL.", "One writes (i.e. Only one).", "It weighs approx. 5 kg."],
        ["Dr. Who met J. R. R. Tolkien.", "It is written in C.", "It is fast."],
        ['The 5" disk failed.', "It was old.", 'The 3" one did not.'],
        ['He said "Go. Now."', "Then he left."],
        ["Das steht in dem Bericht vom 1. März 2026 über die Stadt.", "Er ist falsch."],
        ["The count rose to 12.", "March was worse."],
        ["It is by X.-L. Mao and others.", "It is short."],
        ["(Before version 3) It was 100.", "(Before version 4) It was 200."],
    ],
)
def test_a_full_stop_ends_a_sentence_only_where_a_reader_would_stop(expected):
    assert sentences(" ".join(expected)) == expected


def test_japanese_quotations_stay_with_their_verb():
    expected = ["東京は首都である。", "「はい。そうです。」と言った。", "本当？"]
    assert sentences("".join(expected)) == expected


def test_a_paragraph_of_many_windows_is_split_like_a_short_one():
    expected = [f"第{number}の文である。" for number in range(1500)] + ["長" * 7000 + "。", "終わり。"]
    assert sentences("".join(expected)) == expected


@given(st.text(st.sampled_from('aB1 .!?"()。「」\n😀\ud800')))
def test_sentences_hold_every_character_once_and_in_order(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_a_quotation_mark_that_opens_nothing_joins_no_sentences():
    text = """He was called ' by the town. He kept bees. His name was ", which means red. He died. It says " here."""

    assert len(sentence_spans(text)) == 5


def test_dots_between_two_words_end_no_sentence():
    assert len(sentence_spans("Wrap them in BEGIN...COMMIT to group them. It is faster.")) == 2
