"""One section's part of a round. The analyst directs the reading if it can; else code chooses, for one reading."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.analysts.base import Opened, Reading
from engine.analysts.desk import Found
from engine.reading.addresses import canonical, on_site
from engine.reading.stopping import on_thread
from engine.search.base import Hit
from engine.stages.rounds.desk import OWN_PAGES, SectionDesk, SectionFindings, hit_of
from engine.stages.rounds.privacy import Privacy
from engine.stages.rounds.queries import gist, reworded
from engine.stages.rounds.triage import ScoredHit, reading_order, triage
from engine.stages.tools import Tools
from store.records.dossier import Dossier
from store.records.plan import Query, Section

SHORT_PAGE = 3_000  # Characters.
PAGES_AGAIN = 2
HITS_A_LEAD = 2  # Where one fact is wanted. A lead names one thing, whose page comes first or not at all.


async def research_section(
    dossier: Dossier, section: Section, queries: Sequence[Query], privacy: Privacy, tools: Tools
) -> SectionFindings:
    """Searches, reads and picks evidence for one section. This is all that a round knows of how that is done."""
    desk = SectionDesk(dossier, section, queries, privacy, tools)
    reading = await tools.analyst.research(dossier, section, desk)
    # In a later round, a researcher may rightly find nothing new to open.
    if reading is None or not (desk.read or dossier.claims_in(section.id)):
        reading = await SingleReading(desk).read()
    return desk.findings(reading)


class SingleReading:
    """Reads the results that triage puts first, and has the analyst pick evidence from them all at once."""

    def __init__(self, desk: SectionDesk) -> None:
        self.desk, self.plan = desk, desk.dossier.plan
        self.found_again: list[Hit] = []  # Each query's best result, if the section has read it.

    async def read(self) -> Reading:
        desk = self.desk
        candidates = await self.candidates()
        await desk.named_files(again=not candidates)
        await self.read_all(reading_order(candidates, self.plan))
        await self.read_again()
        if not (pages := [source.page for source in desk.read]):
            return Reading()
        starts = {(each.hit.url, start) for each in candidates for start in each.hit.starts}
        found_at = frozenset((n, start) for n, page in enumerate(pages) for url, start in starts if url == page.url)
        return await desk.tools.analyst.pick_evidence(desk.dossier, desk.section, Opened(pages, found_at))

    async def candidates(self) -> list[ScoredHit]:
        """Makes the planned searches. If none is of use, one is reworded by its cause and tried again."""
        desk = self.desk
        if not desk.found:
            await desk.ask_all(desk.planned, desk.privacy)
        hits = [each for n in range(len(desk.found)) for each in await self.triaged(n)]
        if not hits:
            searches = [each.search for each in desk.found]
            made = {gist(search.query.text) for search in (*desk.dossier.searches, *searches)}
            retries = (reworded(search, desk.section, self.plan) for search in searches)
            if retry := next((query for query in retries if query and gist(query.text) not in made), None):
                await desk.ask_all([retry], desk.privacy.having_seen(desk.read, desk.found, desk.data_tools))
                return await self.triaged(len(searches))
        return hits

    async def triaged(self, number: int) -> list[ScoredHit]:
        """The new results of one search that are worth reading. Where there are none, its record says why."""
        desk, found = self.desk, self.desk.found[number]
        query = found.search.query
        relevant = await on_thread(
            lambda: triage(desk.tools.ranker, found.hits, query, desk.section.question, self.plan)
        )
        if self.plan.one_fact and query.purpose == "lead":
            relevant = relevant[:HITS_A_LEAD]
        hits = [each for each in relevant if canonical(each.hit.url) not in desk.seen]
        self.found_again += (each.hit for each in relevant[:1] if each not in hits)
        search = replace(found.search, new=len(hits))
        if found.hits and not hits:
            search = replace(search, outcome="known" if relevant else "off topic")
        desk.found[number] = Found(search, [each.hit for each in relevant])
        return hits

    async def read_all(self, hits: Sequence[Hit]) -> None:
        """Reads the best results, up to the allowance. Stored pages cost no download, and have their own."""
        desk, preferred = self.desk, self.desk.dossier.run.brief.prefer_sites
        unread = {canonical(hit.url): hit for hit in hits if canonical(hit.url) not in desk.seen}
        ranked = sorted(unread.values(), key=lambda h: (not h.own, not any(on_site(h.url, s) for s in preferred)))
        waiting = [hit for hit in ranked if not desk.is_free(hit)]
        await desk.open([hit for hit in ranked if desk.is_free(hit)][:OWN_PAGES])
        while wave := waiting[: min(desk.pages_left, desk.attempts_left)]:
            await desk.open(wave)
            waiting = waiting[len(wave) :]

    async def read_again(self) -> None:
        """Adds long stored pages that a new query found first. They hold its answer more often than weak new ones."""
        desk = self.desk
        again = {s.number: s for hit in self.found_again if (s := desk.stored.get(canonical(hit.url)))}
        long = [s for s in again.values() if len(s.page.text) > SHORT_PAGE and not s.distrusted and s not in desk.read]
        await desk.open([hit_of(source) for source in long[:PAGES_AGAIN]])
