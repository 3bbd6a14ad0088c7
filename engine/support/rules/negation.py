"""Negation: statement and quote deny the same things, and as widely."""

from collections.abc import Iterator

from engine.support.faults import disagreement, unclear
from engine.support.figures.figure import Figure
from engine.support.grammar.endings import is_verb
from engine.support.grammar.phrases import continues, spelled_out
from engine.support.grammar.scope import negations, scope
from engine.support.grammar.sentences import ParsedSentence
from engine.support.grammar.tokens import Token
from engine.support.matching.match import Match
from engine.support.matching.stance import opposites, quoted_negations
from engine.text.evidence import Support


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
        if cue.text == "no" and said_cue.text == "not":
            denied = [*verb_before(cue, match.sentence), *denied]
        if "implied" in (cue.key, said_cue.key) and cue.text.lower()[:4] != said_cue.text.lower()[:4]:
            yield unclear(f"the quote says “{cue.text}”, not “{said_cue.text}”")
        elif own and denied and (match.pairs.get(own[0]) not in denied or denied[0] not in map(match.pairs.get, own)):
            yield unclear(f"“{cue.text}” bears on “{denied[0].text}” in the quote")
        elif dropped := narrowing(match, denied, cue):
            yield unclear(f"the quote denies it only of “{spelled_out(dropped, match.sentence)}”")


def verb_before(cue: Token, sentence: ParsedSentence) -> list[Token]:
    """What "needs no server" does not need one. The reverse is unsafe: "did not confirm", "confirmed no"."""
    verb, thing = sentence.words[max(0, cue.at - 1) : cue.at], sentence.words[cue.at : cue.at + 1]
    return list(verb) if verb and thing and is_verb(verb[0]) and continues(verb[0], thing[0]) else []


def narrowing(match: Match, denied: list[Token], cue: Token) -> Token | None:
    """A word whose loss widens a denial: "no nested transactions" is not "no transactions"."""
    segments = {word.segment for word in match.used}
    subject = [word for word in match.sentence.words[: cue.at] if word.segment == cue.segment and word.role]
    subject = [word for word in subject if word.under is denied[0].under]
    # "An update of a row does not remove the row" names it twice.
    subject = [word for word in subject if not any(word.key == other.key for other in denied)]
    return next((word for word in (*denied, *subject) if word not in match.used and word.segment in segments), None)
