"""The claims of a run as quotes, best first and with no repeats."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.analysts.statistics.facets import claims_for, sharing_with
from engine.analysts.statistics.pick.picking import reweighed
from engine.analysts.statistics.pick.spans import code_after, term_above
from engine.analysts.statistics.pick.vocabulary import commonplace
from engine.analysts.statistics.text.names import mentions
from engine.reading.passages import evidence_at, passages, passages_in
from engine.reading.standalone import leans_back
from engine.reading.words import roots
from store.records.dossier import Dossier
from store.records.evidence import Claim, Page

IDENTIFIER = re.compile(r"[A-Za-z]\w*_\w+", re.ASCII)
NEARBY = 400  # Characters.
SAME_WORDS = 0.7
WEAKEST = 0.42  # Of a good quote. Below that, a quote would only be padding.


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    """A claim as its quote."""

    claim: Claim
    page: Page
    text: str
    frame: tuple[str, ...]
    words: frozenset[str]
    term: str  # The heading that it defines, if it does not name that itself.
    code: str | None  # What it leads into.

    @property
    def source(self) -> int:
        return self.claim.quotes[0].source

    @property
    def start(self) -> int:
        return self.claim.quotes[0].start

    @property
    def stands_alone(self) -> bool:
        """It needs neither a heading above it nor code below."""
        return not (self.term or self.code or leans_back(self.text))

    def repeats(self, other: "Item") -> bool:
        one, two = self.claim.quotes[0], other.claim.quotes[0]
        if one.source == two.source and one.start < two.end and two.start < one.end:
            return True
        return self.claim.option == other.claim.option and self.overlap(other) >= SAME_WORDS and not self._adds(other)

    def _adds(self, other: "Item") -> bool:
        return any(word.isdigit() for word in self.words - other.words)

    def overlap(self, other: "Item") -> float:
        return len(self.words & other.words) / max(1, len(self.words))


def item_of(claim: Claim, dossier: Dossier) -> Item:
    quote = claim.quotes[0]
    page = dossier.sources[quote.source].page
    evidence = evidence_at(page, quote.start, quote.end)
    words, every = frozenset(roots(evidence.quote)), passages(page.text)
    last = next(reversed(passages_in(page.text, quote.start, quote.end)), None)
    term = term_above(last) if last else ""
    code = code_after(every, every.index(last)) if last and last.end == quote.end else None
    named = mentions(evidence.quote, term)
    return Item(claim, page, evidence.quote, evidence.frame, words, "" if named else term, code)


def ranked_items(dossier: Dossier) -> list[Item]:
    """A quote loses rank for what it shares with those above it, and goes if it only repeats one."""
    plan, worth = dossier.plan, reweighed(dossier)
    waiting = [item_of(claim, dossier) for claim in dossier.claims.values() if claim.quotes]
    if plan.one_fact:
        waiting = _on_the_identifier(waiting, plan.question)
    else:
        rivals = {section.id: claims_for(dossier, sharing_with(plan, section)[0]) for section in plan.sections}

        def standard(claim: Claim) -> float:
            """What a good quote on its subject and option is worth. The very best may be a fluke."""
            own = [worth[rival.id] for rival in rivals.get(claim.section, ()) if rival.option == claim.option]
            best = sorted(own, reverse=True)[:4]
            return sum(best) / max(1, len(best))

        waiting = [item for item in waiting if worth[item.claim.id] >= WEAKEST * standard(item.claim)]
        for item, centrality in zip(waiting, _centrality(waiting), strict=True):
            worth[item.claim.id] *= (0.85 + 0.15 * centrality) * (1.08 if mentions(item.text, item.claim.option) else 1)
    for item in waiting:
        worth[item.claim.id] *= 1.08 if item.claim.basis == "VERIFIED" else 1
    ranked: list[Item] = []
    while waiting:
        best = max(waiting, key=lambda item: worth[item.claim.id])
        ranked.append(best)
        waiting = [item for item in waiting if item is not best and not item.repeats(best)]
        for item in () if plan.one_fact else waiting:
            worth[item.claim.id] *= 1 - 0.4 * max(0, item.overlap(best) - 0.35) - 0.02 * (item.source == best.source)
    return ranked


def _on_the_identifier(items: list[Item], question: str) -> list[Item]:
    """A name such as max_connections is exact: a quote on max_workers is no runner-up, but a wrong answer."""
    if len(names := set(IDENTIFIER.findall(question))) != 1:
        return items
    name = names.pop()
    defining = [item for item in items if item.frame and mentions(item.frame[-1], name)]
    near = (item.page.text[max(0, item.start - NEARBY) : item.claim.quotes[0].end + NEARBY] for item in items)
    return defining or [item for item, around in zip(items, near, strict=True) if mentions(around, name)] or items


def _centrality(items: Sequence[Item]) -> list[float]:
    """From 0 to 1: how much of each quote's wording the other sources share."""
    users: dict[str, dict[int, float]] = {}
    for item in sorted(items, key=lambda item: item.claim.weight):
        for word in item.words - commonplace():
            users.setdefault(word, {})[item.source] = item.claim.weight
    shares = [
        math.fsum(math.log1p(math.fsum(users[w].values()) - users[w][item.source]) for w in item.words if w in users)
        / math.pow(len(item.words) + 2, 0.9)
        for item in items
    ]
    return [share / (max(shares) or 1) for share in shares]
