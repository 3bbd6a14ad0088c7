"""A statement that has the words of a quoted sentence, and another figure, negation, direction or certainty.

No judge can overrule these, so each rule asks that nothing else differs which might explain it.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from engine.support.facts import Stock, best_fit, fit_of, is_casual
from engine.support.figures.figure import Figure
from engine.support.figures.fit import Fit, comparable
from engine.support.lexicon import lexicon
from engine.support.words import Token, Wording, read, read_all, wording_of
from engine.text.evidence import Evidence

LONGEST_SENTENCE, MOST_SENTENCES = 200, 40  # Bounds on the work, which keep the time linear.
FEWEST_WORDS = 2  # With fewer, only a whole sentence is compared.
FIRM_DOUBTS = ("may", "likely", "alleged", "planned")
CONVERSION = Decimal("0.12")  # How far off a figure in another unit may be, and still be a rough conversion.
JOINT = re.compile(r" ?(?:, (?:and|while|whereas)|;) ")
EDGE = Token("mark", "", "", 0)


@dataclass(frozen=True, slots=True)
class Pairing:
    said: Wording
    quoted: Wording
    context: Stock  # The title, the headings and the sentence before.

    @property
    def words(self) -> list[Token]:
        """The statement's words, without those that only its context gives."""
        opposed, keys = lexicon(self.said.language).opposed, self.quoted.keys
        given = self.context.keys - keys
        return [w for w in self.said.words if w.key not in given or not keys.isdisjoint(opposed.get(w.key, ()))]

    @property
    def may_turn(self) -> bool:
        """Whether a "but" or an "only" that one of them lacks, or that leads to more, may turn the sense round."""
        ours, theirs = ([cue.text for cue in each.cued("contrast")] for each in (self.said, self.quoted))
        return ours != theirs or (bool(theirs) and len(self.said.words) != len(self.quoted.words))


def plain_error(statement: str, evidence: Sequence[Evidence]) -> str:
    """Why the quotes plainly disagree with the statement, or nothing."""
    contexts = {each: Stock.of(read_all(each.before, *each.frame)) for each in evidence}
    quoted = [(each, contexts[source]) for source in evidence for each in read(source.quote)[:MOST_SENTENCES]]
    for said in [part for sentence in read(statement) for part in parts_of(sentence)][:MOST_SENTENCES]:
        shared = [len(said.keys & each.keys) for each, _ in quoted]
        closest = [pair for pair, count in zip(quoted, shared, strict=True) if count == max(shared) and count]
        errors = [
            error_in(Pairing(said, each, context), Stock.of([other for other, _ in quoted if other is not each]))
            for each, context in closest[:3]
        ]
        if errors and all(errors) and len(errors) == len(closest):
            return errors[0]
    return ""


def parts_of(sentence: Wording) -> list[Wording]:
    """A sentence, and then each fact that it joins, unless a cue may reach from one to the next."""
    parts = JOINT.split(sentence.text)[:MOST_SENTENCES]
    if len(parts) == 1 or any(cue.start < len(parts[0]) for cue in sentence.cued("condition", "doubt", "denial")):
        return [sentence]
    joined = (wording_of(part, sentence.language) for part in parts)
    return [sentence, *(part for part in joined if len(part.words) > FEWEST_WORDS)]


def error_in(pairing: Pairing, others: Stock) -> str:
    """`others` are the other quoted sentences. If they have the figure or word, it may rest on them."""
    said, quoted = pairing.said, pairing.quoted
    if max(len(said.tokens), len(quoted.tokens)) > LONGEST_SENTENCE or quoted.text.endswith("?"):
        return ""
    if (pair := wrong_figure(pairing)) and others.best_fit(pair[0]) < Fit.FIRMER:
        return instead(*pair)
    given = (*quoted.figures, *pairing.context.figures)
    if any(best_fit(each, given) < Fit.LOOSE or rivals_of(each, pairing) for each in said.figures):
        return ""
    if not (run := run_in(pairing)):
        return ""
    if pair := next(((ours, theirs) for ours, theirs in run if ours.key != theirs.key), None):
        changed = any(cue.kind != "stress" for cues in cue_changes(said, quoted) for cue in cues)
        return "" if changed or pair[0].key in others.keys or pairing.may_turn else instead(*pair)
    return changed_cue(pairing, run[0][1], run[-1][1])


def instead(ours: Token, theirs: Token) -> str:
    return f"the quote has “{theirs.text.strip()}”, not “{ours.text.strip()}”"


def wrong_figure(pairing: Pairing) -> tuple[Token, Token] | None:
    """A figure of the statement, and the one that the quote has in its place."""
    said, quoted = pairing.said, pairing.quoted
    if [each.key for each in said.tokens] == [each.key for each in quoted.tokens]:
        pairs = zip(said.figures, quoted.figures, strict=True)
        return next((pair for pair in pairs if conflict(*pair)), None)
    # "Cannot exceed 64" is "at most 64", and "can take 64" may be too.
    softened = any(cue.kind in ("doubt", "modal") for cue in cue_changes(said, quoted)[0])
    turned = softened or any(each.cued("negation", "denial") for each in (said, quoted))
    if turned or any(word.key not in quoted.keys for word in pairing.words):
        return None
    for ours in said.figures:
        if max(best_fit(ours, quoted.figures), pairing.context.best_fit(ours)) >= Fit.LOOSE:
            continue
        same_number = [each for each in quoted.figures if fit_of(ours, each) > Fit.NONE]
        rivals = same_number or [each for each in rivals_of(ours, pairing) if is_casual(ours) or not is_casual(each)]
        if len(rivals) == 1 and conflict(ours, rivals[0]):
            (before, after), (its_before, its_after) = around(ours, said), around(rivals[0], quoted)
            follows_alike = before.key == its_before.key or before.kind == its_before.kind == "mark"
            counts_alike = after.key == its_after.key or (after.kind in ("mark", "small") and not is_casual(ours))
            led_alike = quoted.keys <= said.keys or word_before(ours, said) == word_before(rivals[0], quoted)
            if follows_alike and counts_alike and (led_alike or after.kind == "word"):
                return ours, rivals[0]
    return None


def conflict(ours: Token, theirs: Token) -> bool:
    """Whether one figure is wrong for the other, and is no rounding or conversion of it."""
    one, other = ours.value, theirs.value
    if (found := fit_of(ours, theirs)) > Fit.NONE or not one or not other:
        return found <= Fit.FIRMER
    if not isinstance(one, Figure) or not isinstance(other, Figure):
        return comparable(one, other)
    converted = one.size != other.size and abs(one.amount - other.amount) <= CONVERSION * abs(other.amount)
    # A table's caption may say "in millions".
    captioned = (abs(one.amount - other.amount * 1000**power) <= CONVERSION * abs(one.amount) for power in (1, 2, 3))
    return one.unit == other.unit and not converted and not (one.scale > other.scale == 1 and any(captioned))


def rivals_of(figure: Token, pairing: Pairing) -> list[Token]:
    """The quoted figures of its kind that the statement does not give."""
    alike = (
        each for each in pairing.quoted.figures if figure.value and each.value and comparable(figure.value, each.value)
    )
    return [each for each in alike if all(fit_of(ours, each) < Fit.LOOSE for ours in pairing.said.figures)]


def around(token: Token, sentence: Wording) -> tuple[Token, Token]:
    padded = (EDGE, *(each for each in sentence.tokens if each.kind != "stress"), EDGE)
    return padded[padded.index(token) - 1], padded[padded.index(token) + 1]


def word_before(token: Token, sentence: Wording) -> str:
    return next((word.key for word in reversed(sentence.words) if word.start < token.start), "")


def run_in(pairing: Pairing) -> list[tuple[Token, Token]]:
    """Pairs the statement's words with an unbroken run of the quote's, of which one may be an opposite."""
    ours, theirs, opposed = pairing.words, pairing.quoted.words, lexicon(pairing.said.language).opposed
    if not ours or len(ours) < min(FEWEST_WORDS, len(theirs)):
        return []
    runs = []
    for at in range(len(theirs) - len(ours) + 1):
        run = list(zip(ours, theirs[at:], strict=False))
        odd = [(one.key, other.key) for one, other in run if one.key != other.key]
        if not odd or (
            len(odd) == 1 and odd[0][1] in opposed.get(odd[0][0], ()) and odd[0][0] not in pairing.quoted.keys
        ):
            runs.append(run)
    return runs[0] if len(runs) == 1 else []


def cue_changes(said: Wording, quoted: Wording) -> tuple[list[Token], list[Token]]:
    """The cues that the statement adds, and those that it drops."""

    def surplus(one: Wording, other: Wording) -> list[Token]:
        spare = Counter(cue.key for cue in one.cues) - Counter(cue.key for cue in other.cues)
        return [cue for cue in one.cues if cue.key in spare and cue.kind != "contrast" and cue.key != "will"]

    return surplus(said, quoted), surplus(quoted, said)


def changed_cue(pairing: Pairing, first: Token, last: Token) -> str:
    """One negation put in or taken out, or the quote's doubt taken out, in the run from `first` to `last`."""
    said, quoted = pairing.said, pairing.quoted
    added, dropped = cue_changes(said, quoted)
    (start, opens), (end, closes) = reach(quoted, first, -1), reach(quoted, last, 1)
    end = end if closes or quoted.language == "ja" else last.start  # Else a cue after it belongs to the next word.
    if not all(start <= cue.start <= end for cue in dropped):
        return ""
    if {cue.kind for cue in (*added, *dropped)} == {"negation"} and not pairing.may_turn:
        odd = abs(len(said.cued("negation")) - len(quoted.cued("negation"))) == 1
        if odd and dropped:
            return f"the quote says “{dropped[0].text}” and the statement does not"
        if odd and opens and closes:
            return f"the statement says “{added[0].text}” and the quote does not"
    if len(dropped) == 1 and all(cue.key in ("all", "always", "sure") for cue in added):
        if dropped[0].key in FIRM_DOUBTS:
            return f"the statement drops “{dropped[0].text}”"
        if dropped[0].kind == "share" and added:
            return instead(added[0], dropped[0])
    return ""


def reach(sentence: Wording, word: Token, step: int) -> tuple[int, bool]:
    """How far the small words on one side of a word go, and whether its clause ends there."""
    tokens, at = sentence.tokens, sentence.tokens.index(word)
    while 0 <= at + step < len(tokens) and tokens[at + step].kind not in ("word", "mark"):
        at += step
    return tokens[at].start, not 0 <= at + step < len(tokens) or tokens[at + step].kind == "mark"
