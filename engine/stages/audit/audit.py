"""An audit of anyone's report: read what it cites, and hold each statement to that."""

import asyncio
from functools import lru_cache

from msgspec.structs import replace

from engine.journal import CallFailed
from engine.reading.addresses import web_parts
from engine.report.frame import Imprint
from engine.report.parse import parse
from engine.search.base import Hit
from engine.stages.audit.marking import audit_check, marked_up
from engine.stages.audit.statements import Asserted, statements_of
from engine.stages.audit.verdicts import judge_statements
from engine.stages.rounds.own_sources import admit
from engine.stages.tools import Tools
from store.records.audit import Reference
from store.records.dossier import Dossier
from store.records.events import Notice, PageSkipped, PlanMade, RoundEnded
from store.records.evidence import Claim, Source
from store.records.report import Frame, Report
from store.records.rounds import Round, Skip

SECTION = "s1"
PAGES_AT_ONCE = 16
blocks_of = lru_cache(maxsize=1)(parse)  # Each step needs them, and a long report takes seconds to parse.


def asserted_in(dossier: Dossier) -> list[Asserted]:
    state = dossier.audit
    return list(statements_of(blocks_of(state.text), dossier, [each.number for each in state.references if each.url]))


async def read_references(dossier: Dossier, tools: Tools) -> Dossier:
    tools.emit(PlanMade(dossier.plan))
    state, room = dossier.audit, asyncio.Semaphore(PAGES_AT_ONCE)
    cited = {number for each in asserted_in(dossier) for number in each.found.sentence.sources}
    references = {each.number: each for each in state.references}

    async def read(number: int) -> Source | Skip:
        reference = references.get(number) or Reference(number, "", listed=False)
        hit = Hit(reference.url, reference.title)
        if web_parts(hit.url):
            try:
                async with room:
                    return replace(admit(await tools.web.read(hit), hit, dossier, tools), number=number)
            except CallFailed as failure:
                reason = f"could not be read: {failure}"
        elif reference.listed:
            reason = "is not a web address" if hit.url else "has no link"
        else:
            reason = "is not in the report's list of references"
        tools.emit(PageSkipped(1, skip := Skip(hit.url, hit.title, reason)))
        return skip

    results = dict(zip(sorted(cited), await asyncio.gather(*map(read, sorted(cited))), strict=True))
    sources = {number: result for number, result in results.items() if isinstance(result, Source)}
    skips = {number: result for number, result in results.items() if isinstance(result, Skip)}
    round = Round(len(dossier.rounds) + 1, (), tuple(skips.values()), len(sources), {SECTION: tuple(sources)})
    tools.emit(RoundEnded(round, {source.page.url: number for number, source in sources.items()}, {}))
    dossier = replace(dossier, run=replace(dossier.run, stop_reason="covered"), sources=sources)
    unread = {number: skip.reason for number, skip in skips.items()}
    return replace(dossier, rounds=(*dossier.rounds, round), audit=replace(state, unread=unread))


async def check_statements(dossier: Dossier, tools: Tools) -> Dossier:
    state = dossier.audit
    titles = {each.number: each.title for each in state.references}
    asserted = asserted_in(dossier)
    tools.emit(Notice(f"Statements to check: {len(asserted):,}"))
    statements, dossier = await judge_statements(asserted, dossier, titles, state.unread, tools)
    if state.html:
        from engine.reading.manuscript.html import lines_in

        lines = lines_in(state.html, [statement.text for statement in statements])
        statements = [replace(statement, line=line) for statement, line in zip(statements, lines, strict=True)]
    statements = [replace(statement, label=None, unchecked=False) for statement in statements]
    sound = enumerate((statement for statement in statements if statement.verdict == "supported"), 1)
    claims = {f"c{n}": Claim(f"c{n}", SECTION, statement.text, statement.quotes, round=1) for n, statement in sound}
    return replace(dossier, claims=claims, audit=replace(state, statements=tuple(statements)))


def marked_up_report(dossier: Dossier, imprint: Imprint) -> Report:
    state, version = dossier.audit, imprint.version
    markdown, statements = marked_up(
        blocks_of(state.text),
        state.statements,
        state.references,
        state.unread,
        dossier,
        version=version,
        has_lines=state.has_lines or bool(state.html),
    )
    return Report(version, "", markdown, audit_check(statements, state.unread), Frame(phrases=dossier.plan.phrases))
