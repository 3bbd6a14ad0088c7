"""Reading the cited sources again, to see which quotes have changed or gone. Nothing stored is changed."""

from msgspec.structs import replace

from engine.gates.claims import shorten
from engine.gates.verdicts import by_rules
from engine.stages.revise.drift import drifts_of
from engine.stages.revise.rereading import pages_today
from engine.stages.revise.versions import finished_work, saved_report
from engine.stages.tools import Tools
from engine.text.evidence import Case
from engine.text.passages import evidence_at
from store.records.dossier import Dossier
from store.records.events import Refreshed
from store.records.evidence import INFERRED, Page, Source
from store.records.report import Statement
from store.records.rework import Revisited
from store.runs import finish_step


async def refresh(dossier: Dossier, tools: Tools) -> Dossier:
    statements, sources = saved_report(*finished_work(tools.journal.db, dossier.run)).statements, dossier.sources
    cited = sorted({number for statement in statements for number in statement.citations if number in sources})
    pages = await pages_today(cited, dossier, tools.web)
    affected = tuple(now for each in statements if (now := verdict_today(each, sources, pages)))
    tools.emit(Refreshed(affected, tuple(state_of(sources[number], pages.get(number)) for number in cited)))
    finish_step(tools.journal.db, dossier.run.id, tools.journal.step)
    return dossier


def state_of(source: Source, page: Page | str | None) -> Revisited:
    number, url = source.number, source.page.url
    if page is None:
        return Revisited(number, url, "skipped", "a provider gave its text, and it has no address to read")
    if isinstance(page, str):
        return Revisited(number, url, "unreachable", page)
    return Revisited(number, url, "unchanged" if page.text == source.page.text else "changed")


def verdict_today(statement: Statement, sources: dict[int, Source], pages: dict[int, Page | str]) -> Statement | None:
    """The statement with its verdict on today's pages, or None if all that it rests on still stands."""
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
