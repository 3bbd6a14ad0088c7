"""A conclusion need not be in its premises, but may add no fact to them and deny none."""

import re
from collections.abc import Iterator, Sequence

from engine.assets import asset_table
from engine.support.facts import unknown_facts
from engine.support.faults import unclear, unsupported, worst
from engine.support.grammar.endings import is_verb
from engine.support.grammar.parts import parts_of
from engine.support.grammar.sentences import ParsedSentence, read
from engine.support.grammar.typography import plain
from engine.support.lexicon import listed
from engine.support.matching.match import Match
from engine.support.matching.quotes import Quoted, stocks_of
from engine.support.rules.binding import binding_faults
from engine.support.rules.comparisons import false_comparisons
from engine.support.rules.direction import direction_faults
from engine.support.rules.names import may_be_name, name_faults
from engine.support.rules.negation import negation_faults
from engine.support.rules.quantities import paired_figure_faults
from engine.support.rules.roles import role_faults
from engine.support.statement import matches
from engine.text.evidence import Support

GUESSES = asset_table("words/support/inference.toml")
SUBJECTIVE = re.compile("|".join(listed(GUESSES["subjective"])), re.IGNORECASE)
PROBABILITY = re.compile(r"(?:\d{1,3} ?(?:-|to|~|〜) ?)?\d{1,3}(?:\.\d)? ?(?:%|percent)(?! of)|\b0\.\d{1,2}\b")
CHANCE = re.compile("|".join(listed(GUESSES["chance"])), re.IGNORECASE)
DENIALS = (negation_faults, direction_faults, role_faults, binding_faults, paired_figure_faults, name_faults)
NEAR = 60  # Characters between a probability and the word that says it is one.


def inference_fault(statement: str, sources: Sequence[Quoted]) -> Support | None:
    sentences = read(without_guesses(plain(statement)))
    if new := unknown_facts(sentences, stocks_of(sources)):
        return unsupported(f"“{new[0]}” is in none of its premises")
    short = [sentence for sentence in sentences if not sentence.too_long]
    checks = (contradictions, false_comparisons, possible_names)
    return worst(fault for sentence in short for check in checks for fault in check(sentence, sources))


def without_guesses(statement: str) -> str:
    if not SUBJECTIVE.search(statement):
        return statement
    return PROBABILITY.sub(
        lambda found: "" if CHANCE.search(statement, max(0, found.start() - NEAR), found.end() + NEAR) else found[0],
        statement,
    )


def contradictions(sentence: ParsedSentence, sources: Sequence[Quoted]) -> Iterator[Support]:
    if any(cue.kind == "condition" for cue in sentence.cues):
        return
    for part in parts_of(sentence):
        found = matches(part, [source for source in sources if source.language == sentence.language])
        # Only a near copy of a premise can be sure to deny it.
        near = [match for match in found if len(match.missing) <= 1 and len(match.pairs) > 1]
        closest = [match for match in near if len(match.missing) == len(found[0].missing)]
        faults = [worst(fault for check in DENIALS for fault in check(match)) for match in closest]
        # A word that only another premise has, such as the other option's name, makes it about something else.
        own = [fault for match, fault in zip(closest, faults, strict=True) if fault and is_about_the_same(match)]
        if own and all(fault and fault.verdict == "unsupported" for fault in faults):
            yield unsupported(f"it contradicts a premise: {own[0].reason}")


def is_about_the_same(match: Match) -> bool:
    return all(word.value or word.key in match.words.opposed or word in match.source.frame for word in match.missing)


def possible_names(sentence: ParsedSentence, sources: Sequence[Quoted]) -> Iterator[Support]:
    """The first word has a capital whether or not it is a name."""
    if sentence.language != "en" or len(sentence.words) < 2:
        return
    first, second = sentence.words[:2]
    subject = (
        sentence.text.startswith(first.text)
        and second.segment == first.segment
        and (second.auxiliary or is_verb(second))
    )
    if subject and may_be_name(first) and not any(first in source for source in sources):
        yield unclear(f"“{first.text}” may be a name, and is in none of its premises")
