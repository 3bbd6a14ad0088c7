"""Adds what researchers found to the dossier, in plan order: numbers for sources, ids and bases for claims."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

from msgspec.structs import replace

from engine.analysts.asserted import as_asserted
from engine.analysts.base import Pick
from engine.derived.queried import rests_on
from engine.gates.independence import independent
from engine.gates.verdicts import by_rules, evidence_of
from engine.reading.addresses import canonical
from engine.stages.rounds.queries import gist
from engine.text.evidence import Case
from store.records.dossier import Dossier
from store.records.evidence import Claim, Quote, Source

ALIKE = 0.5  # The share of terms that two claims must have in common before the rules compare them.
MOST_QUOTES = 4


def add_sources(dossier: Dossier, sources: Iterable[Source]) -> tuple[Dossier, list[Source]]:
    """Numbers new sources, and gives each as the dossier now has it. One document keeps one number."""
    known = dict(dossier.sources)
    by_address = {canonical(source.page.url): source for source in known.values()}
    by_text = {source.page.text: source for source in known.values()}
    numbered = []
    for source in sources:
        same = by_text.get(source.page.text) or by_address.get(canonical(source.page.url))
        if same is None or same.page.text != source.page.text:
            same = replace(source, number=max(known, default=0) + 1)
            known[same.number] = by_address[canonical(same.page.url)] = by_text[same.page.text] = same
        numbered.append(same)
    return replace(dossier, sources=known), numbered


class ClaimIndex:
    """The claims of some sections, found by where they quote and by their wording without a scan of them all."""

    def __init__(self, claims: Sequence[Claim], coming: Iterable[str]) -> None:
        self._usual = Counter(word for text in (*(claim.text for claim in claims), *coming) for word in gist(text))
        self._quotes: dict[int, list[Quote]] = {}
        self._by_word: dict[str, list[tuple[int, str, frozenset[str]]]] = {}
        self._count = 0
        for claim in claims:
            self.add(claim)

    def add(self, claim: Claim) -> None:
        self._count += 1
        for quote in claim.quotes:
            self.add_quote(quote)
        for word in self._rarest(words := gist(claim.text)):
            self._by_word.setdefault(word, []).append((self._count, claim.id, words))

    def add_quote(self, quote: Quote) -> None:
        self._quotes.setdefault(quote.source, []).append(quote)

    def covers(self, quote: Quote, share: float) -> bool:
        overlaps = (
            min(quote.end, held.end) - max(quote.start, held.start) for held in self._quotes.get(quote.source, ())
        )
        return max(overlaps, default=0) >= share * (quote.end - quote.start)

    def alike(self, text: str) -> list[str]:
        """The ids of the claims whose wording is like this text, oldest first."""
        words = gist(text)
        near = {entry for word in self._rarest(words) for entry in self._by_word.get(word, ())}
        return [id for _, id, held in sorted(near) if len(words & held) >= ALIKE * len(words | held)]

    def _rarest(self, words: frozenset[str]) -> list[str]:
        """The rarest of these words, enough that two texts that are alike must share one."""
        return sorted(words, key=lambda word: (self._usual[word], word))[: int(len(words) * (1 - ALIKE)) + 1]


def add_claims(dossier: Dossier, section: str, picks: Iterable[tuple[Source, Pick]]) -> Dossier:
    claims, question = dict(dossier.claims), dossier.run.brief.question
    picks = [(source, kept) for source, pick in picks for kept in as_asserted(pick, source.page, question)]
    last_id = max((int(id[1:]) for id in (*claims, *(each.id for each in dossier.set_aside.claims))), default=0)
    held = ClaimIndex(dossier.claims_in(section), (pick.text for _, pick in picks))
    for source, pick in picks:
        quote = Quote.cut(source, pick.start, pick.end)
        evidence = evidence_of(quote, dossier)
        verbatim = pick.text == evidence.quote
        # A claim in other words may say something new about part of a known quote; a bare quote must be mostly new.
        if not quote.text.strip() or held.covers(quote, 0.5 if verbatim else 1):
            continue
        # A claim is never stronger than its quote.
        overstates = not verbatim and by_rules(Case(pick.text, (evidence,))).verdict == "unsupported"
        text = evidence.quote if overstates else pick.text
        alike = (claims[id] for id in held.alike(text))
        same = next((claim for claim in alike if claim.option == pick.option and backs(quote, claim, dossier)), None)
        if same is None:
            last_id += 1
            claim = Claim(f"c{last_id}", section, text, (quote,), pick.block, pick.kind, pick.polarity)
            claims[claim.id] = replace(claim, option=pick.option, round=len(dossier.rounds) + 1, weight=pick.weight)
            held.add(claim)
        elif len(same.quotes) < MOST_QUOTES and all(other.source != quote.source for other in same.quotes):
            claims[same.id] = with_basis(replace(same, quotes=(*same.quotes, quote)), dossier)
            held.add_quote(quote)
    return replace(dossier, claims=claims)


def backs(quote: Quote, claim: Claim, dossier: Dossier) -> bool:
    return by_rules(Case(claim.text, (evidence_of(quote, dossier),))).verdict == "supported"


def with_basis(claim: Claim, dossier: Dossier) -> Claim:
    sources = dossier.sources
    sound = [q for q in claim.quotes if sources[q.source].page.published and not sources[q.source].distrusted]
    verified = any(
        independent(sources[a.source], sources[b.source], (a.text, b.text))
        for a, b in combinations([quote for quote in sound if backs(quote, claim, dossier)], 2)
    )
    return replace(claim, basis="VERIFIED" if verified else "SOURCED")


def without_sources(dossier: Dossier, numbers: set[int]) -> Dossier:
    """Marks sources as distrusted and drops their quotes. They keep their numbers and their text."""
    tables = [source.page for n, source in dossier.sources.items() if n in numbers]
    numbers = numbers | {n for n, source in dossier.sources.items() if rests_on(source.page, tables)}
    sources = {n: replace(source, distrusted=True) if n in numbers else source for n, source in dossier.sources.items()}
    return keeping_quotes(replace(dossier, sources=sources), lambda quote: quote.source not in numbers)


def keeping_quotes(dossier: Dossier, is_kept: Callable[[Quote], bool]) -> Dossier:
    """Drops the other quotes. A claim that loses one has its basis worked out again, and goes if it loses all."""
    claims = {}
    for claim in dossier.claims.values():
        if quotes := tuple(filter(is_kept, claim.quotes)):
            claims[claim.id] = claim if quotes == claim.quotes else with_basis(replace(claim, quotes=quotes), dossier)
    return replace(dossier, claims=claims)
