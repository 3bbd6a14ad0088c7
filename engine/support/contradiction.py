"""Two quotes that say the same but for one figure, a negation or a direction."""

from engine.support.figures.dates import Date
from engine.support.figures.figure import Figure
from engine.support.figures.fit import ABOVE, ROUGH, ROUNDING, Fit, fit
from engine.support.grammar.parts import parts_of
from engine.support.grammar.scope import negations, scope
from engine.support.grammar.tokens import Token
from engine.support.lexicon import lexicon
from engine.support.matching.alignment import align
from engine.support.matching.match import Match
from engine.support.matching.quotes import Quoted, quoted
from engine.support.matching.stance import opposites, quoted_negations
from engine.text.evidence import Evidence

SENTENCES_COMPARED = 5
FIRM_CUES = ("plain", "prefix", "can", "said", "so", "then")  # With any other, both quotes may be true.
FEWEST_SHARED = 2
FEWEST_UNSPACED = 4  # So many shared pieces of Japanese or Chinese name their subject, which no capital can.


def clash(one: Evidence, other: Evidence) -> str | None:
    """Why two quotes cannot both be true. In doubt, they can."""
    ours, theirs = quoted(one), quoted(other)
    if ours.language != theirs.language or one.quote == other.quote:
        return None
    for sentence in ours.quote.sentences[:SENTENCES_COMPARED]:
        for rival in theirs.quote.closest(sentence.words, 1) if not sentence.too_long else ():
            for part in parts_of(sentence) if not rival.too_long else ():
                match = align(part, rival, theirs)
                if (reason := difference(match)) and have_one_subject(match, ours) and have_one_setting(ours, theirs):
                    return reason
    return None


def difference(match: Match) -> str | None:
    clauses, light = {word.clause for word in match.used}, match.words.groups["light"]
    cues = (*match.part.cues, *(cue for cue in match.sentence.cues if cue.clause in clauses))
    if len(match.pairs) < FEWEST_SHARED or any(cue.key not in FIRM_CUES for cue in cues):
        return None
    loose = [(word, other) for word, other in match.pairs.items() if fit_of(word, other) < Fit.FOLLOWS]
    ours = [word for word in match.missing if word.key not in light] + [word for word, _ in loose]
    theirs = [word for word in match.sentence.words if word.clause in clauses and word not in match.used]
    theirs = [word for word in theirs if word.key not in light] + [other for _, other in loose]
    said, denied = negations(match.part.cues), quoted_negations(match)
    if not ours and not theirs and len(said) + len(denied) == 1 and keeps_order(match):
        head = scope(said[0], match.part.sentence) if said else scope(denied[0], match.sentence)
        return f"only one says “{(said or denied)[0].text}” of “{head[0].text}”" if head else None
    if len(ours) == len(theirs) == 1 and not said and not denied and exclude_each_other(ours[0], theirs[0], match):
        return f"one says “{ours[0].text}”, the other “{theirs[0].text}”"
    return None


def fit_of(word: Token, other: Token) -> Fit:
    return max(fit(word.value, other.value), fit(other.value, word.value)) if word.value and other.value else Fit.SAME


def keeps_order(match: Match) -> bool:
    places = [word.at for word in match.pairs.values() if not word.value]
    return places == sorted(places)


def exclude_each_other(word: Token, other: Token, match: Match) -> bool:
    ours, theirs = word.value, other.value
    if not ours or not theirs:
        return (word, other) in opposites(match) and word.key in match.words.groups["directions"] and keeps_order(match)
    if fit_of(word, other) > Fit.OTHER_UNIT or word.role != other.role:
        return False
    if isinstance(ours, Date) or isinstance(theirs, Date) or (word.role and ours.year and theirs.year):
        # Two dates clash only for what happens once.
        return any(each.key in match.words.groups["singular"] for each in match.pairs)
    return measures_differ(ours, theirs)


def measures_differ(one: Figure, other: Figure) -> bool:
    if one.unit != other.unit or any(each.label or each.ordinal or each.bound in ABOVE for each in (one, other)):
        return False
    rough = one.bound in ROUGH or other.bound in ROUGH
    return not rough or abs(one.amount - other.amount) > ROUNDING * abs(other.amount)


def have_one_subject(match: Match, ours: Quoted) -> bool:
    """Both name it, or stand under the same title and headings. The publishers may differ."""
    if match.part.sentence.refers_back or match.sentence.refers_back:
        return False
    if match.sentence.language in ("ja", "zh") and len(match.pairs) >= FEWEST_UNSPACED:
        return True
    common = match.words.groups["common"]
    named = any(word.text[0].isupper() and word.key not in common for word in match.pairs if not word.value)
    return named or ours.frame.places.keys() == match.source.frame.places.keys()


def have_one_setting(ours: Quoted, theirs: Quoted) -> bool:
    return settings(ours) == settings(theirs)


def settings(source: Quoted) -> set[str]:
    """The versions and dates in its title and headings, and the headings that name a plan, edition or region."""
    found: set[str] = set()
    for line in source.frame.sentences:
        scoped = any(word.key in lexicon(line.language).groups["scopes"] for word in line.words)
        found |= {word.key for word in line.words if scoped or (word.value and word.at)}
    return found
