"""Whether the quote has all that the statement says."""

from collections.abc import Iterator

from engine.support.faults import unclear
from engine.support.grammar.phrases import BEING, phrase_of, spelled_out
from engine.support.grammar.tokens import Token
from engine.support.matching.match import Match
from engine.support.rules.context import context_supplies
from engine.text.evidence import Support


def coverage_faults(match: Match) -> Iterator[Support]:
    source, sentence = match.source, match.sentence
    first_own = source.lead_in if sentence is source.quote.sentences[0] else 0
    for word in match.missing:
        if not (is_idle(word, match) or context_supplies(word, match)):
            yield unclear(f"“{spelled_out(word, match.part.sentence)}” is not in the quote")
    if not any(
        other.at >= first_own
        for word, other in match.pairs.items()
        if word not in match.part.subject or len(match.part.words) == len(match.part.subject)
    ):
        yield unclear("only the quote's context says so")
    if sentence.language == "other" or not has_grammar(match):
        yield from skipped_words(match)


def is_idle(word: Token, match: Match) -> bool:
    if match.sentence.row and word.key in match.words.groups["having"]:
        return True
    if dates_a_work(word, match):
        return True
    beside = (other for side in (-1, 1) if (other := match.neighbour(word, side)) in match.pairs)
    if any(f"{word.text} {other.text}" in match.words.groups["understood"] for other in beside):
        return True
    if word.key not in match.words.groups["light"] or word.name:
        return False
    if match.sentence.language == "ja" and not stands_idle(word, match):
        return False
    return word.key not in match.words.opposed or not any(
        other.key in match.words.opposed[word.key] for other in match.sentence.words
    )


def stands_idle(word: Token, match: Match) -> bool:
    """A light Japanese word is no piece of a longer one, no object, and in the place of no other position."""
    groups, after = match.words.groups, match.neighbour(word, 1)
    piece = (word.glued and word.key not in groups["suffixes"]) or (after in match.missing and after and after.glued)
    moved = word.key in groups["positions"] and any(o.key in groups["positions"] for o in match.in_place_of(word))
    return not (piece or moved or (word.role == "object" and word.key not in groups["positions"]))


def dates_a_work(word: Token, match: Match) -> bool:
    """ "A 2011 film" was released in 2011."""
    said = match.neighbour(word, 1) if word.key == "releas" else None
    year = match.pairs.get(said) if said and said.role == "in" else None
    if not year or not year.value or year.role or year.lead != "article" or year.auxiliary not in BEING:
        return False
    return phrase_of(year, match.sentence)[-1].key in match.words.groups["works"]


def has_grammar(match: Match) -> bool:
    """Text with none of English's small words may be in a language whose negation is not listed."""
    sentence = match.sentence
    return (
        sentence.language != "en"
        or sentence.row
        or bool(sentence.cues)
        or any(word.lead or word.role or word.segment for word in sentence.words)
        or any(word.text.endswith("ed") for word in sentence.words)
    )


def skipped_words(match: Match) -> Iterator[Support]:
    """Where the rules know little of the language, any word that is left out may be the one that matters."""
    words = match.sentence.words
    places = sorted(word.at for word in match.used)
    if places:
        known = any(word.lead or word.role for word in words)
        span = words[places[0] : places[-1] + 1] if known else words
        if skipped := next((word for word in span if word not in match.used), None):
            yield unclear(f"the statement drops “{skipped.text}”")
