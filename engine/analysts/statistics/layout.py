"""Which quotes go where in the report, so that none is read twice."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from engine.analysts.statistics.names import mentions
from engine.analysts.statistics.picking import reweighed
from engine.analysts.statistics.vocabulary import commonplace
from engine.reading.passages import evidence_at
from engine.reading.words import roots, word_count
from store.records.dossier import Dossier
from store.records.evidence import Claim, Page

SUMMARY_CHARS = 1500
MARKER_CHARS = 20
CELL_WORDS = 45
SAME_WORDS = 0.7
WEAKEST = 0.4  # Of the best quote of its section. Below that, a quote would only be padding.
ROOM = 1.5  # A report aims at this many times the least length.


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    """A claim as its quote."""

    claim: Claim
    page: Page
    text: str
    frame: tuple[str, ...]
    words: frozenset[str]

    @property
    def source(self) -> int:
        return self.claim.quotes[0].source

    @property
    def start(self) -> int:
        return self.claim.quotes[0].start

    def repeats(self, other: "Item") -> bool:
        one, two = self.claim.quotes[0], other.claim.quotes[0]
        if one.source == two.source and one.start < two.end and two.start < one.end:
            return True
        return self.claim.option == other.claim.option and self.overlap(other) >= SAME_WORDS and not self._adds(other)

    def _adds(self, other: "Item") -> bool:
        return any(word.isdigit() for word in self.words - other.words)

    def overlap(self, other: "Item") -> float:
        return len(self.words & other.words) / max(1, len(self.words))


@dataclass(slots=True)
class Layout:
    summary: list[Item] = field(default_factory=list)
    overview: list[Item] = field(default_factory=list)
    sections: dict[str, list[Item]] = field(default_factory=dict)


def lay_out(dossier: Dossier, least_words: int) -> Layout:
    plan = dossier.plan
    ranked = _ranked(dossier)
    by_section = {s.id: [item for item in ranked if item.claim.section == s.id] for s in plan.sections}
    summary = _within(_answer(ranked) if plan.one_fact else _highlights(dossier, by_section), SUMMARY_CHARS)
    overview = _overview(dossier, by_section, summary)
    shown = summary + overview
    target = dossier.run.brief.words or (least_words / 4 if plan.one_fact else least_words * ROOM)
    room = target - sum(word_count(item.text) for item in shown)
    sections: dict[str, list[Item]] = {section.id: [] for section in plan.sections}
    waiting = {s.id: _in_turns([i for i in by_section[s.id] if i not in shown]) for s in plan.sections}
    while open_sections := [s for s in plan.sections if waiting[s.id] and (room > 0 or not sections[s.id])]:
        section = min(open_sections, key=lambda s: len(sections[s.id]) / (s.weight or 1))
        sections[section.id].append(item := waiting[section.id].pop(0))
        room -= word_count(item.text)
    for name, items in sections.items():  # A section whose quotes all stand above is not an empty one.
        items += [] if items else by_section[name][:1] or _items(dossier, dossier.claims_in(name))[:1]
    return Layout(summary, overview, sections)


def _items(dossier: Dossier, claims: Iterable[Claim]) -> list[Item]:
    items = []
    for claim in claims:
        if quotes := [quote for quote in claim.quotes if not dossier.sources[quote.source].distrusted]:
            page = dossier.sources[quotes[0].source].page
            evidence = evidence_at(page, quotes[0].start, quotes[0].end)
            items.append(Item(claim, page, evidence.quote, evidence.frame, frozenset(roots(evidence.quote))))
    return items


def _ranked(dossier: Dossier) -> list[Item]:
    """Best first. A quote loses rank for what it shares with those above it, and goes if it only repeats one."""
    waiting = _items(dossier, dossier.claims.values())
    worth = reweighed(dossier)
    for item in waiting:
        worth[item.claim.id] *= 1.08 if item.claim.basis == "VERIFIED" else 1
    if not dossier.plan.one_fact:
        best_worth = {
            s.id: max((worth[c.id] for c in dossier.claims_in(s.id)), default=0) for s in dossier.plan.sections
        }
        waiting = [item for item in waiting if worth[item.claim.id] >= WEAKEST * best_worth.get(item.claim.section, 0)]
        for item, centrality in zip(waiting, _centrality(waiting), strict=True):
            worth[item.claim.id] *= (0.75 + 0.25 * centrality) * (1.1 if mentions(item.text, item.claim.option) else 1)
    ranked: list[Item] = []
    while waiting:
        best = max(waiting, key=lambda item: worth[item.claim.id])
        ranked.append(best)
        waiting = [item for item in waiting if item is not best and not item.repeats(best)]
        if not dossier.plan.one_fact:
            for item in waiting:
                worth[item.claim.id] *= (1 - 0.4 * max(0, item.overlap(best) - 0.3)) * (
                    0.98 if item.source == best.source else 1
                )
    return ranked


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


def _in_turns(items: Sequence[Item]) -> list[Item]:
    """The options take turns."""
    turns = [sum(other.claim.option == item.claim.option for other in items[:n]) for n, item in enumerate(items)]
    return [item for _, item in sorted(zip(turns, items, strict=True), key=lambda pair: pair[0])]


def _within(items: Sequence[Item], room: int) -> list[Item]:
    kept = []
    for item in items:
        if (size := len(item.text) + MARKER_CHARS) <= room:
            kept.append(item)
            room -= size
    return kept


def _answer(ranked: Sequence[Item]) -> list[Item]:
    """For one fact: the best quote of each page that bears on it closely, then the runners-up."""
    close = [
        item
        for item in ranked
        if item.claim.weight >= 0.65 * max(o.claim.weight for o in ranked if o.claim.option == item.claim.option)
    ]
    firsts = [item for n, item in enumerate(close) if all(other.source != item.source for other in close[:n])]
    leading = list(dict.fromkeys([*_in_turns(close)[:2], *_in_turns(firsts)[:4], *close]))
    return leading[:7]


def _highlights(dossier: Dossier, by_section: dict[str, list[Item]]) -> list[Item]:
    plan = dossier.plan
    filled = [items for items in by_section.values() if items]
    if not filled:
        return []
    if plan.options:
        return _in_turns([item for item in filled[0] if item.claim.option] or filled[0])[: max(4, len(plan.options))]
    main = [items for section in plan.sections[1:] if section.weight >= 1 and (items := by_section[section.id])]
    return list(dict.fromkeys([*filled[0][: 2 if main else 4], *(items[0] for items in main)]))


def _overview(dossier: Dossier, by_section: dict[str, list[Item]], summary: list[Item]) -> list[Item]:
    plan = dossier.plan
    chosen: list[Item] = []
    for items in by_section.values():
        fresh = [item for item in items if item not in summary]
        if plan.category == "comparison" and plan.options:
            for option in plan.options:
                own = [i for i in (*fresh, *items) if i.claim.option == option][:8]
                own.sort(
                    key=lambda i: (not mentions(" ".join((i.text, *i.frame)), option), word_count(i.text) > CELL_WORDS)
                )
                chosen += own[:1]
        elif plan.category == "fact-check":
            for polarity in ("supports", "refutes"):
                chosen += [item for item in (*fresh, *items) if item.claim.polarity == polarity][:1]
        else:
            chosen += fresh[: max(1, min(len(fresh) // 3, 6 // len(by_section)))]
    return chosen or summary[:1]
