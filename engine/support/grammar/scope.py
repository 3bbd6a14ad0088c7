"""Which words a negation or hedge bears on."""

from engine.support.grammar.sentences import ParsedSentence
from engine.support.grammar.tokens import Token

OPENING_CONTRASTS = ("unlike", "instead of", "rather than")


def scope(cue: Token, sentence: ParsedSentence) -> list[Token]:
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
