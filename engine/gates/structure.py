"""The structure gate: the report has its parts, in order, and nothing unfinished."""

import re
from collections.abc import Iterator, Sequence

from engine.report.frame import source_table_at
from engine.report.tree import Block, cited_sources, section_span, walk
from store.records.report import Finding, Frame, GateResult, Statement

PLACEHOLDER = re.compile(
    r"\b(?:TODO|TBD|FIXME)\b|\{\{.{0,80}?\}\}|(?i:lorem ipsum|\[(?:citation needed|insert|placeholder))"
)


def structure_gate(blocks: Sequence[Block], statements: Sequence[Statement], frame: Frame) -> GateResult:
    findings = (*missing_sections(blocks, frame), *missing_parts(blocks, frame), *placeholders(blocks, statements))
    return GateResult("structure", (*findings, *changed_headings(blocks, frame)))


def missing_sections(blocks: Sequence[Block], frame: Frame) -> Iterator[Finding]:
    if not any(block.level == 1 for block in blocks[:2]):
        yield Finding("fail", "The report does not open with a # title")
    present = [block.text for block in blocks if block.level == 2]
    position = 0
    for title in frame.headings:
        if title not in present:
            yield Finding("fail", f"The section “{title}” is missing")
        elif title not in present[position:]:
            yield Finding("fail", f"The section “{title}” is out of order")
        else:
            position = present.index(title, position) + 1
            if not section_span(blocks, title):
                yield Finding("fail", f"The section “{title}” is empty")


def changed_headings(blocks: Sequence[Block], frame: Frame) -> Iterator[Finding]:
    """A heading is no statement, but it can say whom the statements under it are about."""
    position = 0
    for block in (block for block in blocks if block.level and frame.titles):
        if block.text in frame.titles[position:]:
            position = frame.titles.index(block.text, position) + 1
        elif block.text not in frame.headings:
            text = f"The heading “{block.text[:70]}” is new or has moved, and no gate can check it"
            yield Finding("warn", text, block.lines[0] + 1)


def missing_parts(blocks: Sequence[Block], frame: Frame) -> Iterator[Finding]:
    def texts_under(title: str) -> list[str]:
        return [sentence.text for b in section_span(blocks, title) for sentence in blocks[b].sentences]

    gaps, _, sources = frame.headings[-3:]
    if texts_under(gaps)[:1] != [frame.bias]:
        yield Finding("fail", f"“{gaps}” does not open with the bias line")
    if cited_sources(blocks) and source_table_at(blocks, frame) is None:
        yield Finding("fail", "The source table is missing")
    if not set(frame.key) <= set(texts_under(sources)):
        yield Finding("fail", "The key to the labels is missing")


def placeholders(blocks: Sequence[Block], statements: Sequence[Statement]) -> Iterator[Finding]:
    """A source, its title or the user's question may itself say TODO."""
    own_words = {statement.place for statement in statements if statement.verdict not in ("supported", "context")}
    judged = {statement.place for statement in statements}
    for place, sentence in walk(blocks):
        suspect = place in own_words or (place not in judged and PLACEHOLDER.fullmatch(sentence.text))
        if sentence.refs or (suspect and PLACEHOLDER.search(sentence.text)):
            yield Finding("fail", f"A placeholder is left in “{sentence.text[:70]}”", sentence.line)
