"""Whether the quote has all that the statement says."""

from collections.abc import Iterator

from engine.gates.evidence import Support
from engine.gates.support.alignment import Match, spelled_out
from engine.gates.support.clauses import BEING, continues, is_verb, phrase_of
from engine.gates.support.parts import opening_phrase
from engine.gates.support.quotes import stocks_of
from engine.gates.support.tokens import Token
from engine.gates.support.verdicts import unclear


def coverage_faults(match: Match) -> Iterator[Support]:
    source, sentence = match.source, match.sentence
    first_own = source.lead_in if sentence is source.quote.sentences[0] else 0
    for word in match.missing:
        if not (is_idle(word, match) or completes_a_name(word, match) or context_supplies(word, match)):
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
    return not (piece or moved or word.role == "object")


def dates_a_work(word: Token, match: Match) -> bool:
    """ "A 2011 film" was released in 2011."""
    said = match.neighbour(word, 1) if word.key == "releas" else None
    year = match.pairs.get(said) if said and said.role == "in" else None
    if not year or not year.value or year.role or year.lead != "article" or year.auxiliary not in BEING:
        return False
    return phrase_of(year, match.sentence)[-1].key in match.words.groups["works"]


def completes_a_name(word: Token, match: Match) -> bool:
    """The quote says "Rice", and its context "Anne Rice" and no other Rice."""
    surname = match.neighbour(word, 1)
    if not (word.name and surname and surname.name and surname in match.pairs and continues(word, surname)):
        return False
    places = (place for found in stocks_of([match.source]) for place in found.places.get(surname.key, ()))
    names = [spelled_out(other, sentence) for sentence, other in places]
    return {name.partition(" ")[0] for name in names} == {word.text, surname.text}


def context_supplies(word: Token, match: Match) -> bool:
    """The context may give the subject, a name or a setting, where the sentence has no other in that place."""
    part, source = match.part, match.source
    setting = word in opening_phrase(list(part.words), part.sentence)
    if not (word in part.subject or word.name or setting or is_version(word, match)):
        return False
    if word in part.subject and has_other_subject(match):
        return False
    if any(other.name or other.role == word.role != "" for other in match.in_place_of(word)):
        return False
    clauses = {other.clause for other in match.used}
    spare = [other for other in match.sentence.words if other.clause in clauses and other not in match.used]
    if any((setting and other.role == word.role) or (other.name and not other.text.isupper()) for other in spare):
        return False
    doubtful = any(
        cue.kind == "negation" or cue.key == "planned" for line in source.frame.sentences for cue in line.cues
    )
    if word in source.frame:
        return not doubtful and not names_two(word, match)
    earlier = (
        source.quote.sentences[: source.quote.sentences.index(match.sentence)][-1:] or source.before.sentences[-1:]
    )
    # What the sentence before begins with is what a pronoun most likely stands for.
    return any(
        other.key == word.key and (other.at < 6 and other.clause == 0) for line in earlier for other in line.words
    ) and not any(
        other.name and other.at == 0 and other.key not in {each.key for each in part.words}
        for line in earlier
        for other in line.words
    )


def is_version(word: Token, match: Match) -> bool:
    before = match.neighbour(word, -1)
    return bool(word.value and before and before.name and not word.lead)


def names_two(word: Token, match: Match) -> bool:
    """The pronoun stands for what the sentence before names, which is not the page's subject."""
    said = {other.key for other in match.part.words}
    opening = [other for line in match.source.before.sentences[-1:] for other in line.words[:1]]
    return (
        word in match.part.subject
        and match.sentence.refers_back
        and any(
            other.key not in said and (other.name or other.lead == "article" or other.text.istitle())
            for other in opening
        )
    )


def has_other_subject(match: Match) -> bool:
    """The quote says it of something that the statement leaves out."""
    if match.sentence.row or not match.used or any(word in match.pairs for word in match.part.subject):
        return False
    first = min(match.used, key=lambda word: word.at)
    skipped = [word for word in match.sentence.words[: first.at] if word.segment == first.segment]
    generic = match.words.groups["generic"] if any(word.text[0].isupper() for word in match.part.subject) else ()
    return any(word.name or not (word.key in generic or is_verb(word)) for word in skipped)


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
