"""Reading the cited sources again, to see which quotes have changed or gone. Nothing stored is changed."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from engine.gates.claims import shorten
from engine.gates.evidence import Case
from engine.gates.verdicts import by_rules
from engine.reading.errors import Unreadable
from engine.reading.passages import evidence_at
from engine.reading.reader import Reader
from engine.stages.revise.drift import drifts_of
from engine.stages.revise.versions import require_finished, researched, standing_work
from store.database import Database
from store.records.evidence import INFERRED, Page, Source
from store.records.options import Options
from store.records.report import Statement
from store.records.run import Run


@dataclass(frozen=True, slots=True)
class Revisited:
    number: int
    url: str
    state: Literal["unchanged", "changed", "unreachable", "skipped"]
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Refreshed:
    statements: list[Statement]  # With their verdicts against today's pages.
    sources: list[Revisited]


async def refresh(db: Database, run: Run, options: Options | None = None) -> Refreshed:
    require_finished(run := researched(db, run))
    old = standing_work(db, run)
    sources = old.dossier.sources
    cited = {number for statement in old.statements for number in statement.citations if number in sources}
    pages = await read_again([sources[number] for number in sorted(cited)], options or run.options, run.brief.sources)
    revisited = [state_of(sources[number], pages.get(number)) for number in sorted(cited)]
    return Refreshed([now for each in old.statements if (now := weighed_today(each, sources, pages))], revisited)


def state_of(source: Source, page: Page | str | None) -> Revisited:
    number, url = source.number, source.page.url
    if page is None:
        return Revisited(number, url, "skipped", "a provider gave its text, and it has no address to read")
    if isinstance(page, str):
        return Revisited(number, url, "unreachable", page)
    return Revisited(number, url, "unchanged" if page.text == source.page.text else "changed")


async def read_again(sources: Sequence[Source], options: Options, named: Sequence[str]) -> dict[int, Page | str]:
    """By number, each page as it is now, or why it cannot be read. No stored or archived copy stands in."""

    async def read(url: str) -> Page | str:
        try:
            return await reader.read(url)
        except Unreadable as reason:
            return str(reason)

    sources = [source for source in sources if source.page.url.startswith(("http://", "https://", "file:"))]
    urls = list(dict.fromkeys(source.page.url for source in sources))
    async with aclosing(Reader(replace(options, archive=False), named)) as reader:
        pages = dict(zip(urls, await asyncio.gather(*map(read, urls)), strict=True))
    return {source.number: pages[source.page.url] for source in sources}


def weighed_today(statement: Statement, sources: dict[int, Source], pages: dict[int, Page | str]) -> Statement | None:
    """None if all that it rests on still stands."""
    if not (drifts := drifts_of(statement, sources, pages)):
        unread = [f"[{n}] could not be read: {pages[n]}" for n in statement.citations if isinstance(pages.get(n), str)]
        return replace(statement, verdict="unreachable", reason="; ".join(unread)) if unread else None
    stale = {drift.quote for drift in drifts}
    evidence = [evidence_at(sources[q.source].page, q.start, q.end) for q in statement.quotes if q not in stale]
    reasons = []
    for drift in drifts:
        page, number = pages[drift.quote.source], drift.quote.source
        if drift.span and isinstance(page, Page):
            evidence.append(evidence_at(page, *drift.span))
            reasons.append(f"[{number}] now says “{' '.join(evidence[-1].quote.split())}”")
        else:
            reasons.append(f"[{number}] no longer says “{shorten(drift.quote.text)}”")
    reason = "; ".join(reasons)
    if statement.label in INFERRED:
        return replace(statement, verdict="unclear", reason=f"a premise has changed: {reason}", judged=False)
    verdict = by_rules(Case(statement.text, tuple(evidence))).verdict
    return replace(statement, verdict=verdict, reason=reason, judged=False)
