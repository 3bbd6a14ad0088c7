"""The language of a request, and the analyst's own few words in it."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from engine.assets import asset_table
from engine.text.cues import LANGUAGES, word_lists

LISTS = "words/research/languages.toml"
ORDER = r"(?:answer|write|reply|respond|report)(?: \w+){{0,3}} in (?:{0})\b(?! \w)|(?:{0})で|用(?:{0})"


def language_of(text: str) -> str:
    """The language that the text asks for, or else the one that it is written in."""
    for tag, names in asset_table(LISTS)["names"].items():
        if re.search(ORDER.format(names), text, re.IGNORECASE):
            return str(tag)
    return written_in(text)


@lru_cache(maxsize=1024)
def written_in(text: str) -> str:
    lists = asset_table(LISTS)
    words = re.findall(r"[^\W\d_]+", text.lower())
    counts = {tag: sum(map(set(listed.split()).__contains__, words)) for tag, listed in lists["words"].items()}
    latin = max(counts, key=counts.__getitem__)
    if text.isascii():
        return str(latin)
    scripts = Counter(unicodedata.name(char, "?").split()[0] for char in text if char.isalpha())
    kana = scripts["HIRAGANA"] + scripts["KATAKANA"]
    others = {tag: scripts[script] for script, tag in lists["scripts"].items()}
    others["ja" if kana * 10 > scripts["CJK"] else "zh"] = kana + scripts["CJK"]
    other = max(others, key=others.__getitem__)
    # Names in Latin letters are common in every script, so only function words speak for a Latin language.
    if others[other] > 6 * counts[latin] and others[other] * 12 > scripts["LATIN"]:
        return "uk" if other == "ru" and re.search("[іїєґ]", text) else str(other)
    return str(latin)


def base_language(tag: str) -> str:
    """A tag without its script and region: zh for zh-Hans."""
    return tag.partition("-")[0].lower()


def built_in(language: str) -> str | None:
    base = base_language(language)
    return base if base in LANGUAGES else None


def wording(language: str, key: str, **values: str) -> str:
    own = asset_table(LISTS).get(key, {}).get(base_language(language))
    return str(own or word_lists(built_in(language) or "en")["wording"][key]).format(**values)


def function_words(language: str) -> list[str]:
    return str(asset_table(LISTS)["words"].get(language, "")).split()
