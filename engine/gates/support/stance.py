"""Negation and direction: whether statement and quote point the same way."""

from collections.abc import Iterator

from engine.gates.evidence import Support
from engine.gates.support.alignment import Match, spelled_out
from engine.gates.support.clauses import Sentence
from engine.gates.support.figures import Figure
from engine.gates.support.tokens import Token
from engine.gates.support.verdicts import disagreement, unclear

DENYING_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non")
SHORTEST_ROOT = 4
OPENING_CONTRASTS = ("unlike", "instead of", "rather than")


def scope(cue: Token, sentence: Sentence) -> list[Token]:
    """The words that a negation or hedge bears on, the nearest first."""
    words = sentence.words
    if sentence.row and not any(word.clause == cue.clause for word in words[cue.at : cue.at + 1]):
        return [word for word in words if word.clause == cue.clause]
    before = [word for word in reversed(words[: cue.at]) if word.clause == cue.clause]
    after = [word for word in words[cue.at :] if word.clause == cue.clause]
    if sentence.language == "ja":
        return after[:2] if cue.key == "prefix" else before or after
    if sentence.language == "other" or not any(word.segment == cue.segment for word in after[:1]):
        return before + after if before else after or list(reversed(words[: cue.at]))
    if cue.text.lower() == "non":
        return after[:1]
    if not before and cue.text.lower() in OPENING_CONTRASTS:
        return [word for word in after if word.segment == cue.segment]
    ends = [
        at for at, word in enumerate(after) if at and (word.key == "becaus" or sentence.openers[word.segment] == ")")
    ]
    if cue.text.lower() in OPENING_CONTRASTS:
        ends += [at for at, word in enumerate(after) if at and word.lead == "that" and word.auxiliary]
    ends += [other.at - cue.at for other in sentence.cues if other.kind == "condition" and other.at > cue.at]
    return after[: min(ends, default=len(after))]


def negations(cues: tuple[Token, ...]) -> list[Token]:
    """ "Neither ... nor" is one."""
    found = [cue for cue in cues if cue.kind == "negation"]
    return [
        cue for at, cue in enumerate(found) if not (at and cue.text == "nor" and found[at - 1].clause == cue.clause)
    ]


def quoted_negations(match: Match) -> list[Token]:
    cues = negations(match.sentence.cues)
    if match.sentence.row:  # "SSO: not yet" denies its header.
        return [cue for cue in cues if any(word.clause == cue.clause for word in match.used)]
    return [cue for cue in cues if not match.used.isdisjoint(scope(cue, match.sentence))]


def could_be_reworded(match: Match) -> bool:
    """ "Only after" is "not until", and "never blocks" is "prevents blocking"."""
    cues = (
        *match.part.cues,
        *(cue for cue in match.sentence.cues if any(cue.clause == word.clause for word in match.used)),
    )
    bounded = any(isinstance(word.value, Figure) and word.value.bound for word in (*match.part.words, *match.used))
    return bool(match.foreign) or bounded or any(cue.key in ("implied", "only", "unless", "until") for cue in cues)


def negation_faults(match: Match) -> Iterator[Support]:
    ours, theirs = negations(match.part.cues), quoted_negations(match)
    if len(ours) != len(theirs):
        said = len(ours) > len(theirs)
        cue = (ours if said else theirs)[-1]
        head = scope(cue, match.part.sentence if said else match.sentence)[:1]
        direct = bool(head) and (head[0] in match.pairs if said else head[0] in match.used)
        lone = len(ours) + len(theirs) == 1 and not negations((match.sentence if said else match.part.sentence).cues)
        reason = (
            f"the statement says “{cue.text}” and the quote does not"
            if said
            else f"the quote says “{cue.text}” and the statement does not"
        )
        yield disagreement(reason, certain=direct and lone and not could_be_reworded(match) and not opposites(match))
        return
    for said_cue, cue in zip(ours, theirs, strict=True):
        denied, own = scope(cue, match.sentence), scope(said_cue, match.part.sentence)
        if "implied" in (cue.key, said_cue.key) and cue.text.lower()[:4] != said_cue.text.lower()[:4]:
            yield unclear(f"the quote says “{cue.text}”, not “{said_cue.text}”")
        elif own and denied and (match.pairs.get(own[0]) not in denied or denied[0] not in map(match.pairs.get, own)):
            yield unclear(f"“{cue.text}” bears on “{denied[0].text}” in the quote")
        elif dropped := narrowing(match, denied, cue):
            yield unclear(f"the quote denies it only of “{spelled_out(dropped, match.sentence)}”")


def narrowing(match: Match, denied: list[Token], cue: Token) -> Token | None:
    """A word whose loss widens a denial: "no nested transactions" is not "no transactions"."""
    segments = {word.segment for word in match.used}
    subject = [word for word in match.sentence.words[: cue.at] if word.segment == cue.segment and word.role]
    subject = [word for word in subject if word.under is denied[0].under]
    # "An update of a row does not remove the row" names it twice.
    subject = [word for word in subject if not any(word.key == other.key for other in denied)]
    return next((word for word in (*denied, *subject) if word not in match.used and word.segment in segments), None)


def are_opposed(match: Match, word: Token, other: Token) -> bool:
    if other.key in match.words.opposed.get(word.key, ()):
        return True
    if word.text[-3:] != other.text[-3:]:
        return False
    short, long = sorted((word.text.lower(), other.text.lower()), key=len)
    return len(short) >= SHORTEST_ROOT and long.endswith(short) and long[: -len(short)] in DENYING_PREFIXES


def opposites(match: Match) -> list[tuple[Token, Token]]:
    """Words of the statement whose opposite stands in the clause that it was taken from."""
    clauses = {word.clause for word in match.used}
    spare = [other for other in match.sentence.words if other not in match.used and other.clause in clauses]
    strays = [*match.missing, *(word for word in match.pairs if is_displaced(match, word))]
    return [(word, other) for word in strays if not word.name for other in spare if are_opposed(match, word, other)]


def is_displaced(match: Match, word: Token) -> bool:
    """The quote has the word, but its opposite in this place. In "reads and writes" each has its own."""
    if word.key not in match.words.opposed:
        return False
    quoted = match.pairs[word]
    before, after = (match.beside(quoted, side) for side in (-1, 1))
    listed = any(other and are_opposed(match, word, other) for other in (before, after))
    own_clause = before and before.segment != quoted.segment and after in match.used
    return not listed and not own_clause and any(are_opposed(match, word, other) for other in match.in_place_of(word))


def direction_faults(match: Match) -> Iterator[Support]:
    found = opposites(match)
    places = [word.at for word in match.pairs.values() if not word.value]
    for word, other in found:
        alone = len(found) == 1 and all(stray is word for stray in match.foreign)
        in_place = other in match.in_place_of(word)
        # "A is larger than B" is "B is smaller than A".
        turned = places != sorted(places)
        periodic = word.key in match.words.groups["periods"]
        same_sign = len(negations(match.part.cues)) == len(quoted_negations(match))
        certain = (periodic and in_place and word in match.missing) or (
            alone and same_sign and not turned and (in_place or len(match.pairs) > 1)
        )
        yield disagreement(f"the quote says “{other.text}”, not “{word.text}”", certain=certain)
