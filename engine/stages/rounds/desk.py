"""One section's searches and reads in a round, inside its allowance and the run's guards."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from engine.analysts.base import Reading
from engine.analysts.desk import Found
from engine.derived.queried import is_query, rests_on
from engine.derived.tables import is_data
from engine.journal import CallFailed, CutShort
from engine.models.budget import effort_for
from engine.reading.addresses import canonical
from engine.reading.stopping import on_thread
from engine.report.inline import one_line
from engine.search.base import DataTool, Hit
from engine.stages.brief.brief import WEB_ADDRESS
from engine.stages.evidence_rules import is_excluded
from engine.stages.rounds.own_sources import admit
from engine.stages.rounds.privacy import Privacy
from engine.stages.rounds.queries import gist
from engine.stages.rounds.triage import is_junk
from engine.stages.tools import Tools
from store.library import pages_named
from store.records.dossier import Dossier
from store.records.events import Acted, ClaimsFound, Deed, PageRead, PageSkipped, SearchEnded, SearchStarted
from store.records.evidence import BEARS, Link, Page, Source
from store.records.plan import Query, Section
from store.records.rounds import Outcome, Search, Skip

OWN_PAGES = 10  # Of the user's files and other stored pages, at a time.
MOST_SPREADSHEETS = 12  # Of folders with more, only those that a search finds are opened.
SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
ATTEMPTS_A_PAGE = 3
ENDING = 3  # Letters by which the forms of a word may differ.
SHARES = 3  # A lone section reads as much as this many would.


@dataclass(frozen=True, slots=True)
class SectionFindings:
    section: Section
    searches: Sequence[Search]
    skipped: Sequence[Skip]
    read: Sequence[Source]  # A new one has the number 0 until the round is merged.
    reading: Reading


class SectionDesk:
    """It sees only the state at the round's start, and keeps results in the order asked, so timing changes nothing."""

    def __init__(
        self, dossier: Dossier, section: Section, planned: Sequence[Query], privacy: Privacy, tools: Tools
    ) -> None:
        self.dossier, self.section, self.planned, self.privacy, self.tools = dossier, section, planned, privacy, tools
        plan, self.round = dossier.plan, len(dossier.rounds) + 1
        effort = effort_for(plan, dossier.run.options)
        self.turns, self.searches_left = effort.turns, effort.queries
        self.pages_left = max(effort.pages * max(1, SHARES // len(plan.sections)), len(plan.options))
        self.attempts_left = self.pages_left * ATTEMPTS_A_PAGE
        self.found: list[Found] = []
        self.read: list[Source] = []
        self.skipped: list[Skip] = []
        self.opened: dict[str, int] = {}  # By the address that was asked for, the index of its page.
        self.stored = {canonical(source.page.url): source for source in dossier.sources.values()}
        recent = dossier.rounds[dossier.agenda.first_round - 1 :]
        numbers = {number for past in recent for number in past.read_for.get(section.id, ())}
        self.seen = {address for address, source in self.stored.items() if source.number in numbers}
        self.seen |= {canonical(skip.url) for past in recent for skip in past.skipped}
        self.deeds = 0
        self.searches_named = False  # With no provider, a researcher's queries look through the named files.
        self.data_tools: list[DataTool] = []

    def tell(self, deed: Deed, subject: str, why: str = "") -> None:
        self.deeds += 1
        self.tools.emit(Acted(self.round, self.section.id, self.deeds, deed, subject[:300], one_line(why)[:900]))

    async def search_as_planned(self) -> list[Found]:
        self.searches_named = not self.tools.web.searcher.has_providers
        found = await self.ask_all(self.planned, self.privacy)
        sought = self.dossier.challenged or any(query.purpose == "refute" for query in self.planned)
        if not sought and not self.tools.web.searcher.outside:  # It costs nothing here, and may spare a round.
            against = [q for q in self.dossier.plan.queries if (q.section, q.purpose) == (self.section.id, "refute")]
            found += await self.ask_all(against[:1], self.privacy, further=True)
        return self.as_shown(found)

    async def search(self, queries: Sequence[Query]) -> list[Found | str]:
        made = {gist(each.search.query.text) for each in self.found}
        made |= {gist(search.query.text) for search in self.dossier.searches if search.query.section == self.section.id}
        refusals = []
        for query in queries:
            repeats = not gist(query.text) or gist(query.text) in made
            refusals.append("it was made before" if repeats else "" if self.searches_left else "no search is left")
            made.add(gist(query.text))
            self.searches_left -= not refusals[-1]
        privacy = self.privacy.having_seen([*self.stored.values(), *self.read], self.found, self.data_tools)
        allowed = [query for query, refusal in zip(queries, refusals, strict=True) if not refusal]
        found = iter(self.as_shown(await self.ask_all(allowed, privacy, further=True)))
        return [refusal or next(found) for refusal in refusals]

    def as_shown(self, found: Sequence[Found]) -> list[Found]:
        """Searches as a model may see them."""
        brief = self.dossier.run.brief
        blind = brief.before and not brief.allow_undated  # An undated title or snippet may tell what happened later.

        def shown(hit: Hit) -> Hit:
            veiled = blind and not hit.published and not hit.own
            return replace(hit, title=hit.url, snippet="") if veiled else hit

        return [Found(f.search, [shown(h) for h in f.hits if h.own or not is_junk(h, f.search.query)]) for f in found]

    async def ask_all(self, queries: Sequence[Query], privacy: Privacy, *, further: bool = False) -> list[Found]:
        found = await asyncio.gather(*(self.ask(query, privacy, further) for query in queries))
        self.found += found
        return found

    async def ask(self, query: Query, privacy: Privacy, further: bool) -> Found:
        web, text = self.tools.web, query.text
        self.tools.emit(SearchStarted(self.round, query))
        # A page must really have a link that is followed: a model could be talked into adding data to one.
        if WEB_ADDRESS.match(text) and privacy.may_follow(text) and not is_excluded(text, self.dossier.run.brief):
            found = Found(Search(query, "found", 1, further=further), [Hit(text, text)])
        elif self.searches_named and (hits := await self.search_own(text)):
            found = Found(Search(query, "found", 0, ("files",), further=further), hits)
        else:
            held = await asyncio.to_thread(privacy.withheld_from, text, web.searcher.outside)
            results = await web.search(text, self.dossier.plan.language, held)
            outcome: Outcome = "found" if results.hits else "no results"
            if not results.hits and not results.answered and (results.errors or held):
                outcome = "error" if results.errors else "withheld"
            new = sum(canonical(hit.url) not in self.stored for hit in results.hits)
            private = tuple(dict.fromkeys(word for words in held.values() for word in words))
            found = Found(Search(query, outcome, new, results.answered, results.errors, private, further), results.hits)
        self.tools.emit(SearchEnded(self.round, found.search))
        return found

    async def search_own(self, text: str) -> list[Hit]:
        web = self.tools.web
        hits = (await web.search_files(text, self.dossier.plan.language)).hits if web.searcher.indexed else ()
        named = await self.nearest([s for s in self.stored.values() if s.own and not s.distrusted], text)
        addresses = {canonical(hit.url) for hit in hits}
        return [*hits, *(hit for hit in map(hit_of, named) if canonical(hit.url) not in addresses)]

    async def named_files(self, *, again: bool = False) -> list[int]:
        own = [s for a, s in self.stored.items() if s.own and not s.distrusted and (a not in self.seen or again)]
        chosen = own if self.dossier.plan.reads_all else await self.nearest(own, self.section.question)
        return [index for index in await self.open(list(map(hit_of, chosen))) if isinstance(index, int)]

    async def nearest(self, sources: list[Source], question: str) -> list[Source]:
        if len(sources) <= OWN_PAGES:
            return sources
        ranked = await on_thread(lambda: self.tools.ranker.rank(question, [source.page for source in sources]))
        return [sources[n] for n in dict.fromkeys(each.page for each in ranked)][:OWN_PAGES]

    async def open_data(self) -> list[DataTool]:
        web = self.tools.web
        folders = web.searcher.files.folders
        ids = [id for folder in folders for id in pages_named(web.journal.db, folder.under, SPREADSHEETS)]
        stored = [s for s in self.stored.values() if s.own and not is_query(s.page) and is_data(s.page.text)]
        await self.open([hit_of(source) for source in stored[:MOST_SPREADSHEETS]])
        if len(ids) <= MOST_SPREADSHEETS:
            await self.open([Hit(f"page:{id}", "", page_id=id, own=True) for id in ids])
        self.data_tools = await web.data_tools()
        return self.data_tools

    async def call(self, tool: DataTool, arguments: dict[str, Any]) -> int | str:
        server = self.tools.web.data_servers[tool.server]
        privacy = self.privacy.having_seen([*self.stored.values(), *self.read], self.found, self.data_tools)
        if words := await asyncio.to_thread(privacy.private_words, " ".join(values_in(arguments)), server.name):
            return f"these words are known only from other sources of the user's: {', '.join(words)}"
        if server.paid and not self.searches_left:
            return "each call costs a search, and none is left"
        self.searches_left -= server.paid
        results = await self.tools.web.call(tool, arguments)
        return (await self.open(results.hits))[0] if results.hits else " ".join(results.errors) or "it gave nothing"

    def keep_result(self, page: Page) -> int:
        if all(source.page.text != page.text for source in self.read):
            tables = [source for source in self.read if rests_on(page, [source.page])]
            tier, own = max(source.tier for source in tables), any(source.own for source in tables)
            accessed = min(source.accessed for source in tables)
            self.read.append(Source(0, page, tier, accessed, "Computed from the tables that it names.", own))
            self.tools.emit(PageRead(self.round, page.url, page.title, tier, ""))
        return next(n for n, source in enumerate(self.read) if source.page.text == page.text)

    def links_of(self, index: int) -> list[Link]:
        source, brief = self.read[index], self.dossier.run.brief
        links = (link for link in source.page.links if not source.own or self.privacy.is_cleared(link.url))
        return [link for link in links if WEB_ADDRESS.match(link.url) and not is_excluded(link.url, brief)]

    def was_read(self, hit: Hit) -> bool:
        return canonical(hit.url) in self.seen

    def is_free(self, hit: Hit) -> bool:
        """Whether it can be read with no download."""
        return bool(hit.page_id) or canonical(hit.url) in self.stored or canonical(hit.url) in self.opened

    async def open(self, hits: Sequence[Hit]) -> list[int | str]:
        paid = [hit for hit in hits if not self.is_free(hit)][: min(self.pages_left, self.attempts_left)]
        tried = [hit for hit in hits if hit in paid or self.is_free(hit)]
        self.attempts_left -= len(paid)
        self.seen |= {canonical(hit.url) for hit in tried}
        results: dict[Hit, int | str] = {}
        for hit, result in zip(tried, await asyncio.gather(*map(self.fetch, tried)), strict=True):
            if isinstance(result, Source):
                if all(result.page.text != other.page.text for other in self.read):
                    self.read.append(result)
                index = next(n for n, other in enumerate(self.read) if other.page.text == result.page.text)
                results[hit] = self.opened[canonical(hit.url)] = self.opened[canonical(result.page.url)] = index
                self.pages_left -= hit in paid
            elif isinstance(result, Skip):
                self.skipped.append(result)
                results[hit] = result.reason
            else:
                results[hit] = result
        return [results.get(hit, "no new page is left for this round") for hit in hits]

    async def fetch(self, hit: Hit) -> Source | Skip | str:
        if canonical(hit.url) in self.opened:
            return self.read[self.opened[canonical(hit.url)]]
        if stored := self.stored.get(canonical(hit.url)):
            return "the user distrusts it" if stored.distrusted else stored
        try:
            return admit(await self.tools.web.read(hit), hit, self.dossier, self.tools)
        except CutShort as reason:
            return str(reason)
        except CallFailed as reason:
            skip = Skip(hit.url, hit.title, str(reason))
            self.tools.emit(PageSkipped(self.round, skip))
            return skip

    def findings(self, reading: Reading) -> SectionFindings:
        for index, source in enumerate(self.read):
            count = sum(pick.page == index for pick in reading.picks)
            self.tools.emit(ClaimsFound(self.round, self.section.id, source.page.url, count))
        fruitful = {pick.page for pick in reading.picks if pick.weight >= BEARS}
        searches = [self.with_outcome(each, fruitful) for each in self.found]
        return SectionFindings(self.section, searches, self.skipped, self.read, reading)

    def with_outcome(self, found: Found, fruitful: set[int]) -> Search:
        """A search was useful only if one of its results gave evidence. That may be on another matter than it asked."""
        addresses, search = {canonical(hit.url) for hit in found.hits}, found.search
        opened = {index for address, index in self.opened.items() if address in addresses}
        if opened & fruitful:
            pages = [self.read[index].page for index in opened]
            text = " ".join(f"{page.site} {page.title} {page.text}" for page in pages).casefold()
            words = re.findall(r"\w{4,}", search.query.text, re.ASCII)
            lacking = (word for word in words if word.casefold()[: max(4, len(word) - ENDING)] not in text)
            return replace(search, outcome="useful", lacking=tuple(lacking))
        if search.outcome != "found":
            return search
        return replace(search, outcome="known" if addresses <= self.stored.keys() else "thin" if opened else "unread")


def hit_of(source: Source) -> Hit:
    return Hit(source.page.url, source.page.title, own=source.own)


def values_in(value: object) -> list[str]:
    """All that a tool's arguments say: their names too, in which a model could hide a word."""
    if isinstance(value, dict):
        return values_in([*value, *value.values()])
    return [text for each in value for text in values_in(each)] if isinstance(value, list) else [str(value)]
