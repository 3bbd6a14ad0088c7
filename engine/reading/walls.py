"""Knows a page that only stands in the way of the document."""

import re
from functools import cache

from engine.assets import asset_table
from engine.reading.errors import Unreadable
from engine.reading.layout import UNSPACED

WALLS = "words/reading/walls.toml"
LONGEST_WALL = 2_500
LEAST_CONTENT = 250  # Characters of other prose that make a page more than its notice.


@cache
def wall_patterns() -> dict[str, re.Pattern[str]]:
    walls = asset_table(WALLS)["reasons"]
    return {reason: re.compile("|".join(phrases), re.IGNORECASE) for reason, phrases in walls.items()}


def weight(line: str) -> int:
    return len(line) + 2 * len(UNSPACED.findall(line))


def refuse_wall(title: str, text: str) -> None:
    if len(text) > LONGEST_WALL:
        return
    sentences = [sentence.lstrip("#- ") for sentence in re.split(r"\n|(?<=[.!?]) |(?<=。)", text)]
    for reason, pattern in wall_patterns().items():
        if any(map(pattern.search, [title, *sentences])):
            # A wall speaks of little else; a short article with a notice under it does.
            small_print = "|".join(asset_table(WALLS)["small_print"])
            rest = (each for each in sentences if not (pattern.search(each) or re.search(small_print, each, re.I)))
            if sum(weight(each) for each in rest if weight(each) > 30 or each.startswith("|")) < LEAST_CONTENT:
                raise Unreadable(reason)
