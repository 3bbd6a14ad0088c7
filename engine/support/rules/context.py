"""What a quote's context may lend to its sentence: a subject, a name or a setting."""

from itertools import takewhile

from engine.support.grammar.endings import is_verb
from engine.support.grammar.parts import opening_phrase
from engine.support.grammar.phrases import continues, phrase_of, spelled_out
from engine.support.grammar.sentences import ParsedSentence
from engine.support.grammar.tokens import Token
from engine.support.matching.match import Match
from engine.support.matching.quotes import stocks_of

OPENING = 6  # Words. A name later in the sentence before is not what the next one is about.


def context_supplies(word: Token, match: Match) -> bool:
    """The context may give the subject, a name or a setting, where the sentence has no other in that place."""
    part, source = match.part, match.source
    if word.key in match.words.groups["limiting_names"] and match.neighbour(word, 1) in match.pairs:
        return False  # "York" stays York on a page about New York.
    if completes_a_name(word, match):
        return True
    if is_listed(word, match):
        return False
    setting = word in opening_phrase(list(part.words), part.sentence)
    if not (word in part.subject or word.name or setting or is_version(word, match)):
        return False
    if word in part.subject and has_other_subject(match):
        return False
    if any(other.name or other.role == word.role != "" for other in match.in_place_of(word)):
        return False
    clauses = {other.clause for other in match.used}
    spare = [other for other in match.sentence.words if other.clause in clauses and other not in match.used]
    # The sentence's own verb follows its pronoun, so the names after that verb are no rivals of the subject.
    pronoun = word in part.subject and opens_with_pronoun(match.sentence) and match.sentence.words[0] in match.used
    spare = [] if pronoun else spare
    if any((setting and other.role == word.role) or (other.name and not other.text.isupper()) for other in spare):
        return False
    doubtful = any(
        cue.kind == "negation" or cue.key == "planned" for line in source.frame.sentences for cue in line.cues
    )
    if word in source.frame:
        return not doubtful and not names_two(word, match)
    return stands_before(word, match)


def is_listed(word: Token, match: Match) -> bool:
    """It is one of "A or B" or "A and B", and the sentence has the other: so it adds a thing, and names none."""
    openers = match.part.sentence.openers
    beside = (other for side in (-1, 1) if (other := match.neighbour(word, side)) in match.pairs)
    return any(
        other.clause == word.clause
        and other.segment != word.segment
        and openers[max(word.segment, other.segment)] in ("and", "or")
        for other in beside
    )


def stands_before(word: Token, match: Match) -> bool:
    """What the sentence before begins with is what a pronoun most likely stands for."""
    sentences = match.source.quote.sentences
    lines = (*match.source.before.sentences[-1:], *sentences[: sentences.index(match.sentence)])
    if not lines:
        return False
    if word in match.part.subject and opens_with_pronoun(match.sentence):
        # "Lind was born in Lyon. She studied law. She became a judge."
        same = takewhile(lambda line: goes_on(line, match.sentence), reversed(lines[-OPENING:][1:]))
        line = lines[-1 - len(list(same))]
        subject = phrase_of(line.words[0], line) if line.words else []
        rival = any(other.name and not other.role and not other.auxiliary for other in line.words[len(subject) :])
        return not rival and any(other.key == word.key and not other.role for other in subject)
    opening = [other for other in lines[-1].words[:OPENING] if other.clause == 0]
    said = {each.key for each in match.part.words}
    return any(other.key == word.key for other in opening) and not (opening[0].name and opening[0].key not in said)


def goes_on(line: ParsedSentence, later: ParsedSentence) -> bool:
    """It opens with the same "he" or "she", and brings in nobody else."""
    same = opens_with_pronoun(line) and bool(line.people) and line.people == later.people
    return same and all(word.role == "in" or not (word.name or word.lead == "article") for word in line.words)


def completes_a_name(word: Token, match: Match) -> bool:
    """The quote says "Rice", and its context "Anne Rice" and no other Rice."""
    surname = match.neighbour(word, 1)
    if not (word.name and surname and surname.name and surname in match.pairs and continues(word, surname)):
        return False
    places = (place for found in stocks_of([match.source]) for place in found.places.get(surname.key, ()))
    names = [spelled_out(other, sentence) for sentence, other in places]
    return {name.partition(" ")[0] for name in names} == {word.text, surname.text}


def opens_with_pronoun(sentence: ParsedSentence) -> bool:
    return sentence.text.startswith(("He ", "She ", "It "))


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
