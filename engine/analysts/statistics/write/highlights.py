"""The quotes that a report opens with."""

from collections.abc import Sequence

from engine.analysts.statistics.facets import facet_of
from engine.analysts.statistics.text.names import mentions
from engine.analysts.statistics.write.ranking import Item
from engine.reading.cues import has
from store.records.plan import Plan

OPENING_CHARS = 2000
SETBACK = 5
CLOSE = 0.65  # Of the best answer's weight.

BySection = dict[str, list[Item]]


def best_answers(ranked: Sequence[Item]) -> list[Item]:
    """For one fact: the two best quotes, the best of each page that bears on it closely, then the runners-up."""
    best = {item.claim.option: item.claim.weight for item in reversed(ranked)}
    close = [item for item in ranked if item.claim.weight >= CLOSE * best[item.claim.option]]
    close = [item for item in close if item.claim.option or item.claim.weight >= CLOSE * max(best.values())]
    firsts = [item for n, item in enumerate(close) if all(other.source != item.source for other in close[:n])]
    return list(dict.fromkeys([*in_turns(close)[:2], *in_turns(firsts)[:4], *close]))[:7]


def highlights(plan: Plan, candidates: BySection) -> list[Item]:
    asked = [items for section in plan.written if not facet_of(section) and (items := candidates[section.id])]
    if not asked:
        return []
    best = [item for item in asked[0] if item.claim.option] or asked[0]
    best = general_first(best, plan)
    lead = in_turns([item for n, item in enumerate(best) if not any(_beside(item, o, plan) for o in best[:n])])
    most = max(len(plan.options), 2 if len(asked) > 2 else 4)
    return list(dict.fromkeys([*lead[:most], *(general_first(items, plan)[0] for items in asked[1:])]))


def general_first(items: Sequence[Item], plan: Plan) -> list[Item]:
    """A quote falls some places behind for each thing that makes it a poor opening."""

    def faults(item: Item) -> float:
        unnamed = bool(item.claim.option) and not mentions(item.text, item.claim.option)
        aside = has("particular", item.text) or has("example", item.text) or has("first_person", item.text)
        aside |= has("bygone", item.text) or ": " in item.text[:30]
        aside |= item.text.startswith("To ") and plan.category != "how-to"
        return (
            (item.start > OPENING_CHARS) / 2
            + unnamed
            + aside
            + bool(item.term)
            + (item.code is not None and plan.category != "how-to")
        )

    ordered = in_turns(items)
    places = {item: n + SETBACK * max(1, len(plan.options)) * faults(item) for n, item in enumerate(ordered)}
    return sorted(ordered, key=places.__getitem__)


def _beside(one: Item, other: Item, plan: Plan) -> bool:
    """The summary takes one quote from each part of a page, and in a comparison one from each page."""
    return one.source == other.source and (bool(plan.options) or (one.frame == other.frame and len(one.frame) > 2))


def in_turns(items: Sequence[Item]) -> list[Item]:
    """The options take turns."""
    turns = [sum(other.claim.option == item.claim.option for other in items[:n]) for n, item in enumerate(items)]
    return [item for _, item in sorted(zip(turns, items, strict=True), key=lambda pair: pair[0])]
