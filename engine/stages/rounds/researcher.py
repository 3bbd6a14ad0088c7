"""One section's part of a round: search, triage, read, pick evidence."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.analysts.base import Opened, Reading
from engine.journal import CallFailed, CutShort
from engine.models.budget import effort_for
from engine.reading.addresses import canonical, on_site
from engine.reading.stopping import on_thread
from engine.search.base import Hit
from engine.stages.brief.brief import WEB_ADDRESS
from engine.stages.rounds.own_sources import admit
from engine.stages.rounds.privacy import Privacy
from engine.stages.rounds.queries import gist, reworded
from engine.stages.rounds.triage import ScoredHit, reading_order, triage
from engine.stages.tools import Tools
from engine.stages.web import is_excluded
from store.records.dossier import Dossier
from store.records.events import ClaimsFound, PageSkipped, SearchEnded, SearchStarted
from store.records.evidence import Source
from store.records.plan import Query, Section
from store.records.rounds import Outcome, Search, Skip

OWN_PAGES = 10  # Of the user's files and other stored pages, a round.
SHORT_PAGE = 3_000  # Characters.
ATTEMPTS_A_PAGE = 3
PAGES_AGAIN = 2
SHARES = 3  # A lone section reads as much as this many would.


@dataclass(slots=True)
class SectionFindings:
    section: Section
    searches: list[Search] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    read: list[Source] = field(default_factory=list)  # A new one has the number 0 until the round is merged.
    reading: Reading = field(default_factory=Reading)


async def research_section(
    dossier: Dossier, section: Section, queries: Sequence[Query], privacy: Privacy, tools: Tools
) -> SectionFindings:
    """Searches, reads and picks evidence for one section. This is all that a round knows of how that is done."""
    return await Researcher(dossier, section, tools, privacy).research(queries)


class Researcher:
    """Researches one section. It sees only the state at the round's start, so timing cannot change its finds."""

    def __init__(self, dossier: Dossier, section: Section, tools: Tools, privacy: Privacy) -> None:
        self.dossier, self.plan, self.tools, self.privacy = dossier, dossier.plan, tools, privacy
        self.round = len(dossier.rounds) + 1
        self.findings = SectionFindings(section)
        self.stored = {canonical(source.page.url): source for source in dossier.sources.values()}
        recent = dossier.rounds[dossier.agenda.first_round - 1 :]
        numbers = {number for past in recent for number in past.read_for.get(section.id, ())}
        self.seen = {address for address, source in self.stored.items() if source.number in numbers}
        self.found_again: dict[Query, list[Source | None]] = {}  # A query's best result, if the section has read it.
        self.seen |= {canonical(skip.url) for past in recent for skip in past.skipped}

    async def research(self, queries: Sequence[Query]) -> SectionFindings:
        findings = self.findings
        candidates = await self.search_all(queries)
        await self.take_named_files(again=not candidates)
        await self.read_all(reading_order(candidates, self.plan))
        self.read_again(queries)
        if findings.read:
            pages = [source.page for source in findings.read]
            starts = {(each.hit.url, start) for each in candidates for start in each.hit.starts}
            found_at = frozenset((n, start) for n, page in enumerate(pages) for url, start in starts if url == page.url)
            findings.reading = await self.tools.analyst.pick_evidence(
                self.dossier, findings.section, Opened(pages, found_at)
            )
        for index, source in enumerate(findings.read):
            count = sum(pick.page == index for pick in findings.reading.picks)
            self.tools.emit(ClaimsFound(self.round, findings.section.id, source.page.url, count))
        return findings

    async def search_all(self, queries: Sequence[Query]) -> list[ScoredHit]:
        """Makes all the searches. If none is of use, one is reworded by its cause and tried again."""
        done = list(await asyncio.gather(*map(self.search, queries)))
        if done and not any(hits for _, hits in done):
            made = {gist(search.query.text) for search in (*self.dossier.searches, *(search for search, _ in done))}
            retries = (reworded(s.query, s.outcome, self.findings.section, self.plan) for s, _ in done)
            if retry := next((query for query in retries if query and gist(query.text) not in made), None):
                done.append(await self.search(retry))
        self.findings.searches += (search for search, _ in done)
        return [each for _, hits in done for each in hits]

    async def search(self, query: Query) -> tuple[Search, list[ScoredHit]]:
        self.tools.emit(SearchStarted(self.round, query))
        if self.is_link(query.text):
            search, hits = Search(query, "useful", 1), [ScoredHit(Hit(query.text, query.text), query, 1)]
        else:
            held = await asyncio.to_thread(self.privacy.withheld_from, query.text, self.tools.web.searcher.outside)
            results = await self.tools.web.search(query.text, self.plan.language, held)
            question, ranker = self.findings.section.question, self.tools.ranker
            relevant = await on_thread(lambda: triage(ranker, results.hits, query, question, self.plan))
            hits = [each for each in relevant if canonical(each.hit.url) not in self.seen]
            self.found_again[query] = [self.stored.get(canonical(e.hit.url)) for e in relevant[:1] if e not in hits]
            outcome: Outcome = "known" if relevant else "off topic" if results.hits else "no results"
            if hits:
                outcome = "useful" if any(each.hit.snippet for each in hits) else "thin"
            elif results.errors and not results.answered:
                outcome = "error"
            elif held and not results.answered:
                outcome = "withheld"
            private = tuple(dict.fromkeys(word for words in held.values() for word in words))
            search = Search(query, outcome, len(hits), results.answered, results.errors, private)
        self.tools.emit(SearchEnded(self.round, search))
        return search, hits

    def is_link(self, text: str) -> bool:
        """Whether this is a link to follow. A page must really have it: a model could be talked into adding data."""
        return (
            bool(WEB_ADDRESS.match(text))
            and self.privacy.may_follow(text)
            and not is_excluded(text, self.dossier.run.brief)
        )

    async def take_named_files(self, *, again: bool) -> None:
        """Takes in the user's files that the section has not read, or, with nothing else to read, those it has."""
        own = [s for a, s in self.stored.items() if s.own and not s.distrusted and (a not in self.seen or again)]
        if len(own) > OWN_PAGES and not self.plan.reads_all:
            question, pages = self.findings.section.question, [source.page for source in own]
            ranked = await on_thread(lambda: self.tools.ranker.rank(question, pages))
            own = [own[n] for n in dict.fromkeys(each.page for each in ranked)][:OWN_PAGES]
        self.findings.read += own
        self.seen |= {canonical(source.page.url) for source in own}

    def read_again(self, queries: Sequence[Query]) -> None:
        """Adds long stored pages that a new query found first. They hold its answer more often than weak new ones."""
        again = {s.number: s for query in queries for s in self.found_again.get(query, ()) if s and not s.distrusted}
        long = [s for s in again.values() if len(s.page.text) > SHORT_PAGE and s not in self.findings.read]
        self.findings.read += long[:PAGES_AGAIN]

    async def read_all(self, hits: Sequence[Hit]) -> None:
        """Reads the best results, up to the allowance. Stored pages cost no download, and have their own."""
        most = effort_for(self.plan, self.dossier.run.options).pages * max(1, SHARES // len(self.plan.sections))
        most = max(most, len(self.plan.options))
        preferred = self.dossier.run.brief.prefer_sites
        unread = {canonical(hit.url): hit for hit in hits if canonical(hit.url) not in self.seen}
        ranked = sorted(unread.values(), key=lambda h: (not h.own, not any(on_site(h.url, s) for s in preferred)))
        await self.read_together([h for h in ranked if h.page_id or canonical(h.url) in self.stored][:OWN_PAGES])
        waiting = [hit for hit in ranked if not hit.page_id and canonical(hit.url) not in self.stored]
        attempts = most * ATTEMPTS_A_PAGE
        while wave := waiting[: min(most, attempts)]:
            read = await self.read_together(wave)
            waiting, most, attempts = waiting[len(wave) :], most - len(read), attempts - len(wave)

    async def read_together(self, hits: Sequence[Hit]) -> list[Source]:
        """Reads the hits at once, and gives those that could be read."""
        self.seen |= {canonical(hit.url) for hit in hits}
        results = await asyncio.gather(*map(self.read, hits))
        self.findings.skipped += (result for result in results if isinstance(result, Skip))
        sources = [result for result in results if isinstance(result, Source)]
        for source in sources:
            if all(source.page.text != other.page.text for other in self.findings.read):
                self.findings.read.append(source)
        return sources

    async def read(self, hit: Hit) -> Source | Skip | None:
        if stored := self.stored.get(canonical(hit.url)):
            return None if stored.distrusted else stored
        try:
            return admit(await self.tools.web.read(hit), hit, self.dossier, self.tools)
        except CutShort:
            return None
        except CallFailed as reason:
            skip = Skip(hit.url, hit.title, str(reason))
            self.tools.emit(PageSkipped(self.round, skip))
            return skip
