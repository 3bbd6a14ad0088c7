"""Word lists that mark what a question asks and what a sentence does, in every built-in language at once."""

import re
from functools import cache, lru_cache
from typing import Any

from engine.assets import asset_table

LANGUAGES = ("en", "ja", "zh")


def word_lists(language: str) -> dict[str, Any]:
    return asset_table(f"words/research/{language}.toml")


@cache
def cue_source(name: str) -> str:
    """The named cue as a regular expression. English matches whole words only."""
    choices = []
    for language in LANGUAGES:
        if listed := word_lists(language)["cues"].get(name):
            body = "|".join(line.strip() for line in listed.strip().splitlines())
            choices.append(rf"(?<![a-z0-9_])(?:{body})(?![a-z0-9_])" if language == "en" else body)
    if not choices:
        raise KeyError(name)
    return f"(?:{'|'.join(choices)})"


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile(cue_source(name), re.IGNORECASE)


@lru_cache(maxsize=16_384)  # Each section tries the same cues on the same good passages.
def has(name: str, text: str) -> bool:
    return cue(name).search(text) is not None


def opens_with(name: str, text: str) -> bool:
    return cue(name).match(text) is not None
