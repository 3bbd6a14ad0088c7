"""Dates as documents write them, kept to the precision that they have."""

import re
from datetime import date

from engine.assets import asset_table

FISCAL = re.compile(r"\bFY ?(?=\d{4})")  # FY2019 brings in no more than its year.
# 2024-03-05 or 2024年3月; D:20240305 as in a PDF; 5th of March 2024; March 5, 2024; 05.03.2024; /2024/03/05/.
NUMERIC = re.compile(r"(?<!\d)(\d{4})(?:[-/.]|年\s*)(\d\d?)(?!\d)(?:(?:[-/.]|月\s*)(\d\d?)(?!\d))?")
COMPACT = re.compile(r"(?:D:)?(\d{4})(?:(\d\d)(\d\d)(?:T.*|\d{6}.*)?)?")
DAY_FIRST = re.compile(
    r"(?<!\d)(?:(\d\d?)(?:st|nd|rd|th|\.)?[ -](?:of |de )?)?([^\W\d]{3,10})\.?,?[ -](?:de )?(\d{4})\b"
)
MONTH_FIRST = re.compile(r"([^\W\d]{3,10})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})\b")
YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([./-])(\d\d?)\2(\d{4})\b")
IN_ADDRESS = re.compile(r"/((?:19|20)\d\d[/-]\d\d(?:[/-]\d\d)?)/(?=.)")


def date_in(text: str) -> str:
    """The date in a short text as YYYY, YYYY-MM or YYYY-MM-DD. Of 03/04/2024 only the year is sure."""
    text = text[:200].strip()
    if match := YEAR_LAST.search(text):
        first, second = int(match[1]), int(match[3])
        if match[2] == "." or first > 12 or first == second:
            return spelled(match[4], second, first)
        return spelled(match[4], first, second) if second > 12 else spelled(match[4], None, None)
    if match := COMPACT.fullmatch(text) or NUMERIC.search(text):
        return spelled(*match.groups())
    if (match := MONTH_FIRST.search(text)) and (month := month_number(match[1])):
        return spelled(match[3], month, match[2])
    if (match := DAY_FIRST.search(text)) and (month := month_number(match[2])):
        return spelled(match[3], month, match[1])
    return ""


def date_in_address(url: str) -> str:
    return date_in(match[1]) if (match := IN_ADDRESS.search(url)) else ""


def month_number(name: str) -> int | None:
    months = asset_table("words/reading/months.toml")["months"]
    return next((number for number, names in enumerate(months, 1) if name.lower() in names.split()), None)


def spelled(year: str, month: str | int | None, day: str | int | None) -> str:
    try:
        whole = date(int(year), int(month or 1), int(day or 1))
    except ValueError:
        return ""
    # Systems with no date to give write their epoch.
    if not 1500 < whole.year < 2100 or (day and whole in (date(1970, 1, 1), date(1601, 1, 1))):
        return ""
    return whole.isoformat()[: 10 if day else 7 if month else 4]
