"""A number as a spreadsheet's format shows it, with its unit, currency and zeros. Dates are written as ISO."""

import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|.', re.IGNORECASE | re.DOTALL)
CONDITION = re.compile(r"\[([<>]=?|=|<>)(-?\d+(?:\.\d+)?)\]")
COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne,
}  # fmt: skip
DIGITS = ("0", "#", "?")
EXACT = Context(prec=700, rounding=ROUND_HALF_UP)
# Which currency the formats 5 to 8, 42 and 44 show depends on the reader's computer, unless the file spells them out.
BUILT_IN = {
    1: "0", 2: "0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??", 17: "mmm-yy", 18: "h:mm",
    19: "h:mm:ss", 20: "h:mm", 21: "h:mm:ss", 22: "d/m/yy h:mm", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss",
    48: "0.0E+0", 32: "h:mm", 33: "h:mm:ss",
    **dict.fromkeys((3, 5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((4, 7, 8, 39, 40, 43, 44), "#,##0.00"),
    **dict.fromkeys((14, 15, 16, *range(27, 32), 34, 35, 36, *range(50, 59)), "d/m/yy"),
}  # fmt: skip
EPOCH, EPOCH_1904 = datetime(1899, 12, 30), datetime(1904, 1, 1)

Tokens = tuple[str, ...]


@lru_cache(maxsize=1024)
def sections(code: str) -> tuple[Tokens, ...]:
    found: list[list[str]] = [[]]
    for token in TOKEN.findall(code[:255]):
        if token == ";":
            found.append([])
        else:
            found[-1].append(token)
    return tuple(map(tuple, found))


def formatted(value: float, code: str, epoch: datetime = EPOCH) -> str:
    # Excel keeps 15 digits; what lies beyond is binary noise.
    if code in ("", "General", "@") or not abs(value) < 1e300:
        return f"{value:.15g}"
    tokens, has_sign = section_for(value, sections(code))
    letters = "".join(token.lower() for token in tokens if re.fullmatch(r"(?i)[ymdhs]|\[[hms]+\]", token))
    if letters:
        return as_time(value, letters, epoch)
    text = as_number(abs(value), tokens).strip()
    # A negative number may be told by its colour alone.
    is_signed = has_sign and (re.search(r"[-−(▲△▼]", text) or not any(token[0] == "[" for token in tokens))
    return f"-{text}" if value < 0 and not is_signed and re.search("[1-9]", text) else text


def section_for(value: float, parts: tuple[Tokens, ...]) -> tuple[Tokens, bool]:
    """The section that applies, and whether it is one for negative numbers."""
    conditions = [next(filter(None, map(CONDITION.fullmatch, part)), None) for part in parts[:3]]
    if any(conditions):
        fitting = (n for n, test in enumerate(conditions) if not test or COMPARISONS[test[1]](value, float(test[2])))
        return parts[next(fitting, 0)], True
    number = 1 if value < 0 else 2 if value == 0 else 0
    return (parts[number], number == 1) if number < len(parts) and "@" not in parts[number] else (parts[0], False)


def literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return token.strip('"') if token[0] == '"' else token[1:] if token[0] == "\\" else "" if token[0] in "_*" else token


def as_number(value: float, tokens: Tokens) -> str:
    places = [n for n, token in enumerate(tokens) if token in DIGITS]
    if not places:
        return "".join(f"{value:.15g}" if token.lower() in ("general", "@") else literal(token) for token in tokens)
    first, last = places[0] - (tokens[places[0] - 1] == "." and places[0] > 0), places[-1] + 1
    while tokens[last : last + 1] == (",",):
        last += 1
    number = Decimal(f"{value:.15g}").scaleb(2 * tokens.count("%"))
    before, after = ("".join(map(literal, part)) for part in (tokens[:first], tokens[last:]))
    if fixed := re.fullmatch(r"[^/]*[#?]/([1-9]\d*)(.*)", "".join(map(literal, tokens[first:])), re.DOTALL):
        return before + as_fraction(number, int(fixed[1]), 0) + fixed[2]
    return before + digits_of(number, tokens[first:last]) + after


def digits_of(number: Decimal, pattern: Tokens) -> str:
    shape = "".join(token if len(token) == 1 else "E" if token[0] in "eE" else "" for token in pattern)
    if below := re.search(r"[#?0]/([#?0]+)$", shape):
        return as_fraction(number, 0, len(below[1]))
    whole, _, decimals = shape.partition("E")[0].partition(".")
    most, least = min(sum(map(decimals.count, DIGITS)), 30), decimals.count("0")
    if "E" in shape:
        return f"{float(Context(most + 1, ROUND_HALF_UP).plus(number)):.{most}E}"
    scaled = number.scaleb(-3 * (len(shape) - len(shape.rstrip(","))))
    units, _, fraction = f"{scaled.quantize(Decimal(1).scaleb(-most), context=EXACT):f}".partition(".")
    fraction = fraction.rstrip("0").ljust(least, "0")
    units = units.lstrip("0").zfill(whole.count("0")) or "0" * bool(fraction)
    if "," in whole.rstrip(","):
        units = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", units)
    else:
        units = spread(units, pattern[: pattern.index(".")] if "." in pattern else pattern)
    return f"{units}.{fraction}" if fraction else units


def spread(digits: str, pattern: Tokens) -> str:
    """Fills a pattern such as 000-0000 from the right. Its first place takes all that remain."""
    pieces, left = [], list(digits)
    for token in reversed(pattern):
        pieces.append(left.pop() if token in DIGITS and left else "" if token in (*DIGITS, ",") else literal(token))
    return "".join(left + pieces[::-1])


def as_fraction(number: Decimal, below: int, places: int) -> str:
    exact = Fraction(number)
    near = Fraction(round(exact * below), below) if below else exact.limit_denominator(10 ** max(1, places) - 1)
    whole, rest = divmod(near, 1)
    return " ".join(str(part) for part in (whole, rest) if part) or "0"


def as_time(days: float, letters: str, epoch: datetime) -> str:
    has_clock = "h" in letters or "s" in letters or "[" in letters
    if not 0 <= days < 2_900_000:
        return f"{days:.15g}"
    seconds = round(days * 86_400)
    if "y" in letters or "d" in letters or not has_clock:
        # Excel counts a 29 February 1900.
        moment = epoch + timedelta(seconds=seconds, days=epoch == EPOCH and days < 60)
        text = moment.isoformat(" ", "seconds" if "s" in letters else "minutes")
        return text if has_clock else text[: 10 if "d" in letters else 7 if "m" in letters else 4]
    minutes = seconds // 60
    if "h" not in letters:
        return f"{minutes if '[' in letters else minutes % 60}:{seconds % 60:02}"
    hours = minutes // 60 if "[" in letters else minutes // 60 % 24
    return f"{hours}:{minutes % 60:02}" + f":{seconds % 60:02}" * ("s" in letters)
