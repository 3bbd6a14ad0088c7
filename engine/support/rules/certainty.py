"""Hedges, attribution and conditions: a statement is as sure as its quote, no more and no less."""

import re
from collections.abc import Iterator
from itertools import takewhile

from engine.support.faults import disagreement, unclear
from engine.support.grammar.scope import scope
from engine.support.grammar.tokens import Token
from engine.support.matching.match import Match
from engine.text.evidence import Support

DOUBTS = ("may", "likely", "alleged", "planned")
SHARES = ("some", "many", "most")
FREQUENCIES = ("usually", "often", "sometimes")
REPORTS = ("said", "alleged")
BARE_CONDITIONS = ("default", "average", "trial")  # No clause follows these.
PAST = re.compile(r"\b(?:was|were|had|did)\b")
TIMED = re.compile(r"\b(?:was|were|had|did|will|would|shall)\b|(?<!\bis )(?<!\bare )(?<!\bbe )\b[a-z]{2,}ed\b")
CLOSE = (*SHARES, "almost", "once")  # These bear on the next few words only.


def reach(cue: Token, match: Match) -> list[Token]:
    """The quote's words that cannot be said without this cue."""
    sentence = match.sentence
    if sentence.row:
        return [word for word in sentence.words if word.clause == cue.clause]
    if cue.key in CLOSE:
        return [word for word in sentence.words[cue.at : cue.at + 4] if word.segment == cue.segment] or scope(
            cue, sentence
        )
    if cue.key == "about to":
        words = scope(cue, sentence)
        return list(takewhile(lambda word: not word.role and word.segment == cue.segment, words)) or words[:1]
    if cue.key == "only":
        return [word for word in sentence.words if word.clause == cue.clause]
    if cue.kind == "condition" or cue.key in REPORTS:
        first, last = sentence.words[0].clause, sentence.words[-1].clause
        # One that opens or closes the sentence holds for all of it, as any does where commas divide clauses.
        whole = cue.clause == first or (cue.clause >= last and cue.key in REPORTS) or sentence.language in ("ja", "zh")
        return [word for word in sentence.words if whole or word.clause == cue.clause]
    if sentence.language in ("ja", "other"):
        return [word for word in sentence.words if word.clause == cue.clause or cue.key in DOUBTS]
    # "May rise and reach 5%": a second verb with no subject of its own is hedged too.
    later = [word for word in sentence.words[cue.at :] if word.clause == cue.clause + 1]
    shared = later and sentence.openers[later[0].segment] == "and" and not later[0].lead and not later[0].name
    return scope(cue, sentence) + (later if shared else [])


def certainty_faults(match: Match) -> Iterator[Support]:
    ours = [cue for cue in match.part.cues if cue.kind != "negation"]
    theirs = [
        cue for cue in match.sentence.cues if cue.kind != "negation" and not match.used.isdisjoint(reach(cue, match))
    ]
    quoted = {sense(cue, match) for cue in theirs}
    elsewhere = {cue.key for cue in match.part.sentence.cues if cue.kind == "condition" or cue.key in REPORTS}
    if match.sentence.text.rstrip("\"'”」)").endswith("?") and "?" not in match.part.sentence.text:
        yield unclear("the quote only asks it")
    for cue in theirs:
        kept = any(bears_alike(own, cue, match) for own in ours) or cue.key in elsewhere - {own.key for own in ours}
        if not kept and (fault := dropped(cue, ours, match)):
            yield fault
        elif kept and cue.kind == "condition" and (lost := lost_term(cue, match)):
            yield unclear(f"the quote's condition has “{lost.text}”")
    for cue in ours:
        if sense(cue, match) not in quoted:
            yield unclear(f"“{cue.text}” is not in the quote")
        elif not any(bears_alike(cue, other, match) for other in theirs):
            yield unclear(f"“{cue.text}” bears on something else in the quote")


def sense(cue: Token, match: Match) -> str:
    """In a general rule, which has no past or future, "when" is "if"."""
    sentences = (match.sentence, match.part.sentence)
    timeless = cue.key == "when" and not any(TIMED.search(sentence.text) for sentence in sentences)
    return "if" if timeless and cue.text.lower() != "once" else cue.key


def dropped(cue: Token, ours: list[Token], match: Match) -> Support | None:
    if cue.kind == "stress":
        return unclear(f"the statement drops “{cue.text}”") if stress_matters(cue, match) else None
    if cue.key == "when" and any(word.lead == "pronoun" for word in scope(cue, match.sentence)[:1]) and is_past(match):
        return None  # "When it left port" tells a time, and sets no condition.
    if cue.key == "will" and any(word.text.endswith("s") and other.at == cue.at for word, other in match.pairs.items()):
        return None  # In a manual, "will return" is "returns".
    if cue.key == "many" and not ours:
        return (
            None if cue.at and match.sentence.words[0] in match.used else unclear(f"the statement drops “{cue.text}”")
        )
    firmer = next((other for other in ours if other.key in ("all", "always", "sure")), None)
    head = scope(cue, match.sentence)[:1]
    # A hedge in the line that opens a list may be about something else.
    inherited = match.sentence is match.source.quote.sentences[0] and 0 < match.source.lead_in >= cue.at
    direct = bool(head) and head[0] in match.used and not match.foreign and not inherited
    if firmer and cue.key in (*SHARES, *FREQUENCIES, *DOUBTS, "almost"):
        hedged = any(other.kind != "stress" for other in match.part.cues)
        return disagreement(f"the quote says “{cue.text}”, not “{firmer.text}”", certain=direct and not hedged)
    bare = not any(other.kind in ("hedge", "condition") for other in match.part.sentence.cues)
    denial = cue.key == "may" and any(other.kind == "negation" for other in match.part.cues)  # "Could not", "may not".
    return disagreement(
        f"the statement drops “{cue.text}”", certain=cue.key in DOUBTS and bare and direct and not denial
    )


def stress_matters(cue: Token, match: Match) -> bool:
    """Most only add force. Not so in "not always", "all are not", "only on restart" and "every 5 minutes"."""
    cues, words, text = match.sentence.cues, scope(cue, match.sentence), cue.text.lower()
    denials = [other for other in cues if other.kind == "negation" and other.clause == cue.clause]
    if any(cues.index(other) < cues.index(cue) and cue.at - other.at <= 1 for other in denials):
        return True
    if cue.key == "only":
        return any(word.role and word not in match.used for word in words[:1])
    partial = bool(denials) and cue.key in ("all", "always") and text != "any"
    return partial or (text in ("each", "every") and any(word.value for word in words))


def is_past(match: Match) -> bool:
    return bool(PAST.search(match.sentence.text) and PAST.search(match.part.sentence.text))


def lost_term(cue: Token, match: Match) -> Token | None:
    """A condition must be kept whole."""
    if cue.key in BARE_CONDITIONS:
        return None
    said = {word.key for word in match.part.sentence.words}
    return next(
        (
            word
            for word in scope(cue, match.sentence)
            if word.segment == cue.segment and word.key not in said and word not in match.used
        ),
        None,
    )


def bears_alike(cue: Token, other: Token, match: Match) -> bool:
    """ "Only admins can delete logs" is not "Admins can delete only logs", nor "all plans" "all paid plans"."""
    if sense(cue, match) != sense(other, match):
        return False
    ours, theirs = scope(cue, match.part.sentence), scope(other, match.sentence)
    if not ours or not theirs or cue.key in (*REPORTS, *BARE_CONDITIONS):
        return True
    partners = [match.pairs.get(word) for word in ours]
    if cue.kind == "condition":
        return partners[0] in [word for word in theirs if word.segment == other.segment]
    if cue.key == "only" and ours[0].value and other.at and len(theirs) > 1 and not theirs[1].role:
        return (partners[0] in theirs[:2] and not theirs[0].value) or partners[0] is theirs[0]  # "Only allows one".
    if cue.key in ("only", "all", *CLOSE):
        return partners[0] is theirs[0]
    # An adverb may stand anywhere in its clause, but not in the next.
    return partners[0] is next((word for word in theirs if word in match.used), None) or cue.at == 0 or other.at == 0
