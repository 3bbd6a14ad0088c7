"""The phrases that neighbouring words make."""

import re

from engine.support.figures.figure import Figure
from engine.support.grammar.endings import is_participle, is_verb
from engine.support.grammar.sentences import ParsedSentence
from engine.support.grammar.tokens import Token
from engine.support.lexicon import lexicon

BEING = ("is", "are", "am", "was", "were")
SUPERLATIVE = re.compile(r"[a-z]{2,}[^rtu]est|(?:fast|great|lat|near|short|light|hott|smart)est")


def is_superlative(word: Token, sentence: ParsedSentence) -> bool:
    adverb = word.lead == "auxiliary"  # "Was first given".
    ranks = word.key in lexicon(sentence.language).groups["superlatives"] or bool(SUPERLATIVE.fullmatch(word.text))
    return ranks and not word.name and not adverb


def continues(word: Token, following: Token) -> bool:
    """No function word or punctuation stands between them."""
    return not following.lead and following.role == word.role and following.segment == word.segment


def phrase_of(word: Token, sentence: ParsedSentence) -> list[Token]:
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


def spelled_out(word: Token, sentence: ParsedSentence) -> str:
    """The whole word or name that a token is a piece of."""
    words, first, last = sentence.words, word.at, word.at + 1

    def joined(at: int) -> bool:
        one, other = words[at - 1], words[at]
        return other.glued or (
            one.name and other.name and one.segment == other.segment and not other.lead and one.role == other.role
        )

    while first > 0 and joined(first) and word.at - first < 5:
        first -= 1
    while last < len(words) and joined(last) and last - word.at < 5:
        last += 1
    return "".join(("" if token.glued else " ") + token.text for token in words[first:last]).strip()


def is_measure(word: Token) -> bool:
    """A figure that is no year and no small count."""
    return isinstance(word.value, Figure) and not word.value.year and (word.value.ordinal or not word.value.casual)


def listed_role(word: Token, sentence: ParsedSentence) -> str:
    """A name in a list has the preposition of the list: "by Lind, Berg and Moss"."""
    at = word.at
    while at and not sentence.words[at].role and all(each.name for each in sentence.words[at - 1 : at + 1]):
        if sentence.words[at].lead or sentence.openers[sentence.words[at].segment] in ("(", ")", ";"):
            break
        at -= 1
    return sentence.words[at].role
