"""A statement's figures and dates must be in its quotes, in whatever language they are retold."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

from engine.support.faults import disagreement, unclear
from engine.support.figures.figure import Figure
from engine.support.figures.fit import Fit, comparable, fit
from engine.support.grammar.sentences import ParsedSentence
from engine.support.grammar.tokens import Token
from engine.support.lexicon import figure_table, lexicon, listed
from engine.support.matching.match import Match
from engine.support.matching.quotes import MOST_FIGURES, Quoted, Stock, sentences_of, stocks_of
from engine.text.evidence import Support

IMPLIED = {Decimal(value): listed(words) for value, words in figure_table("implied").items()}


def differs(word: Token, other: Token, *, certain: bool) -> Support:
    return disagreement(f"the quote has “{other.text}”, not “{word.text}”", certain=certain)


def figure_faults(sentence: ParsedSentence, sources: Sequence[Quoted]) -> Iterator[Support]:
    """Against all the quotes at once: what none of them has, no paraphrase can explain."""
    stocks = stocks_of(sources)
    exact = any(cue.key == "exactly" for cue in sentence.cues)
    for word in (word for word in sentence.words if word.value):
        best, other = max((found.best_fit(word) for found in stocks), key=lambda found: found[0])
        if not other or best == Fit.NONE:
            yield from absence(word, sentence, sources)
        elif best in (Fit.OTHER_UNIT, Fit.OTHER_BOUND) and not is_casual(word):
            yield differs(word, other, certain=best == Fit.OTHER_UNIT or not is_turned(sentence, sources))
        elif best == Fit.FIRMER:
            yield differs(
                word, other, certain=exact or not (is_turned(sentence, sources) or is_softened(sentence, other))
            )
        elif best == Fit.LOOSE and exact and other.key != word.key:
            yield differs(word, other, certain=True)


def absence(word: Token, sentence: ParsedSentence, sources: Sequence[Quoted]) -> Iterator[Support]:
    if is_implied(word, stocks_of(sources)) and not counts_differ(word, sentence, sources):
        return
    rivals = rivals_of(word, [source.quote for source in sources])
    # "1日" may only translate "a day".
    period = isinstance(word.value, Figure) and word.value.value == 1 and word.value.unit in ("time", "months")
    certain = counts_differ(word, sentence, sources) if is_casual(word) else bool(rivals) or not period
    if len(rivals) == 1:
        yield differs(word, rivals[0], certain=certain)
    else:
        yield disagreement(f"“{word.text}” is not in the quote", certain=certain)


def rivals_of(word: Token, stocks: Sequence[Stock]) -> list[Token]:
    return [other for found in stocks for other in found.figures[:MOST_FIGURES] if are_of_a_kind(word, other)]


def are_of_a_kind(word: Token, other: Token) -> bool:
    return bool(word.value and other.value and comparable(word.value, other.value))


def is_casual(word: Token) -> bool:
    return isinstance(word.value, Figure) and word.value.casual


def is_turned(sentence: ParsedSentence, sources: Sequence[Quoted]) -> bool:
    """A negation may turn a bound round: "cannot exceed 64" is "at most 64"."""
    sentences = (sentence, *sentences_of([source.quote for source in sources]))
    return any(cue.kind in ("negation", "condition") for each in sentences for cue in each.cues)


def is_softened(sentence: ParsedSentence, quoted: Token) -> bool:
    """Another word may stand for the quote's bound: "the limit is 64", "can take 64", "since version 3"."""
    version = isinstance(quoted.value, Figure) and (quoted.value.label or bool(quoted.value.year))
    limits = lexicon(sentence.language).groups["limits"]
    return version or any(cue.kind == "hedge" for cue in sentence.cues) or any(w.key in limits for w in sentence.words)


def is_implied(word: Token, stocks: Sequence[Stock]) -> bool:
    """As 2 is by "twice", 2020 by "the 2020s", and 25% by "one in four"."""
    figure, sentences = word.value, sentences_of(stocks)
    if not isinstance(figure, Figure) or figure.value is None:
        return False
    if figure.unit == "percent" and 0 < figure.value < 100:
        return any(round(share) == round(figure.value) for sentence in sentences for share in shares(sentence))
    forms = [f"{figure.digits}s"] if figure.year else IMPLIED.get(figure.value, [])
    # Words as small as "a" and "no" stand for a number only where the quote gives no other.
    forms = [form for form in forms if len(form) > 2 or not form.isascii() or not rivals_of(word, stocks)]
    texts = [sentence.text.lower() for sentence in sentences]
    return any(form in text and re.search(rf"(?<![a-z]){form}(?![a-z])", text) for form in forms for text in texts)


def shares(sentence: ParsedSentence) -> list[Decimal]:
    counts = [word.value.amount if isinstance(word.value, Figure) else Decimal(0) for word in sentence.words]
    return [100 * part / whole for part, whole in pairwise(counts) if 0 < part < whole]


def counts_differ(word: Token, sentence: ParsedSentence, sources: Sequence[Quoted]) -> bool:
    """The quotes count the same thing, once, and get another number."""
    counted = sentence.words[word.at + 1 : word.at + 2]
    if not counted or counted[0].lead or is_turned(sentence, sources):
        return False
    places = [place for source in sources for place in source.quote.places.get(counted[0].key, ())]
    return len(places) == 1 and any(
        other.at and not other.lead and are_of_a_kind(word, quoted.words[other.at - 1]) for quoted, other in places
    )


def paired_figure_faults(match: Match) -> Iterator[Support]:
    """Against one sentence: another figure stands in its place, or its partner says less."""
    for word in (word for word in match.missing if word.value):
        for other in (other for other in match.in_place_of(word) if are_of_a_kind(word, other)):
            turned = is_turned(match.part.sentence, [match.source])
            yield differs(word, other, certain=len(match.missing) == 1 and not turned)
    for first, second in pairwise(word for word in match.part.words if word.value):
        for ratio in (f"{first.text}{sign}{second.text}" for sign in ":/"):
            if ratio in match.part.sentence.text and ratio not in match.sentence.text:
                yield unclear(f"“{ratio}” is not in the quote")
    for word, other in match.pairs.items():
        found = fit(word.value, other.value) if word.value and other.value else Fit.SAME
        if found < Fit.FOLLOWS and not (found == Fit.NO_UNIT and unit_is_given(word, other, match)):
            yield unclear(f"the quote has “{other.text}”, not “{word.text}”")


def unit_is_given(word: Token, other: Token, match: Match) -> bool:
    """By the cell's header or the context, as in "Size (GB): 4"."""
    unit = re.sub(r"[\d.,\s]+", " ", word.text).strip()
    cell = match.sentence.text.split("|")[other.clause : other.clause + 1] if match.sentence.row else []
    lines = [*cell, *(line.text for line in sentences_of([match.source.before, match.source.frame]))]
    return any(re.search(rf"(?:\(|\bin ){re.escape(unit)}(?!\w)", line) for line in lines)
