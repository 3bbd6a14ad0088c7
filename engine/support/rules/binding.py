"""Whether figures and names belong to the same things in statement and quote."""

from collections.abc import Iterator

from engine.support.faults import disagreement
from engine.support.figures.fit import comparable
from engine.support.grammar.phrases import spelled_out
from engine.support.grammar.tokens import Token
from engine.support.matching.match import Match
from engine.text.evidence import Support


def binding_faults(match: Match) -> Iterator[Support]:
    yield from misplaced(match)
    yield from figures_of_other_things(match)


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
