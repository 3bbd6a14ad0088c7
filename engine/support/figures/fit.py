"""Whether a figure or date of a statement follows from one of a quote."""

from decimal import Decimal
from enum import IntEnum

from engine.support.figures.dates import Date
from engine.support.figures.figure import Figure
from engine.support.figures.numerals import EXACT

ROUNDING = Decimal("0.1")  # The most that "about" may move a figure.
SILENT_ROUNDING = Decimal("0.05")  # The most that a figure may be rounded without a word.
SCALE_ROUNDING = Decimal("0.03")  # The same, if it is to pass: "2.1 million" for 2,140,000.
SHARE_ROUNDING = Decimal("0.02")  # "A third" for 33%.
LOOSEST_BOUND = Decimal("0.5")  # "Over 300" follows from 342; "under 1,000" does not from 342.
ABOVE, BELOW, ROUGH = ("over", "least"), ("under", "most"), ("about", "nearly")
# Units that one word or sign may stand for.
SHARED_SIGNS = ({"yen", "yuan"}, {"pound", "mass"}, {"dollar", "Canadian dollar"}, {"dollar", "Australian dollar"})


class Fit(IntEnum):
    NONE = 0
    OTHER_UNIT = 1
    OTHER_BOUND = 2  # "At least" for "at most".
    FIRMER = 3  # "50%" for "about half".
    LOOSE = 4  # Nothing disagrees, and nothing shows it.
    NO_UNIT = 5  # The same number, where the quote gives no unit.
    FOLLOWS = 6
    SAME = 7


def fit(said: Figure | Date, quoted: Figure | Date) -> Fit:
    if isinstance(said, Figure) and isinstance(quoted, Figure):
        return figure_fit(said, quoted)
    ours, theirs = as_date(said), as_date(quoted)
    if not ours or not theirs:
        day = isinstance(said, Figure) and theirs and not said.unit and said.value == theirs.day
        return Fit.LOOSE if day else Fit.NONE
    if ours.follows_from(theirs):
        bounded = any(isinstance(value, Figure) and value.bound for value in (said, quoted))
        return Fit.LOOSE if bounded else Fit.SAME
    shared = ours.parts() & theirs.parts() or (ours.ambiguous or theirs.ambiguous)
    return Fit.LOOSE if shared and ours.could_be(theirs) else Fit.NONE


def as_date(value: Figure | Date) -> Date | None:
    return value if isinstance(value, Date) else Date(value.year) if value.year else None


def comparable(one: Figure | Date, other: Figure | Date) -> bool:
    """They are of a kind, so that one could be put in the other's place."""
    if isinstance(one, Date) or isinstance(other, Date):
        return bool(as_date(one) and as_date(other))
    return one.unit == other.unit and bool(one.year) == bool(other.year)


def figure_fit(said: Figure, quoted: Figure) -> Fit:
    if (
        said.value is None
        or quoted.value is None
        or ((said.label or quoted.label) and "." in said.digits + quoted.digits)
    ):
        return label_fit(said, quoted)
    if said.unit != quoted.unit:
        return unit_fit(said, quoted)
    ours, theirs = said.amount, quoted.amount
    if ours == theirs:
        return bound_fit(said.bound, quoted.bound) if said.ordinal == quoted.ordinal else Fit.LOOSE
    if said.value == quoted.value:
        return Fit.LOOSE if Decimal("0.9") < said.size / quoted.size < Decimal("1.1") else Fit.OTHER_UNIT
    named = said.label or said.ordinal or quoted.ordinal or (said.year and quoted.year and not said.bound)
    return Fit.NONE if named or not theirs else near_fit(said, quoted)


def label_fit(said: Figure, quoted: Figure) -> Fit:
    """Versions compare as they are written: 2.1 is not 2.10."""
    if said.digits == quoted.digits and said.unit == quoted.unit:
        return bound_fit(said.bound, quoted.bound) if said.value == quoted.value else Fit.NONE
    within = quoted.digits.startswith(f"{said.digits}.") or said.digits == f"{quoted.digits}.0"
    return Fit.LOOSE if within else Fit.NONE


def unit_fit(said: Figure, quoted: Figure) -> Fit:
    units = {said.unit, quoted.unit}
    if said.value != quoted.value and quoted.value and not quoted.unit and min(said.scale, quoted.scale) > 1:
        return min(near_fit(said, quoted), Fit.LOOSE)  # A table may give its currency only once.
    if said.value != quoted.value:
        share, fraction = (said, quoted) if said.unit else (quoted, said)  # 25% may be 0.25.
        return Fit.LOOSE if units == {"percent", ""} and share.amount == 100 * fraction.amount else Fit.NONE
    if not quoted.unit:
        return Fit.NO_UNIT if said.bound == quoted.bound else Fit.LOOSE
    return Fit.LOOSE if not said.unit or units in SHARED_SIGNS else Fit.OTHER_UNIT


def bound_fit(said: str, quoted: str) -> Fit:
    """For equal numbers."""
    if said == quoted:
        return Fit.SAME
    if not said:
        return Fit.FIRMER
    if (said, quoted) in (("about", ""), ("about", "nearly"), ("least", "over")):
        return Fit.FOLLOWS
    opposed = (said in ABOVE and quoted in (*BELOW, "nearly")) or (said in (*BELOW, "nearly") and quoted in ABOVE)
    return Fit.OTHER_BOUND if opposed or (not quoted and said in ("over", "under")) else Fit.LOOSE


def near_fit(said: Figure, quoted: Figure) -> Fit:
    """For numbers that differ."""
    ours, theirs = said.amount, quoted.amount
    gap = abs(ours - theirs)
    off = gap / abs(theirs)
    # What the last digit of the statement's figure is worth: 100 for "300", 0.1 for "2.5".
    step = Decimal(10) ** int((said.value or Decimal(1)).normalize(EXACT).as_tuple().exponent) * said.size
    rounds = gap * 2 <= step
    if said.bound in ABOVE + BELOW:
        above = said.bound in ABOVE
        if (theirs > ours) != above or quoted.bound in (BELOW if above else ABOVE):
            return Fit.NONE
        if said.bound != "most":  # "Up to 300" says that 300 is reached.
            return Fit.FOLLOWS if not quoted.bound and gap < step and off < LOOSEST_BOUND else Fit.LOOSE
    elif said.bound in ROUGH and off <= ROUNDING:
        if rounds and quoted.bound in ("", "about") and (said.bound == "about" or theirs < ours):
            return Fit.FOLLOWS
        return Fit.LOOSE if rounds or not quoted.bound else Fit.NONE
    if said.unit == "data" and said.size != quoted.size and is_binary_multiple(said, quoted):
        return Fit.LOOSE
    spelled_share = said.unit == "percent" and not (said.digits and quoted.digits)
    if (rounds and off <= SILENT_ROUNDING) or (spelled_share and off < SHARE_ROUNDING):
        scaled_up = said.scale > quoted.scale and not said.bound and not quoted.bound
        return Fit.FOLLOWS if scaled_up and off < SCALE_ROUNDING else Fit.LOOSE
    return Fit.NONE


def is_binary_multiple(one: Figure, other: Figure) -> bool:
    """8 kB may be 8,192 bytes."""
    small, large = sorted((one.value or Decimal(0), other.value or Decimal(0)))
    return any(small * 1024**power == large for power in (1, 2, 3, 4))
