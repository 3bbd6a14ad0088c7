"""Whether the names and dates that a statement puts with its verb stand with that verb in the quote. English only."""

from collections.abc import Iterator

from engine.support.faults import unclear
from engine.support.figures.fit import as_date
from engine.support.grammar.endings import is_participle
from engine.support.grammar.phrases import BEING, listed_role, phrase_of, spelled_out
from engine.support.grammar.tokens import Token
from engine.support.matching.match import Match
from engine.text.evidence import Support


def argument_faults(predicate: list[Token], doer: Token, match: Match) -> Iterator[Support]:
    """`predicate` is the statement's, `doer` the quote's word for its subject."""
    said, following = predicate[0], match.neighbour(predicate[0], 1)
    verb = match.pairs[said]
    if said.name and said.role == "in" and said.auxiliary in BEING and not lies_in(verb, doer, match):
        yield unclear(f"the quote does not say “in {spelled_out(said, match.part.sentence)}”")
    if said.name or said.value or (said.auxiliary and not is_participle(said)) or following not in match.pairs:
        return
    telling = following.segment == said.segment and (following.name or is_date(following))
    if telling and verb.key not in match.words.groups["doers"] and not goes_with(following, verb, doer, match):
        yield unclear(f"“{spelled_out(following, match.part.sentence)}” does not go so with “{verb.text}” in the quote")


def lies_in(place: Token, doer: Token, match: Match) -> bool:
    sentence = match.sentence
    if place.at < doer.at:
        return place.role == "in" and not listed_role(doer, sentence) and place.segment == 0
    head = match.beside(phrase_of(place, sentence)[0], -1)
    part = place.role == "of" and bool(head and head.key in match.words.groups["areas"])
    return part or (listed_role(place, sentence) == "in" and (not doer.role or place.segment <= doer.segment + 1))


def is_date(word: Token) -> bool:
    return bool(word.value and as_date(word.value))


def goes_with(said: Token, verb: Token, doer: Token, match: Match) -> bool:
    """`said` follows the statement's verb."""
    sentence, word = match.sentence, match.pairs[said]
    role, agent = listed_role(word, sentence), listed_role(doer, sentence) == "by"
    if word.at > verb.at:
        same_voice = said.role == role or not {said.role, role} & {"by", ""}
        # After the verb, a subject is its agent or its object, or follows a phrase that opens the sentence.
        placed = doer.at < verb.at or verb.at == 0 or agent != (role == "by")
        placed = placed or (phrase_of(doer, sentence)[0].at == verb.at + 1 < word.at and bool(role) and not agent)
        return placed and (same_voice or is_date(word) or describes(word, match)) and hangs_on(word, verb, match)
    if is_date(word):
        return word.role == "in" or word.segment == verb.segment or word.lead == "article"
    if doer.at < verb.at:  # "In Lyon, Acme opened", "Borg, which Acme bought".
        relative = doer.lead == "that" or sentence.openers[doer.segment] == "relative"
        return word.at < doer.at and (role == said.role != "" or (relative and not said.role))
    # The quote has them the other way round, so the voice must differ: "Tides was written by Lind".
    first = not any(is_participle(each) for each in sentence.words[: word.at])
    near = phrase_of(word, sentence)[-1].at >= verb.at - 1 and role != "by"
    return (first or near) and (said.role != "by" if agent else bool(said.role))


def describes(word: Token, match: Match) -> bool:
    """As "Lyon" does in "a Lyon plant"."""
    return not phrase_of(word, match.sentence)[-1].name


def hangs_on(word: Token, verb: Token, match: Match) -> bool:
    """No other verb comes between them, nor an earlier date of the same kind."""
    between = [each for each in match.sentence.words[verb.at + 1 : word.at] if each not in match.used]
    twin = between[0] if between and between[0].at == verb.at + 1 else None  # "Written and directed by".
    other_verb = any(is_participle(each) and each is not twin for each in between)
    other_date = is_date(word) and any(is_date(each) and word.role in (each.role, "", "to") for each in between)
    return not other_verb and not other_date and word.auxiliary in (verb.auxiliary, "")
