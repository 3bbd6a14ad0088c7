"""A comparison that its own figures, or those of its premises, deny."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from engine.assets import asset_table
from engine.support.figures.figure import Figure
from engine.support.figures.units import CURRENCIES
from engine.support.lexicon import group, listed
from engine.support.plain_errors import MOST_SENTENCES
from engine.support.words import Token, Wording, read_all
from engine.text.evidence import Evidence

COMPARISONS = asset_table("words/support/inference.toml")
JOINERS = ("and", "but", ";")

Measure = tuple[Decimal, str]  # An amount, and how it was written.
Kind = tuple[str, frozenset[str]]  # Its unit and period: dollars a month compare only with dollars a month.


def false_comparison(sentence: Wording, premises: Sequence[Evidence]) -> str:
    for sign, direction in () if sentence.cued("negation") else ((1, "greater"), (-1, "smaller")):
        for found in filter(None, (re.search(pattern, sentence.text) for pattern in COMPARISONS[direction])):
            left, right = (
                [token for token in sentence.tokens if found.start(side) <= token.start < found.end(side)]
                for side in ("left", "right")
            )
            ours, theirs = measures(left, right, premises), measures(right, left, premises)
            if len(kinds := ours.keys() & theirs.keys()) != 1:
                continue
            kind = kinds.pop()
            stated = all(any(token.value for token in side) for side in (left, right))
            if (stated or measures_it(found["by"], kind[0])) and (ours[kind][0] - theirs[kind][0]) * sign <= 0:
                return f"“{found['by']}” does not hold of {ours[kind][1]} and {theirs[kind][1]}"
    return ""


def measures_it(comparative: str, unit: str) -> bool:
    """Whether figures that only the premises give are the ones that the comparison is about."""
    kind = "money" if unit in CURRENCIES.values() else unit or "count"
    return comparative in listed(COMPARISONS["measured"].get(kind, ""))


def measures(side: list[Token], other: list[Token], premises: Sequence[Evidence]) -> dict[Kind, Measure]:
    """The one figure of each kind that a side of a comparison states, or else that the premises give for its name."""
    by_kind: dict[Kind, set[Measure]] = {}
    for tokens in [side] if any(map(is_comparable, side)) else said_of(side, other, premises):
        periods = group("periods").intersection(token.key for token in tokens)
        for token in filter(is_comparable, tokens):
            if isinstance(token.value, Figure):
                by_kind.setdefault((token.value.unit, periods), set()).add((token.value.amount, token.text))
    return {kind: min(found) for kind, found in by_kind.items() if len({amount for amount, _ in found}) == 1}


def said_of(side: list[Token], other: list[Token], premises: Sequence[Evidence]) -> Iterator[list[Token]]:
    """The clauses of the premises that name this side and not the other."""
    names, rivals = ({t.key for t in each if t.kind == "word" and t.text[0].isupper()} for each in (side, other))
    for sentence in read_all(*(each.quote for each in premises))[:MOST_SENTENCES]:
        clauses: list[list[Token]] = [[]]
        for token in sentence.tokens:
            clauses += [[]] * (token.key in JOINERS)
            clauses[-1].append(token)
        for clause in clauses:
            if (keys := {token.key for token in clause}) & names and not keys & rivals:
                yield clause


def is_comparable(token: Token) -> bool:
    figure = token.value
    if not isinstance(figure, Figure) or figure.value is None:
        return False
    return not (figure.label or figure.casual or figure.unit in ("times", "points"))
