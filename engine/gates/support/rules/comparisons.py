"""A comparison that its own figures, or those of its premises, deny."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from engine.assets import asset_table
from engine.gates.evidence import Support
from engine.gates.support.faults import unsupported
from engine.gates.support.figures.figure import Figure
from engine.gates.support.figures.units import CURRENCIES
from engine.gates.support.grammar.parts import parts_of
from engine.gates.support.grammar.sentences import Sentence, read
from engine.gates.support.grammar.tokens import Token
from engine.gates.support.lexicon import lexicon, listed
from engine.gates.support.matching.quotes import Quoted

COMPARISONS = asset_table("words/support/inference.toml")


def false_comparisons(sentence: Sentence, sources: Sequence[Quoted]) -> Iterator[Support]:
    text = sentence.text
    for sign, kind in ((1, "greater"), (-1, "smaller")):
        for pattern in COMPARISONS[kind]:
            if (found := re.search(pattern, text)) and not any(cue.kind == "negation" for cue in sentence.cues):
                sides = [[word for side in read(found[name]) for word in side.words] for name in ("left", "right")]
                ours, theirs = (measures(side, other, sources) for side, other in (sides, sides[::-1]))
                units = [unit for unit in ours if unit in theirs]
                stated = all(any(word.value for word in side) for side in sides)
                if len(units) == 1 and (stated or measures_it(found["by"], units[0])):
                    (left, left_text), (right, right_text) = ours[units[0]], theirs[units[0]]
                    if (left - right) * sign <= 0:
                        yield unsupported(f"“{found['by']}” does not hold of {left_text} and {right_text}")


def measures_it(comparative: str, unit: str) -> bool:
    """Whether figures that only the premises give are the ones that the comparison is about."""
    unit = unit.partition("|")[0]
    return comparative in listed(
        COMPARISONS["measured"].get("money" if unit in CURRENCIES.values() else unit or "count", "")
    )


def measures(side: list[Token], other: list[Token], sources: Sequence[Quoted]) -> dict[str, tuple[Decimal, str]]:
    """By unit, the one figure that a side of a comparison states, or else that the premises give for its name."""
    figures = [word for word in side if is_comparable(word)]
    if not figures:
        rivals = {word.key for word in other}
        names = {word.key for word in side if word.text[0].isupper() and word.key not in rivals}
        for source in sources:
            for sentence in source.quote.sentences[:20]:
                for part in parts_of(sentence):
                    keys = {word.key for word in part.words}
                    if keys & names and not any(word.key in keys for word in other if word.text[0].isupper()):
                        periods = "".join(sorted(keys & lexicon(sentence.language).groups["periods"]))
                        figures += [
                            Token("figure", periods, word.text, word.value)
                            for word in part.words
                            if is_comparable(word)
                        ]
    else:
        periods = "".join(sorted({word.key for word in side} & lexicon("en").groups["periods"]))
        figures = [Token("figure", periods, word.text, word.value) for word in figures]
    by_unit: dict[str, set[tuple[Decimal, str]]] = {}
    for word in figures:
        if isinstance(word.value, Figure):
            by_unit.setdefault(f"{word.value.unit}|{word.key}", set()).add((word.value.amount, word.text))
    return {unit: min(found) for unit, found in by_unit.items() if len({amount for amount, _ in found}) == 1}


def is_comparable(word: Token) -> bool:
    figure = word.value
    return (
        isinstance(figure, Figure)
        and figure.value is not None
        and not figure.label
        and not figure.casual
        and figure.unit not in ("times", "points")
    )
