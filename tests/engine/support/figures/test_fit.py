from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.support.figures.dates import Date, find_dates
from engine.support.figures.finding import find_figures
from engine.support.figures.fit import Fit, fit
from engine.support.figures.units import UNITS
from engine.support.words import read


def value(text):
    return next(word.value for word in read(text)[0].figures if word.value)


@pytest.mark.parametrize(
    ("said", "quoted", "expected"),
    [
        ("1.5 km", "1500 m", Fit.SAME),
        ("2019", "令和元年10月", Fit.SAME),
        ("about 2 km", "1.98 km", Fit.FOLLOWS),
        ("more than 300", "342", Fit.FOLLOWS),
        ("2.1 million", "2,140,000", Fit.FOLLOWS),
        ("4 GB", "4", Fit.NO_UNIT),
        ("8 kB", "8192 bytes", Fit.LOOSE),
        ("25%", "0.25", Fit.LOOSE),
        ("5 March 2023", "March 2023", Fit.LOOSE),
        ("50%", "about half", Fit.FIRMER),
        ("at least 5", "at most 5", Fit.OTHER_BOUND),
        ("2 GB", "2 MB", Fit.OTHER_UNIT),
        ("version 2.1", "version 2.10", Fit.NONE),
        ("2^128", "2^128-1", Fit.NONE),
    ],
)
def test_how_well_a_figure_follows_from_another(said, quoted, expected):
    assert fit(value(said), value(quoted)) == expected


@given(st.integers(1, 10**24), st.sampled_from(sorted(UNITS)), st.sampled_from(["{}", "{:,}"]))
def test_any_number_is_read_back_with_any_unit(number, unit, form):
    read = [(figure.value, figure.unit) for _, _, figure in find_figures(f"{form.format(number)} {unit}")]

    assert read == [(number, UNITS[unit][0])]


@given(
    st.dates(date(1000, 1, 1), date(2999, 12, 31)), st.sampled_from(["{0}-{1}-{2}", "{2}.{1}.{0}", "{0}年{1}月{2}日"])
)
def test_any_date_is_read_back(day, form):
    parts = (day.year, day.month, day.day)

    assert [found for _, _, found in find_dates(form.format(*parts))] == [Date(*parts)]
