"""Which quotes go where in the report, so that none is read twice."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from engine.analysts.statistics.facets import claims_for, facet_of
from engine.analysts.statistics.text.names import likeness, names_in
from engine.analysts.statistics.write.highlights import (
    CLOSE,
    BySection,
    best_answers,
    general_first,
    highlights,
    in_turns,
)
from engine.analysts.statistics.write.ranking import Item, item_of, ranked_items
from engine.reading.words import word_count
from store.records.dossier import Dossier
from store.records.evidence import Claim
from store.records.plan import Plan

SUMMARY_CHARS = 1780
MARKER_CHARS = 50  # Its citation and label, and a heading.
CELL_WORDS = 50
ROOM = 1.7  # A report aims at this many times the least length.
FRAME_WORDS = 150  # Headings, and what the report says of the research itself.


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
    wanted = best_answers(ranked) if plan.one_fact else highlights(plan, candidates)
    summary = _within(wanted, min(SUMMARY_CHARS, 3 * asked_words) if asked_words else SUMMARY_CHARS) or wanted[:1]
    waiting = _dealt(plan, candidates, summary)
    if plan.one_fact and ranked:  # A weak match to one fact is about something else, unless an answer led to it.
        least = CLOSE * ranked[0].claim.weight
        named = [name for item in summary for name in names_in(item.text)]
        entries = {item.source for item in ranked if any(likeness(item.page.title, name) > 0.7 for name in named)}
        led_to = [item for item in ranked if item.source in entries - {answer.source for answer in summary}]
        waiting = {id: [i for i in items if i.claim.weight >= least or i in led_to] for id, items in waiting.items()}
    overview = {section.id: _glance(plan, waiting[section.id]) for section in plan.written}
    if plan.category == "how-to" and not plan.options:
        overview = {plan.written[0].id: _steps([item for items in waiting.values() for item in items], ranked)}
    if plan.one_fact or not any(overview.values()):  # The answer itself is all that there is to glance at.
        overview = {plan.written[0].id: _last_links(plan, summary) or summary[:1]} if summary else {}
    glanced = [item for items in overview.values() for item in items]
    waiting = {id: [item for item in items if item not in glanced] for id, items in waiting.items()}
    room -= sum(word_count(item.text) for item in (*summary, *glanced))
    sections: BySection = {section.id: [] for section in plan.written}
    while unfilled := [s for s in plan.written if waiting[s.id] and (room > 0 or not sections[s.id])]:
        section = min(unfilled, key=lambda s: len(sections[s.id]) / (s.weight or 1))
        sections[section.id].append(item := waiting[section.id].pop(0))
        room -= word_count(item.text)
    for section in plan.written:  # A section whose quotes all stand above is not an empty one.
        if not sections[section.id] and plan.one_fact and summary:
            sections[section.id] = [item for item in summary if item not in glanced][:2] or summary[:1]
        elif not sections[section.id] and (claims := claims_for(dossier, section)):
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
    kept = in_turns([item for item in candidates[plan.written[0].id] if item not in summary])[:2]
    for section in sorted(plan.written, key=lambda s: (facet_of(s) is None, len(candidates[s.id]))):
        items = [item for item in candidates[section.id] if item not in taken]
        if facet_of(section):
            items = in_turns([item for item in items if item not in kept])[:10]
        dealt[section.id] = in_turns(items)
        taken += items
    return dealt


def _within(items: Sequence[Item], room: int) -> list[Item]:
    kept = []
    for item in items:
        if (size := len(item.text) + len(item.code or "") + MARKER_CHARS) <= room:
            kept.append(item)
            room -= size
    return kept


def _last_links(plan: Plan, summary: Sequence[Item]) -> list[Item]:
    """For each option, its answer: on the page that the option led to, if there is one."""
    own = ([item for item in summary if item.claim.option == option] for option in plan.options)
    return [next((item for item in items if item.source != items[0].source), items[0]) for items in own if items]


def _steps(items: Sequence[Item], ranked: Sequence[Item]) -> list[Item]:
    """Steps are in order only within one page: the one with the best instructions."""
    steps = [item for item in ranked if item in items and (item.code or item.claim.block == "procedure")]
    worth: Counter[int] = Counter()
    for rank, item in enumerate(steps):
        worth[item.source] += 1000 // (rank + 2)
    best = [item for item in steps if item.source == worth.most_common(1)[0][0]]
    return sorted(best[:6], key=lambda item: item.start)


def _glance(plan: Plan, items: Sequence[Item]) -> list[Item]:
    """A section's part in the overview: a short quote for each option or side, or else its best few."""
    short = sorted(
        general_first(items, plan)[:14], key=lambda item: word_count(item.text) > CELL_WORDS or "\n" in item.text
    )
    short = [item for item in short if item.stands_alone]
    if plan.category == "comparison" and plan.options:
        sides = [[item for item in short if item.claim.option == option] for option in plan.options]
    elif plan.category == "fact-check":
        sides = [[item for item in short if item.claim.polarity == side] for side in ("supports", "refutes")]
    elif plan.category == "how-to":
        return []
    else:
        return short[: min(2 if len(plan.written) < 4 else 1, (len(items) + 1) // 3)]
    return [side[0] for side in sides if side]
