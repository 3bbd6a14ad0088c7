"""A sentence as its words, names, figures and dates."""

import re
from itertools import pairwise

from engine.gates.support.figures.dates import find_dates
from engine.gates.support.figures.finding import find_figures
from engine.gates.support.grammar.tokens import Token
from engine.gates.support.grammar.words import spaced_words, unspaced_words
from engine.gates.support.lexicon import HAN, KANA, Language, compiled

LETTER = rf"(?:[^\W{KANA}{HAN}]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e00-\u0eff])"
PIECE = (
    rf"(?P<unspaced>/?[{KANA}{HAN}]+)|(?P<word>(?:[A-Za-z]\.){{1,3}}[A-Za-z]\b|{LETTER}+(?:\.\d+)*(?:\+\+|#)?|[<>!]=|[<>=/&])"
    r"(?P<owner>'s\b|(?<=s)'(?= [a-z]))?(?:(?<=\.[A-Za-z])\.)?|(?P<mark>[,;:|()\[\]、✗✘❌]| - | -- )"
)
ASCII_PIECE = PIECE.replace(LETTER, r"\w").replace(f"/?[{KANA}{HAN}]+", "(?!)")  # The same, but quicker.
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
            run.append(word)
            if not owner:
                continue
        found += spaced_words(run, spaced)
        run = []
        if unspaced:
            found += unspaced_words(unspaced, "zh" if language == "zh" else "ja")
        else:
            found.append(Token("owner", "", "'s") if owner else Token("mark", mark.strip(), mark))
    return found + spaced_words(run, spaced)


def mark_names(tokens: list[Token], language: Language) -> None:
    """A capital at the start of a sentence or cell shows nothing, nor does any in German."""
    opening = True
    for token in tokens:
        if token.kind == "word" and not (token.text.isalpha() and token.text.islower()):
            telling = language in ("ja", "zh") or (language == "en" and not opening)
            token.name = (telling and token.text[0].isupper()) or (
                not (token.text.isalpha() and token.text.istitle()) and bool(SHAPED.search(token.text))
            )
        opening = token.kind == "mark" and token.key == "|"
    for token, following in pairwise(tokens[:2]):
        if token.kind == "word" and token.text.istitle() and (following.name or following.kind == "owner"):
            token.name = language == "en"
