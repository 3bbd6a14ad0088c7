import math

import numpy as np
import numpy_financial as npf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.derived.finance import irr, npv, payback, payment
from engine.derived.formula import evaluate

amounts = st.integers(1, 10**7).map(float)
any_flows = st.lists(st.integers(-(10**6), 10**6).map(float), min_size=2, max_size=30)


@given(st.floats(0, 0.9), any_flows)
def test_npv_agrees_with_numpy_financial(rate, flows):
    assert npv(rate, flows) == pytest.approx(npf.npv(rate, flows), abs=1e-6)


@given(st.floats(0.2, 20), st.lists(amounts, min_size=1, max_size=40))
def test_the_irr_of_an_investment_agrees_with_numpy_financial(multiple, returns):
    flows = [-max(returns) * multiple, *returns]

    assert irr(flows) == pytest.approx((npf.irr(flows),), abs=1e-7)


@given(st.lists(st.integers(-90, 300), min_size=1, max_size=5, unique=True))
def test_every_rate_is_found_however_close_they_lie(percents):
    flows = list(np.poly([1 + percent / 100 for percent in percents]))

    assert irr(flows) == pytest.approx(tuple(percent / 100 for percent in sorted(percents)), abs=1e-4)


@pytest.mark.parametrize("flows", [[100, 50], [-100, -50], [-100, 250, -200], [0, 0, 0], [0, 5], [-7]])
def test_some_flows_have_no_irr(flows):
    assert irr(flows) == ()
    assert not any(flows) or math.isnan(npf.irr(flows))


def test_a_rate_at_which_the_npv_only_touches_zero_is_found_once():
    assert irr([-100, 220, -121]) == pytest.approx((0.1,))


@pytest.mark.parametrize(
    ("flows", "years"),
    [([-100, 40, 40, 40], (2.5,)), ([-100, 50], ()), ([10, 10], (0,)), ([-100, 200, -150, 100], (2.5,))],
)
def test_payback_is_when_the_total_stays_above_zero(flows, years):
    assert payback(flows) == years


@pytest.mark.parametrize("rate", [0, 0.004, 0.07])
def test_a_loan_payment_agrees_with_numpy_financial(rate):
    assert payment(rate, 20, 250_000) == pytest.approx(-npf.pmt(rate, 20, 250_000))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("breakeven(x, 3 * x - 45, 0)", [15]),
        ("breakeven(x, x * x - 4, -100)", [2]),
        ("breakeven(x, x - 10, 0)", [10]),
        ("breakeven(x, x + 5, 0)", []),
        ("breakeven(x, 1 / (x - 7), 0)", []),
    ],
)
def test_a_break_even_is_the_nearest_value_at_which_a_formula_is_zero(formula, expected):
    assert list(evaluate(formula, {"x": 10.0})) == pytest.approx(expected)
