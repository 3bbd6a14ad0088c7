"""Direction: "rose" is not "fell", nor "safe" "unsafe"."""

from collections.abc import Iterator

from engine.support.faults import disagreement
from engine.support.grammar.scope import negations
from engine.support.matching.match import Match
from engine.support.matching.stance import opposites, quoted_negations
from engine.text.evidence import Support


def direction_faults(match: Match) -> Iterator[Support]:
    found = opposites(match)
    places = [word.at for word in match.pairs.values() if not word.value]
    for word, other in found:
        alone = len(found) == 1 and all(stray is word for stray in match.foreign)
        in_place = other in match.in_place_of(word)
        # "A is larger than B" is "B is smaller than A".
        turned = places != sorted(places)
        periodic = word.key in match.words.groups["periods"]
        same_sign = len(negations(match.part.cues)) == len(quoted_negations(match))
        certain = (periodic and in_place and word in match.missing) or (
            alone and same_sign and not turned and (in_place or len(match.pairs) > 1)
        )
        yield disagreement(f"the quote says “{other.text}”, not “{word.text}”", certain=certain)
