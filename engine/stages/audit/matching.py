"""The passages of the cited pages that a statement is best checked against."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.gates.statements import PlacedSentence
from engine.gates.verdicts import by_rules
from engine.retrieval import closest_passages
from engine.text.evidence import Case, Support
from engine.text.passages import evidence_at
from engine.text.words import roots
from store.records.evidence import Quote, Source

CANDIDATES = 6  # Of each page.
MOST_JOINED = 4


@dataclass(frozen=True, slots=True)
class BestPassages:
    quotes: tuple[Quote, ...]
    case: Case
    support: Support
    shared: float  # The share of the statement's words that the best passage has.


def best_match(found: PlacedSentence, sources: Sequence[Source], translation: str = "") -> BestPassages | None:
    """The passages that best support a statement, or None if none shares a word with it or its translation."""
    wording = " ".join([found.sentence.text, *found.headers, translation])
    wanted = frozenset(roots(translation or " ".join([found.sentence.text, *found.headers])))
    ranked = sorted(
        (
            (rank, source.number, Quote.cut(source, p.start, p.end), evidence_at(source.page, p.start, p.end))
            for source in sources
            for rank, p in enumerate(closest_passages(source.page, wording, CANDIDATES))
        ),
        key=lambda each: each[:2],
    )
    evidence = {quote: each for _, _, quote, each in ranked}
    held = {quote: wanted & frozenset(roots(each.quote)) for quote, each in evidence.items()}
    if not held:
        return None
    best = max(held, key=lambda quote: len(held[quote]))
    shared = len(held[best]) / (len(wanted) or 1)

    def match(quotes: Sequence[Quote]) -> BestPassages:
        case = Case(found.sentence.text, tuple(evidence[quote] for quote in quotes), found.headers)
        return BestPassages(tuple(quotes), case, by_rules(case), shared)

    joined = covering_passages(best, held)
    for quotes in (*([quote] for quote in held), *(joined[:size] for size in range(2, len(joined) + 1))):
        if (tried := match(quotes)).support.verdict == "supported":
            return tried
    whole = match(joined)
    if whole.support.verdict == "unsupported":
        # Of two passages that are as close, the one that does not disagree may be the one that was meant.
        rivals = (match([quote]) for quote in held if len(held[quote]) == len(held[best]))
        return next((each for each in rivals if each.support.verdict == "unclear"), whole)
    # A judge sees the runners-up too, since a paraphrase shares few words with its passage.
    wider = match(list(dict.fromkeys([*joined, *held]))[:MOST_JOINED])
    return wider if wider.support.verdict == "unclear" else whole


def covering_passages(first: Quote, held: dict[Quote, frozenset[str]]) -> list[Quote]:
    """Passages that together cover a sentence: each next one has the most of the words still lacking."""
    chosen, covered = [first], set(held[first])
    while len(chosen) < MOST_JOINED:
        following = max(held, key=lambda quote: len(held[quote] - covered))
        if not held[following] - covered:
            break
        chosen.append(following)
        covered |= held[following]
    return chosen
