"""Measures of a series of yearly cash flows, the first of which falls today."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

LOWEST_RATE, HIGHEST_RATE = -0.999, 1000.0
MOVES = (0, 0.1, 0.25, 0.5, 0.75, 0.999, 1, 2, 4, 9)  # Where a break-even is sought, as multiples of the value.
HALVINGS = 32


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


def break_even(worth: Callable[[float], float], start: float, lowest: float) -> tuple[float, ...]:
    """The value nearest to `start`, up to ten times it and not below `lowest`, at which `worth` is zero, if any."""

    def sign(x: float) -> int | None:
        try:
            value = worth(x)
        except (ArithmeticError, ValueError):
            return None
        return (value > 0) - (value < 0)

    side, size, found = sign(start), abs(start) or 1, []
    for direction in (-1, 1):
        points = [x for move in MOVES if (x := start + direction * move * size) >= min(lowest, start)]
        signs = [(x, here) for x in points if (here := sign(x)) is not None]
        if crossing := next(((a, b) for (a, _), (b, here) in pairwise(signs) if here != side or not side), None):
            near, far = crossing
            for _ in range(HALVINGS):
                middle = (near + far) / 2
                near, far = (middle, far) if side and sign(middle) == side else (near, middle)
            if abs(worth(far)) <= 1e-4 * max(abs(worth(end)) for end in crossing):  # Else it only jumps over zero.
                found.append(far)
    return tuple(sorted(found, key=lambda x: abs(x - start))[:1])


def payment(rate: float, periods: float, principal: float) -> float:
    """What repays a loan in equal parts."""
    return principal * rate / (1 - float((1 + rate) ** -periods)) if rate else principal / periods
