"""Dates, however much of one is given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.support.figures.numerals import from_han
from engine.support.lexicon import ascii_words, compiled, figure_table, listed

MONTH_NAMES = [listed(row) for row in figure_table("dates")["months"]]
MONTHS = {name.lower(): number for number, names in enumerate(MONTH_NAMES, 1) for name in names}
ERAS: dict[str, int] = figure_table("dates")["eras"]

MONTH = rf"(?P<month>(?i:{'|'.join(sorted(MONTHS, key=len, reverse=True))}))\b"
LONE_MONTHS = "|".join(names[0] for names in MONTH_NAMES if names[0] != "May")
DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er)?(?![\d%]|[.,]\d)"
YEAR = r"(?P<year>[12]\d{3})(?!\d)"
START = r"(?<![\dA-Za-z.,])"
NUMERAL = r"[\d〇零一二三四五六七八九十]"
HAN_MONTH = rf"(?P<month>{NUMERAL}{{1,2}}) ?[月월](?: ?(?P<day>{NUMERAL}{{1,3}}) ?[日号일])?"
BEFORE_A_DIGIT = r"\b(?=\w{3,12}\.?,? (?:the |of |de )?\d)"  # To pass over other words quickly.
# With a sign that must be in the text for the pattern to be worth trying.
NUMERIC, NAMED, EASTERN = "numeric", "named", "eastern"
PATTERNS = (
    (NUMERIC, rf"{START}{YEAR}(?P<mark>[-/.])(?P<month>1[0-2]|0?[1-9])(?P=mark){DAY}(?:T[\d:.+Z-]+)?"),
    (NUMERIC, rf"{START}(?P<day>[0-3]?\d)(?P<either>[-/.])(?P<month>[0-3]?\d)(?P=either){YEAR}"),
    (NAMED, rf"(?=\d){START}{DAY}\.? (?:of |de )?{MONTH}(?:\.?,? (?:de )?{YEAR})?"),
    (NAMED, rf"{BEFORE_A_DIGIT}{MONTH}\.? (?:the )?{DAY}\b(?: ?,? ?{YEAR})?"),
    (NAMED, rf"{BEFORE_A_DIGIT}{MONTH}\.?,? (?:of |de )?{YEAR}"),
    (NAMED, rf"\b(?P<month>{LONE_MONTHS}|(?<=[a-z] )May)\b(?! [A-Z])"),
    (EASTERN, rf"(?P<era>{'|'.join(ERAS)}) ?(?P<year>元|{NUMERAL}{{1,3}}) ?年(?:度| ?{HAN_MONTH})?"),
    (EASTERN, rf"(?<![\d,.])(?P<year>[12一二]{NUMERAL}{{3}}) ?[年년](?![間间代])(?:度| ?{HAN_MONTH})?"),
    (EASTERN, rf"(?<!{NUMERAL}){HAN_MONTH}"),
)  # fmt: skip
DIGITS_APART, WORD, EASTERN_UNIT = re.compile(r"\d[-/.]\d+[-/.]\d"), re.compile(r"[^\W\d]+"), re.compile("[年月년월]")


@dataclass(frozen=True, slots=True)
class Date:
    year: int = 0
    month: int = 0
    day: int = 0
    ambiguous: bool = False  # As 03/05/2023, whose day and month may be the other way round.

    def parts(self) -> set[tuple[str, int]]:
        return {part for part in (("year", self.year), ("month", self.month), ("day", self.day)) if part[1]}

    def follows_from(self, quoted: "Date") -> bool:
        if self.ambiguous != quoted.ambiguous and self.month:
            return False
        return self.parts() <= quoted.parts()

    def could_be(self, quoted: "Date") -> bool:
        """No part that both give differs."""
        turned = Date(self.year, self.day, self.month) if self.ambiguous or quoted.ambiguous else self
        return any(len(both := date.parts() | quoted.parts()) == len(dict(both)) for date in (self, turned))


def find_dates(text: str) -> Iterator[tuple[int, int, Date]]:
    """Earlier patterns win, so the results are not in the order of the text."""
    taken: set[int] = set()
    present = {
        NUMERIC: DIGITS_APART.search(text),
        NAMED: not MONTHS.keys().isdisjoint(ascii_words(text) if text.isascii() else WORD.findall(text.lower())),
        EASTERN: not text.isascii() and EASTERN_UNIT.search(text),
    }
    for sign, pattern in PATTERNS:
        for match in compiled(pattern).finditer(text) if present[sign] else ():
            if taken.isdisjoint(span := range(*match.span())) and (date := read_date(match.groupdict())):
                taken.update(span)
                yield match.start(), match.end(), date


def read_date(found: dict[str, str | None]) -> Date | None:
    if found["month"] in ("may", "march", "mar") and not found.get("year"):
        return None
    written = (found.get(part) or "0" for part in ("year", "month", "day"))
    year, month, day = (MONTHS.get(part.lower()) or int(from_han(part.replace("元", "1"))) for part in written)
    year += ERAS.get(found.get("era") or "", 0)
    either = found.get("either")
    if either and month > 12:
        month, day = day, month
    ambiguous = either in ("/", "-") and day <= 12 and day != month
    return Date(year, month, day, ambiguous) if month <= 12 and day <= 31 else None
