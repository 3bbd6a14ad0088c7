"""A text as sentences of words, figures and the cues that deny or limit them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from msgspec import Struct

from engine.support.figures.dates import Date, find_dates
from engine.support.figures.figure import Figure
from engine.support.figures.finding import find_figures
from engine.support.lexicon import Language, compiled, language_of, lexicon, piece_pattern, root_of
from engine.support.typography import plain
from engine.text.sentences import sentence_spans
from engine.text.words import fold

HIRAGANA = re.compile("[\u3041-\u3096]")
SHAPED = re.compile(r"^\S+[A-ZÀ-Þ]\S*$|[A-Za-z][\d_]|_\w")  # As SQLite, x402 and max_size.
CUES = ("negation", "denial", "doubt", "share", "condition", "stress", "contrast", "modal")


class Token(Struct, eq=False, gc=False):
    """There is one for every word of every quote. A Struct is quick to make, and the collector passes it by."""

    kind: str  # word, figure, mark, small, or one of CUES.
    key: str  # What two tokens share if they mean the same.
    text: str
    start: int
    value: Figure | Date | None = None
    name: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True, eq=False)
class Wording:
    """One sentence, or one row of a table."""

    text: str
    language: Language
    tokens: tuple[Token, ...]  # Without articles and the like.
    words: tuple[Token, ...]
    figures: tuple[Token, ...]
    cues: tuple[Token, ...]
    keys: frozenset[str]  # Of its words.

    def cued(self, *kinds: str) -> list[Token]:
        return [cue for cue in self.cues if cue.kind in kinds]


@lru_cache(maxsize=4096)
def read(text: str) -> tuple[Wording, ...]:
    language = language_of(text)
    if " | " in text:
        return tuple(wording_of(plain(line), language) for line in text.splitlines())
    text = plain(text)
    return tuple(wording_of(text[start:end], language) for start, end in sentence_spans(text))


def read_all(*texts: str) -> list[Wording]:
    return [sentence for text in texts for sentence in read(text)]


def wording_of(text: str, language: Language) -> Wording:
    tokens: list[Token] = []
    position = 0
    for start, end, value in values_in(text, language):
        tokens += (*words_in(text, position, start, language), Token("figure", "#", text[start:end], start, value))
        position = end
    tokens += words_in(text, position, len(text), language)
    words, figures = (tuple(token for token in tokens if token.kind == kind) for kind in ("word", "figure"))
    cues = tuple(token for token in tokens if token.kind in CUES)
    return Wording(text, language, tuple(tokens), words, figures, cues, frozenset(word.key for word in words))


def values_in(text: str, language: Language) -> Iterator[tuple[int, int, Figure | Date]]:
    """The dates and figures of a plain text, in order."""
    position = 0
    for start, end, date in (*sorted(find_dates(text), key=lambda found: found[0]), (len(text), 0, None)):
        for first, last, figure in find_figures(text[position:start], decimal_comma=language == "other"):
            yield position + first, position + last, figure
        if date:
            yield start, end, date
        position = end


def words_in(text: str, start: int, end: int, language: Language) -> Iterator[Token]:
    """The longest listed phrase wins. Of Japanese and Chinese, what is not listed is taken a character at a time."""
    known, pieces = lexicon(language), list(compiled(piece_pattern(text)).finditer(text, start, end))
    forms = tuple(fold(piece[0]) for piece in pieces)
    at = 0
    while at < len(pieces):
        length, kind, key = known.longest_at(forms, at)
        first, written = pieces[at].start(), text[pieces[at].start() : pieces[at + length - 1].end()]
        opening = not first or text[max(0, first - 2) : first] == "| "
        if pieces[at].lastgroup == "mark":
            kind, key = "mark", written
        elif not kind and HIRAGANA.match(written):
            kind = "idle"
        elif not kind or (kind != "word" and is_in_capitals(written, opening=opening)):
            kind, key = "word", root_of(forms[at])
        if kind != "idle":
            yield Token(kind, key, written, first, name=kind == "word" and is_name(written, language, opening=opening))
        at += length


def is_in_capitals(text: str, *, opening: bool) -> bool:
    """Capitals make a name of a listed word: WHO, NOT NULL, "plan A"."""
    return text.isupper() and (len(text) > 1 or (text == "A" and not opening))


def is_name(text: str, language: Language, *, opening: bool) -> bool:
    """A capital at the start of a sentence or cell shows nothing, nor does any in German."""
    if text.isalpha() and text.islower():
        return False
    telling = language in ("ja", "zh") or (language == "en" and not opening)
    return (telling and text[0].isupper()) or bool(SHAPED.search(text))


def spelled_out(sentence: Wording, tokens: list[Token]) -> list[str]:
    """The tokens as they are written, with neighbours joined into one phrase."""
    spans: list[list[int]] = []
    for token in tokens:
        if spans and not sentence.text[spans[-1][1] : token.start].strip(" -"):
            spans[-1][1] = token.end
        else:
            spans.append([token.start, token.end])
    return [sentence.text[start:end].strip() for start, end in spans]
