"""Kinds of English words, guessed from their endings, and the phrases that they make."""

import re

from engine.gates.support.clauses import Sentence, is_verb
from engine.gates.support.lexicon import lexicon
from engine.gates.support.tokens import Token

BEING = ("is", "are", "am", "was", "were")
SUPERLATIVE = re.compile(r"[a-z]{2,}[^rtu]est|(?:fast|great|lat|near|short|light|hott|smart)est")


def is_adverb(word: Token) -> bool:
    return word.text.endswith("ly") or word.text.lower() in lexicon("en").groups["adverbs"]


def is_participle(word: Token) -> bool:
    text = word.text.lower()
    return not word.name and (text.endswith(("ed", "ing")) or text in lexicon("en").groups["participles"])


def is_superlative(word: Token, sentence: Sentence) -> bool:
    adverb = word.lead == "auxiliary"  # "Was first given".
    ranks = word.key in lexicon(sentence.language).groups["superlatives"] or bool(SUPERLATIVE.fullmatch(word.text))
    return ranks and not word.name and not adverb


def continues(word: Token, following: Token) -> bool:
    """No function word or punctuation stands between them."""
    return not following.lead and following.role == word.role and following.segment == word.segment


def phrase_of(word: Token, sentence: Sentence) -> list[Token]:
    """The noun phrase around a word. A participle ends it, unless a noun follows that."""
    words, first, last = sentence.words, word.at, word.at + 1

    def joined(at: int) -> bool:
        if not continues(words[at - 1], words[at]):
            return False
        following = words[at + 1 : at + 2]
        describes = any(continues(words[at], noun) and noun.text.islower() for noun in following)
        if words[at - 1].name != words[at].name and is_verb(words[at] if words[at - 1].name else words[at - 1]):
            return False
        return (describes or not is_participle(words[at])) and not (is_participle(words[at - 1]) and words[at].name)

    while first > 0 and joined(first):
        first -= 1
    while last < len(words) and joined(last):
        last += 1
    return list(words[first:last])
