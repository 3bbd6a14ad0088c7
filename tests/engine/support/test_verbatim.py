import pytest

from engine.support.verbatim import is_verbatim


@pytest.mark.parametrize(
    ("statement", "quote"),
    [
        ("“The file is ‘safe’”", 'The ﬁle  is\n"safe".'),
        ("It is a transaction.", "It is a trans-\naction."),
        ("It is not safe. Use a lock.", "Read this. It is not safe. Use a lock. Then go on."),
        ("「高さは634mである」", "塔がある。高さは６３４ｍである。"),
        ("There are two ways:", "There are two ways:\n\n- SQL dump\n- File backup"),
        ("SQL dump", "There are two ways:\n\n- SQL dump\n- File backup"),
        ("Plan: Team | Seats: 10", "Plan: Solo | Seats: 1\nPlan: Team | Seats: 10"),
        ("Guests are free.", "Plan: Team | Terms: Seats are billed monthly. Guests are free. Tax is extra."),
    ],
)
def test_typography_is_forgiven(statement, quote):
    assert is_verbatim(statement, quote)


@pytest.mark.parametrize(
    ("statement", "quote"),
    [
        ("It is safe.", "Nobody thinks it is safe."),
        ("It is safe.", "It is safe?"),
        ("It holds 264 rows.", "It holds 2⁶⁴ rows."),
        ("It is 4 degrees.", "It is -4 degrees."),
        ("It is now here.", "It is nowhere."),
        ("It is 8 Mb.", "It is 8 MB."),
        ("It is 5 long.", "It is 5' long."),
        ("She resigned.", "She re-signed."),
        ("Seats: 10", "Plan: Team. Seats: 10 | Price: $4"),
        ("", "Anything."),
    ],
)
def test_a_fragment_or_a_changed_sign_is_not_the_quote(statement, quote):
    assert not is_verbatim(statement, quote)
