"""A quote and its context, read and indexed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from itertools import chain

from engine.support.figures.fit import Fit, fit
from engine.support.grammar.sentences import ParsedSentence, read
from engine.support.grammar.tokens import Token
from engine.support.lexicon import Language
from engine.text.evidence import Evidence
from engine.text.words import fold

# Bounds on the work for each word of a statement, which keep the time linear.
MOST_PLACES = 40
MOST_FIGURES = 60
MOST_SENTENCES = 20


@dataclass(frozen=True, slots=True, eq=False)
class Stock:
    """The words and figures of some sentences."""

    sentences: tuple[ParsedSentence, ...]
    places: dict[str, list[tuple[ParsedSentence, Token]]]
    figures: tuple[Token, ...]

    def __contains__(self, token: Token) -> bool:
        if token.value:
            return self.best_fit(token)[0] >= Fit.FOLLOWS
        return any(same_word(token, other) for _, other in self.places.get(token.key, ()))

    def best_fit(self, token: Token) -> tuple[Fit, Token | None]:
        best: tuple[Fit, Token | None] = (Fit.NONE, None)
        for other in chain((other for _, other in self.places.get(token.key, ())), self.figures[:MOST_FIGURES]):
            if token.value and other.value and (found := fit(token.value, other.value)) > best[0]:
                best = (found, other)
                if found == Fit.SAME:
                    break
        return best

    def closest(self, words: tuple[Token, ...], count: int) -> list[ParsedSentence]:
        """A word counts for less, the more sentences have it."""
        shared: dict[ParsedSentence, float] = defaultdict(float)
        for key in dict.fromkeys(word.key for word in words):
            having = dict.fromkeys(sentence for sentence, _ in self.places.get(key, ()))
            for sentence in having:
                shared[sentence] += 1 / len(having)
        return nlargest(count, shared, key=shared.__getitem__) or list(self.sentences[:1])


def stock(sentences: tuple[ParsedSentence, ...]) -> Stock:
    places: dict[str, list[tuple[ParsedSentence, Token]]] = {}
    for sentence in sentences:
        for word in sentence.words:
            if (found := places.get(word.key)) is None:
                places[word.key] = [(sentence, word)]
            elif len(found) < MOST_PLACES:
                found.append((sentence, word))
    return Stock(sentences, places, tuple([word for sentence in sentences for word in sentence.words if word.value]))


def same_word(one: Token, other: Token) -> bool:
    """Names are not inflected: "Universal" is not "University", though they have one stem."""
    if one.key != other.key:
        return False
    if one.name != other.name and (one if one.name else other).text.istitle():
        return one.text[:3].lower() == other.text[:3].lower() or not one.text.isascii()  # "Death Valley" did not die.
    if not (one.name and other.name) or " " in one.key:
        return True
    return fold(one.text).removesuffix("s") == fold(other.text).removesuffix("s")


@dataclass(frozen=True, slots=True, eq=False)
class Quoted:
    quote: Stock
    before: Stock
    frame: Stock
    lead_in: int  # So many words at the start of the first sentence are those of the line that opens its list.
    language: Language

    def __contains__(self, token: Token) -> bool:
        return token in self.quote or token in self.before or token in self.frame


def stocks_of(sources: Sequence[Quoted]) -> list[Stock]:
    return [part for source in sources for part in (source.quote, source.before, source.frame)]


def sentences_of(stocks: Sequence[Stock]) -> list[ParsedSentence]:
    return [sentence for found in stocks for sentence in found.sentences[:MOST_SENTENCES] if not sentence.too_long]


def opens_list(line: ParsedSentence, item: ParsedSentence) -> bool:
    """An item means little without such a line: "SQLite does not support:". "Or perhaps:" says nothing of it."""
    telling = bool(line.words) or any(cue.kind == "negation" for cue in line.cues)
    return telling and line.text.endswith(":") and not item.row and line.language == item.language


@lru_cache(maxsize=1024)
def quoted(evidence: Evidence) -> Quoted:
    before, sentences, lead_in = read(evidence.before), read(evidence.quote), 0
    if before and sentences and opens_list(before[-1], sentences[0]):
        joined = read(f"{before[-1].text} {evidence.quote}")
        if joined[0].text.startswith(before[-1].text) and len(joined[0].words) > len(before[-1].words):
            sentences, lead_in = joined, len(before[-1].words)
    frame = tuple(sentence for line in evidence.frame for sentence in read(line))
    return Quoted(stock(sentences), stock(before), stock(frame), lead_in, sentences[0].language if sentences else "en")
