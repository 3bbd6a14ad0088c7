"""Which word of a quoted sentence each word of a statement stands for."""

from collections import Counter, defaultdict

from engine.support.figures.fit import Fit, fit
from engine.support.grammar.parts import ClausePart
from engine.support.grammar.phrases import continues
from engine.support.grammar.sentences import ParsedSentence
from engine.support.grammar.tokens import Token
from engine.support.lexicon import lexicon
from engine.support.matching.kinship import kin_of
from engine.support.matching.match import Match
from engine.support.matching.quotes import Quoted, same_word

MOST_CHOICES = 8  # Partners tried for one word.


Link = tuple[int, int]  # The place of a word in the statement's part, and of a possible partner in the sentence.


def align(part: ClausePart, sentence: ParsedSentence, source: Quoted) -> Match:
    ranked = ranked_links(part, sentence)
    chosen: dict[int, int] = {}
    taken: set[int] = set()
    for at, place in ranked:
        if at not in chosen and place not in taken:
            chosen[at] = place
            taken.add(place)
    spare_name = any(other.name and other.at not in taken for other in sentence.words)
    for at, place in ranked:
        rivalled = spare_name and sentence.words[place].name
        if at not in chosen and not rivalled and may_repeat((at, place), chosen, part, len(sentence.words)):
            chosen[at] = place
    pairs = {part.words[at]: sentence.words[chosen[at]] for at in sorted(chosen)}
    missing = tuple(word for word in part.words if word not in pairs)
    return Match(part, sentence, source, pairs, with_classifiers(set(pairs.values()), sentence), missing)


def ranked_links(part: ClausePart, sentence: ParsedSentence) -> list[Link]:
    """Longest runs first; of equal ones, those in the clause and segment that share most with the statement."""
    choices = choices_for(part, sentence)
    runs = run_lengths(choices)
    clauses = Counter(clause for others in choices for clause in {other.clause for other in others})
    segments = Counter(segment for others in choices for segment in {other.segment for other in others})
    we_deny, they_deny = ({cue.at for cue in cues if cue.kind == "negation"} for cues in (part.cues, sentence.cues))

    def merit(link: Link) -> tuple[int, ...]:
        word, other = part.words[link[0]], sentence.words[link[1]]
        return (
            fit(word.value, other.value) if word.value and other.value else Fit.SAME,
            (word.at in we_deny) == (other.at in they_deny),
            runs[link],
            clauses[other.clause],
            segments[other.segment],
            word.role == other.role,
        )

    whole = (link for link, length in runs.items() if length > 1 or not is_fragment(part, sentence, link))
    return sorted(whole, key=merit, reverse=True)


def run_lengths(choices: list[list[Token]]) -> dict[Link, int]:
    """For each link, the length of the unbroken run of shared words that it is in."""
    runs: dict[Link, int] = {}
    for at, others in enumerate(choices):
        for other in others:
            runs[at, other.at] = runs.get((at - 1, other.at - 1), 0) + 1
    for at, place in reversed(runs):
        runs[at, place] = runs.get((at + 1, place + 1), runs[at, place])
    return runs


def may_repeat(link: Link, chosen: dict[int, int], part: ClausePart, length: int) -> bool:
    """A statement may say twice what its quote says once, but not in the place of another word."""
    at, place = link
    mentions = (at, *(other for other in chosen if chosen[other] == place))
    if any(part.sentence.openers[part.words[each].segment] == "(" for each in mentions):
        return True  # "Dreamer (2005 film) is a sports film".
    slots = (chosen[at + side] - side for side in (-1, 1) if at + side in chosen)
    return not any(0 <= slot < length and slot not in chosen.values() for slot in slots)


def with_classifiers(used: set[Token], sentence: ParsedSentence) -> frozenset[Token]:
    """ "A deadlock situation" is a deadlock, and "the VACUUM command" is VACUUM."""
    classifiers = lexicon(sentence.language).groups["classifiers"]
    following = ((word, other) for word in used for other in sentence.words[word.at + 1 : word.at + 2])
    return frozenset(used).union(
        other for word, other in following if other.key in classifiers and not other.name and continues(word, other)
    )


def choices_for(part: ClausePart, sentence: ParsedSentence) -> list[list[Token]]:
    by_key: dict[str, list[Token]] = defaultdict(list)
    for other in sentence.words:
        by_key["" if other.value else other.key].append(other)
    return [
        [other for other in by_key[""] if other.value and fit(word.value, other.value)][:MOST_CHOICES]
        if word.value
        else [other for other in by_key.get(word.key, ())[:MOST_CHOICES] if same_word(word, other)]
        or kin_of(word, part.sentence, sentence)[:MOST_CHOICES]
        for word in part.words
    ]


def is_fragment(part: ClausePart, sentence: ParsedSentence, link: Link) -> bool:
    """One character of a longer word on both sides: the 京 of 東京 is not that of 京都."""
    word, other = part.words[link[0]], sentence.words[link[1]]
    return len(word.text) == 1 and all(
        token.glued or any(following.glued for following in words[at + 1 : at + 2])
        for token, words, at in ((word, part.words, link[0]), (other, sentence.words, link[1]))
    )
