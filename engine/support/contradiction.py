"""Two quotes that say the same but for one figure, a negation or a direction."""

import re

from engine.support.facts import fit_of
from engine.support.figures.figure import Figure
from engine.support.figures.fit import ABOVE, ROUGH, ROUNDING, Fit
from engine.support.lexicon import group, lexicon
from engine.support.plain_errors import around, conflict, cue_changes
from engine.support.words import Token, Wording, read, read_all
from engine.text.evidence import Evidence

SENTENCES_COMPARED = 5
FEWEST_UNSPACED = 3  # So many words of Japanese or Chinese name their subject, which no capital can.
REFERS_BACK = re.compile(r"(?:It|Its|He|She|His|Her|They|Their|This|These)\b")


def clash(one: Evidence, other: Evidence) -> str | None:
    """Why two quotes cannot both be true. In doubt, they can."""
    for ours in read(one.quote)[:SENTENCES_COMPARED]:
        for theirs in read(other.quote)[:SENTENCES_COMPARED]:
            reason = difference(ours, theirs)
            if reason and (names_its_subject(ours) or one.frame == other.frame) and settings(one) == settings(other):
                return reason
    return None


def difference(one: Wording, other: Wording) -> str:
    ours, theirs = ([t for t in each.tokens if t.kind in ("word", "figure")] for each in (one, other))
    hedged = any(each.cued("doubt", "share", "condition") or REFERS_BACK.match(each.text) for each in (one, other))
    if hedged or len(ours) != len(theirs) or len(ours) < 2:
        return ""
    odd = [
        (a, b)
        for a, b in zip(ours, theirs, strict=True)
        if a.key != b.key or (a.value and fit_either(a, b) < Fit.FOLLOWS)
    ]
    added, dropped = cue_changes(one, other)
    if not odd and [cue.kind for cue in (*added, *dropped)] == ["negation"]:
        return f"only one says “{(added or dropped)[0].text}”"
    small = [[t.key for t in each.tokens if t.kind == "small"] for each in (one, other)]
    if len(odd) == 1 and not (added or dropped or one.cued("negation")) and small[0] == small[1]:
        return f"one says “{odd[0][0].text}”, the other “{odd[0][1].text}”" * exclude_each_other(*odd[0], one)
    return ""


def fit_either(one: Token, other: Token) -> Fit:
    return max(fit_of(one, other), fit_of(other, one))


def exclude_each_other(one: Token, other: Token, sentence: Wording) -> bool:
    ours, theirs = one.value, other.value
    if not ours or not theirs:
        return other.key in lexicon(sentence.language).opposed.get(one.key, ()) and one.key not in group("compatible")
    if fit_either(one, other) > Fit.OTHER_UNIT or not conflict(one, other):
        return False
    if not isinstance(ours, Figure) or not isinstance(theirs, Figure) or is_a_year(one, sentence):
        # Two dates clash only for what happens once.
        return not sentence.keys.isdisjoint(group("singular"))
    if any(each.label or each.ordinal or each.bound in ABOVE for each in (ours, theirs)):
        return False
    rough = ours.bound in ROUGH or theirs.bound in ROUGH
    return not rough or abs(ours.amount - theirs.amount) > ROUNDING * abs(theirs.amount)


def is_a_year(token: Token, sentence: Wording) -> bool:
    """As in "in 2000", and not in "the limit is 2000"."""
    return isinstance(token.value, Figure) and bool(token.value.year) and around(token, sentence)[0].kind != "word"


def names_its_subject(sentence: Wording) -> bool:
    if sentence.language in ("ja", "zh") and len(sentence.words) >= FEWEST_UNSPACED:
        return True
    return any(word.text[0].isupper() and word.key not in group("common") for word in sentence.words)


def settings(evidence: Evidence) -> set[object]:
    """The versions and dates in its title and headings, and the headings that name a plan, edition or region."""
    found: set[object] = set()
    for line in read_all(*evidence.frame):
        found |= {figure.value for figure in line.figures if figure.start}
        found |= line.keys if line.keys & group("scopes") else set()
    return found
