"""A comparison that its own figures, or those of its premises, deny."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from engine.assets import asset_table
from engine.support.faults import unsupported
from engine.support.figures.figure import Figure
from engine.support.figures.units import CURRENCIES
from engine.support.grammar.parts import parts_of
from engine.support.grammar.sentences import ParsedSentence, words_of
from engine.support.grammar.tokens import Token
from engine.support.lexicon import Lexicon, lexicon, listed
from engine.support.matching.quotes import MOST_SENTENCES, Quoted
from engine.text.evidence import Support

COMPARISONS = asset_table("words/support/inference.toml")


Measure = tuple[Decimal, str]  # An amount, and how it was written.
Kind = tuple[str, frozenset[str]]  # Its unit and period: dollars a month compare only with dollars a month.


def false_comparisons(sentence: ParsedSentence, sources: Sequence[Quoted]) -> Iterator[Support]:
    if any(cue.kind == "negation" for cue in sentence.cues):
        return
    for sign, direction in ((1, "greater"), (-1, "smaller")):
        for found in filter(None, (re.search(pattern, sentence.text) for pattern in COMPARISONS[direction])):
            left, right = words_of(found["left"]), words_of(found["right"])
            ours, theirs = measures(left, right, sources), measures(right, left, sources)
            if len(kinds := ours.keys() & theirs.keys()) != 1:
                continue
            kind = kinds.pop()
            stated = all(any(word.value for word in side) for side in (left, right))
            if (stated or measures_it(found["by"], kind[0])) and (ours[kind][0] - theirs[kind][0]) * sign <= 0:
                yield unsupported(f"“{found['by']}” does not hold of {ours[kind][1]} and {theirs[kind][1]}")


def measures_it(comparative: str, unit: str) -> bool:
    """Whether figures that only the premises give are the ones that the comparison is about."""
    return comparative in listed(
        COMPARISONS["measured"].get("money" if unit in CURRENCIES.values() else unit or "count", "")
    )


def measures(side: list[Token], other: list[Token], sources: Sequence[Quoted]) -> dict[Kind, Measure]:
    """The one figure of each kind that a side of a comparison states, or else that the premises give for its name."""
    passages = [(side, lexicon("en"))] if any(map(is_comparable, side)) else said_of(side, other, sources)
    by_kind: dict[Kind, set[Measure]] = {}
    for words, known in passages:
        periods = known.groups["periods"].intersection(word.key for word in words)
        for word in filter(is_comparable, words):
            if isinstance(word.value, Figure):
                by_kind.setdefault((word.value.unit, periods), set()).add((word.value.amount, word.text))
    return {kind: min(found) for kind, found in by_kind.items() if len({amount for amount, _ in found}) == 1}


def said_of(side: list[Token], other: list[Token], sources: Sequence[Quoted]) -> list[tuple[list[Token], Lexicon]]:
    """The clauses of the premises that name this side and not the other."""
    rivals = {word.key for word in other if word.text[0].isupper()}
    names = {word.key for word in side if word.text[0].isupper()} - {word.key for word in other}
    return [
        (list(part.words), lexicon(sentence.language))
        for source in sources
        for sentence in source.quote.sentences[:MOST_SENTENCES]
        for part in parts_of(sentence)
        if (keys := {word.key for word in part.words}) & names and not keys & rivals
    ]


def is_comparable(word: Token) -> bool:
    figure = word.value
    return (
        isinstance(figure, Figure)
        and figure.value is not None
        and not figure.label
        and not figure.casual
        and figure.unit not in ("times", "points")
    )
