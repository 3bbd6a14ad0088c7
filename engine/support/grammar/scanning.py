"""A sentence as its words, names, figures and dates."""

import re
from itertools import pairwise

from engine.support.figures.dates import find_dates
from engine.support.figures.finding import find_figures
from engine.support.grammar.tokens import Token
from engine.support.grammar.words import spaced_words, unspaced_words
from engine.support.lexicon import HAN, KANA, Language, compiled

# Accents, and the vowel signs of Arabic, Indic scripts and Thai, which are no letters to a pattern.
COMBINING = r"[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e00-\u0eff]"
UNSPACED = f"/?[{KANA}{HAN}]+"
LETTERS = rf"(?:[^\W{KANA}{HAN}]+|{COMBINING})+"
PLAIN_WORDS = "[A-Za-z]+(?: [A-Za-z]+)*(?= )"  # Most of any English text, which is quicker taken in runs.
INITIALS = r"(?:[A-Za-z]\.){1,3}[A-Za-z]\b"
TAIL = r"(?:\.\d+)*(?:\+\+|#)?"  # As in GPT4.1, C++ and C#.
OPERATOR = r"[<>!]=|&&|\|\||[<>=/&]|±|(?<= )[+*×÷](?= )"
FLAG = r"(?<![\w)-])--?[A-Za-z][\w-]*"
OWNER = r"'s\b|(?<=s)'(?= [a-z])"
STOP_OF_INITIALS = r"(?:(?<=\.[A-Za-z])\.)?"
MARK = r"[,;:|()\[\]、✗✘❌]| - | -- "
SPACED = f"{PLAIN_WORDS}|{INITIALS}|{LETTERS}{TAIL}|{OPERATOR}|{FLAG}"
# Its groups: a run of an unspaced script, words, their possessive ending, a mark.
PIECE = rf" ?(?:({UNSPACED})|({SPACED})({OWNER})?{STOP_OF_INITIALS})|({MARK})"
ASCII_PIECE = PIECE.replace(LETTERS, r"\w+").replace(UNSPACED, "(?!)")  # The same, but quicker.
SHAPED = re.compile(r"^\S+[A-ZÀ-Þ]\S*$|[A-Za-z][\d_]|_\w")  # As SQLite, x402 and max_size.


def scan(text: str, language: Language) -> list[Token]:
    """`text` is plain."""
    tokens: list[Token] = []
    position = 0
    for start, end, date in sorted(find_dates(text), key=lambda found: found[0]):
        tokens += (*undated(text[position:start], language), Token("figure", str(date), text[start:end], date))
        position = end
    tokens += undated(text[position:], language)
    mark_names(tokens, language)
    return tokens


def undated(text: str, language: Language) -> list[Token]:
    found: list[Token] = []
    position = 0
    for start, end, figure in find_figures(text, decimal_comma=language == "other"):
        if figure.end != "to":
            found += words(text[position:start], language)
        key = f"{figure.amount.normalize() or figure.digits} {figure.unit}"
        found.append(Token("figure", key, text[start:end].strip(), figure))
        position = end
    return found + words(text[position:], language)


def words(text: str, language: Language) -> list[Token]:
    spaced: Language = "other" if language == "other" else "en"
    found: list[Token] = []
    run: list[str] = []
    for unspaced, word, owner, mark in compiled(ASCII_PIECE if text.isascii() else PIECE).findall(text):
        if word:
            run += word.split()
            if not owner:
                continue
        if run:
            found += spaced_words(run, spaced)
            run = []
        if unspaced:
            found += unspaced_words(unspaced, "zh" if language == "zh" else "ja")
        else:
            found.append(Token("owner", "", "'s") if owner else Token("mark", mark.strip(), mark))
    return found + spaced_words(run, spaced)


def mark_names(tokens: list[Token], language: Language) -> None:
    """A capital at the start of a sentence or cell shows nothing, nor does any in German."""
    for at, token in enumerate(tokens):
        text = token.text
        if token.kind != "word" or (text.islower() and text.isalpha()):
            continue
        opening = at == 0 or (tokens[at - 1].kind == "mark" and tokens[at - 1].key == "|")
        telling = language in ("ja", "zh") or (language == "en" and not opening)
        ordinary = text.isalpha() and text.istitle()
        token.name = (telling and text[0].isupper()) or (not ordinary and bool(SHAPED.search(text)))
    for first, second in pairwise(tokens[:2]):
        if first.kind == "word" and first.text.istitle() and (second.name or second.kind == "owner"):
            first.name = language == "en"
