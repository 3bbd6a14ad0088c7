"""One section's part of a round: search, triage, read, pick evidence."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.analysts.base import EXCERPT_CHARS, Excerpt, Reading
from engine.journal import CallFailed, CutShort
from engine.models.budget import effort_for
from engine.reading.addresses import canonical, on_site
from engine.retrieval import excerpts_of
from engine.search.base import Hit
from engine.search.contents import entries_for, is_contents
from engine.stages.brief.brief import WEB_ADDRESS
from engine.stages.rounds.own_sources import admit
from engine.stages.rounds.privacy import Privacy
from engine.stages.rounds.queries import gist, reworded
from engine.stages.rounds.triage import reading_order, triage
from engine.stages.tools import Tools
from engine.stages.web import is_excluded
from engine.text.facets import claims_for
from store.records.dossier import Dossier
from store.records.events import ClaimsFound, PageSkipped, SearchEnded, SearchStarted
from store.records.evidence import Source
from store.records.plan import Query, Section
from store.records.rounds import Outcome, Search, Skip

OWN_EXCERPTS = 8  # Of the files that the user named, a round.
ATTEMPTS_A_PAGE = 3
PAGES_AGAIN = 2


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
        self.take_named_files(queries, again=not any(hits for _, hits in candidates))
        await self.read_all(reading_order(candidates, self.plan))
        self.read_again(queries)
        if findings.read:
            excerpts = await asyncio.to_thread(self.excerpts)
            findings.reading = await self.tools.analyst.pick_evidence(self.dossier, findings.section, excerpts)
        for index, source in enumerate(findings.read):
            count = sum(pick.excerpt == index for pick in findings.reading.picks)
            self.tools.emit(ClaimsFound(self.round, findings.section.id, source.page.url, count))
        return findings

    def excerpts(self) -> list[Excerpt]:
        section, pages = self.findings.section, [source.page for source in self.findings.read]
        searched = (search.query.text for search in self.findings.searches if not WEB_ADDRESS.match(search.query.text))
        words = " ".join([section.question, section.question, self.plan.title, *searched])
        quoted = [quote.text for claim in claims_for(self.dossier, section) for quote in claim.quotes]
        chosen = excerpts_of(pages, words, EXCERPT_CHARS * max(3, len(pages)), quoted)
        return [Excerpt(page, passages) for page, passages in zip(pages, chosen, strict=True)]

    async def search_all(self, queries: Sequence[Query]) -> list[tuple[Query, Sequence[Hit]]]:
        """Makes all the searches. If none is of use, one is reworded by its cause and tried again."""
        done = list(await asyncio.gather(*map(self.search, queries)))
        if done and not any(hits for _, hits in done):
            made = {gist(search.query.text) for search in (*self.dossier.searches, *(search for search, _ in done))}
            retries = (reworded(s.query, s.outcome, self.findings.section, self.plan) for s, _ in done)
            if retry := next((query for query in retries if query and gist(query.text) not in made), None):
                done.append(await self.search(retry))
        self.findings.searches += (search for search, _ in done)
        return [(search.query, hits) for search, hits in done]

    async def search(self, query: Query) -> tuple[Search, list[Hit]]:
        self.tools.emit(SearchStarted(self.round, query))
        if self.is_link(query.text):
            search, hits = Search(query, "useful", 1), [Hit(query.text, query.text)]
        else:
            held = await asyncio.to_thread(self.privacy.withheld_from, query.text, self.tools.web.searcher.outside)
            results = await self.tools.web.search(query.text, self.plan.language, held)
            relevant = triage(results.hits, query, self.plan)
            hits = [hit for hit in relevant if canonical(hit.url) not in self.seen]
            self.found_again[query] = [self.stored.get(canonical(hit.url)) for hit in relevant[:1] if hit not in hits]
            outcome: Outcome = "known" if relevant else "off topic" if results.hits else "no results"
            if hits:
                outcome = "useful" if any(hit.snippet for hit in hits) else "thin"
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

    def take_named_files(self, queries: Sequence[Query], *, again: bool) -> None:
        """Adds the user's files to the reading. With `again`, those seen before too, for other passages in them."""
        own = [s for a, s in self.stored.items() if s.own and not s.distrusted and (a not in self.seen or again)]
        wanted = gist(" ".join([self.findings.section.question, *(query.text for query in queries)]))
        if len(own) > OWN_EXCERPTS:
            own.sort(key=lambda source: -len(wanted & gist(source.page.text[:100_000])))
        self.findings.read += own[:OWN_EXCERPTS]
        self.seen |= {canonical(source.page.url) for source in self.findings.read}

    def read_again(self, queries: Sequence[Query]) -> None:
        """Adds long stored pages that a new query found first. They hold its answer more often than weak new ones."""
        again = {s.number: s for query in queries for s in self.found_again.get(query, ()) if s and not s.distrusted}
        long = [s for s in again.values() if len(s.page.text) > EXCERPT_CHARS and s not in self.findings.read]
        self.findings.read += long[:PAGES_AGAIN]

    async def read_all(self, hits: Sequence[Hit]) -> None:
        """Reads the best hits. Stored pages have an allowance of their own, and a contents page gives up its place."""
        most = max(effort_for(self.plan, self.dossier.run.options).pages, len(self.plan.options))
        preferred = self.dossier.run.brief.prefer_sites
        unread = {canonical(hit.url): hit for hit in hits if canonical(hit.url) not in self.seen}
        ranked = sorted(unread.values(), key=lambda h: (not h.own, not any(on_site(h.url, s) for s in preferred)))
        free = [hit for hit in ranked[: 2 * most] if hit.page_id or canonical(hit.url) in self.stored][:most]
        waiting = [hit for hit in ranked if not hit.page_id and canonical(hit.url) not in self.stored]
        entries, _ = self.follow_contents(await self.read_together(free))
        attempts = most * ATTEMPTS_A_PAGE
        while wave := [*entries, *waiting][: min(most, attempts)]:
            entries, counted = self.follow_contents(await self.read_together(wave))
            waiting = [hit for hit in waiting if canonical(hit.url) not in self.seen]
            most, attempts = most - counted, attempts - len(wave)

    def follow_contents(self, sources: Sequence[Source]) -> tuple[list[Hit], int]:
        """The best entry of each contents page among them, and how many are no contents pages."""
        contents = [source.page for source in sources if not source.own and is_contents(source.page)]
        entries = []
        for page in contents:
            for hit in entries_for(page, self.findings.section, self.plan):
                if canonical(hit.url) not in self.seen and not is_excluded(hit.url, self.dossier.run.brief):
                    entries.append(hit)
                    self.seen.add(canonical(hit.url))
                    break
        return entries, len(sources) - len(contents)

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
