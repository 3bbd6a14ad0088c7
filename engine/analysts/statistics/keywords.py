"""A request's words as a search engine wants them."""

import re

from engine.analysts.statistics.language import function_words, written_in
from engine.analysts.statistics.names import WORD
from engine.reading.cues import cue
from engine.reading.words import UNSPACED, UNSPACED_RUN, fold, stop_words

PIECE = re.compile(rf"[{UNSPACED}々]+|{WORD.pattern}")


def keywords(text: str) -> list[str]:
    """The content words, as written and in order. Unspaced scripts are cut at their particles."""
    language = written_in(text)
    skipped = stop_words() | set(function_words(language))
    found: list[str] = []
    for piece in PIECE.findall(text):
        if UNSPACED_RUN.match(piece):
            between = re.compile("[ぁ-ゖ]+|[何誰]") if language == "ja" else cue("particle")
            found += (word for word in between.split(piece) if len(word) > 1)
        elif (word := re.sub(r"['’]s$", "", piece)).lower() not in skipped or (word.isupper() and len(word) > 1):
            found.append(word)
    return unique([word for word in found if not cue("light").fullmatch(word)])


def unique(words: list[str]) -> list[str]:
    first: dict[str, str] = {}
    for word in words:
        first.setdefault(fold(word), word)
    return [word for word in first.values() if word]


def query_of(*parts: str, most: int = 12) -> str:
    """The parts joined, with no word twice."""
    return " ".join(unique(" ".join(parts).split())[:most])
