"""Text for FTS5, whose own tokenizers cannot find a two-character Japanese word."""

import re
from collections.abc import Iterable

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uac00-\ud7af\u0e00-\u0e7f"  # Kana, Han, Hangul and Thai.
UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
WORD = re.compile(r"[^\W_]+")
SHORTEST_PREFIX = 3  # A shorter one matches most of the index.
# What the stemmer takes off a word. The index has "concurr", which does not begin with "concurren".
ENDINGS = (
    "able", "al", "ally", "ance", "ant", "ate", "ating", "ation", "ative", "ator", "ed", "ement", "ence", "ency", "ent",
    "er", "ful", "ible", "ic", "ical", "ication", "ility", "ing", "ion", "ism", "ity", "ive", "ization", "ize", "ly",
    "ment", "ness", "ous",
)  # fmt: skip


def indexed(text: str) -> str:
    """A text as it is indexed, with unspaced scripts as overlapping pairs of characters."""
    return UNSPACED_RUN.sub(lambda run: f" {' '.join(pairs(run[0]))} ", text)


def pairs(run: str) -> list[str]:
    return [run[i : i + 2] for i in range(max(1, len(run) - 1))]


def any_word(words: Iterable[str]) -> str:
    """A query for any of the words; empty if there are none. A word that ends in * is the start of one."""
    quoted = (f'"{part}"' + "*" * word.endswith("*") for word in words for part in WORD.findall(indexed(word)))
    return " OR ".join(dict.fromkeys(quoted))


def every_word(text: str, *, typing: bool) -> str:
    """A query for all of the words; empty if there are none. With `typing`, the last may be unfinished."""
    phrases = [" ".join(WORD.findall(indexed(word))) for word in text.split()]
    if not (phrases := [phrase for phrase in phrases if phrase]):
        return ""
    *finished, last = phrases
    readings = [f'"{last}"']
    if typing and (len(last) >= SHORTEST_PREFIX or UNSPACED_RUN.match(last)):
        readings = [f'"{last}"*', *(f'"{word}"' for word in completions(last.lower()))]
    return " AND ".join([*(f'"{phrase}"' for phrase in finished), f"({' OR '.join(readings)})"])


def completions(start: str) -> list[str]:
    """The words that it may become, if it stops within an ending or on a letter that an ending doubles."""
    rests = [ending[n:] for ending in ENDINGS for n in range(1, len(ending)) if start.endswith(ending[:n])]
    doubled = start[-2:] == start[-1] * 2
    return [start + rest for rest in ([*rests, "ed"] if doubled else rests)]
