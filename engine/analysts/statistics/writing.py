"""The parts of a report, made of quotes."""

from collections.abc import Sequence

from engine.analysts.base import Part
from engine.analysts.statistics.language import wording
from engine.analysts.statistics.layout import Item, lay_out
from engine.analysts.statistics.names import TITLE_BORDER, mentions
from engine.report.tree import Block, Sentence, block_quote, heading, item_list, table
from store.records.dossier import Dossier
from store.records.plan import Plan


def write(dossier: Dossier, part: Part, least_words: int) -> list[Block]:
    if part.kind == "conclusion":
        return []
    layout = lay_out(dossier, least_words)
    if part.kind == "summary":
        return _summary(dossier.plan, layout.summary)
    if part.kind == "overview":
        return _overview(dossier.plan, layout.overview) if layout.overview else []
    return _section(dossier.plan, layout.sections.get(part.section.id, []) if part.section else [])


def _plain(item: Item) -> Sentence:
    return Sentence.of(item.text, item.claim.id)


def _quoted(item: Item) -> Sentence:
    return Sentence.of(f"“{item.text}”", item.claim.id)


def _by_source(items: Sequence[Item]) -> list[list[Item]]:
    """The best source first, and each one's quotes in the order that its author gave them."""
    sources = dict.fromkeys(item.source for item in items)
    return [sorted((item for item in items if item.source == n), key=lambda item: item.start) for n in sources]


def _by_option(plan: Plan, items: Sequence[Item]) -> dict[str, list[Item]]:
    groups: dict[str, list[Item]] = {option: [] for option in ("", *plan.options)}
    for item in items:
        groups[item.claim.option if item.claim.option in groups else ""].append(item)
    return {option: group for option, group in groups.items() if group}


def _summary(plan: Plan, items: Sequence[Item]) -> list[Block]:
    groups = _by_option(plan, items)
    return [block_quote([_plain(item)]) for option in (*plan.options, "") for item in groups.get(option, [])]


def _overview(plan: Plan, items: Sequence[Item]) -> list[Block]:
    if plan.category == "comparison" and plan.options and any(item.claim.option for item in items):
        rows = []
        for section in plan.sections:
            own = [item for item in items if item.claim.section == section.id]
            if own:
                cells = [[_quoted(item) for item in own if item.claim.option == option] for option in plan.options]
                rows.append([[Sentence.of(section.heading)], *cells])
        return [table([plan.phrases["aspect"], *plan.options], rows)]
    if plan.category == "fact-check":
        sides = [[item for item in items if item.claim.polarity == side] for side in ("supports", "refutes")]
        if any(sides):
            rows = [[[_quoted(i) for i in side[n : n + 1]] for side in sides] for n in range(max(map(len, sides)))]
            return [table([plan.phrases["evidence_for"], plan.phrases["evidence_against"]], rows)]
    return [item_list([[_quoted(item)] for item in items], numbered=True)]


def _section(plan: Plan, items: Sequence[Item]) -> list[Block]:
    blocks: list[Block] = []
    for option, own in _by_option(plan, items).items():
        groups = _by_source(own)
        titled = [group for group in groups if len(group) > 1 and group[0].page.title] if len(own) > 4 else []
        loose = [item for group in groups if group not in titled for item in group]
        for group in titled:
            title = TITLE_BORDER.split(group[0].page.title)[0]
            if option and not mentions(title, option):
                title = wording(plan.language, "pair", subject=option, aspect=title)
            blocks += [heading(3, title), item_list([[_quoted(item)] for item in group])]
        if loose:
            others = wording(plan.language, "others") if titled else ""
            title = (
                wording(plan.language, "pair", subject=option, aspect=others) if option and others else option or others
            )
            blocks += [heading(3, title)] if title else []
            blocks.append(item_list([[_quoted(item)] for item in loose]))
    return blocks
