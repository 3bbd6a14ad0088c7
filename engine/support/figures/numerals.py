"""Numbers in every spelling: digits by locale, English words, Chinese numerals, powers and fractions."""

import re
from decimal import Context, Decimal

from engine.support.lexicon import figure_table, listed

EXACT = Context(prec=400)  # The usual 28 digits would make 2^128 equal to 2^128-1.
WORDS = (
    {word: value for value, word in enumerate(listed(figure_table("numbers")["cardinals"]))}
    | {word: 10 * value for value, word in enumerate(listed(figure_table("numbers")["tens"]), 2)}
)  # fmt: skip
ORDINALS = {word: value for value, word in enumerate(listed(figure_table("numbers")["ordinals"]), 3)}
WORD_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
HAN_DIGITS = {digit: value for value, digit in enumerate("〇一二三四五六七八九")} | {"零": 0, "两": 2, "兩": 2}
HAN_SMALL = {"十": 10, "百": 100, "千": 1000}
HAN_LARGE = {"万": 10**4, "萬": 10**4, "億": 10**8, "亿": 10**8, "兆": 10**12, "만": 10**4, "억": 10**8, "조": 10**12}
HAN_SCALE = f"[{''.join(HAN_SMALL | HAN_LARGE)}]"
HAN_NUMERAL = f"[{''.join(HAN_DIGITS | HAN_SMALL)}][{''.join(HAN_DIGITS | HAN_SMALL | HAN_LARGE)}]{{0,15}}"

DIGIT = re.compile(r"\d")
DIGITS = r"(?:\d{1,3}(?:[ '’]\d{3}(?!\d)){1,8}(?:[.,]\d{1,20})?|\d{1,40}(?:[.,]\d{1,20}){0,8})"
SMALL = "|".join(sorted(WORDS, key=len, reverse=True))
LARGE = "|".join(WORD_SCALES)
SPELLED = (
    rf"(?:{SMALL}|an?(?= (?:{LARGE})))"
    rf"(?:(?:[ -](?:{LARGE})(?: and(?= (?:{SMALL})\b))?|(?<=ty)[ -](?:{SMALL})|(?<=[dn]) (?:{SMALL}))\b){{0,10}}"
)
FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
NUMBER_WORDS = {*WORDS, *ORDINALS, *WORD_SCALES, *FRACTIONS, *(f"{name}s" for name in FRACTIONS)}
SHARE = (
    rf"(?:an?|one|two|three|four|nine)[ -](?:{'|'.join(FRACTIONS)})s?(?= of\b)"
    r"|(?<=by )a (?:third|quarter|fifth|tenth)"
    r"|(?:one|two|three)[ -](?:third|quarter|fifth)s?|(?<!first )(?<!second )half(?![ -]an?\b|-)"
)


def with_halves(text: str) -> str:
    """ "Two and a half" and "an hour and a half", in digits."""
    if "and a half" not in text:
        return text
    text = re.sub(r"\ban? (\w+) and a half", r"1.5 \1", text)
    return re.sub(rf"(?i)\b({SMALL}|\d+) and a half", lambda found: f"{WORDS.get(found[1].lower(), found[1])}.5", text)


def from_digits(text: str, *, decimal_comma: bool = False) -> Decimal | None:
    """None for what is no quantity, such as 3.11.2."""
    text = re.sub("[ '’]", "", text)
    if re.fullmatch(r"\d+", text):
        return Decimal(text)
    readings = [(",", "."), (".", ",")]
    for group, point in reversed(readings) if decimal_comma else readings:
        by_group = rf"(?!0)\d{{1,3}}(?:\{group}\d{{2,3}})*\{group}\d{{3}}"
        if re.fullmatch(rf"(?:{by_group}|\d+)(?:\{point}\d+)?", text) and not re.fullmatch(r"\d+\.\d\d\.\d+", text):
            return Decimal(text.replace(group, "").replace(point, "."))
    return None


def from_words(text: str) -> Decimal:
    total = group = 0
    for word in re.split("[ -]", text.lower()):
        if (scale := WORD_SCALES.get(word, 0)) >= 1000:
            total, group = total + (group or 1) * scale, 0
        elif scale:
            group = (group or 1) * scale
        else:
            group += WORDS.get(word, 0)
    return Decimal(total + group)


def from_share(text: str) -> Decimal:
    """As a percentage."""
    *count, share = re.split("[ -]", text.lower())
    return Decimal(100) * (WORDS.get(count[0], 1) if count else 1) / FRACTIONS[share.rstrip("s")]


def from_han(text: str) -> Decimal:
    """Chinese numerals, alone or among digits: 二千二十四, 二〇二四, 1兆2000億, 1.5万亿."""
    total = group = number = Decimal(0)
    largest = 0
    for piece in re.findall(r"[\d.,]+|\S", text):
        if piece in HAN_SMALL:
            group, number = group + (number or 1) * HAN_SMALL[piece], Decimal(0)
        elif scale := HAN_LARGE.get(piece):
            total = (total + group + number) * scale if scale > largest else total + (group + number) * scale
            group, number, largest = Decimal(0), Decimal(0), max(scale, largest)
        elif piece in HAN_DIGITS:
            number = number * 10 + HAN_DIGITS[piece]
        else:
            number = from_digits(piece) or Decimal(0)
    return total + group + number


def from_power(base: Decimal, tail: str) -> Decimal:
    """`tail` follows the digits: e6, ^31, ^31-1, x10^-3."""
    exponent, *less = map(int, re.findall(r"(?<=[e^])[-+]?\d+|(?<=\d)-1$", tail.lower().replace(" ", "")))
    if tail.startswith("^"):
        return EXACT.add(EXACT.power(base, exponent) if base else base, sum(less))
    return base * Decimal(10) ** exponent
