"""The figures and names that a text brings in."""

import re
from collections.abc import Sequence
from functools import lru_cache

from engine.support.figures.fit import Fit
from engine.support.grammar.phrases import spelled_out
from engine.support.grammar.sentences import ParsedSentence, read
from engine.support.grammar.tokens import Token
from engine.support.lexicon import lexicon
from engine.support.matching.quotes import Stock, stock
from engine.support.rules.quantities import is_casual, is_implied

SENTENCE_AT_LINE_END = re.compile(r"(?<=[.!?。])\r?\n")


def new_facts(text: str, known: str) -> list[str]:
    """The figures and names in `text` that `known` lacks."""
    return unknown_facts(read(text), [known_stock(known)])


@lru_cache(maxsize=8)
def known_stock(known: str) -> Stock:
    """In short pieces, whose readings are cached too. A line may be a title, or wrapped in the middle of a figure."""
    pieces = dict.fromkeys((*known.splitlines(), *SENTENCE_AT_LINE_END.split(known)))
    return stock(tuple(sentence for piece in pieces for sentence in read(piece)))


def unknown_facts(sentences: Sequence[ParsedSentence], stocks: Sequence[Stock]) -> list[str]:
    found = ((word, sentence) for sentence in sentences for word in sentence.words if is_new(word, stocks))
    return list(dict.fromkeys(spelled_out(word, sentence) for word, sentence in found))


def is_new(word: Token, stocks: Sequence[Stock]) -> bool:
    if word.value:
        given = any(found.best_fit(word)[0] >= Fit.FIRMER for found in stocks)
        return not (given or is_casual(word) or is_implied(word, stocks))
    known = word.key in lexicon("en").groups["common"] or any(word.key in found.places for found in stocks)
    return word.name and not known
