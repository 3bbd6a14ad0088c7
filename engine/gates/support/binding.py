"""Whether figures and names belong to the same things in statement and quote."""

import re
from collections.abc import Iterator
from itertools import combinations

from engine.gates.evidence import Support
from engine.gates.support.alignment import Match, spelled_out
from engine.gates.support.amounts import comparable
from engine.gates.support.clauses import is_verb
from engine.gates.support.tokens import Token
from engine.gates.support.verdicts import disagreement, unclear

Pair = tuple[Token, Token]
POINTED_ROLES = {"from", "to", "by"}
PASSIVE = re.compile("[さらかがまわた]れ[てたるま]")
UNDERGOING = re.compile(f"{PASSIVE.pattern}|てあ[るりっ]|が(?:あ[るり]|い[るま])")
MOST_PIECES = 24  # Every two are compared. A statement in more pieces than this is no near copy.


def binding_faults(match: Match) -> Iterator[Support]:
    yield from exchanges(match)
    yield from changed_roles(match)
    yield from other_objects(match) if match.sentence.language == "ja" else ()
    yield from misplaced(match)
    yield from figures_of_other_things(match)


def exchanges(match: Match) -> Iterator[Support]:
    """Two words that have changed places: buyer and bought, start and end."""
    every = list(match.pairs.items())
    if [(word.role, word.at) for word in sorted(match.pairs, key=lambda word: match.pairs[word].at)] == [
        (other.role, word.at) for word, other in every
    ]:
        return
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
            plain = (len(pieces) == 3 and pivot and not one[0].role) or {one[0].role, other[0].role} == {
                "subject",
                "object",
            }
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
            or (roles == {"subject", "object"} and not undergoes(word, other, match))
            or (word.value and roles & POINTED_ROLES and roles & {"in", ""} and roles != {"by", ""})
        ):
            yield unclear(f"“{spelled_out(word, match.part.sentence)}” has another role in the quote")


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


def misplaced(match: Match) -> Iterator[Support]:
    """A figure or name that the quote has, while another stands where the statement puts it."""
    for word, quoted in match.pairs.items():
        for side in (-1, 1) if word.value or word.name else ():
            neighbour = match.neighbour(word, side)
            anchor = match.pairs.get(neighbour) if neighbour else None
            rival = match.beside(anchor, -side) if anchor else None
            if anchor and rival and rival.segment == anchor.segment and takes_its_place(rival, word, match):
                own = match.beside(quoted, side)
                # "$40 and $400" share the words before them.
                if own and own.segment == quoted.segment and own.key != anchor.key:
                    reason = (
                        f"the quote has “{rival.text}” with “{spelled_out(anchor, match.sentence)}”, not “{word.text}”"
                    )
                    yield disagreement(
                        reason, certain=bool(word.value) and not match.foreign and rival.role == quoted.role
                    )


def takes_its_place(rival: Token, word: Token, match: Match) -> bool:
    quoted = match.pairs[word]
    near = rival.segment == quoted.segment
    if (
        rival.key == quoted.key
        or (rival.role != word.role and quoted.role == word.role)
        or ((near or not word.value) and rival in match.used)
    ):
        return False
    if word.value or rival.value:
        return bool(word.value and rival.value and comparable(word.value, rival.value))
    # Within one phrase, the other name only describes it: "the British series Homeland".
    return rival.name and not (
        near and (rival.role == quoted.role or quoted.role == "of" or rival.auxiliary != quoted.auxiliary)
    )


def figures_of_other_things(match: Match) -> Iterator[Support]:
    """The statement uses the words that stand with another figure, and none of those that stand with its own."""
    around: dict[int, set[str]] = {}
    for other in match.sentence.words:
        around.setdefault(other.segment, set()).update(() if other.value else [other.key])
    said = {word.key for word in match.part.words}
    for word, quoted in match.pairs.items():
        for rival in match.sentence.words if word.value else ():
            if word.value and rival.value and rival not in match.used and comparable(word.value, rival.value):
                own, its = (
                    around[quoted.segment] - around[rival.segment],
                    around[rival.segment] - around[quoted.segment],
                )
                if its & said and own and not own & said:
                    yield disagreement(
                        f"the quote has “{rival.text}” for that, not “{word.text}”", certain=not match.foreign
                    )
