"""Which quotes go where in the report, so that none is read twice without need."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.analysts.statistics.write.highlights import (
    CLOSE,
    at_a_glance,
    best_answers,
    highlights,
    last_links,
    sides_in,
    steps_in,
)
from engine.analysts.statistics.write.items import BySection, Item, by_turns, item_of
from engine.analysts.statistics.write.ranking import ranked_items
from engine.text.facets import claims_for, facet_of
from engine.text.names import likeness, names_in
from engine.text.words import word_count
from store.records.dossier import Dossier
from store.records.evidence import Claim
from store.records.plan import Plan

SUMMARY_CHARS = 1780
MARKER_CHARS = 50  # Its citation and label, and a heading.
ROOM, FACT_ROOM = 1.7, 0.3  # A report aims at this many times the least length.
FRAME_WORDS = 150  # Headings, and what the report says of the research itself.
MOST_A_FACET = 10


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
    summary_chars = min(SUMMARY_CHARS, 3 * asked_words) if asked_words else SUMMARY_CHARS
    open_with = _one_fact if plan.one_fact else _broad
    summary, overview, waiting = open_with(plan, ranked, candidates, summary_chars)
    if not any(overview.values()):  # The answer itself is all that there is to glance at.
        overview = {plan.written[0].id: summary[:1]}

    glanced = _all(overview)
    room = max(asked_words - FRAME_WORDS, 60) if asked_words else least_words * (FACT_ROOM if plan.one_fact else ROOM)
    room -= sum(word_count(item.text) for item in (*summary, *glanced))
    sections = _filled(
        plan, {id: [item for item in items if item not in glanced] for id, items in waiting.items()}, room
    )
    for section in (s for s in plan.written if not sections[s.id]):  # Its quotes all stand above, but it is not empty.
        if plan.one_fact and summary:
            sections[section.id] = [item for item in summary if item not in glanced][:2] or summary[:1]
        elif claims := claims_for(dossier, section):
            sections[section.id] = [_spare(claims, dossier, [*summary, *glanced, *_all(sections)])]
    return Layout(summary, overview, sections)


def _one_fact(
    plan: Plan, ranked: list[Item], candidates: BySection, chars: int
) -> tuple[list[Item], BySection, BySection]:
    """The summary, the overview, and what may fill the sections."""
    summary = _within(best_answers(ranked), chars)
    # A weak match to one fact is about something else, unless an answer led to it.
    named = [name for item in summary for name in names_in(item.text)]
    entries = {item.source for item in ranked if any(likeness(item.page.title, name) > 0.7 for name in named)}
    led_to = entries - {item.source for item in summary}
    waiting = {
        id: [item for item in items if item.claim.weight >= CLOSE * ranked[0].claim.weight or item.source in led_to]
        for id, items in _dealt(plan, candidates, summary).items()
    }
    return summary, {plan.written[0].id: last_links(plan, summary)}, waiting


def _broad(
    plan: Plan, ranked: list[Item], candidates: BySection, chars: int
) -> tuple[list[Item], BySection, BySection]:
    """The summary, the overview, and what may fill the sections."""
    first, wanted = plan.written[0].id, highlights(plan, candidates)
    if plan.category == "how-to" and not plan.options:
        steps = steps_in(ranked)
        instruction = [step for step in steps if step.code][:1]
        rest = [item for item in wanted if item not in steps and (item.defines or not instruction)]
        summary = _within([*instruction, *rest] or steps[:1], chars)
        return summary, {first: steps}, _dealt(plan, candidates, summary)
    summary = _within(wanted, chars)
    waiting = _dealt(plan, candidates, summary)
    if plan.category == "fact-check" and (sides := sides_in(ranked)):
        return summary, {first: sides}, waiting
    # A facet's only quote is read under its heading, and not in the overview as well.
    overview = {s.id: at_a_glance(plan, waiting[s.id]) for s in plan.written if s.id == first or len(waiting[s.id]) > 1}
    if plan.category == "comparison":  # A blank cell would say that nothing was found on the option.
        blank = set(plan.options) - {item.claim.option for item in overview[first]}
        overview[first] += at_a_glance(plan, [item for item in summary if item.claim.option in blank])
    return summary, overview, waiting


def _dealt(plan: Plan, candidates: BySection, summary: list[Item]) -> BySection:
    """A quote that suits a facet goes there, unless it is among the best on the subject itself."""
    taken, first = list(summary), plan.written[0].id
    dealt: BySection = {}
    kept = by_turns(item for item in candidates[first] if item not in summary and item.claim.section == first)[:2]
    for section in sorted(plan.written, key=lambda s: (facet_of(s) is None, len(candidates[s.id]))):
        items = [item for item in candidates[section.id] if item not in taken]
        if facet_of(section):
            items = by_turns(item for item in items if item not in kept)[:MOST_A_FACET]
        dealt[section.id] = by_turns(items)
        taken += items
    return dealt


def _filled(plan: Plan, waiting: BySection, room: float) -> BySection:
    """The sections take turns by their weights until the words run out. Each gets one quote at least."""
    sections: BySection = {section.id: [] for section in plan.written}
    while unfilled := [s for s in plan.written if waiting[s.id] and (room > 0 or not sections[s.id])]:
        section = min(unfilled, key=lambda s: len(sections[s.id]) / (s.weight or 1))
        sections[section.id].append(item := waiting[section.id].pop(0))
        room -= word_count(item.text)
    return sections


def _spare(claims: Sequence[Claim], dossier: Dossier, shown: Sequence[Item]) -> Item:
    """The best quote not yet shown, or failing that the best."""
    items = [item_of(claim, dossier) for claim in claims]
    best = max(item.claim.weight for item in items)
    return max(items, key=lambda item: item.claim.weight - 0.4 * best * any(map(item.repeats, shown)))


def _within(items: Sequence[Item], chars: int) -> list[Item]:
    """Those that fit, and the first if none does."""
    kept = []
    for item in items:
        if (size := len(item.text) + len(item.code or "") + MARKER_CHARS) <= chars:
            kept.append(item)
            chars -= size
    return kept or list(items[:1])


def _all(items: BySection) -> list[Item]:
    return [item for own in items.values() for item in own]
