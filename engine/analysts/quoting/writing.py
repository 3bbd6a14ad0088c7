"""The parts of a report, made of quotes. Each stands under the name of the place that it comes from."""

import re
from collections.abc import Sequence
from itertools import groupby

from engine.analysts.quoting.layout import Item, Layout
from engine.report.citing import LONGEST_LABEL
from engine.report.outline import Part
from engine.report.phrases import phrase
from engine.report.tree import Block, Row, Sentence, code_block, heading, table
from engine.text.language import wording
from engine.text.names import TITLE_BORDER, mentions
from engine.text.passages import passages_in
from engine.text.words import word_count
from store.records.plan import Plan

SECTION_NUMBER = re.compile(r"^(?:Chapter |Appendix )?(?:\d+|[A-Z](?=\.))(?:\.\d+)*\. ")
LONGEST_NAME = 60  # Characters.


def write(plan: Plan, layout: Layout, part: Part) -> list[Block]:
    if part.kind == "summary":
        return under_their_places(plan, layout.summary)
    if part.kind == "overview":
        return comparison(plan, layout) if any(layout.table.values()) else []
    items = layout.sections.get(part.section.id, []) if part.section else []
    sources = list(dict.fromkeys((item.claim.option, item.quote.source) for item in items))
    # The best source first, and each one's quotes in the order that its author gave them.
    ordered = sorted(items, key=lambda item: (sources.index((item.claim.option, item.quote.source)), item.quote.start))
    return under_their_places(plan, ordered)


def under_their_places(plan: Plan, items: Sequence[Item]) -> list[Block]:
    blocks: list[Block] = []
    for name, own in groupby(items, key=lambda item: place_of(plan, item)):
        blocks += [heading(3, name)] if name else []
        for item in own:
            blocks.append(as_block_quote(item))
            blocks += [code_block(item.code)] if item.code else []
    return blocks


def as_block_quote(item: Item) -> Block:
    """A quote that runs over several paragraphs, items or rows keeps them apart."""
    quote, text = item.quote, item.page.text
    parts = [list(part) for _, part in groupby(passages_in(text, quote.start, quote.end), key=lambda each: each.block)]
    lines = [(text[max(quote.start, part[0].start) : min(quote.end, part[-1].end)], part[0].kind) for part in parts]
    if len(lines) < 2 or item.text != quote.text or any(kind != "item" for _, kind in lines[1:]):
        lines = [(item.text, "sentence")]
    if item.columns:
        lines = [(row, "row") for row in item.text.splitlines()]
    marks = ["> - " if n or (item.columns and len(lines) > 1) else "> " for n in range(len(lines))]
    rows = (Row(((Sentence.of(line, item.claim.id),),), mark) for (line, _), mark in zip(lines, marks, strict=True))
    return Block("quote", tuple(rows))


def place_of(plan: Plan, item: Item) -> str:
    """The page's title and the heading that the quote stands under, with its option if those do not name it."""
    names = (TITLE_BORDER.split(item.page.title)[0], *item.headings[-1:])
    title, *below = (shortened(SECTION_NUMBER.sub("", name)) for name in names)
    place = " › ".join(filter(None, [title, *(name for name in below if name not in item.page.title)]))
    option = item.claim.option
    return (
        wording(plan.language, "pair", subject=option, aspect=place)
        if option and not mentions(place, option)
        else place
    )


def shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[:LONGEST_NAME].rsplit(" ", 1)[0] + "…"


def comparison(plan: Plan, layout: Layout) -> list[Block]:
    """A table of each option's quote on each aspect, with no verdict."""
    rows = []
    for section in plan.written:
        if own := layout.table.get(section.id):
            # A longer label would be a statement, and need a quote.
            label = (
                section.heading if word_count(section.heading) <= LONGEST_LABEL else wording(plan.language, "findings")
            )
            cells = ([Sentence.of(f"“{i.text}”", i.claim.id) for i in own if i.claim.option == o] for o in plan.options)
            rows.append([[Sentence.of(label)], *cells])
    return [table([phrase(plan, "aspect"), *plan.options], rows)]
