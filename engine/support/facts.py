"""The figures and names that a text brings in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import chain

from msgspec.structs import replace as changed

from engine.support.figures.figure import Figure
from engine.support.figures.fit import Fit, fit
from engine.support.figures.numerals import HAN_LARGE
from engine.support.lexicon import figure_table, group, listed
from engine.support.words import Token, Wording, read, read_all, spelled_out
from engine.text.evidence import Evidence

SENTENCE_AT_LINE_END = re.compile(r"(?<=[.!?。])\r?\n")
IMPLIED = {Decimal(value): listed(words) for value, words in figure_table("implied").items()}
IN_SCALE = re.compile(r"(?i)(?:\bin |\(\W{0,4})(thousand|million|billion)s?\b|(?:単位|单位)[:：]?(千|百万|[万億亿])")
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "千": 10**3, "百万": 10**6} | HAN_LARGE
MOST_FIGURES = 60  # That one figure is compared with, besides its equals. It keeps the time linear.


@dataclass(frozen=True, slots=True)
class Stock:
    """The words and figures of some sentences."""

    keys: frozenset[str]
    figures: tuple[Token, ...]
    values: frozenset[object]
    text: str

    @classmethod
    def of(cls, sentences: Sequence[Wording]) -> "Stock":
        figures = tuple(figure for sentence in sentences for figure in sentence.figures)
        keys = frozenset(chain.from_iterable(sentence.keys for sentence in sentences))
        text = " ".join(sentence.text for sentence in sentences).lower()
        return cls(keys, figures[:MOST_FIGURES], frozenset(figure.value for figure in figures), text)

    def best_fit(self, figure: Token) -> Fit:
        return Fit.SAME if figure.value in self.values else best_fit(figure, self.figures)

    def implies(self, token: Token) -> bool:
        """As "twice" does 2, and "the 2020s" 2020."""
        figure = token.value
        if not isinstance(figure, Figure) or figure.value is None or figure.unit not in ("", "times"):
            return False
        forms = [f"{figure.digits}s"] if figure.year else IMPLIED.get(figure.value, [])
        return any(form in self.text and re.search(rf"(?<![a-z]){form}(?![a-z])", self.text) for form in forms)


def fit_of(said: Token, quoted: Token) -> Fit:
    return fit(said.value, quoted.value) if said.value and quoted.value else Fit.NONE


def best_fit(figure: Token, others: Iterable[Token]) -> Fit:
    return max((fit_of(figure, other) for other in others), default=Fit.NONE)


def is_casual(token: Token) -> bool:
    return isinstance(token.value, Figure) and token.value.casual


def in_context(evidence: Sequence[Evidence]) -> Stock:
    texts = (text for each in evidence for text in (each.quote, each.before, each.date, *each.frame))
    known = Stock.of(read_all(*texts))
    scaled = [figure for each in evidence for figure in with_heading_scale(each)][:MOST_FIGURES]
    return replace(known, figures=(*known.figures, *scaled)) if scaled else known


def with_heading_scale(evidence: Evidence) -> Iterator[Token]:
    """A quote's figures as they read under a caption such as "(in millions)"."""
    if caption := IN_SCALE.search(" ".join((evidence.quote, evidence.before, *evidence.frame))):
        scale = Decimal(SCALES[(caption[1] or caption[2]).lower()])
        for token in (token for sentence in read(evidence.quote) for token in sentence.figures):
            if isinstance(figure := token.value, Figure) and figure.value and figure.scale == 1:
                yield changed(token, value=changed(figure, value=figure.value * scale, scale=scale, label=False))


def new_facts(text: str, known: str) -> list[str]:
    """The figures and names in `text` that `known` lacks."""
    stock, sentences = known_stock(known), read(text)
    found = (fact for each in sentences for fact in (*new_names(each, stock), *new_figures(each, stock)))
    return list(dict.fromkeys(found))


@lru_cache(maxsize=8)
def known_stock(known: str) -> Stock:
    """In short pieces, whose readings are cached too. A line may be a title, or wrapped in the middle of a figure."""
    return Stock.of(read_all(*dict.fromkeys((*known.splitlines(), *SENTENCE_AT_LINE_END.split(known)))))


def new_figures(sentence: Wording, stock: Stock) -> list[str]:
    """A small count in words is none: "the two options"."""
    new = (each for each in sentence.figures if stock.best_fit(each) < Fit.FIRMER)
    return [each.text.strip() for each in new if not is_casual(each) and not stock.implies(each)]


def new_names(sentence: Wording, stock: Stock) -> list[str]:
    """Each whole, if any word of it is new."""
    common, words = group("common"), sentence.words
    # The first word has its capital anyway, and counts as a name only before another or as an owner.
    opens = sentence.language == "en" and re.match(r"[A-Z]\w+(?:'s| [A-Z])", sentence.text)
    names = [word for word in words if word.name or (opens and not word.start and word.key not in common)]
    new = {word.text for word in names if word.key not in stock.keys and word.key not in common}
    return [name for name in spelled_out(sentence, names) if any(word in name for word in new)] if new else []
