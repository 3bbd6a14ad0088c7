"""A rule about a kind of thing holds of no wider kind: "Unlogged tables are lost" is not "Tables are lost"."""

import re
from collections.abc import Iterator

from engine.gates.evidence import Support
from engine.gates.support.faults import unclear
from engine.gates.support.grammar.endings import is_adverb, is_past_form
from engine.gates.support.grammar.phrases import phrase_of
from engine.gates.support.grammar.tokens import Token
from engine.gates.support.matching.match import Match

INDEFINITE = re.compile(r"(?i)\b(?:an?|any|every|each|all) $")


def generic_faults(match: Match) -> Iterator[Support]:
    subject = [word for word in match.part.subject if word in match.pairs]
    plurals = [word.at for word in subject if word.text.endswith("s") and not word.role]
    # The guess at the subject takes in a verb that has no ending: "tables hold".
    subject = [word for word in subject if not plurals or word.at <= plurals[0]]
    rest = [word for word in match.pairs if subject and word.at > subject[-1].at]
    if match.sentence.language != "en" or match.sentence.row or not rest or not states_a_rule(subject, rest[0], match):
        return
    head, verb = match.pairs[subject[-1]], match.pairs[rest[0]]
    before = [word for word in phrase_of(head, match.sentence) if word.at < head.at]
    after = [word for word in match.sentence.words[head.at + 1 : verb.at] if restricts(word, head, match)]
    kept = {word.key for word in match.used}
    if lost := next((word for word in (*before, *after) if word.key not in kept and not is_adverb(word)), None):
        yield unclear(f"the statement drops “{lost.text}”, and so speaks of all “{head.text}”")


def states_a_rule(subject: list[Token], predicate: Token, match: Match) -> bool:
    """Its subject is "tables" or "a table", not "the table" or a name, and it tells of nothing past."""
    first, text = subject[0], match.part.sentence.text
    past = predicate.auxiliary in ("was", "were", "had", "did") or (not predicate.auxiliary and is_past_form(predicate))
    if past or subject[-1].name or subject[-1].value or any(cue.key in ("some", "many") for cue in match.part.cues):
        return False
    if first.lead == "article":
        return bool(INDEFINITE.search(text.partition(first.text)[0]))
    return subject[-1].text.endswith("s")


def restricts(word: Token, head: Token, match: Match) -> bool:
    """As in "tables with no key" and "tables that lack one", which no comma sets off."""
    joined = word.segment == head.segment or match.sentence.openers[word.segment] == "relative"
    return joined and word.clause == head.clause and bool(word.role or word.under or word.segment != head.segment)
