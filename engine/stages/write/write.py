"""The draft: all of its parts are written at once, and code adds the citations."""

import asyncio
import time
from collections.abc import Callable

from msgspec.structs import replace

from engine.gates.verdicts import evidence_of
from engine.report.citing import cite
from engine.report.markdown import render
from engine.report.outline import Part, parts_of
from engine.report.parse import parse
from engine.report.phrases import phrase
from engine.report.provenance import disputes
from engine.report.tree import Block, Sentence, heading, table
from engine.stages.analyse.premises import with_needed_premises
from engine.stages.tools import Tools
from engine.stages.write.exhibits import assignment_for, with_cited_inferences, with_exhibits
from engine.stages.write.names import failing, names_in, planned_names, with_plain_names
from engine.stages.write.repeats import needs_editor, without_repeats
from store.records.dossier import Dossier
from store.records.events import TextWritten
from store.records.evidence import Quote

STREAM_SECONDS = 0.25


def draft_of(dossier: Dossier) -> list[Block]:
    return parse(dossier.draft)


def with_draft(dossier: Dossier, body: list[Block]) -> Dossier:
    return replace(dossier, draft=render(body))


async def write_draft(dossier: Dossier, tools: Tools) -> Dossier:
    plan, parts = dossier.plan, parts_of(dossier.plan, dossier.analysis.outline)
    analysed = dossier = with_needed_premises(dossier)
    dossier = with_cited_inferences(dossier) if plan.exhibits else dossier

    async def write(index: int, part: Part) -> list[Block]:
        show = streamer(index, part, tools)
        assigned = assignment_for(part.heading, dossier) if part.kind == "exhibit" else (seen_by(part, analysed), part)
        blocks = await tools.analyst.write(*assigned, lambda text: show(text, False)) if assigned else []
        show(render(blocks), True)
        return [heading(2, part.heading), *blocks] if blocks or part.kind != "overview" else []

    *written, conclusion = await asyncio.gather(*(write(index, part) for index, part in enumerate(parts)))
    body = [
        heading(1, plan.title),
        *(block for blocks in written for block in blocks),
        heading(2, phrase(plan, "contradictions")),
        contradictions(dossier),
        heading(2, phrase(plan, "gaps")),
        *conclusion,
        heading(2, phrase(plan, "sources")),
    ]
    body, cited = cite(body, dossier)
    failed, cuts = await asyncio.gather(
        failing([*(name for _, name in names_in(body)), *planned_names(cited)], cited, tools),
        tools.analyst.edit(cited, body) if needs_editor(body, cited) else asyncio.sleep(0, ()),
    )
    body, cited = without_repeats(body, cuts, cited)
    body, cited = with_plain_names(body, failed, cited)
    if plan.exhibits:
        body, cited = with_exhibits(body, cited)
    return with_draft(cited, body)


def seen_by(part: Part, dossier: Dossier) -> Dossier:
    """The dossier as a part's writer sees it: without a playbook's inquiries, or judgments shown elsewhere."""
    plan, analysis = dossier.plan, dossier.analysis
    if part.section and plan.exhibits and "analysis" in plan.replaced:
        dossier = replace(dossier, analysis=replace(analysis, conclusions=()))
    sections = plan.written or plan.sections
    if part.chapter and part.section:  # To a writer that knows no outline, a chapter is one more sub-question.
        own = {
            id: replace(dossier.claims[id], section=part.section.id) for id in analysis.outline[part.chapter - 1].claims
        }
        dossier, sections = replace(dossier, claims=dossier.claims | own), (*sections, part.section)
    return replace(dossier, plan=replace(plan, sections=sections))


def streamer(index: int, part: Part, tools: Tools) -> Callable[[str, bool], None]:
    shown, due = "", 0.0

    def show(text: str, final: bool) -> None:
        nonlocal shown, due
        if final or time.monotonic() >= due:
            offset = len(shown) if text.startswith(shown) and not final else 0
            tools.emit(TextWritten(index, part.heading, offset, text[offset:]))
            shown, due = text, time.monotonic() + STREAM_SECONDS

    return show


def contradictions(dossier: Dossier) -> Block:
    """The table of contradictions, with both sides in their own words and the later one first."""
    ids = {claim.quotes[0]: claim.id for claim in dossier.claims.values()}

    def side(quote: Quote) -> list[Sentence]:
        return [Sentence.of(f"“{evidence_of(quote, dossier).quote}”", ids[quote])]

    headers = [phrase(dossier.plan, "one_side"), phrase(dossier.plan, "other_side")]
    return table(headers, [list(map(side, sides)) for sides in dict.fromkeys(disputes(dossier))])
