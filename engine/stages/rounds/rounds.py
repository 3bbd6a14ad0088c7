"""A round's research: one researcher for each open section, all at once."""

import asyncio
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from engine.report.remarks import as_note
from engine.stages.brief.asking import NeedsUser
from engine.stages.rounds.desk import SectionFindings
from engine.stages.rounds.merge import add_claims, add_sources
from engine.stages.rounds.own_sources import take_in_own_sources
from engine.stages.rounds.privacy import Privacy
from engine.stages.rounds.researcher import research_section
from engine.stages.tools import Tools
from store.records.brief import Question
from store.records.dossier import Dossier
from store.records.events import Notice, RoundEnded
from store.records.evidence import Note
from store.records.plan import Query
from store.records.rounds import Round
from store.records.run import Waiting


async def gather_evidence(dossier: Dossier, queries: Sequence[Query], tools: Tools, told: str = "") -> Dossier:
    """Searches and reads for each section. `told` is what the user has typed besides the brief."""
    known, privacy = len(dossier.sources), Privacy(dossier, told)
    if tools.is_attended():
        await asyncio.to_thread(ask_about_private_queries, queries, privacy, tools.web.searcher.outside)
    dossier = await take_in_own_sources(dossier, tools)
    supplied = len(dossier.sources) > known
    asked = {section: [query for query in queries if query.section == section.id] for section in dossier.plan.sections}
    work = (
        research_section(dossier, section, own, privacy, tools) for section, own in asked.items() if own or supplied
    )
    everything = await asyncio.gather(*work)
    read_for = {}
    for findings in everything:
        dossier, read_for[findings.section.id] = add_findings(dossier, findings)
    round = Round(
        number=len(dossier.rounds) + 1,
        searches=tuple(search for findings in everything for search in findings.searches),
        skipped=tuple(dict.fromkeys(skip for findings in everything for skip in findings.skipped)),
        reads=len(dossier.sources) - known,
        read_for=read_for,
        leads=tuple(Query(f.section.id, lead, "lead") for f in everything for lead in f.reading.leads if lead),
        missing={f.section.id: f.reading.missing for f in everything if f.reading.answered},
        answered={f.section.id: f.reading.answered for f in everything if f.reading.answered},
    )
    return replace(dossier, rounds=(*dossier.rounds, round), agenda=replace(dossier.agenda, queries=()))


def ask_about_private_queries(queries: Sequence[Query], privacy: Privacy, providers: Sequence[str]) -> None:
    """Raises `NeedsUser` for those that the user has not been shown yet."""
    questions = {}
    for text in (query.text for query in queries if query.text not in privacy.dossier.agenda.shown):
        if held := privacy.withheld_from(text, providers):
            words = ", ".join(dict.fromkeys(word for words in held.values() for word in words))
            questions[text] = Question(f"Send “{text}” to {', '.join(held)}? From your own sources: {words}.", "no")
    if questions:
        raise NeedsUser(Waiting("queries", tuple(questions.values()), tuple(questions)))


def add_findings(dossier: Dossier, findings: SectionFindings) -> tuple[Dossier, tuple[int, ...]]:
    reading, section = findings.reading, findings.section.id
    rated = (
        replace(source, tier=reading.tiers[n][0], note=as_note(reading.tiers[n][1])) if n in reading.tiers else source
        for n, source in enumerate(findings.read)
    )
    dossier, sources = add_sources(dossier, rated)
    dossier = add_claims(dossier, section, ((sources[pick.page], pick) for pick in reading.picks))
    notes = tuple(dict.fromkeys((*dossier.notes, *(Note("context", text, section) for text in reading.context))))
    return replace(dossier, notes=notes), tuple(source.number for source in sources)


def announce_round(dossier: Dossier, tools: Tools) -> None:
    round = dossier.rounds[-1]
    numbers = {source.page.url: source.number for source in dossier.sources.values()}
    claims = Counter(quote.source for claim in dossier.claims.values() for quote in claim.quotes)
    tools.emit(RoundEnded(round, numbers, dict(claims)))
    answered = {provider for search in round.searches for provider in search.providers}
    if round.number == 1 and answered == {"wikipedia"} and dossier.run.options.search != ("wikipedia",):
        tools.emit(
            Notice("Only Wikipedia answered. Add a provider with --search, such as searxng:URL or brave.", "warning")
        )
