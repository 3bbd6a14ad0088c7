"""Words that may stand for a different word of the quote, in one direction or in one construction only."""

from engine.support.figures.figure import Figure
from engine.support.figures.units import CURRENCIES
from engine.support.grammar.phrases import BEING, continues, is_measure, is_superlative, phrase_of
from engine.support.grammar.sentences import ParsedSentence
from engine.support.grammar.tokens import Token
from engine.support.lexicon import lexicon


def kin_of(word: Token, said: ParsedSentence, quoted: ParsedSentence) -> list[Token]:
    known = lexicon(said.language)
    found = []
    for other in quoted.words if word.key in known.kin else ():
        relation = known.kin[word.key].get(other.key)
        if relation and HOLDS[relation](word, said, other, quoted):
            found.append(other)
    return found


def is_broader(word: Token, said: ParsedSentence, other: Token, quoted: ParsedSentence) -> bool:
    """A dog is an animal. But what holds of dogs, of no dog or of the largest need not hold of animals."""
    if word.name or other.name or generalises(said, word) or generalises(quoted, other):
        return False
    if said.language != "en":
        topic = f"{word.text}は" in said.text or f"{other.text}は" in quoted.text
        return not topic and not is_piece(word, said) and not is_piece(other, quoted)
    if word.text.endswith("ed"):
        return not other.text.endswith("s")
    phrase = phrase_of(word, said)
    # "A good singer" may be a poor musician.
    plain = all(each.name or each.value or each in (word, phrase[-1]) or each.key == "tv" for each in phrase)
    return (
        plain
        and phrase[0].lead == "article"
        and word.auxiliary in BEING
        and not word.role
        and is_complement(other, quoted)
    )


def generalises(sentence: ParsedSentence, word: Token) -> bool:
    directions = lexicon(sentence.language).groups["directions"]
    return any(
        (cue.at <= word.at or sentence.language != "en") and cue.key not in ("many", "about to")
        for cue in sentence.cues
    ) or any(
        is_superlative(each, sentence) or is_measure(each) or (each.key in directions and not each.name)
        for each in sentence.words
        if each.segment == word.segment
    )


def is_piece(word: Token, sentence: ParsedSentence) -> bool:
    """The 象 of 対象 is no elephant."""
    return word.glued or any(following.glued for following in sentence.words[word.at + 1 : word.at + 2])


def is_complement(word: Token, sentence: ParsedSentence) -> bool:
    """It says what the subject is. "A novel approach" is no novel, nor is "a film about a novel"."""
    phrase = phrase_of(word, sentence)
    before = sentence.words[max(0, phrase[0].at - 1)]
    opens = before is phrase[0] or (before.auxiliary, before.segment) != (word.auxiliary, word.segment)
    return opens and not word.role and (phrase[-1] is word or phrase[phrase.index(word) + 1].name)


def is_origin(word: Token, said: ParsedSentence, other: Token, quoted: ParsedSentence) -> bool:
    """ "An Italian firm" is "a firm from Italy", and no firm in it or film about it."""
    people = lexicon("en").groups["peoples"]
    sides = sorted(((word, said), (other, quoted)), key=lambda side: side[0].key in people)
    (place, where), (adjective, sentence) = sides
    before = sentence.words[max(0, adjective.at - 1)]
    named = before is not adjective and before.name and continues(before, adjective)  # "South African".
    phrase = phrase_of(adjective, sentence)
    described = not adjective.role and not named and (adjective.lead == "auxiliary" or phrase[-1] is not adjective)
    two_readings = len(phrase) > 2 and phrase[-1].text.endswith(("er", "or"))  # "An Italian restaurant owner".
    return described and not two_readings and place.role == "from" and phrase_of(place, where) == [place]


def is_doer(word: Token, said: ParsedSentence, other: Token, quoted: ParsedSentence) -> bool:
    """ "Berg is the author of Tides" is "Berg wrote Tides" and "Tides was written by Berg"."""
    sides = sorted(((word, said), (other, quoted)), key=lambda side: side[0].key in lexicon("en").groups["doers"])
    (verb, acting), (noun, naming) = sides
    thing = next((each for each in naming.words[noun.at + 1 : noun.at + 2] if each.role == "of"), None)
    if not thing or noun.auxiliary not in BEING or noun.role or noun.clause or verb.text.endswith(("s", "ing")):
        return False
    before, after = acting.words[: verb.at], acting.words[verb.at + 1 :]
    if agents := [each for each in after if each.role == "by" and each.clause == verb.clause]:
        doers, things = phrase_of(agents[0], acting), phrase_of(acting.words[0], acting)
    else:
        doers = list(before) if all(each.name or not each.at for each in before) and not verb.segment else []
        things = phrase_of(after[0], acting) if after and not after[0].role else []
    holder = naming.words[0]
    return any(each.key == holder.key for each in doers) and any(each.key == thing.key for each in things)


def is_sum(word: Token, said: ParsedSentence, other: Token, quoted: ParsedSentence) -> bool:
    return any(isinstance(each.value, Figure) and each.value.unit in CURRENCIES.values() for each in said.words)


HOLDS = {"sum": is_sum, "broader": is_broader, "origin": is_origin, "doer": is_doer}
