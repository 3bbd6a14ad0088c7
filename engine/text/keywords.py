"""A request's words as a search engine wants them."""

import re
from functools import cache
from itertools import accumulate

from engine.assets import asset_table
from engine.text.cues import cue, cue_source, has
from engine.text.language import function_words, written_in
from engine.text.names import WORD
from engine.text.words import UNSPACED, UNSPACED_RUN, fold, stop_words, word_count

PIECE = re.compile(rf"[{UNSPACED}々]+|{WORD.pattern}")


def keywords(text: str) -> list[str]:
    """The content words, as written and in order. Unspaced scripts are cut at their particles."""
    language = written_in(text)
    skipped = stop_words() | set(function_words(language))
    found: list[str] = []
    for piece in PIECE.findall(text):
        if UNSPACED_RUN.match(piece):
            found += _japanese(piece) if language == "ja" else _chinese(piece)
        elif (word := re.sub(r"['’]s$", "", piece)).lower() not in skipped or (word.isupper() and len(word) > 1):
            found.append(word)
    return unique([word for word in found if not cue("light").fullmatch(word)])


def search_words(text: str, most: int = 12) -> str:
    """Any text as a query: its first keywords, or its first words if it has none."""
    return " ".join((keywords(text) or text.split())[:most])[:200]


def asks_for_all(question: str) -> bool:
    """Whether it asks about some documents as a whole, and names no subject: "Summarise these documents"."""
    return has("whole_documents", question) and not keywords(cue("whole_documents").sub(" ", question))


def exclusions_in(text: str) -> tuple[str, list[str]]:
    """The text without its orders to leave something out, and what they name."""
    named = [found["what"].strip() for found in exclusion().finditer(text)]
    rest = exclusion().sub(lambda found: found["end"] if found["comma"] else " ", text).strip()
    return rest, [
        re.sub(r"(?i)^(?:the|an?|any|all) ", "", name) for each in named for name in re.split(" or | and ", each)
    ]


@cache
def exclusion() -> re.Pattern[str]:
    start = r"(?:^|(?<=[.?!\n。？])|(?P<comma>[,;(]))\s*(?:(?:but|and|please) )*"
    return re.compile(rf"{start}{cue_source('leave_out')} (?P<what>[^.,;?!()\n]+)\)?(?P<end>[.?!]?)", re.IGNORECASE)


def _chinese(run: str) -> list[str]:
    """Cuts Chinese into words at its particles. Two characters are one word, whatever they are."""
    particle = cue("particle")
    return [run] if len(run) == 2 and not particle.fullmatch(run) else [w for w in particle.split(run) if len(w) > 1]


def _japanese(run: str) -> list[str]:
    """The content words of Japanese. A lone kanji counts only if a particle follows; otherwise it is a verb's stem."""
    return re.findall(r"[^ぁ-ゖ何誰]{2,}|[^ぁ-ゖ何誰](?=[のはをにがとで]|$)", run)


def unique(words: list[str]) -> list[str]:
    first: dict[str, str] = {}
    for word in words:
        first.setdefault(fold(word), word)
    return [word for word in first.values() if word]


def query_of(*parts: str, most: int = 12) -> str:
    """The parts joined, with no word twice, up to about `most` words."""
    words = unique(" ".join(parts).split())
    # In an unspaced script, a word may stand inside another.
    words = [word for word in words if word.isascii() or not any(word in other != word for other in words)]
    sizes = accumulate(max(1, word_count(word) * 0.6) for word in words)
    return " ".join(word for n, (word, size) in enumerate(zip(words, sizes, strict=True)) if size <= most or n < 2)


@cache
def revising_cue(name: str) -> re.Pattern[str]:
    """The named pattern from the word lists for instructions and follow-up questions."""
    return re.compile(asset_table("words/revising.toml")[name], re.IGNORECASE)


def topic_of(instruction: str) -> str:
    return " ".join(keywords(revising_cue("orders").sub(" ", re.sub(r"\[[\d\s,-]+\]", " ", instruction))))
