"""Two quotes that say the same but for one figure, a negation or a direction."""

from engine.gates.evidence import Evidence
from engine.gates.support.alignment import Match, align
from engine.gates.support.amounts import ROUNDING, Fit, as_date, comparable, fit
from engine.gates.support.figures import Figure
from engine.gates.support.lexicon import lexicon
from engine.gates.support.parts import parts_of
from engine.gates.support.quotes import Quoted, quoted
from engine.gates.support.stance import negations, opposites, quoted_negations, scope
from engine.gates.support.statement import LONGEST_SENTENCE
from engine.gates.support.tokens import Token

MOST_SENTENCES = 5
FEWEST_SHARED = 2


def clash(one: Evidence, other: Evidence) -> str | None:
    """Why two quotes cannot both be true. In doubt, they can."""
    ours, theirs = quoted(one), quoted(other)
    if ours.language != theirs.language:
        return None
    for sentence in ours.quote.sentences[:MOST_SENTENCES]:
        for rival in theirs.quote.closest(sentence.words, 1):
            if not all(0 < len(each.words) + len(each.cues) <= LONGEST_SENTENCE for each in (sentence, rival)):
                continue
            for part in parts_of(sentence):
                match = align(part, rival, theirs)
                if (reason := difference(match)) and same_setting(match, ours, theirs):
                    return reason
    return None


def difference(match: Match) -> str | None:
    clauses = {word.clause for word in match.used}
    light = match.words.groups["light"]
    ours = [word for word in match.missing if word.key not in light and word not in match.source.frame]
    theirs = [
        word
        for word in match.sentence.words
        if word.clause in clauses and word not in match.used and word.key not in light
    ]
    cues = (*match.part.cues, *(cue for cue in match.sentence.cues if cue.clause in clauses))
    hedged = any(
        cue.kind == "condition" or (cue.kind == "hedge" and cue.key not in ("can", "said")) or cue.key == "implied"
        for cue in cues
    )
    loose = any(
        word.value and other.value and fit(word.value, other.value) < Fit.FOLLOWS for word, other in match.pairs.items()
    )
    if len(match.pairs) < FEWEST_SHARED or hedged:
        return None
    said, denied = negations(match.part.cues), quoted_negations(match)
    if not ours and not theirs:
        if len(said) + len(denied) == 1 and not loose and not any(cue.kind == "stress" for cue in cues):
            head = scope(said[0], match.part.sentence) if said else scope(denied[0], match.sentence)
            return f"only one says “{(said or denied)[0].text}” of “{head[0].text}”" if head else None
        units = [
            (word, other)
            for word, other in match.pairs.items()
            if word.value and other.value and fit(word.value, other.value) == Fit.OTHER_UNIT
        ]
        if (
            len(units) == 1
            and not said
            and not denied
            and units[0][0].value
            and units[0][1].value
            and comparable(units[0][0].value, units[0][1].value)
        ):
            return f"one says “{units[0][0].text}”, the other “{units[0][1].text}”"
    elif len(ours) == len(theirs) == 1 and not said and not denied and not loose:
        periodic = ours[0].key in match.words.groups["periods"]
        if figures_differ(ours[0], theirs[0], match) or (
            (ours[0], theirs[0]) in opposites(match)
            and ours[0].key in match.words.groups["directions"]
            and not periodic
            and keeps_order(match)
        ):
            return f"one says “{ours[0].text}”, the other “{theirs[0].text}”"
    return None


def keeps_order(match: Match) -> bool:
    places = [word.at for word in match.pairs.values() if not word.value]
    return places == sorted(places)


def figures_differ(word: Token, other: Token, match: Match) -> bool:
    ours, theirs = word.value, other.value
    if not ours or not theirs or not comparable(ours, theirs) or fit(theirs, ours) or word.role != other.role:
        return False
    if as_date(ours) and not (word.role == "" and isinstance(ours, Figure) and not match.part.words[-1] is word):
        # Two dates clash only as the date of what happens once.
        return any(each.key in match.words.groups["singular"] for each in match.pairs) and not any(
            each.value for each in match.pairs
        )
    if not isinstance(ours, Figure) or not isinstance(theirs, Figure) or ours.label or theirs.label or ours.ordinal:
        return False
    if ours.bound in ("over", "least", "under") and ours.bound == theirs.bound:
        return False
    rough = {ours.bound, theirs.bound} & {"about", "nearly"}
    return not rough or abs(ours.amount - theirs.amount) > abs(theirs.amount) * ROUNDING


def same_setting(match: Match, ours: Quoted, theirs: Quoted) -> bool:
    """No date, version, plan or region in the context sets them apart, and both are about one subject."""
    if any(
        settings(source)
        - {
            word.key
            for stock in (rival.quote, rival.frame, rival.before)
            for line in stock.sentences
            for word in line.words
        }
        for source, rival in ((ours, theirs), (theirs, ours))
        if settings(rival) or any(word.value for line in source.frame.sentences for word in line.words)
    ):
        return False
    if match.part.sentence.refers_back or match.sentence.refers_back:
        return False
    names = [
        {
            word.key
            for line in source.frame.sentences
            for word in line.words
            if word.text[0].isupper() or not word.text.isascii()
        }
        for source in (ours, theirs)
    ]
    named = any(
        word.name or other.name or word.text.istitle() and word.key not in match.words.groups["common"]
        for word, other in match.pairs.items()
        if not word.value
    )
    titles = [
        {word.key for line in source.frame.sentences for word in line.words if word.name} for source in (ours, theirs)
    ]
    return named or names[0] == names[1] or (titles[0] == titles[1] and bool(titles[0]))


def settings(source: Quoted) -> set[str]:
    """The figures in its title and headings, and the headings that name a plan, edition or region."""
    found: set[str] = set()
    for line in source.frame.sentences:
        scoped = any(word.key in lexicon(line.language).groups["scopes"] for word in line.words)
        found |= {word.key for word in line.words if scoped or (word.value and word.at)}
    return found
