"""Figures as they stand in a text: a number with its sign, scale, unit and bound."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from msgspec.structs import replace

from engine.support.figures.figure import Figure
from engine.support.figures.numerals import (
    DIGIT,
    DIGITS,
    HAN_LARGE,
    HAN_NUMERAL,
    HAN_SCALE,
    NUMBER_WORDS,
    ORDINALS,
    SHARE,
    SPELLED,
    from_digits,
    from_han,
    from_power,
    from_share,
    from_words,
)
from engine.support.figures.units import AFTER, BEFORE, CURRENCIES, MONEY_SCALES, SCALES, UNITS, spelling
from engine.support.lexicon import any_of, ascii_words, compiled, figure_table, listed, small_words

COUNTERS = any_of(listed(figure_table("counters")["all"]))

END = r"(?:(?<![A-Za-zÀ-ӿ])|(?![A-Za-zÀ-ӿ\d]))"  # Not in the middle of a word of a spaced script.
POWER = r"[eE][-+]?\d{1,2}|\^-?\d{1,3}(?: ?- ?1\b)?| ?[x×*] ?10\^-?\d{1,2}"
IN_DIGITS = (
    r"(?=[v\d.])(?<![A-Za-z_\d])(?<![A-Za-z\d]\.)(?P<v>v(?=\d))?(?=[\d.])"  # Not inside a name, as in x402.
    rf"(?:(?P<mixed>(?:{DIGITS} ?{HAN_SCALE}{{1,3}}){{1,4}}(?:\d[\d,]{{0,4}}(?<!,))?)"  # 1兆2000億
    rf"|(?P<digits>{DIGITS}|(?<![\w.])\.\d{{1,20}})(?:(?P<power>{POWER})(?!\d)|(?P<ordinal>st|nd|rd|th)\b)?)"
)
IN_WORDS = (
    rf"\b(?i:(?=[aefhnostz])(?:(?P<share>{SHARE})|(?P<spelled>{SPELLED})"
    rf"|(?P<nth>{'|'.join(ORDINALS)})(?![ -]quarter|[ -]party)))\b"
)
IN_HAN = rf"(?P<percent>百分之)?(?P<han>{HAN_NUMERAL})|(?P<half>半分|半数|一半)"
MINUS = ("minus", "マイナス", "零下", "▲")
PREFIX = (
    rf"(?<![A-Za-z])(?:(?P<bound>{any_of(BEFORE)}|Up to) ?)?(?P<minus>(?<![\w)%])-|(?:{'|'.join(MINUS)}) ?)?"
    rf"(?:(?P<currency>{any_of(name for name in CURRENCIES if not name.islower() and name not in '元円')}) ?)?"
    r"(?P<sign>(?<![\dA-Za-z)%-])(?<!\d )-)?$"
)
PREFIX_ENDS = tuple({phrase[-4:].lower() for phrase in (*BEFORE, *CURRENCIES, "-", *MINUS)})  # A quick first test.
NO_SIGNS = dict.fromkeys(("bound", "minus", "currency", "sign"), "")
SCALE = rf"[ -]?({any_of(SCALES)}){END}"
MONEY_SCALE = rf" ?({any_of(MONEY_SCALES)}){END}"
UNIT = rf"(?P<more>多|余)?(?:[ -]?(?:de |d')?(?P<unit>{any_of(UNITS)}){END}| ?(?P<counter>{COUNTERS}))"
SUFFIX = rf"(?:(?=\+)| ?(?!\+))({any_of(AFTER)}){END}(?!\d)"
RANGE = re.compile(r" ?(?:-|--|~|〜|to|and|から|至|到) ?")
LABEL = (
    r"(?:(?i:version|release|chapter|section|article|port|no\.)|バージョン|版本|第|\b(?P<name>[A-Z][A-Za-z+#]+))[ -]?$"
)
NOT_A_COUNT = r"(?i)(?:no|any|some|the|this|that|which|each|every) one|one (?:of|another|can|may|must|should)\b"
NOT_A_NUMERAL = "一(?:个|個|种|種|家|名|位|项|度|点|次性|本化)|十分|[統统唯同万单単]一|千葉"
BETWEEN = "between "
REACH = 24  # How far before a number its bound and currency can begin.


Found = tuple[int, int, Figure]


def find_figures(text: str, *, decimal_comma: bool = False) -> list[Found]:
    found: list[Found] = []
    for start, end, figure in single_figures(text, decimal_comma):
        if found and RANGE.fullmatch(link := text[found[-1][1] : start]):
            first, last, low = found[-1]
            between = text[max(0, first - len(BETWEEN)) : first].lower() == BETWEEN
            if "and" not in link or between:
                first -= len(BETWEEN) * between
                low, figure = as_range(low, figure, dashed="-" in link)
                found[-1] = first, last, low
        found.append((start, end, figure))
    return found


def as_range(low: Figure, high: Figure, *, dashed: bool) -> tuple[Figure, Figure]:
    """In "$5 to 10 million" each end lends the other what it lacks."""
    if low.value is None or high.value is None:
        return low, high
    money, ours, theirs = low.unit in CURRENCIES.values(), low.value, high.value
    if low.year and dashed and len(high.digits) == 2 and not high.unit:
        year = low.digits[:2] + high.digits
        high = replace(high, value=Decimal(year), digits=year)
    elif not low.year or high.year or dashed:
        if low.scale == 1 and ours * high.scale <= theirs * 10 and (money or not low.unit):
            low = replace(low, value=ours * high.scale, scale=high.scale)
        low = low if low.unit else replace(low, unit=high.unit, size=high.size)
        high = replace(high, unit=low.unit) if money and not high.unit else high
    return replace(low, end="from", casual=False, label=False), replace(high, end="to", casual=False)


def numbers_in(text: str) -> list[re.Match[str]]:
    """Only the spellings that the text may have are tried."""
    signs = {
        IN_DIGITS: DIGIT.search(text),
        IN_WORDS: not NUMBER_WORDS.isdisjoint(ascii_words(text)),
        IN_HAN: not text.isascii(),
    }
    found = [match for pattern, sign in signs.items() if sign for match in compiled(pattern).finditer(text)]
    return sorted(found, key=re.Match.start)


def single_figures(text: str, decimal_comma: bool) -> Iterator[Found]:
    position = 0
    for match in numbers_in(text):
        if match.start() >= position and (found := figure_at(text, match, position, decimal_comma)):
            position = found[1]
            yield found


def figure_at(text: str, match: re.Match[str], earliest: int, decimal_comma: bool) -> Found | None:
    start = match.start()
    reach = max(earliest, start - REACH)
    possible = text[reach:start].rstrip().lower().endswith(PREFIX_ENDS)
    prefix = compiled(PREFIX).search(text, reach, start) if possible else None
    signs = prefix.groupdict("") if prefix else NO_SIGNS
    start = prefix.start() if prefix else start
    figure, end = with_unit(bare_figure(match, decimal_comma), text, match.end(), signs["currency"])
    if is_part_of_a_word(match, end):
        return None
    # A dash straight after another figure makes a range.
    if figure.value and (signs["minus"] or signs["sign"]) and not start == earliest > 0:
        figure = replace(figure, value=figure.value.copy_negate())
    bound = figure.bound or BEFORE.get(signs["bound"].lower(), "")
    if suffix := compiled(SUFFIX).match(text, end):
        bound, end = AFTER.get(spelling(suffix[1]), ""), suffix.end()
    bare = figure.digits and not figure.unit and figure.scale == 1
    label = compiled(LABEL).search(text, max(0, start - REACH), start) if bare else None
    # German gives every noun a capital.
    named = label and not (label["name"] and (decimal_comma or label["name"].lower() in small_words("en")))
    return start, end, replace(figure, bound=bound, label=figure.label or bool(named)) if bound or named else figure


def with_unit(figure: Figure, text: str, end: int, currency: str) -> tuple[Figure, int]:
    """Reads the scale and unit that follow a number. Returns where they end, too."""
    if figure.value is None or figure.ordinal or (figure.year and text[end : end + 1] == "s"):
        return figure, end
    value, scale, size = figure.value, figure.scale, figure.size
    unit = CURRENCIES.get(spelling(currency), figure.unit)
    if scaled := compiled(SCALE).match(text, end) or (compiled(MONEY_SCALE).match(text, end) if currency else None):
        scale, end = Decimal((SCALES | MONEY_SCALES).get(spelling(scaled[1]), 1)), scaled.end()
        value *= scale
    if measure := compiled(UNIT).match(text, end):
        (unit, size), end = UNITS.get(spelling(measure["unit"] or ""), (unit, size)), measure.end()
    casual = not unit and (value == 1 or (value <= 10 and (figure.casual or bool(measure))))
    bound = "over" if measure and measure["more"] else ""
    if not (scaled or measure or currency) and casual == figure.casual:
        return figure, end
    return replace(figure, value=value, scale=scale, unit=unit, size=size, casual=casual, bound=bound), end


def groups_of(match: re.Match[str]) -> dict[str, str]:
    """Empty for those of the other spellings."""
    return defaultdict(str, match.groupdict(""))


def is_part_of_a_word(match: re.Match[str], end: int) -> bool:
    """As in 5G, 1980s, "no one" and 一般."""
    text, start, groups = match.string, match.start(), groups_of(match)
    if numeral := groups["han"]:
        if len(numeral) == 1 and compiled(NOT_A_NUMERAL).search(text, max(0, start - 1), start + 3):
            return True
        return end == match.end() and not groups["percent"] and (len(numeral) == 1 or numeral == "千万")
    if groups["spelled"]:
        return any(compiled(NOT_A_COUNT).match(text, at) for at in range(max(0, start - len("every ")), start + 1))
    return text[end - 1].isdigit() and bool(re.match("[A-Za-z_]", text[end : end + 1]))


def bare_figure(match: re.Match[str], decimal_comma: bool) -> Figure:
    groups = groups_of(match)
    if digits := groups["digits"]:
        value = from_digits("0" * digits.startswith(".") + digits, decimal_comma=decimal_comma)
        if value is not None and groups["power"]:
            return Figure(from_power(value, groups["power"]))
        return Figure(value, digits, label=bool(groups["v"]) or value is None, ordinal=bool(groups["ordinal"]))
    if groups["share"] or groups["half"]:
        return Figure(from_share(groups["share"] or "half"), unit="percent")
    if groups["nth"]:
        return Figure(Decimal(ORDINALS.get(groups["nth"].lower(), 0)), ordinal=True, casual=True)
    if groups["spelled"]:
        value = from_words(groups["spelled"])
        return Figure(value, casual=value <= 10)
    numeral = groups["mixed"] or groups["han"]
    value, scale = from_han(numeral), Decimal(HAN_LARGE.get(numeral[-1], 1))
    return Figure(value, unit="percent" if groups["percent"] else "", scale=scale, casual=value <= 10)
