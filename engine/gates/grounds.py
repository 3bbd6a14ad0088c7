"""The quotes that a statement must answer to."""

from collections.abc import Sequence
from functools import lru_cache

from engine.report.tree import Citation, Sentence
from engine.retrieval import closest_passages
from engine.text.words import terms
from store.records.dossier import Dossier
from store.records.evidence import Quote

FRESH_PASSAGES = 3  # Of each cited source.
ALIKE = 0.5  # The share of their terms that an edited sentence has in common with the one that it was.


def is_cited(quote: Quote, citations: Sequence[Citation]) -> bool:
    return any(quote.source == c.source and c.page in (0, quote.page) for c in citations)


def written_from(sentence: Sentence, dossier: Dossier) -> list[Quote]:
    grounds = dossier.grounds.get(sentence.text)
    quotes = grounds.quotes if grounds else ()
    return [q for q in quotes if is_cited(q, sentence.citations) and is_usable(q.source, dossier)]


def is_usable(number: int, dossier: Dossier) -> bool:
    return number in dossier.sources and not dossier.sources[number].distrusted


@lru_cache(maxsize=4096)
def term_set(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    shared = len(one & other)
    return shared and shared / (len(one) + len(other) - shared)


def rematched_quotes(sentence: Sentence, dossier: Dossier) -> list[Quote]:
    """Quotes for an edited statement: those of the sentence that it most resembles, then the closest passages."""
    wanted = term_set(sentence.text)
    alike = {text: share for text in dossier.grounds if (share := likeness(wanted, term_set(text))) >= ALIKE}
    written = (dossier.grounds[text].quotes for text in sorted(alike, key=alike.__getitem__, reverse=True))
    quotes = list(next((each for each in written if any(is_cited(q, sentence.citations) for q in each)), ()))
    for source in (dossier.sources[number] for number in sentence.sources if is_usable(number, dossier)):
        passages = closest_passages(source.page, sentence.text, FRESH_PASSAGES)
        quotes += (Quote.cut(source, passage.start, passage.end) for passage in passages)
    return [q for q in dict.fromkeys(quotes) if is_cited(q, sentence.citations) and is_usable(q.source, dossier)]
