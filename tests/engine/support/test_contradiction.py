import pytest

from engine.support import clash
from engine.text.evidence import Evidence


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        (
            "The Norvale bridge is 420 m long.",
            "The Norvale bridge is 380 m long.",
            "one says “420 m”, the other “380 m”",
        ),
        ("Acme was founded in 1990.", "Acme was founded in 1992.", "one says “1990”, the other “1992”"),
        ("The Acme limit is 2 GB.", "The Acme limit is 2 MB.", "one says “2 GB”, the other “2 MB”"),
        ("Acme supports backups.", "Acme does not support backups.", "only one says “not”"),
        ("Acme's sales rose in 2020.", "Acme's sales fell in 2020.", "one says “rose”, the other “fell”"),
        ("東京タワーの高さは333mである。", "東京タワーの高さは350mである。", "one says “333m”, the other “350m”"),
    ],
)
def test_quotes_that_differ_in_one_thing_clash(one, other, reason):
    assert clash(Evidence(one, frame=("Daily Post",)), Evidence(other, frame=("Evening News",))) == reason


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The Norvale bridge is 1.5 km long.", "The Norvale bridge is 1,500 m long."),
        ("The Norvale bridge is about 400 m long.", "The Norvale bridge is 420 m long."),
        ("Acme employed 400 people in 2019.", "Acme employed 500 people in 2020."),
        ("Acme employed 400 people.", "Acme employed 500 people in 2020."),
        ("In 2019, Acme employed 400 people.", "Acme employed 500 people."),
        ("Acme won the cup in 2019.", "Acme won the cup in 2020."),
        ("Acme 2.1 supports backups.", "Acme 2.0 does not support backups."),
        ("Acme costs $40 in Norway.", "Acme costs $30 in Spain."),
        ("Acme costs $40 per month.", "Acme costs $400 per year."),
        ("Acme supports backups.", "Acme does not support remote backups."),
        ("Acme supports backups.", "Acme may not support backups."),
        ("Acme has more than 100 shops.", "Acme has 140 shops."),
        ("Acme is faster than Borg.", "Borg is slower than Acme."),
        ("It holds 40 seats.", "It holds 50 seats."),
        ("The upgrade to Acme 14 is simple.", "The upgrade to Acme 15 is simple."),
    ],
)
def test_quotes_that_can_both_be_true_do_not(one, other):
    assert (clash(Evidence(one), Evidence(other)), clash(Evidence(other), Evidence(one))) == (None, None)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("SQLite", "Limits"), ("PostgreSQL", "Limits")),
        (("Acme 14 manual",), ("Acme 15 manual",)),
        (("Acme", "Free plan"), ("Acme", "Pro plan")),
        (("Acme", "Limits in Europe"), ("Acme", "Limits in Japan")),
        (("Acme", "Views"), ("Acme", "Tables")),
    ],
)
def test_the_frame_can_set_them_apart(one, other):
    quotes = "The maximum number of columns is 2000.", "The maximum number of columns is 1600."

    assert clash(Evidence(quotes[0], frame=one), Evidence(quotes[1], frame=one))
    assert clash(Evidence(quotes[0], frame=one), Evidence(quotes[1], frame=other)) is None
