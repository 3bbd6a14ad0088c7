"""Kinds of English words, guessed from their endings."""

import re
from functools import lru_cache

from engine.support.grammar.tokens import Token
from engine.support.lexicon import lexicon

MODALS = ("can", "may", "will", "would", "must", "should")


def is_verb(token: Token) -> bool:
    """A guess from its ending; "rows" passes too."""
    if token.kind != "word":
        return token.kind == "auxiliary" or (token.kind == "hedge" and token.key in MODALS)
    return looks_inflected(token.text.partition(" ")[0])


@lru_cache(maxsize=50_000)
def looks_inflected(word: str) -> bool:
    return word.islower() and (bool(re.search("..ed$|[^sui]s$", word)) or word in lexicon("en").groups["past"])


def is_past_form(word: Token) -> bool:
    return word.text.endswith("ed") or word.text in lexicon("en").groups["past"]


def is_adverb(word: Token) -> bool:
    return word.text.endswith("ly") or word.text.lower() in lexicon("en").groups["adverbs"]


def is_participle(word: Token) -> bool:
    text = word.text.lower()
    return not word.name and (text.endswith(("ed", "ing")) or text in lexicon("en").groups["participles"])
