"""A long statement that sums up a passage of several sentences, in nearly all of its words.

No one sentence carries such a statement, so its words are sought in the whole passage. This is the
only rule that lets an ordinary word go unfound. It never does so for a near copy of a sentence,
where one changed word is the likeliest fault.
"""

from engine.gates.support.alignment import Match
from engine.gates.support.amounts import Fit
from engine.gates.support.certainty import DOUBTS
from engine.gates.support.clauses import Sentence
from engine.gates.support.dates import Date
from engine.gates.support.lexicon import lexicon
from engine.gates.support.omissions import is_superlative
from engine.gates.support.quotes import Quoted
from engine.gates.support.stance import opposites, scope
from engine.gates.support.tokens import Token

FEWEST_WORDS = 6
COVERED = 0.68  # Of the statement's words, in the passage.
PART_COVERED = 0.5
NEAR_COPY = 0.75  # Of a part's pairs of neighbours, side by side in one sentence.


def may_digest(sentence: Sentence, source: Quoted) -> bool:
    passage = [quoted for quoted in source.quote.sentences if not quoted.row]
    return sentence.language == "en" and len(passage) > 1 and len(sentence.words) >= FEWEST_WORDS


def is_digest(sentence: Sentence, source: Quoted, failed: list[Match]) -> bool:
    """`failed` holds the closest match of each part that no one sentence supports."""
    absent = {word for word in sentence.words if not is_found(word, source)}
    return len(absent) <= (1 - COVERED) * len(sentence.words) and all(
        is_loose_part(match, absent) and has_same_stance(match) for match in failed
    )


def is_found(word: Token, source: Quoted) -> bool:
    if isinstance(word.value, Date) and source.quote.best_fit(word)[0] == Fit.LOOSE:
        given = [other.value for other in source.quote.figures if other.value]
        years = {("year", value.year) for value in given}
        return any(word.value.parts() <= value.parts() | years for value in given if isinstance(value, Date))
    return word.key in lexicon("en").groups["light"] or word in source.quote


def is_loose_part(match: Match, absent: set[Token]) -> bool:
    words = match.part.words
    own = [word for word in words if word not in match.part.subject] or list(words)
    places = [match.pairs[word].at if word in match.pairs else None for word in own if word not in absent]
    adjacent = sum(first is not None and second == first + 1 for first, second in zip(places, places[1:], strict=False))
    return (
        sum(word not in absent for word in own) >= PART_COVERED * len(own)
        and adjacent < NEAR_COPY * (len(places) - 1)
        and not any(is_telling(word, match, absent) for word in words if word in absent)
    )


def is_telling(word: Token, match: Match, absent: set[Token]) -> bool:
    """A word that cannot be a mere change of wording."""
    sides = [match.neighbour(word, side) for side in (-1, 1)]
    if word.name:
        return not any(side and side.name and side not in absent for side in sides) or any(
            other.name for other in match.in_place_of(word)
        )
    places = [match.pairs[side].at for side in sides if side in match.pairs]
    inserted = len(places) == 2 and places[1] - places[0] == 1
    return bool(word.value) or inserted or word.key in match.words.groups["weighty"] or is_superlative(word, match)


def has_same_stance(match: Match) -> bool:
    """No denial or doubt on one side only, and no opposite."""
    passage = match.source.quote.sentences[:20]
    said = {word.key for word in match.part.words if not word.name}
    ours = {(cue.kind, cue.key in DOUBTS) for cue in match.part.cues if is_strong(cue)}
    theirs = {
        (cue.kind, cue.key in DOUBTS)
        for sentence in passage
        for cue in sentence.cues
        if is_strong(cue)
        and any(word.key in said for word in scope(cue, sentence)[: 3 if sentence is match.sentence else 1])
    }
    return ours == theirs and not opposites(match)


def is_strong(cue: Token) -> bool:
    return cue.kind == "negation" or cue.key in (*DOUBTS, "if", "unless")
