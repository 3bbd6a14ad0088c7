"""Whether each word plays the same role in statement and quote: who does what to whom, from what to what."""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise

from engine.support.faults import disagreement, unclear
from engine.support.figures.fit import comparable
from engine.support.grammar.endings import is_verb
from engine.support.grammar.phrases import spelled_out
from engine.support.grammar.tokens import Token
from engine.support.matching.match import Match
from engine.text.evidence import Support

Pair = tuple[Token, Token]
POINTED_ROLES = {"from", "to", "by"}
PASSIVE = re.compile("[さらかがまわた]れ[てたるま]")
UNDERGOING = re.compile(f"{PASSIVE.pattern}|てあ[るりっ]|が(?:あ[るり]|い[るま])")
MOST_PIECES = 24  # Every two are compared. A statement in more pieces than this is no near copy.


def role_faults(match: Match) -> Iterator[Support]:
    yield from exchanges(match)
    yield from changed_roles(match)
    if match.sentence.language == "ja":
        yield from other_objects(match)


def exchanges(match: Match) -> Iterator[Support]:
    """Two words that have changed places: buyer and bought, start and end."""
    every = list(match.pairs.items())
    in_order = all(one.at <= other.at for one, other in pairwise(match.pairs.values()))
    if in_order and all(word.role == quoted.role for word, quoted in every):
        return
    # A word of several characters in an unspaced script counts once.
    pieces = [
        pair for at, pair in enumerate(every) if not (at and pair[0].glued and pair[1].at == every[at - 1][1].at + 1)
    ]
    if len(pieces) > MOST_PIECES:
        yield unclear("its words are in another order than the quote's")
        return
    voices = {any(word.role == "by" and not word.value for word in side) for side in (match.pairs, match.used)}
    for (first, one), (last, other) in combinations(enumerate(pieces), 2):
        low, high = sorted((one[1].at, other[1].at))
        pivot = any(low < quoted.at < high for _, quoted in pieces[first + 1 : last])
        if is_exchanged(one, other, match, pivot=pivot, same_voice=len(voices) == 1):
            names = (spelled_out(word, match.part.sentence) for word in (one[0], other[0]))
            marked = {one[0].role, other[0].role} == {"subject", "object"}
            plain = marked or (len(pieces) == 3 and pivot and not one[0].role)  # As in "Acme sued Borg".
            mutual = any(word.key in match.words.groups["mutual"] for word in match.pairs)
            certain = not match.foreign and not mutual and (plain or are_alike(one, other))
            yield disagreement("“{}” and “{}” are the other way round in the quote".format(*names), certain=certain)
        elif pivot and len(voices) == 1 and is_transposed(one, other, match):
            yield unclear(f"“{one[0].text}” and “{other[0].text}” have changed places")


def is_transposed(one: Pair, other: Pair, match: Match) -> bool:
    """Each has taken the other's neighbour, and the other's preposition."""
    inner = [match.neighbour(word, side) for word, side in ((one[0], 1), (other[0], -1))]
    places = [match.pairs[word].at if word in match.pairs else None for word in inner]
    return places == [other[1].at + 1, one[1].at - 1] and one[1].at > other[1].at and one[0].role == other[1].role


def is_exchanged(one: Pair, other: Pair, match: Match, *, pivot: bool, same_voice: bool) -> bool:
    """`pivot`: a word such as the verb stands between them on both sides."""
    (a, quoted_a), (b, quoted_b) = one, other
    if a.key == b.key or quoted_a is quoted_b:
        return False
    crossed = quoted_a.at > quoted_b.at
    if not same_voice and not crossed:
        agent = {b.role, quoted_b.role} == {"", "by"} and not b.value and not is_verb(b)
        return (
            agent
            and a is match.part.words[0]
            and a.role == quoted_a.role
            and (pivot or match.sentence.language == "zh")
        )
    if (a.role, b.role) != (quoted_b.role, quoted_a.role):
        return False
    if a.role == b.role:
        return crossed and pivot and same_voice and quoted_a.clause == quoted_b.clause and a.segment == b.segment
    moved = crossed or match.sentence.language == "ja"
    return moved and (pivot or are_alike(one, other) or "of" not in (a.role, b.role))


def are_alike(one: Pair, other: Pair) -> bool:
    ours, theirs = one[0].value, other[0].value
    if ours and theirs:
        return comparable(ours, theirs)
    return all(word.name or quoted.name for word, quoted in (one, other))


def changed_roles(match: Match) -> Iterator[Support]:
    """ "Rose by 5%" is not "rose to 5%"."""
    japanese = match.sentence.language == "ja"
    for word, other in match.pairs.items():
        roles = {word.role, other.role}
        if word.means and not other.means:
            yield unclear(f"the quote does not say “by {word.text}”")
        if len(roles) == 1:
            continue
        if roles <= {*POINTED_ROLES, "for"} and not japanese:
            reason = f"the quote has “{other.role} {other.text}”, not “{word.role} {word.text}”"
            yield disagreement(reason, certain=bool(word.value) and "for" not in roles and not match.foreign)
        elif (
            "than" in roles
            or (japanese and "from" in roles and bool(roles & {"in", "to", "subject"}))
            or (roles == {"subject", "object"} and not undergoes(word, other, match))
            or has_other_preposition(word, other, match)
            or (word.value and roles & POINTED_ROLES and roles & {"in", ""} and roles != {"by", ""})
        ):
            yield unclear(f"“{spelled_out(word, match.part.sentence)}” has another role in the quote")


def has_other_preposition(word: Token, other: Token, match: Match) -> bool:
    """ "Stored for the server" is not "stored on the server". "Of" is loose enough to stand for any."""
    before, theirs = match.neighbour(word, -1), match.beside(other, -1)
    opens_phrase = not (before and before.role == word.role) or not (theirs and theirs.role == other.role)
    return match.sentence.language == "en" and opens_phrase and {word.role, other.role}.isdisjoint(("", "of"))


def undergoes(word: Token, other: Token, match: Match) -> bool:
    """「ケーキが切られた」 is 「ケーキを切った」, with nobody named who did it."""
    sentence = match.part.sentence if word.role == "subject" else match.sentence
    subjects = [each for each in sentence.words if each.role == "subject" and not each.glued]
    alone = len(subjects) == 1 and all(each.role != "object" for each in sentence.words)
    return alone and bool(UNDERGOING.search(sentence.text)) and not (word.role == "object" and match.missing)


def other_objects(match: Match) -> Iterator[Support]:
    """「東和が買収された」 and 「東和を買収した」 are not 「東和が北斗を買収した」."""
    words = match.part.words
    passive = PASSIVE.search(match.part.sentence.text) and all(word.role != "object" for word in words)
    undergoing = [word for word in words if word.role == ("subject" if passive else "object") and word in match.pairs]
    if undergoing and words[-1] in match.pairs and all(match.pairs[word].role != "object" for word in undergoing[:1]):
        verb = match.pairs[words[-1]]
        before = [other for other in match.sentence.words[: verb.at] if other.clause == verb.clause]
        objects = [other for other in before if other.role == "object"]
        if any(other not in match.used for other in objects) and (
            objects[-1].glued or objects[-1].key != undergoing[-1].key
        ):
            yield unclear(f"the quote says that of “{spelled_out(objects[-1], match.sentence)}”")
