from decimal import Decimal

import pytest

from engine.support.figures.dates import Date, find_dates
from engine.support.figures.finding import find_figures
from engine.support.typography import plain


def figures(text, **options):
    return [(figure.amount, figure.unit, figure.bound) for _, _, figure in find_figures(plain(text), **options)]


@pytest.mark.parametrize(
    ("text", "amount", "unit", "bound"),
    [
        ("1,234.5", "1234.5", "", ""),
        ("1.234.567,8", "1234567.8", "", ""),
        ("1'234", "1234", "", ""),
        ("0,125", "0.125", "", ""),
        ("−4 °C", "-4", "celsius", ""),
        ("▲12億円", "-12e8", "yen", ""),
        ("up to €4bn", "4e9", "euro", "most"),
        ("$5m", "5e6", "dollar", ""),
        ("5m", "5", "length", ""),
        ("8 Mb", "1e6", "data", ""),
        ("8 MB", "8e6", "data", ""),
        ("64-bit", "8", "data", ""),
        ("two million three hundred thousand", "2300000", "", ""),
        ("three quarters of them", "75", "percent", ""),
        ("１兆２０００億円", "1.2e12", "yen", ""),
        ("1.5万亿元", "1.5e12", "yuan", ""),
        ("3万5000人以上", "35000", "", "least"),
        ("三百多人", "300", "", "over"),
        ("百分之二十五", "25", "percent", ""),
        ("2³¹-1", "2147483647", "", ""),
        ("6.02 × 10²³", "6.02e23", "", ""),
    ],
)
def test_a_figure_is_read_in_any_spelling(text, amount, unit, bound):
    assert figures(text) == [(Decimal(amount), unit, bound)]


@pytest.mark.parametrize(
    "text", ["x402", "sqlite3_open", "5G", "the 1980s", "no one", "one of them", "一般的", "统一", "千葉"]
)
def test_a_word_with_a_numeral_in_it_is_no_figure(text):
    assert figures(text) == []


def test_the_language_decides_what_a_lone_separator_means():
    assert (figures("1.250"), figures("1.250", decimal_comma=True)) == ([(1.25, "", "")], [(1250, "", "")])


def test_the_ends_of_a_range_share_their_unit_and_scale():
    assert figures("$5–10 million") == [(5e6, "dollar", ""), (1e7, "dollar", "")]
    assert figures("1914–18") == [(1914, "", ""), (1918, "", "")]


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2023-03-05T10:00:00Z", Date(2023, 3, 5)),
        ("Sept. 3rd, 2001", Date(2001, 9, 3)),
        ("5 de marzo de 2023", Date(2023, 3, 5)),
        ("5.3.2023", Date(2023, 3, 5)),
        ("5/3/2023", Date(2023, 3, 5, ambiguous=True)),
        ("12/25/2023", Date(2023, 12, 25)),
        ("in May", Date(month=5)),
        ("令和元年10月", Date(2019, 10)),
        ("昭和六十四年一月七日", Date(1989, 1, 7)),
        ("2024년 3월 1일", Date(2024, 3, 1)),
    ],
)
def test_a_date_is_read_in_any_spelling(text, date):
    assert [found for _, _, found in find_dates(text)] == [date]


def test_the_verb_may_is_no_month():
    assert list(find_dates("May we go? Up to 5 may fail.")) == []
