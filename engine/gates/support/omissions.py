"""Words that a statement may not leave out, since what remains would say more."""

import re
from collections.abc import Iterator

from engine.gates.evidence import Support
from engine.gates.support.alignment import Match, spelled_out
from engine.gates.support.figures import Figure
from engine.gates.support.tokens import Token
from engine.gates.support.verdicts import unclear

SUPERLATIVE = re.compile(
    "[a-z]{2,}(?<!r)(?<!t)(?<!u)est|fastest|greatest|shortest|latest|nearest|smartest|hottest|lightest"
)


def omission_faults(match: Match) -> Iterator[Support]:
    for quoted in match.pairs.values():
        for side in (-1, 1):
            other = match.beside(quoted, side)
            if other and other not in match.used and other.segment == quoted.segment and limits(other, quoted, match):
                yield unclear(f"the statement drops “{other.text}” from “{spelled_out(quoted, match.sentence)}”")
        if is_superlative(quoted, match):
            field = (
                word
                for word in match.sentence.words[quoted.at :]
                if word.segment == quoted.segment and word.predicated == quoted.predicated
            )
            if lost := next((word for word in field if word not in match.used and not word.value), None):
                yield unclear(f"the quote says “{quoted.text}” only of “{spelled_out(lost, match.sentence)}”")


def is_superlative(word: Token, match: Match) -> bool:
    adverb = word.lead == "auxiliary"  # "Was first given".
    return (
        not word.name
        and not adverb
        and (word.key in match.words.groups["superlatives"] or bool(SUPERLATIVE.fullmatch(word.text)))
    )


def limits(other: Token, quoted: Token, match: Match) -> bool:
    """Whether `other` changes what its neighbour means: "vice president", "$40 a month", "third largest"."""
    groups = match.words.groups
    if quoted.value:
        trails = match.sentence.language != "en" or other.at < quoted.at or other.key == "per"
        compared = other.at > quoted.at and not other.lead and not other.role and other.key in groups["directions"]
        return compared or other.key in groups["periods"] or (other.key in groups["limiting"] and trails)
    if other.at > quoted.at:
        # "The buyer's lawyer" is not the buyer.
        owner = match.sentence.language == "en" and f"{quoted.text}'s {other.text}" in match.sentence.text
        return owner and not any(word.role for word, its in match.pairs.items() if its is quoted)
    if quoted.glued:
        # One character before a word is its prefix: 副社長, 東京都.
        following = match.beside(quoted, 1)
        whole = bool(following and following.glued and following in match.used)
        return not other.glued and whole
    if quoted.lead or quoted.role != other.role or match.sentence.language != "en":
        return False
    ranked = isinstance(other.value, Figure) and other.value.ordinal and is_superlative(quoted, match)
    return ranked or other.key in groups["limiting"] or (quoted.name and other.key in groups["limiting_names"])
