"""Words that often say the same thing. In the list, a line is a group, and underscores join a phrase."""

import re
from functools import cache

from engine.assets import asset_text
from engine.reading.words import roots


@cache
def _groups() -> dict[str, list[str]]:
    """By root, the words and phrases of all its groups."""
    found: dict[str, list[str]] = {}
    for line in asset_text("words/research/related.txt").splitlines():
        for root in roots(" ".join(word for word in line.split() if "_" not in word)):
            found[root] = list(dict.fromkeys([*found.get(root, ()), *line.split()]))
    return found


@cache
def related(root: str) -> frozenset[str]:
    """The root and its kin."""
    return frozenset([root, *roots(" ".join(word for word in _groups().get(root, ()) if "_" not in word))])


def phrases_for(root: str) -> re.Pattern[str] | None:
    phrases = [word.replace("_", " ") for word in _groups().get(root, ()) if "_" in word]
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b", re.IGNORECASE) if phrases else None


def synonyms(word: str) -> list[str]:
    """The word first, then others that a source may use for it."""
    own = roots(word)
    return [word, *(other for other in _groups().get(" ".join(own), ()) if "_" not in other and roots(other) != own)]
