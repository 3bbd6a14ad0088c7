"""Which quotes go where in the report, so that none is read twice."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from engine.analysts.statistics.facets import claims_for, facet_of
from engine.analysts.statistics.names import mentions
from engine.analysts.statistics.ranking import Item, item_of, ranked_items
from engine.reading.cues import has
from engine.reading.words import word_count
from store.records.dossier import Dossier
from store.records.evidence import Claim
from store.records.plan import Plan

SUMMARY_CHARS = 1700
MARKER_CHARS = 50  # Its citation and label, and a heading.
CELL_WORDS = 50
ROOM = 1.7  # A report aims at this many times the least length.
FRAME_WORDS = 150  # Headings, and what the report says of the research itself.
SETBACK = 5
CLOSE = 0.65  # Of the best answer's weight.

BySection = dict[str, list[Item]]


@dataclass(frozen=True, slots=True)
class Layout:
    summary: list[Item]
    overview: BySection
    sections: BySection


def lay_out(dossier: Dossier, least_words: int) -> Layout:
    plan, asked_words = dossier.plan, dossier.run.brief.words
    if not plan.written:
        return Layout([], {}, {})
    ranked = ranked_items(dossier)
    bearing = {section.id: {claim.id for claim in claims_for(dossier, section)} for section in plan.written}
    candidates = {id: [item for item in ranked if item.claim.id in claims] for id, claims in bearing.items()}
    room = max(asked_words - FRAME_WORDS, 60) if asked_words else least_words * (0.3 if plan.one_fact else ROOM)
    wanted = _answer(ranked) if plan.one_fact else _highlights(plan, candidates)
    summary = _within(wanted, min(SUMMARY_CHARS, 3 * asked_words) if asked_words else SUMMARY_CHARS) or wanted[:1]
    waiting = _dealt(plan, candidates, summary)
    overview = {section.id: _glance(plan, waiting[section.id]) for section in plan.written}
    if plan.category == "how-to" and not plan.options:
        overview = {plan.written[0].id: _steps([item for items in waiting.values() for item in items], ranked)}
    if plan.one_fact or not any(overview.values()):  # The answer itself is all that there is to glance at.
        overview = {plan.written[0].id: _glance(plan, summary, most=1) or summary[:1]} if summary else {}
    glanced = [item for items in overview.values() for item in items]
    waiting = {id: [item for item in items if item not in glanced] for id, items in waiting.items()}
    room -= sum(word_count(item.text) for item in (*summary, *glanced))
    sections: BySection = {section.id: [] for section in plan.written}
    while unfilled := [s for s in plan.written if waiting[s.id] and (room > 0 or not sections[s.id])]:
        section = min(unfilled, key=lambda s: len(sections[s.id]) / (s.weight or 1))
        sections[section.id].append(item := waiting[section.id].pop(0))
        room -= word_count(item.text)
    for section in plan.written:  # A section whose quotes all stand above is not an empty one.
        if not sections[section.id] and (claims := claims_for(dossier, section)):
            sections[section.id] = [
                _spare(claims, dossier, [*summary, *glanced, *(i for s in sections.values() for i in s)])
            ]
    return Layout(summary, overview, sections)


def _spare(claims: Sequence[Claim], dossier: Dossier, shown: Sequence[Item]) -> Item:
    """The best quote not yet shown, or failing that the best."""
    items = [item_of(claim, dossier) for claim in claims]
    best = max(item.claim.weight for item in items)
    return max(items, key=lambda item: item.claim.weight - 0.4 * best * any(map(item.repeats, shown)))


def _dealt(plan: Plan, candidates: BySection, summary: list[Item]) -> BySection:
    """A quote that suits a facet goes there, unless it is among the best on the subject itself."""
    taken = list(summary)
    dealt: BySection = {}
    kept = _in_turns([item for item in candidates[plan.written[0].id] if item not in summary])[:2]
    for section in sorted(plan.written, key=lambda s: (facet_of(s) is None, len(candidates[s.id]))):
        items = [item for item in candidates[section.id] if item not in taken]
        if facet_of(section):
            items = _in_turns([item for item in items if item not in kept])[:10]
        dealt[section.id] = _in_turns(items)
        taken += items
    return dealt


def _in_turns(items: Sequence[Item]) -> list[Item]:
    """The options take turns."""
    turns = [sum(other.claim.option == item.claim.option for other in items[:n]) for n, item in enumerate(items)]
    return [item for _, item in sorted(zip(turns, items, strict=True), key=lambda pair: pair[0])]


def _within(items: Sequence[Item], room: int) -> list[Item]:
    kept = []
    for item in items:
        if (size := len(item.text) + len(item.code or "") + MARKER_CHARS) <= room:
            kept.append(item)
            room -= size
    return kept


def _answer(ranked: Sequence[Item]) -> list[Item]:
    """For one fact: the two best quotes, the best of each page that bears on it closely, then the runners-up."""
    best = {item.claim.option: item.claim.weight for item in reversed(ranked)}
    close = [item for item in ranked if item.claim.weight >= CLOSE * best[item.claim.option]]
    close = [item for item in close if item.claim.option or item.claim.weight >= CLOSE * max(best.values())]
    firsts = [item for n, item in enumerate(close) if all(other.source != item.source for other in close[:n])]
    return list(dict.fromkeys([*_in_turns(close)[:2], *_in_turns(firsts)[:4], *close]))[:7]


def _highlights(plan: Plan, candidates: BySection) -> list[Item]:
    asked = [items for section in plan.written if not facet_of(section) and (items := candidates[section.id])]
    if not asked:
        return []
    best = [item for item in asked[0] if item.claim.option] or asked[0]
    best = _general_first(best, plan)
    lead = _in_turns([item for n, item in enumerate(best) if not any(_beside(item, o, plan) for o in best[:n])])
    most = max(len(plan.options), 2 if len(asked) > 2 else 4)
    return list(dict.fromkeys([*lead[:most], *(_general_first(items, plan)[0] for items in asked[1:])]))


def _general_first(items: Sequence[Item], plan: Plan) -> list[Item]:
    """A quote falls some places behind for each thing that makes it a poor opening."""

    def faults(item: Item) -> int:
        unnamed = bool(item.claim.option) and not mentions(item.text, item.claim.option)
        aside = has("particular", item.text) or has("example", item.text) or has("first_person", item.text)
        return unnamed + aside + bool(item.term) + (item.code is not None and plan.category != "how-to")

    ordered = _in_turns(items)
    places = {item: n + SETBACK * max(1, len(plan.options)) * faults(item) for n, item in enumerate(ordered)}
    return sorted(ordered, key=places.__getitem__)


def _beside(one: Item, other: Item, plan: Plan) -> bool:
    """The summary takes one quote from each part of a page, and in a comparison one from each page."""
    return one.source == other.source and (bool(plan.options) or (one.frame == other.frame and len(one.frame) > 2))


def _steps(items: Sequence[Item], ranked: Sequence[Item]) -> list[Item]:
    """Steps are in order only within one page: the one with the best instructions."""
    steps = [item for item in ranked if item in items and (item.code or item.claim.block == "procedure")]
    worth: Counter[int] = Counter()
    for rank, item in enumerate(steps):
        worth[item.source] += 1000 // (rank + 2)
    best = [item for item in steps if item.source == worth.most_common(1)[0][0]]
    return sorted(best[:6], key=lambda item: item.start)


def _glance(plan: Plan, items: Sequence[Item], most: int = 2) -> list[Item]:
    """A section's part in the overview: a short quote for each option or side, or else its best few."""
    short = sorted(
        _general_first(items, plan)[:14], key=lambda item: word_count(item.text) > CELL_WORDS or "\n" in item.text
    )
    short = [item for item in short if item.stands_alone]
    if plan.category == "comparison" and plan.options:
        sides = [[item for item in short if item.claim.option == option] for option in plan.options]
    elif plan.category == "fact-check":
        sides = [[item for item in short if item.claim.polarity == side] for side in ("supports", "refutes")]
    elif plan.category == "how-to":
        return []
    else:
        return short[: min(most if len(plan.written) < 4 else 1, (len(items) + 1) // 3)]
    return [side[0] for side in sides if side]
