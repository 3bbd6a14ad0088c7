"""A run's searches and reads: journalled, and held to the brief's rules whatever the provider."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from msgspec.structs import replace

from engine.journal import FREE, CallFailed, Journal
from engine.models.caps import has_own_caps
from engine.reading.addresses import canonical, file_name, whole_domain
from engine.reading.errors import Unreadable, is_outage
from engine.reading.reader import Reader
from engine.reading.stopping import on_thread
from engine.retrieval import narrowed
from engine.search.asking import Asker
from engine.search.base import DataTool, Hit, Progress, Results, SearchRequest
from engine.search.provider import SearchFailed
from engine.search.providers.folder import Indexed
from engine.search.providers.mcp import McpSource, page_servers
from engine.search.searcher import Searcher, combined
from engine.stages.evidence_rules import is_after_cutoff, is_before_start, is_excluded
from engine.text.language import base_language, written_in
from store.database import local_day
from store.library import (
    confirm_page,
    fetched_at,
    load_page,
    load_validator,
    newest_page,
    page_digest,
    save_page,
    save_validator,
)
from store.records.base import Record
from store.records.evidence import Page, Source
from store.records.run import Run
from store.records.usage import Usage

NOT_IN_LATIN_LETTERS = ("ar", "be", "bg", "bn", "el", "fa", "he", "hi", "ja", "ko", "mk", "ru", "ta", "th", "uk", "zh")


@dataclass(frozen=True, slots=True)
class ReadPage:
    page: Page
    accessed: str
    stale: bool = False


class StandIn(Record, frozen=True):
    """A stored page that is used although its site has not confirmed it."""

    page_id: int
    fetched: str


def language_of_query(text: str, language: str) -> str:
    """The language to search in: the run's, unless the query is in another script, as English in a Japanese run."""
    written = written_in(text)
    same_script = (written in NOT_IN_LATIN_LETTERS) == (base_language(language) in NOT_IN_LATIN_LETTERS)
    return language if same_script else written


def with_hit_metadata(page: Page, hit: Hit) -> Page:
    """Fills in a page's title and date from its hit: a PDF often has no title, and an index knows a paper's date."""
    if hit.title != hit.url and (hit.paper or page.title == file_name(page.url)):
        page = replace(page, title=hit.title or page.title)
    if hit.paper and hit.published:
        changed = max(page.published, page.modified)
        page = replace(page, published=hit.published, modified=changed if changed > hit.published else "")
    return page


class Web:
    def __init__(self, run: Run, journal: Journal) -> None:
        self.run, self.journal = run, journal
        self.searcher = Searcher(run.options, journal.db, run.brief.sources)
        self.searcher.allow_paid = run.brief.allow_paid
        self.reader = Reader(run.options, run.brief.sources, page_servers(run.options, allow_paid=run.brief.allow_paid))
        self.indexed = False
        self.capped = has_own_caps(run.brief)
        self.largest_search, self.metering = FREE, asyncio.Lock()

    async def aclose(self) -> None:
        await self.searcher.aclose()
        await self.reader.aclose()

    async def index_folders(self, progress: Progress, must_stop: Callable[[], bool]) -> list[Indexed]:
        """Indexes the user's folders, once for each worker."""
        done = [] if self.indexed else await self.searcher.index_folders(self.run.brief.question, progress, must_stop)
        self.indexed = True
        return done

    async def search(self, text: str, language: str, without: Collection[str] = ()) -> Results:
        """Asks the run's providers, but for those named."""
        brief, metered = self.run.brief, self.searcher.metered
        domains = tuple(filter(None, map(whole_domain, brief.exclude_sites)))
        request = SearchRequest(text, language_of_query(text, language), brief.before, domains, brief.after)
        askers = self.searcher.allowed + self.searcher.chain
        apart = {*without, *([metered.provider.name] if metered else [])}
        most = sum((asker.provider.most for asker in askers if asker.provider.name not in apart), FREE)
        key = [request, sorted(without)] if without else request
        results = await self.journalled(text, key, lambda: self.searcher.search(request, apart), most)
        needless = metered in self.searcher.chain and any(not hit.own for hit in results.hits)
        if metered and metered.provider.name not in without and not needless:
            results = combined([results, await self.search_metered(metered, request, optional=len(askers) > 1)])
        allowed = (
            hit
            for hit in results.hits
            if not is_excluded(hit.url, brief) and not is_after_cutoff(hit.published, brief)
            if hit.own or not is_before_start(hit.published, brief)
        )
        return replace(results, hits=tuple(allowed))

    async def search_files(self, text: str, language: str) -> Results:
        """Asks the index of the user's folders alone."""
        return await self.search(
            text, language, [each.provider.name for each in self.searcher.named + self.searcher.chain]
        )

    @property
    def data_servers(self) -> dict[str, McpSource]:
        providers = (asker.provider for asker in self.searcher.allowed)
        return {each.server.name: each for each in providers if isinstance(each, McpSource) and each.own}

    async def data_tools(self) -> list[DataTool]:
        """The tools of the user's data servers. A server that cannot be reached has none."""

        async def listed(server: McpSource) -> tuple[tuple[DataTool, ...], Usage]:
            try:
                return await server.tools(), FREE
            except SearchFailed as failure:
                raise CallFailed(str(failure)) from failure

        tools: list[DataTool] = []
        for name, server in self.data_servers.items():
            with suppress(CallFailed):
                make = partial(listed, server)
                tools += await self.journal.call("read", server.name, ["tools", name], tuple[DataTool, ...], make)
        return tools

    async def call(self, tool: DataTool, arguments: dict[str, Any]) -> Results:
        server = self.data_servers[tool.server]

        async def ask() -> Results:
            try:
                return Results(tuple(await server.call(tool.name, arguments)), (server.name,))
            except SearchFailed as failure:
                return Results(errors=(str(failure),))

        return await self.journalled(f"{server.name} {tool.name}", [server.name, tool.name, arguments], ask, FREE)

    async def search_metered(self, asker: Asker, request: SearchRequest, *, optional: bool) -> Results:
        """Makes a paid search. Under a cap these go one at a time, so each reserves by the size of those before it."""
        async with self.metering if self.capped else nullcontext():
            most, key = asker.provider.reservation(self.largest_search), [asker.provider.name, request]
            results = await self.journalled(request.text, key, lambda: asker.ask(request), most, optional=optional)
            self.largest_search = max(self.largest_search, results.usage, key=lambda usage: usage.tokens)
            return results

    async def journalled(
        self, text: str, key: object, ask: Callable[[], Awaitable[Results]], most: Usage, *, optional: bool = False
    ) -> Results:
        async def make() -> tuple[Results, Usage]:
            results = await ask()
            return results, results.usage

        try:
            return await self.journal.call("search", text, key, Results, make, most=most, optional=optional)
        except CallFailed as failure:
            return Results(errors=(str(failure),))

    async def read(self, hit: Hit) -> ReadPage:
        """Reads a hit's page, or raises `CallFailed` with the reason."""
        if hit.retracted:
            raise CallFailed("retracted")
        db, found = self.journal.db, hit.page_id or await self.download(hit)
        page_id, fetched = (found, fetched_at(db, found)) if isinstance(found, int) else (found.page_id, found.fetched)
        stale = isinstance(found, StandIn) or (hit.provider == "library" and not hit.url.startswith("pydoc:"))
        return ReadPage(await self.workable(load_page(db, page_id)), local_day(fetched), stale)

    async def workable(self, page: Page) -> Page:
        return await on_thread(lambda: narrowed(page, self.run.brief.question))

    async def download(self, hit: Hit) -> int | StandIn:
        before = self.run.brief.before
        address = canonical(hit.url) + (f" before {before}" if before else "")

        async def make() -> tuple[int | StandIn, Usage]:
            try:
                return await self.current_page(hit, address), FREE
            except Unreadable as reason:
                raise CallFailed(str(reason)) from reason

        # Under the edition and not the step, so that no later round downloads it again.
        kind: Any = int | StandIn
        scope = self.run.rework.id if self.run.rework else self.run.edition
        return await self.journal.call("read", hit.url, address, kind, make, step=f"{scope}: pages")

    async def read_again(self, sources: Sequence[Source]) -> dict[int, Page | str]:
        """By number, each page as it is now, or why it cannot be read. No stored or archived copy stands in."""

        async def read(stored: Page) -> Page | str:
            async def make() -> tuple[Page | None, Usage]:
                try:
                    page = await self.reader.read(stored.url, archive=False)
                except Unreadable as reason:
                    raise CallFailed(str(reason)) from reason
                return None if page.text == stored.text else page, FREE  # The journal need not hold it twice.

            try:
                kind: Any = Page | None
                return await self.journal.call("read", stored.url, ["again", page_digest(stored)], kind, make) or stored
            except CallFailed as reason:
                return str(reason)

        sources = [source for source in sources if source.page.url.startswith(("http://", "https://", "file:"))]
        pages = await asyncio.gather(*(read(source.page) for source in sources))
        return {source.number: page for source, page in zip(sources, pages, strict=True)}

    async def current_page(self, hit: Hit, address: str) -> int | StandIn:
        """Asks the site whether a stored page has changed. The stored one stands in if the site is down."""
        db, before = self.journal.db, self.run.brief.before
        stored = newest_page(db, address)
        stand_in = StandIn(stored, fetched_at(db, stored)) if stored else None
        since = datetime.now(UTC) - timedelta(days=self.run.options.fresh_days)
        if stand_in and not hit.own and stand_in.fetched > since.isoformat():
            return stand_in
        try:
            page, validator = await self.reader.read_at_source(hit.url, before, load_validator(db, stored or 0))
        except Unreadable as failure:
            if stand_in and is_outage(failure):
                return stand_in
            page, validator = await self.reader.read_elsewhere(hit.url, hit.copy, before, failure), None
        if page is None:
            assert stored is not None
            confirm_page(db, stored)
            return stored
        kept = await self.workable(page)
        # A part that was chosen for this question is no copy for another run to reuse.
        page_id = save_page(db, with_hit_metadata(kept, hit), address if kept is page else f"{address} in part")
        save_validator(db, page_id, validator)
        return page_id
