"""The quotes that a report opens with: those of the summary and of the overview."""

from collections import Counter
from collections.abc import Sequence

from engine.analysts.statistics.write.items import BySection, Item, by_turns
from engine.text.cues import has
from engine.text.facets import facet_of
from engine.text.names import mentions
from engine.text.words import word_count
from store.records.plan import Plan

OPENING_CHARS = 2000  # Of a page, where it speaks of its subject at large.
SETBACK = 5  # Places, for each fault.
CLOSE = 0.65  # Of the best answer's weight.
WORTH_OPENING_WITH = 0.6  # Of the best quote on the option.
BACKS_A_THESIS = 0.9
CELL_WORDS = 50
MOST_STEPS, MOST_A_SIDE = 8, 3


def best_answers(ranked: Sequence[Item]) -> list[Item]:
    """For one fact: the two best quotes, the best of each page that bears on it closely, then the runners-up."""
    best = {item.claim.option: item.claim.weight for item in reversed(ranked)}
    close = [item for item in ranked if item.claim.weight >= CLOSE * best[item.claim.option]]
    close = [item for item in close if item.claim.option or item.claim.weight >= CLOSE * max(best.values())]
    firsts = [item for n, item in enumerate(close) if all(other.source != item.source for other in close[:n])]
    return list(dict.fromkeys([*by_turns(close)[:2], *by_turns(firsts)[:4], *close]))[:7]


def last_links(plan: Plan, summary: Sequence[Item]) -> list[Item]:
    """For each option of one fact, its answer: on the page that the option led to, if there is one."""
    own = ([item for item in summary if item.claim.option == option] for option in plan.options)
    return [next((item for item in items if item.source != items[0].source), items[0]) for items in own if items]


def highlights(plan: Plan, candidates: BySection) -> list[Item]:
    """For a broad question: the best few on the subject, and the best on each further ask."""
    asked = [section for section in plan.written if not facet_of(section) and candidates[section.id]]
    if not asked:
        return []
    main = candidates[asked[0].id]
    best = general_first(_fit_to_open([item for item in main if item.claim.option] or main), plan)
    lead = by_turns([item for n, item in enumerate(best) if not any(_beside(item, other) for other in best[:n])])
    firsts = {item.claim.option: item for item in reversed(lead)}.values()

    def adds_to_it(item: Item) -> bool:
        """In a comparison, a facet's quotes have a row of their own in the table."""
        own = not plan.options or item.claim.section == asked[0].id
        return own and not (_is_aside(item, plan) or has("headless", item.text))

    lead = [item for item in lead if item in firsts or adds_to_it(item)]
    most = max(len(plan.options), 2 if len(asked) > 2 else 4)
    further = (_opening_on(section.heading, candidates[section.id], plan) for section in asked[1:])
    return list(dict.fromkeys([*lead[:most], *further]))


def steps_in(ranked: Sequence[Item]) -> list[Item]:
    """Steps are in order only within one part of one page: the part with the best instructions."""

    def part(item: Item) -> tuple[int, tuple[str, ...]]:
        return item.source, item.frame

    headed = [item for item in ranked if has("procedure_heading", "".join(item.frame[-1:]))]
    general = (item for item in _fit_to_open(ranked) if not has("particular", item.text))
    instructing = [item for item in general if item.on_subject and (item.code or item.claim.block == "procedure")]
    steps = [item for item in ranked if item in headed or item in instructing]
    worth: Counter[tuple[int, tuple[str, ...]]] = Counter()
    for item in steps:
        worth[part(item)] += round(100 * item.standing**2 * (2 if item.code else 1) * (2 if item in headed else 1))
    best = [item for item in steps if part(item) == worth.most_common(1)[0][0]]
    if len(best) == 1 and not (best[0].code or best[0] in headed):  # One sentence with "use" in it is no procedure.
        return []
    return sorted(best[:MOST_STEPS], key=lambda item: item.start)


def sides_in(ranked: Sequence[Item]) -> list[Item]:
    """The best few for a thesis, and the best few against it."""
    fit = [item for item in ranked if item.stands_alone]
    # Any quote with the thesis's words and no denial counts as for it, so only the closest are shown as such.
    backing = [item for item in fit if item.claim.polarity == "supports" and item.standing >= BACKS_A_THESIS]
    return backing[:MOST_A_SIDE] + [item for item in fit if item.claim.polarity == "refutes"][:MOST_A_SIDE]


def at_a_glance(plan: Plan, items: Sequence[Item]) -> list[Item]:
    """A section's part in the overview: a short quote for each option, or else its best one or two."""
    fit = [item for item in general_first(_fit_to_open(items), plan) if item.stands_alone and item.on_subject]
    fit.sort(key=lambda item: (_is_aside(item, plan), word_count(item.text) > CELL_WORDS or "\n" in item.text))
    if plan.category == "comparison" and plan.options:
        own = ([item for item in fit if item.claim.option == option] for option in plan.options)
        return [items[0] for items in own if items]
    fit = [item for item in fit if not _is_aside(item, plan)]
    return fit[: min(2 if len(plan.written) < 4 else 1, (len(items) + 1) // 3)]


def general_first(items: Sequence[Item], plan: Plan) -> list[Item]:
    """A quote falls some places behind for each thing that makes it a poor opening, and gains for the opposite."""

    def faults(item: Item) -> float:
        text = item.text
        unnamed = bool(item.claim.option) and not mentions(text, item.claim.option)
        needs_more = bool(item.term) or has("headless", text) or (item.code is not None and plan.category != "how-to")
        slight = (item.start > OPENING_CHARS) + unnamed + (not item.names_subject)
        return (
            slight / 2 + _is_aside(item, plan) + needs_more + (not item.on_subject) - 2 * _is_what_was_asked(item, plan)
        )

    ordered = by_turns(items)
    places = {item: n + SETBACK * max(1, len(plan.options)) * faults(item) for n, item in enumerate(ordered)}
    return sorted(ordered, key=places.__getitem__)


def _is_what_was_asked(item: Item, plan: Plan) -> bool:
    """Advice for a choice, a reason for a "why", and otherwise a definition."""
    if plan.category == "product":
        return has("advice", item.text)
    if has("asks_reason", plan.question):
        return item.on_subject and has("gives_reason", item.text)
    return item.defines and plan.category != "fact-check"


def _is_aside(item: Item, plan: Plan) -> bool:
    """A special case, an example, history, a lone item, a labelled note, or an instruction that nobody asked for."""
    instructs = item.text.startswith("To ") and plan.category != "how-to"
    cued = any(has(kind, item.text) for kind in ("particular", "example", "first_person", "bygone"))
    return cued or instructs or item.listed or ": " in item.text[:30]


def _opening_on(aspect: str, items: Sequence[Item], plan: Plan) -> Item:
    """The first good quote under a source's own heading for the aspect, or else the most general one."""
    whole = [item for item in _fit_to_open(items) if item.stands_alone]
    headed = [item for item in whole if any(mentions(line, aspect) for line in item.frame[-2:])]
    first_page = [item for item in headed if item.source == headed[0].source]
    return min(first_page, key=lambda item: item.start) if headed else general_first(whole or items, plan)[0]


def _fit_to_open(items: Sequence[Item]) -> list[Item]:
    """An empty place misleads less than a quote that is beside the point."""
    return [item for item in items if item.standing >= WORTH_OPENING_WITH] or list(items[:1])


def _beside(one: Item, other: Item) -> bool:
    """The summary takes one quote from each part of a page."""
    return one.source == other.source and one.frame == other.frame and len(one.frame) > 2
