"""Figures, dates and names: they must be in the quote, in whatever language it is retold."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

from engine.gates.evidence import Support
from engine.gates.support.alignment import Match, spelled_out
from engine.gates.support.amounts import Fit, comparable, fit
from engine.gates.support.clauses import Sentence, read
from engine.gates.support.dates import Date
from engine.gates.support.figures import Figure
from engine.gates.support.lexicon import figure_table, lexicon, listed
from engine.gates.support.quotes import Quoted, Stock, stock
from engine.gates.support.tokens import Token
from engine.gates.support.verdicts import disagreement, unclear, unsupported
from engine.reading.words import fold

IMPLIED = {Decimal(value): listed(words) for value, words in figure_table("implied").items()}
LONGEST_ACRONYM = 4  # A translator may bring these in: DB, OS, API.


def stocks_of(sources: Sequence[Quoted]) -> list[Stock]:
    return [part for source in sources for part in (source.quote, source.before, source.frame)]


def figure_faults(sentence: Sentence, sources: Sequence[Quoted]) -> Iterator[Support]:
    """Against all the quotes at once: what none of them has, no paraphrase can explain."""
    stocks = stocks_of(sources)
    exact = any(cue.key == "exactly" for cue in sentence.cues)
    for word in sentence.words:
        if not word.value:
            continue
        best, other = max((found.best_fit(word) for found in stocks), key=lambda found: found[0])
        if other and best in (Fit.OTHER_UNIT, Fit.OTHER_BOUND) and not is_casual(word):
            certain = best == Fit.OTHER_UNIT or not is_turned(sentence, sources)
            yield disagreement(f"the quote has “{other.text}”, not “{word.text}”", certain=certain)
        elif other and best == Fit.FIRMER:
            certain = exact or not (
                is_turned(sentence, sources) or names_a_limit(sentence) or is_hedged(sentence) or is_version(other)
            )
            yield disagreement(f"the quote has “{other.text}”, not “{word.text}”", certain=certain)
        elif other and best == Fit.LOOSE and exact and other.key != word.key:
            yield unsupported(f"the quote has “{other.text}”, not exactly “{word.text}”")
        elif best == Fit.NONE and not is_implied(word, stocks):
            rivals = [
                rival.text
                for source in sources
                for rival in source.quote.figures[:20]
                if rival.value and comparable(word.value, rival.value)
            ]
            reason = (
                f"the quote has “{rivals[0]}”, not “{word.text}”"
                if len(rivals) == 1
                else f"“{word.text}” is not in the quote"
            )
            yield disagreement(reason, certain=is_firm(word, rivals) or counts_differ(word, sentence, sources))


def is_version(word: Token) -> bool:
    return isinstance(word.value, Figure) and (word.value.label or bool(word.value.year))


def is_casual(word: Token) -> bool:
    return isinstance(word.value, Figure) and word.value.casual


def is_firm(word: Token, rivals: list[str]) -> bool:
    """ "1日" may only translate "a day"."""
    period = isinstance(word.value, Figure) and word.value.value == 1 and word.value.unit in ("time", "months")
    return not is_casual(word) and (bool(rivals) or not period)


def is_turned(sentence: Sentence, sources: Sequence[Quoted]) -> bool:
    """A negation may turn a bound round: "cannot exceed 64" is "at most 64"."""
    sentences = (sentence, *(quoted for source in sources for quoted in source.quote.sentences[:20]))
    return any(cue.kind in ("negation", "condition") for each in sentences for cue in each.cues[:20])


def is_hedged(sentence: Sentence) -> bool:
    return any(cue.kind == "hedge" for cue in sentence.cues)


def names_a_limit(sentence: Sentence) -> bool:
    return any(word.key in lexicon(sentence.language).groups["limits"] for word in sentence.words)


def is_implied(word: Token, stocks: list[Stock]) -> bool:
    """As 2 is by "twice", or 2020 by "the 2020s"."""
    if not isinstance(word.value, Figure) or word.value.value is None:
        return False
    text = " ".join(sentence.text for found in stocks for sentence in found.sentences[:20]).lower()
    forms = IMPLIED.get(word.value.value, [])
    if word.value.unit == "percent" and word.value.value != 100 and word.value.value:
        return any(is_share(word.value.value, sentence) for found in stocks for sentence in found.sentences[:20])
    forms = [*forms, f"{word.value.digits}s"] if word.value.year else forms
    return not is_casual(word) and any(
        re.search(rf"(?<![a-z]){re.escape(form)}(?![a-z])", text)
        for form in forms
        if len(form) > 2 or not form.isascii() or not has_rival(word, stocks)
    )


def is_share(percent: Decimal, sentence: Sentence) -> bool:
    """As 25% is of "one in four"."""
    counts = [word.value.amount if isinstance(word.value, Figure) else 0 for word in sentence.words]
    return any(whole and round(100 * part / whole) == round(percent) for part, whole in pairwise(counts) if part)


def has_rival(word: Token, stocks: list[Stock]) -> bool:
    return any(
        word.value and other.value and comparable(word.value, other.value)
        for found in stocks
        for other in found.figures[:20]
    )


def counts_differ(word: Token, sentence: Sentence, sources: Sequence[Quoted]) -> bool:
    """The quote counts the same thing, and gets another number."""
    for counted in sentence.words[word.at + 1 : word.at + 2] if not is_turned(sentence, sources) else ():
        for source in sources:
            for quoted, other in source.quote.places.get(counted.key, ()):
                number = quoted.words[other.at - 1]
                if (
                    other.at
                    and word.value
                    and number.value
                    and comparable(word.value, number.value)
                    and not other.lead + counted.lead
                ):
                    return sum(found is quoted for found, _ in source.quote.places[counted.key]) == 1
    return False


def paired_figure_faults(match: Match) -> Iterator[Support]:
    for word in match.missing:
        for other in match.in_place_of(word):
            if word.value and other.value and comparable(word.value, other.value):
                yield disagreement(f"the quote has “{other.text}”, not “{word.text}”", certain=len(match.missing) == 1 and not is_turned(match.part.sentence, [match.source]))
    for word, other in match.pairs.items():
        found = fit(word.value, other.value) if word.value and other.value else Fit.SAME
        if found < Fit.FOLLOWS and not (found == Fit.NO_UNIT and unit_is_given(word, other, match)):
            yield unclear(f"the quote has “{other.text}”, not “{word.text}”")


def unit_is_given(word: Token, other: Token, match: Match) -> bool:
    """By the cell's header or the context, as in "Size (GB): 4"."""
    unit = re.sub(r"[\d.,\s]+", " ", word.text).strip()
    header = re.search(rf"([^|:]*): *{re.escape(other.text)}", match.sentence.text) if match.sentence.row else None
    lines = [
        header[1] if header else "",
        *(line.text for line in (*match.source.before.sentences, *match.source.frame.sentences)),
    ]
    return any(re.search(rf"(?:\(|\bin ){re.escape(unit)}(?!\w)", line) for line in lines)


def may_be_name(word: Token) -> bool:
    """For a word that has its capital from standing first: it is no plural, abstract noun or listed word."""
    known = lexicon("en")
    ordinary = word.key in known.groups["common"] or word.key in known.opposed or re.search("[^sui]s$|ed$", word.text)
    return (
        word.text.istitle()
        and word.text.isascii()
        and not ordinary
        and not word.text.endswith(tuple(known.groups["endings"]))
    )


def name_faults(match: Match) -> Iterator[Support]:
    for word in match.missing:
        if word.value or not (word.name or word.text[0].isupper()) or match.sentence.language == "other":
            continue
        rivals = [other for other in match.in_place_of(word) if not other.value and other.role == word.role]
        rivals = [other for other in rivals if other.name or (other.at == 0 and other.text[0].isupper())]
        if rivals:
            ours, theirs = spelled_out(word, match.part.sentence), spelled_out(rivals[0], match.sentence)
            alone = all(other.name or other is word for other in match.foreign)
            named = (word.name or rivals[0].name) and not could_be_one_name(ours, theirs) and not match.sentence.row
            yield disagreement(
                f"the quote has “{theirs}”, not “{ours}”",
                certain=alone and named and word not in match.source.quote and word not in match.source.frame,
            )


def could_be_one_name(one: str, other: str) -> bool:
    """As an acronym, a short form or an adjective: WAL, Tim for Timothy, Jamaican."""
    ours, theirs = fold(one).split(), fold(other).split()
    rests = (" ".join(word for word in name if word not in rest) for name, rest in ((ours, theirs), (theirs, ours)))
    short, long = sorted(rests, key=len)
    initials = "".join(word[0] for word in long.split())
    if not short:
        return True
    if re.search(r"\d", short + long):
        return False
    letters = iter(long)
    abbreviates = len(short) <= LONGEST_ACRONYM and short[0] == long[0] and all(letter in letters for letter in short)
    return (
        abbreviates
        or short in initials
        or any(
            long.startswith(short[:end])
            for end in (len(short), max(4, len(short) - 2))
            if len(long) - end <= 4 or end == len(short)
        )
    )


def translated_name_faults(sentence: Sentence, sources: Sequence[Quoted]) -> Iterator[Support]:
    """Latin names survive translation into Japanese or Chinese."""
    own = stock((sentence,))
    others = [
        other
        for source in sources
        for quoted in source.quote.sentences[:20]
        for other in quoted.words
        if other.name and other not in own and not (quoted.row and other.text.istitle())
    ]
    for word in sentence.words:
        if word.name and word.text.isascii() and not any(word in source for source in sources):
            rivals = [other for other in others if not other.text.isupper() or re.search(r"\d", other.text)]
            distinct = len(word.text) > LONGEST_ACRONYM or re.search(r"\d", word.text)
            if (
                rivals
                and distinct
                and sentence.language in ("ja", "zh")
                and not any(could_be_one_name(word.text, other.text) for other in others)
            ):
                yield unsupported(f"the quote has “{rivals[0].text}”, not “{word.text}”")
            yield unclear(f"“{word.text}” is not in the quote")


def unknown_facts(sentences: Sequence[Sentence], stocks: list[Stock]) -> list[str]:
    found = []
    for sentence in sentences:
        for word in sentence.words:
            if word.value:
                known = (
                    is_casual(word)
                    or max(each.best_fit(word)[0] for each in stocks) >= Fit.FIRMER
                    or is_implied(word, stocks)
                )
            else:
                known = (
                    not word.name
                    or word.key in lexicon("en").groups["common"]
                    or any(word.key in each.places for each in stocks)
                )
            if not known:
                found.append(word.text if isinstance(word.value, Figure | Date) else spelled_out(word, sentence))
    return list(dict.fromkeys(found))


def new_facts(text: str, known: str) -> list[str]:
    """The figures and names in `text` that `known` lacks."""
    return unknown_facts(read(text), [stock(tuple(sentence for line in known.splitlines() for sentence in read(line)))])
