"""Words that often say the same thing, and words that say little."""

import re
from collections.abc import Set
from functools import cache
from itertools import pairwise

from engine.assets import asset_text
from engine.text.words import TOKEN, roots


@cache
def commonplace() -> frozenset[str]:
    """The roots of words that texts on any subject use."""
    return frozenset(roots(asset_text("words/research/commonplace.txt")))


@cache
def _groups() -> dict[str, list[str]]:
    """By root, the words and phrases of all its groups. In the list a line is a group, and _ joins a phrase."""
    found: dict[str, list[str]] = {}
    for line in asset_text("words/research/related.txt").splitlines():
        for root in roots(" ".join(word for word in line.split() if "_" not in word)):
            found[root] = list(dict.fromkeys([*found.get(root, ()), *line.split()]))
    return found


@cache
def related(root: str) -> frozenset[str]:
    """The root and those of its synonyms."""
    return frozenset([root, *roots(" ".join(word for word in _groups().get(root, ()) if "_" not in word))])


def share_held(wanted: Set[str], held: Set[str]) -> float:
    """The share of the wanted roots that are held, themselves or by a synonym. Zero if none is wanted."""
    return sum(not related(root).isdisjoint(held) for root in wanted) / max(1, len(wanted))


def compounds_in(text: str) -> dict[str, list[str]]:
    """By the root of each two neighbouring words written as one ("datatypes"), their own roots."""
    pairs = (pair for pair in pairwise(TOKEN.findall(text)) if "".join(pair).isascii() and "".join(pair).isalpha())
    return {joined: roots(f"{one} {other}") for one, other in pairs for joined in roots(one + other)}


@cache
def phrases_for(root: str) -> re.Pattern[str] | None:
    phrases = [word.replace("_", " ") for word in _groups().get(root, ()) if "_" in word]
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b", re.IGNORECASE) if phrases else None


def synonyms(word: str) -> list[str]:
    """The word first, then others that a source may use for it."""
    own = roots(word)
    return [word, *(other for other in _groups().get(" ".join(own), ()) if "_" not in other and roots(other) != own)]


def share_of(words: str, text: str) -> float:
    return share_held(set(roots(words)), set(roots(text)))
