"""The parts of a report, made of quotes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from engine.analysts.statistics.write.items import BySection, Item
from engine.analysts.statistics.write.layout import Layout
from engine.analysts.statistics.write.quoting import as_block_quote, as_cell, as_list, source_name
from engine.report.citing import LONGEST_LABEL
from engine.report.outline import Part
from engine.report.tree import Block, Sentence, heading, table
from engine.text.language import wording
from engine.text.names import mentions
from engine.text.standalone import refers_back
from engine.text.words import word_count
from store.records.plan import Plan, Section

MANY = 6  # More quotes from one page keep that page's own headings.
FEW = 4  # So few quotes need no headings for their sources.


def write(plan: Plan, layout: Layout, part: Part) -> list[Block]:
    if part.kind == "summary":
        return _summary(plan, layout.summary)
    if part.kind == "overview":
        return _overview(plan, layout.overview)
    return _section(plan, layout.sections.get(part.section.id, [])) if part.section else []


def _by_source(items: Sequence[Item]) -> list[list[Item]]:
    """The best source first, and each one's quotes in the order that its author gave them."""
    groups: list[list[Item]] = []
    for source in dict.fromkeys(item.source for item in items):
        own = sorted((item for item in items if item.source == source), key=lambda item: item.start)
        parts: dict[str, list[Item]] = {}
        for item in own:
            parts.setdefault(source_name([item]) if len(own) > MANY or item.term else "", []).append(item)
        groups += parts.values()
    return groups


def _by_option(plan: Plan, items: Sequence[Item]) -> dict[str, list[Item]]:
    groups: dict[str, list[Item]] = {option: [] for option in ("", *plan.options)}
    for item in items:
        groups[item.claim.option if item.claim.option in groups else ""].append(item)
    return {option: group for option, group in groups.items() if group}


def _summary(plan: Plan, items: Sequence[Item]) -> list[Block]:
    groups = _by_option(plan, items)
    blocks: list[Block] = []
    for option in (*plan.options, ""):
        own = groups.get(option, [])
        if plan.one_fact:  # Each answer stands under the name of what it is about.
            places = dict.fromkeys((item.source, item.frame) for item in own)
            for group in ([item for item in own if (item.source, item.frame) == place] for place in places):
                blocks += [heading(3, name)] if (name := source_name(group)) else []
                blocks += (block for item in group for block in as_block_quote(item))
        else:
            plain = [item for item in own if not item.term]
            blocks += [heading(3, option)] if option and plain else []
            blocks += (block for item in plain for block in as_block_quote(item))
            for item in (item for item in own if item.term):
                blocks += [heading(3, _under(plan, option, source_name([item]))), *as_block_quote(item)]
    return blocks


def _overview(plan: Plan, overview: BySection) -> list[Block]:
    items = [item for own in overview.values() for item in own]
    if plan.category == "comparison" and any(item.claim.option in plan.options for item in items):
        rows = [
            [
                [Sentence.of(_row_label(plan, section))],
                *([as_cell(item) for item in own if item.claim.option == option] for option in plan.options),
            ]
            for section in plan.written
            if (own := overview.get(section.id))
        ]
        return [table([plan.phrases["aspect"], *plan.options], rows)]
    sides = [[as_cell(item) for item in items if item.claim.polarity == side] for side in ("supports", "refutes")]
    if plan.category == "fact-check" and any(sides):
        rows = [[[cell] if cell else [] for cell in pair] for pair in zip_longest(*sides)]
        return [table([plan.phrases["evidence_for"], plan.phrases["evidence_against"]], rows)]
    return as_list(items, numbered=True)


def _row_label(plan: Plan, section: Section) -> str:
    """A longer one would be a statement, and need a quote."""
    if word_count(section.heading) <= LONGEST_LABEL:
        return section.heading
    if section is plan.written[0]:
        return wording(plan.language, "findings")
    starts = (section.heading[: border.start()] for border in re.finditer(r" |(?<=[^ -~])", section.heading))
    return [start for start in starts if word_count(start) <= LONGEST_LABEL][-1] + "…"


def _section(plan: Plan, items: Sequence[Item]) -> list[Block]:
    blocks: list[Block] = []
    for option, own in _by_option(plan, items).items():
        groups, counts = _by_source(own), Counter(item.source for item in own)
        titled = [
            group
            for group in groups
            if source_name(group)
            and ((counts[group[0].source] > 1 and len(own) > FEW) or group[0].term or refers_back(group[0].text))
        ]
        for group in titled:
            name = source_name(group) if len(counts) > 1 else source_name(group).rpartition(" › ")[2]
            alone = len(groups) == 1 and not option and name == plan.title
            blocks += as_list(group) if alone else [heading(3, _under(plan, option, name)), *as_list(group)]
        if loose := [item for group in groups if group not in titled for item in group]:
            title = _under(plan, option, wording(plan.language, "others")) if titled else option
            blocks += [heading(3, title), *as_list(loose)] if title else as_list(loose)
    return blocks


def _under(plan: Plan, option: str, title: str) -> str:
    return (
        wording(plan.language, "pair", subject=option, aspect=title)
        if option and not mentions(title, option)
        else title
    )
