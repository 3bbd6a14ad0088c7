"""Measures of a series of yearly cash flows, the first of which falls today."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

LOWEST_RATE, HIGHEST_RATE = -0.999, 1000.0


def npv(rate: float, flows: Sequence[float]) -> float:
    return sum(flow / (1 + rate) ** year for year, flow in enumerate(flows))


def irr(flows: Sequence[float]) -> tuple[float, ...]:
    """Every rate at which the NPV is zero, lowest first: there may be none, or several."""
    factors = roots(flows, 1 / (1 + HIGHEST_RATE), 1 / (1 + LOWEST_RATE))
    return tuple(sorted(1 / factor - 1 for factor in factors))


def roots(coefficients: Sequence[float], low: float, high: float) -> list[float]:
    """A polynomial's roots between two bounds. It is monotonic between its derivative's, so none is missed."""
    if not any(coefficients[1:]):
        return []

    def sign(x: float) -> int:
        terms = [coefficient * x**power for power, coefficient in enumerate(coefficients)]
        total = sum(terms)
        return 0 if abs(total) <= 1e-13 * sum(map(abs, terms)) else 1 if total > 0 else -1

    turns = roots([power * each / len(coefficients) for power, each in enumerate(coefficients)][1:], low, high)
    found = [turn for turn in turns if not sign(turn)]
    for left, right in pairwise([low, *turns, high]):
        if (side := sign(left)) * sign(right) < 0:
            while left < (middle := (left + right) / 2) < right and (here := sign(middle)):
                left, right = (middle, right) if here == side else (left, middle)
            found.append(middle)
    return sorted(found)


def payback(flows: Sequence[float]) -> tuple[float, ...]:
    """The years until the running total is at or above zero for good; empty if it ends below."""
    totals = list(accumulate(flows))
    if totals[-1] < 0:
        return ()
    last = max((year for year, total in enumerate(totals) if total < 0), default=None)
    return (0.0 if last is None else last - totals[last] / flows[last + 1],)


def payment(rate: float, periods: float, principal: float) -> float:
    """What repays a loan in equal parts."""
    return principal * rate / (1 - float((1 + rate) ** -periods)) if rate else principal / periods
