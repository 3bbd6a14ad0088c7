"""The passages of the cited pages that a statement is best checked against."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.gates.statements import PlacedSentence
from engine.gates.verdicts import by_rules
from engine.retrieval import Ranker, closest_passages
from engine.text.evidence import Case, Passage, Support
from engine.text.passages import evidence_at
from engine.text.words import roots
from store.records.evidence import Quote, Source

CANDIDATES = 6  # Of each page.
MOST_JOINED, RUNNERS_UP = 4, 2
SAME_WORDS, SAME_MEANING = 0.6, 0.7  # A passage is about what a statement says with this share of its words, or cosine.
NEAR_BEST = 0.1  # A runner-up's cosine is within this of the best.


@dataclass(frozen=True, slots=True)
class BestPassages:
    quotes: tuple[Quote, ...]
    case: Case
    support: Support
    on_point: bool  # They are close enough to the statement to speak against it.


def best_match(
    found: PlacedSentence, sources: Sequence[Source], ranker: Ranker, translation: str = ""
) -> BestPassages | None:
    """The passages that best support a statement, or None if the pages have none. It blocks, so use a thread."""
    wording = " ".join([*found.headers, translation or found.sentence.text])
    pages = {source.number: source.page for source in sources}

    def match(quotes: Sequence[Quote], *, on_point: bool = True) -> BestPassages:
        evidence = tuple(evidence_at(pages[quote.source], quote.start, quote.end) for quote in quotes)
        case = Case(found.sentence.text, evidence, found.headers)
        return BestPassages(tuple(quotes), case, by_rules(case), on_point)

    def cut(source: Source, passage: Passage) -> Quote:
        return Quote.cut(source, passage.start, passage.end)

    # A copy is found by its words, which is far quicker.
    alike = [cut(each, passage) for each in sources for passage in closest_passages(each.page, wording, CANDIDATES)]
    if copy := next((tried for quote in alike if (tried := match([quote])).support.verdict == "supported"), None):
        return copy
    near = {cut(s, passage): cosine for s in sources for passage, cosine in ranker.closest(wording, s.page, CANDIDATES)}
    ranked = list(dict.fromkeys([*sorted(near, key=lambda quote: -near[quote]), *alike]))
    if not ranked:
        return None
    wanted = frozenset(roots(wording))
    held = {quote: wanted & frozenset(roots(match([quote]).case.evidence[0].quote)) for quote in ranked}
    best, closest = ranked[0], near.get(ranked[0], 0)
    runners_up = [quote for quote in ranked[1 : 1 + RUNNERS_UP] if near.get(quote, 0) >= closest - NEAR_BEST]
    on_point = closest >= SAME_MEANING or max(map(len, held.values())) >= SAME_WORDS * max(1, len(wanted))
    return match(list(dict.fromkeys([*covering_passages(best, held), *runners_up]))[:MOST_JOINED], on_point=on_point)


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
