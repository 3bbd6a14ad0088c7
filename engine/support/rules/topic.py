"""Whether the quotes are about something else altogether."""

from collections.abc import Sequence

from engine.support.grammar.sentences import ParsedSentence, read
from engine.support.lexicon import lexicon
from engine.support.matching.quotes import Quoted, stocks_of

FEWEST_WORDS = 2  # One word may be a fair summary: "Fast".
LONGEST_PHRASE = 3  # English of more words than this has a function word.
ROOT = 5  # Words that begin with so many of the same letters may be akin.


def is_off_topic(statement: str, headers: Sequence[str], sources: Sequence[Quoted]) -> bool:
    """They are in one language, and no word of the statement or its headers is in the quotes or their context."""
    said = [sentence for text in (statement, *headers) for sentence in read(text)]
    stocks = stocks_of(sources)
    if not said or not all(source.language == said[0].language for source in sources):
        return False
    known = lexicon(said[0].language)
    words = [word for sentence in said for word in sentence.words if word.key not in known.groups["light"]]
    if len(words) < FEWEST_WORDS or any(word in found for word in words for found in stocks):
        return False
    roots = {key[:ROOT] for found in stocks for key in found.places}
    keys = (key for word in words for key in (word.key, *known.kin.get(word.key, ())))
    if any(key[:ROOT] in roots for key in keys) or any(word.value for word in words):
        return False
    return shows_its_language(said) and all(shows_its_language(source.quote.sentences) for source in sources)


def shows_its_language(sentences: Sequence[ParsedSentence]) -> bool:
    """If not, it may be a translation: any unlisted language in plain Latin letters is read as English."""
    words = [word for sentence in sentences for word in sentence.words]
    if not words or sentences[0].language != "en":
        return bool(words) and sentences[0].language != "other"
    if any(word.text.islower() and not word.text.isascii() for word in words):
        return False
    return len(words) <= LONGEST_PHRASE or any(word.lead or word.role for word in words)
