"""A rule about a kind of thing holds of no wider kind: "Unlogged tables are lost" is not "Tables are lost"."""

import re
from collections.abc import Iterator

from engine.support.faults import unclear
from engine.support.grammar.endings import is_adverb, is_past_form
from engine.support.grammar.phrases import continues, phrase_of, spelled_out
from engine.support.grammar.tokens import Token
from engine.support.matching.match import Match
from engine.text.evidence import Support

PAST_SIGNS = {"ja": re.compile("た。?$"), "zh": re.compile("[了已]")}
INDEFINITE = re.compile(r"(?i)\b(?:an?|any|every|each|all) $")


def generic_faults(match: Match) -> Iterator[Support]:
    if match.sentence.row or match.sentence.language == "other" or not match.pairs:
        return
    if lost := lost_in_english(match) if match.sentence.language == "en" else lost_in_unspaced(match):
        yield unclear(f"the statement drops “{spelled_out(lost, match.sentence)}”, and so speaks of a wider kind")


def lost_in_unspaced(match: Match) -> Token | None:
    """The first part of a compound that is the topic: 「一時ファイルは」, 「临时文件」."""
    first, text = match.part.words[0], match.part.sentence.text
    reports = PAST_SIGNS[match.sentence.language].search(text) or any(word.value for word in match.part.words)
    if first not in match.pairs or first.name or reports:
        return None
    topic = match.sentence.language == "zh" or (first.role in ("subject", "object") and "は" in text)
    other = match.beside(match.pairs[first], -1)
    return other if topic and other and other not in match.used and continues(other, match.pairs[first]) else None


def lost_in_english(match: Match) -> Token | None:
    subject = [word for word in match.part.subject if word in match.pairs]
    plurals = [word.at for word in subject if word.text.endswith("s") and not word.role]
    # The guess at the subject takes in a verb that has no ending: "tables hold".
    subject = [word for word in subject if not plurals or word.at <= plurals[0]]
    rest = [word for word in match.pairs if subject and word.at > subject[-1].at]
    if not rest or not states_a_rule(subject, rest[0], match):
        return None
    head, verb = match.pairs[subject[-1]], match.pairs[rest[0]]
    before = [word for word in phrase_of(head, match.sentence) if word.at < head.at]
    after = [word for word in match.sentence.words[head.at + 1 : verb.at] if restricts(word, head, match)]
    kept = {word.key for word in match.used}
    if not match.used.isdisjoint(before):
        kept |= match.words.groups["generic"]  # "Embedded database engines" are "embedded engines".
    return next((word for word in (*before, *after) if word.key not in kept and not is_adverb(word)), None)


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
