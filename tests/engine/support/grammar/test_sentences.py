import pytest

from engine.support.grammar.parts import parts_of
from engine.support.grammar.scope import scope
from engine.support.grammar.sentences import read, words_of
from engine.support.grammar.typography import plain


def texts(words):
    return " ".join(word.text for word in words)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It can’t hold ２¹⁰ rows.[3]", "It can not hold 2^10 rows."),
        ("1½ days, or two and a half", "1.5 days, or 2.5"),
        ("data-\nbase in argv[1]", "database in argv[1]"),
        ("a single writer had a single in 1999", "one writer had a single in 1999"),
    ],
)
def test_typography_is_taken_out(text, expected):
    assert plain(text) == expected


def test_a_word_has_the_role_of_its_preposition_or_particle():
    roles = [[(word.text, word.role) for word in words_of(text)] for text in ("Acme sold Borg to Cygnus", "AがBを購入")]

    assert roles == [
        [("Acme", ""), ("sold", ""), ("Borg", ""), ("Cygnus", "to")],
        [("A", "subject"), ("B", "object"), ("購入", "")],
    ]


def test_names_are_told_by_capitals_and_shape():
    words = words_of("Writers use SQLite, x402, max_size and C++ in New York on iOS.")

    assert texts(word for word in words if word.name) == "SQLite x402 max_size C++ New York iOS"


def test_a_negation_bears_on_the_rest_of_its_clause():
    (sentence,) = read("Readers do not block writers, but writers block readers.")

    assert texts(scope(sentence.cues[0], sentence)) == "block writers"


def test_a_later_clause_gets_the_subject_and_setting_of_the_first():
    (sentence,) = read("In Lyon, Acme opened a plant and closed two shops.")

    assert [texts(part.words) for part in parts_of(sentence)] == [
        "Lyon Acme opened plant",
        "Lyon Acme closed two shops",
    ]


@pytest.mark.parametrize("piece", [".", "?", ". ", "-", "*", "'", "$", "\n ", "-\n", "a", "9", "\u0301"])
def test_no_pattern_backtracks_on_a_long_run(piece):
    """At this length, one that took the square of it would take minutes."""
    assert words_of(f"Acme {piece * 40_000}")[0].text == "Acme"
