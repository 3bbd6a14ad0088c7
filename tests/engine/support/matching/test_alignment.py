import pytest

from engine.support.grammar.parts import parts_of
from engine.support.grammar.sentences import read
from engine.support.matching.quotes import quoted
from engine.support.statement import matches
from engine.text.evidence import Evidence


def match(statement, quote):
    return matches(parts_of(read(statement)[0])[0], [quoted(Evidence(quote))])[0]


@pytest.mark.parametrize(
    ("statement", "quote", "partners"),
    [
        ("Acme bought 1.5 km of line.", "Acme acquired 1500 m of line.", ["Acme", "acquired", "1500 m", "line"]),
        ("Kay is a musician.", "Kay is a singer.", ["Kay", "singer"]),
        ("Kay is a singer.", "Kay is a musician.", ["Kay"]),
        ("Universal grew.", "The University grew.", ["grew"]),
    ],
)
def test_a_word_is_paired_with_the_same_word_or_a_narrower_one(statement, quote, partners):
    assert [word.text for word in match(statement, quote).pairs.values()] == partners


def test_of_two_mentions_the_one_in_the_longer_run_is_taken():
    found = match("Sales fell sharply.", "Sales rose in Lyon, but elsewhere sales fell sharply.")

    assert [word.at for word in found.pairs.values()] == [4, 5, 6]


def test_the_word_in_the_place_of_a_missing_one_is_found():
    found = match("Acme sued Borg.", "Acme sued Cygnus.")

    assert [word.text for word in found.in_place_of(found.missing[0])] == ["Cygnus"]
