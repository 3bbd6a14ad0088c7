"""Knows a page that only stands in the way of the document."""

import re
from functools import cache

from engine.assets import asset_table
from engine.reading.errors import Unreadable
from engine.reading.layout import UNSPACED

LONGEST_WALL = 2_500
LEAST_CONTENT = 250  # Characters of other prose that make a page more than its notice.


@cache
def wall_patterns() -> dict[str, re.Pattern[str]]:
    walls = asset_table("words/reading/walls.toml")
    return {reason: re.compile("|".join(phrases), re.IGNORECASE) for reason, phrases in walls.items()}


def weight(line: str) -> int:
    return len(line) + 2 * len(UNSPACED.findall(line))


def refuse_wall(title: str, text: str) -> None:
    if len(text) > LONGEST_WALL:
        return
    lines = [line.lstrip("#- ") for line in text.splitlines()]
    for reason, pattern in wall_patterns().items():
        notices = [line for line in lines if pattern.search(line)]
        # A wall speaks to the visitor throughout; a short article with a notice under it does not.
        rest = [line for line in lines if line not in notices and not re.search(r"(?i)\b(?:you|your|cookies)\b", line)]
        content = sum(weight(line) for line in rest if weight(line) > 40 or line.startswith("|"))
        if (notices or pattern.search(title)) and content < LEAST_CONTENT:
            raise Unreadable(reason)
