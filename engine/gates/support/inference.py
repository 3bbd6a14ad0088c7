"""A conclusion need not be in its premises, but may add no fact to them and deny none."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from engine.assets import asset_table
from engine.gates.evidence import Support
from engine.gates.support.alignment import Match
from engine.gates.support.binding import binding_faults
from engine.gates.support.clauses import Sentence, is_verb, read
from engine.gates.support.facts import unknown_facts
from engine.gates.support.figures import CURRENCIES, Figure
from engine.gates.support.lexicon import lexicon, listed
from engine.gates.support.names import may_be_name, name_faults
from engine.gates.support.parts import parts_of
from engine.gates.support.quantities import paired_figure_faults
from engine.gates.support.quotes import Quoted, stocks_of
from engine.gates.support.stance import direction_faults, negation_faults
from engine.gates.support.statement import matches
from engine.gates.support.tokens import Token, plain
from engine.gates.support.verdicts import unclear, unsupported, worst

CUES = asset_table("words/support/inference.toml")
SUBJECTIVE = re.compile("|".join(listed(CUES["subjective"])), re.IGNORECASE)
PROBABILITY = re.compile(r"(?:\d{1,3} ?(?:-|to|~|〜) ?)?\d{1,3}(?:\.\d)? ?(?:%|percent)(?! of)|\b0\.\d{1,2}\b")
CHANCE = re.compile("|".join(listed(CUES["chance"])), re.IGNORECASE)
DENIALS = (negation_faults, direction_faults, binding_faults, paired_figure_faults, name_faults)
NEAR = 60  # Characters between a probability and the word that says it is one.


def inference_fault(statement: str, sources: Sequence[Quoted]) -> Support | None:
    sentences = read(without_guesses(plain(statement)))
    if new := unknown_facts(sentences, stocks_of(sources)):
        return unsupported(f"“{new[0]}” is in none of its premises")
    short = [sentence for sentence in sentences if not sentence.too_long]
    checks = (contradictions, false_comparisons, possible_names)
    return worst(fault for sentence in short for check in checks for fault in check(sentence, sources))


def without_guesses(statement: str) -> str:
    if not SUBJECTIVE.search(statement):
        return statement
    return PROBABILITY.sub(
        lambda found: "" if CHANCE.search(statement, max(0, found.start() - NEAR), found.end() + NEAR) else found[0],
        statement,
    )


def contradictions(sentence: Sentence, sources: Sequence[Quoted]) -> Iterator[Support]:
    if any(cue.kind == "condition" for cue in sentence.cues):
        return
    for part in parts_of(sentence):
        found = matches(part, [source for source in sources if source.language == sentence.language])
        closest = [match for match in found if len(match.missing) == len(found[0].missing) <= 1 < len(match.pairs)]
        faults = [worst(fault for check in DENIALS for fault in check(match)) for match in closest]
        # A word that only another premise has, such as the other option's name, makes it about something else.
        own = [fault for match, fault in zip(closest, faults, strict=True) if fault and is_about_the_same(match)]
        if own and all(fault and fault.verdict == "unsupported" for fault in faults):
            yield unsupported(f"it contradicts a premise: {own[0].reason}")


def is_about_the_same(match: Match) -> bool:
    return all(word.value or word.key in match.words.opposed or word in match.source.frame for word in match.missing)


def possible_names(sentence: Sentence, sources: Sequence[Quoted]) -> Iterator[Support]:
    """The first word has a capital whether or not it is a name."""
    if sentence.language != "en" or len(sentence.words) < 2:
        return
    first, second = sentence.words[:2]
    subject = (
        sentence.text.startswith(first.text)
        and second.segment == first.segment
        and (second.auxiliary or is_verb(second))
    )
    if subject and may_be_name(first) and not any(first in source for source in sources):
        yield unclear(f"“{first.text}” may be a name, and is in none of its premises")


def false_comparisons(sentence: Sentence, sources: Sequence[Quoted]) -> Iterator[Support]:
    text = sentence.text
    for sign, kind in ((1, "greater"), (-1, "smaller")):
        for pattern in CUES[kind]:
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
    return comparative in listed(CUES["measured"].get("money" if unit in CURRENCIES.values() else unit or "count", ""))


def measures(side: list[Token], other: list[Token], sources: Sequence[Quoted]) -> dict[str, tuple[Decimal, str]]:
    """By unit, the one figure that a side of a comparison states, or else that the premises give for its name."""
    figures = [word for word in side if is_measure(word)]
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
                            Token("figure", periods, word.text, word.value) for word in part.words if is_measure(word)
                        ]
    else:
        periods = "".join(sorted({word.key for word in side} & lexicon("en").groups["periods"]))
        figures = [Token("figure", periods, word.text, word.value) for word in figures]
    by_unit: dict[str, set[tuple[Decimal, str]]] = {}
    for word in figures:
        if isinstance(word.value, Figure):
            by_unit.setdefault(f"{word.value.unit}|{word.key}", set()).add((word.value.amount, word.text))
    return {unit: min(found) for unit, found in by_unit.items() if len({amount for amount, _ in found}) == 1}


def is_measure(word: Token) -> bool:
    figure = word.value
    return (
        isinstance(figure, Figure)
        and figure.value is not None
        and not figure.label
        and not figure.casual
        and figure.unit not in ("times", "points")
    )
