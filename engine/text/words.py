"""Text as the terms that ranking and matching compare."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import chain

import Stemmer

from engine.assets import asset_text
from store import fulltext

UNSPACED, UNSPACED_RUN = fulltext.UNSPACED, fulltext.UNSPACED_RUN
TOKEN = re.compile(rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+")
LATIN_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")


@cache
def stop_words() -> frozenset[str]:
    return frozenset(asset_text("words/stop.txt").split())


def fold(text: str) -> str:
    """Lower case, with full-width forms, ligatures and Latin accents made plain."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())))


@lru_cache(maxsize=50_000)
def stem(word: str, language: str = "en") -> str:
    """A word's stem by its language's rules; the word itself in a language that has none."""
    try:
        return str(Stemmer.Stemmer(language).stemWord(word))  # A stemmer holds state, so threads cannot share one.
    except KeyError:
        return word


def terms(text: str) -> list[str]:
    """Stems of the content words; unspaced scripts give overlapping pairs of characters."""
    return [term for token in TOKEN.findall(fold(text)) for term in _terms_of(token)]


@lru_cache(maxsize=50_000)
def _terms_of(token: str) -> tuple[str, ...]:
    if UNSPACED_RUN.match(token):
        return tuple(fulltext.pairs(token))
    return () if token in stop_words() else (stem(token),)


@lru_cache(maxsize=50_000)
def root(term: str) -> str:
    """A term without the ending of a doer, so that "writer" meets "writing" and "director" "directed"."""
    return stem(term[:-2] + "ing") if len(term) > 5 and term.endswith(("er", "or")) else term


def roots(text: str) -> list[str]:
    return list(chain.from_iterable(map(_roots_of, TOKEN.findall(fold(text)))))


@lru_cache(maxsize=50_000)
def _roots_of(token: str) -> tuple[str, ...]:
    return tuple(map(root, _terms_of(token)))


def word_count(text: str) -> int:
    """Two characters of an unspaced script count as a word."""
    if text.isascii():
        return len(text.split())
    unspaced = sum(map(len, UNSPACED_RUN.findall(text)))
    return len(UNSPACED_RUN.sub(" ", text).split()) + unspaced // 2


def stems_to_find(query: str) -> list[str]:
    """The query's stems, longest first, cut so that words start with them: the stem of "query" is "queri"."""
    return sorted({term.removesuffix("i") or term for term in terms(query)}, key=lambda stem: (-len(stem), stem))


def share_of(words: str, text: str) -> float:
    """The share of the words that the text has, in any form. None is had if there are none."""
    wanted = set(roots(words))
    return len(wanted.intersection(roots(text))) / max(1, len(wanted))
