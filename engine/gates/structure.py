"""The structure gate: the report has its parts, in order, and nothing unfinished."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from engine.gates.claims import shorten
from engine.gates.statements import straightened
from engine.gates.unchecked import unchecked_text
from engine.report.frame import contradictions_in, source_table_at
from engine.report.tree import Block, cited_sources, section_span, walk
from store.records.dossier import Dossier
from store.records.plan import Plan
from store.records.report import Finding, Frame, GateResult, Statement

PLACEHOLDER = re.compile(
    r"\b(?:TODO|TBD|FIXME)\b|\{\{.{0,80}?\}\}|(?i:lorem ipsum|\[(?:citation needed|insert|placeholder))"
)


def structure_gate(
    blocks: Sequence[Block], statements: Sequence[Statement], dossier: Dossier, frame: Frame
) -> GateResult:
    findings = (
        *missing_sections(blocks, frame),
        *missing_parts(blocks, frame),
        *missing_admissions(blocks, dossier.plan, frame),
        *placeholders(blocks, statements),
        *unchecked_text(blocks, statements, dossier, frame),
    )
    return GateResult("structure", findings)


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


def missing_parts(blocks: Sequence[Block], frame: Frame) -> Iterator[Finding]:
    def texts_under(title: str) -> list[str]:
        return [straightened(sentence.text) for b in section_span(blocks, title) for sentence in blocks[b].sentences]

    gaps, _, sources = frame.headings[-3:]
    if texts_under(gaps)[:1] != [straightened(frame.bias)]:
        yield Finding("fail", f"“{gaps}” does not open with the bias line")
    if cited_sources(blocks) and source_table_at(blocks, frame) is None:
        yield Finding("fail", "The source table is missing")
    if not set(map(straightened, frame.key)) <= set(texts_under(sources)):
        yield Finding("fail", "The key to the labels is missing")


def missing_admissions(blocks: Sequence[Block], plan: Plan, frame: Frame) -> Iterator[Finding]:
    """Finds admissions that are gone. A rendered one fails; a contradiction, which a user may reword, warns."""
    context = set(frame.context)
    for text in absent([text for text in frame.admissions if text in context and text != frame.bias], blocks):
        yield Finding("fail", f"The report must say “{shorten(text)}”, and no longer does")
    section = contradictions_in(blocks, plan)
    for text in absent([text for text in frame.admissions if text not in context], section):
        yield Finding("warn", f"The contradiction “{shorten(text)}” was changed or taken out")


def absent(texts: Sequence[str], blocks: Sequence[Block]) -> Counter[str]:
    """The texts that the blocks lack, counted, since several gaps may end in the same sentence."""
    return Counter(map(straightened, texts)) - Counter(straightened(sentence.text) for _, sentence in walk(blocks))


def placeholders(blocks: Sequence[Block], statements: Sequence[Statement]) -> Iterator[Finding]:
    """Finds placeholders such as TODO, except where a source, its title or the user's question says them."""
    own_words = {statement.place for statement in statements if statement.verdict not in ("supported", "context")}
    judged = {statement.place for statement in statements}
    for place, sentence in walk(blocks):
        suspect = place in own_words or (place not in judged and PLACEHOLDER.fullmatch(sentence.text))
        if sentence.refs or (suspect and PLACEHOLDER.search(sentence.text)):
            yield Finding("fail", f"A placeholder is left in “{shorten(sentence.text)}”", sentence.line)
