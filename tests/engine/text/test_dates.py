import pytest

from engine.text.dates import date_in


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2024-03-05T23:10:00-08:00", "2024-03-05"),
        ("Tue, 05 Mar 2024 10:00:00 GMT", "2024-03-05"),
        ("March 5th, 2024", "2024-03-05"),
        ("5. März 2024", "2024-03-05"),
        ("5 de marzo de 2024", "2024-03-05"),
        ("2024年3月5日", "2024-03-05"),
        ("05.03.2024", "2024-03-05"),
        ("D:20240305101500+01'00'", "2024-03-05"),
        ("3/25/2024", "2024-03-25"),
        ("March 2024", "2024-03"),
        ("03/04/2024", "2024"),
        ("2024-02-30", ""),
        ("1970-01-01T00:00:00Z", ""),
        ("© 2019 Acme", ""),
    ],
)
def test_a_date_keeps_only_the_precision_that_is_sure(text, expected):
    assert date_in(text) == expected
