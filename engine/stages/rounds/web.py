"""A run's searches and reads: journalled, and held to the brief's rules whatever the provider."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from engine.analysts.statistics.text.language import written_in
from engine.jobs.journal import FREE, CallFailed, Journal
from engine.reading.addresses import canonical, file_name, on_site, whole_domain
from engine.reading.errors import Unreadable
from engine.reading.narrowing import LONGEST, narrowed
from engine.reading.reader import Reader
from engine.reading.stopping import on_thread
from engine.search.base import Hit, Results, SearchRequest
from engine.search.providers.folder import Indexed, Progress
from engine.search.searcher import Searcher
from store.library import fetched_at, fresh_page, load_page, save_page
from store.records.brief import Brief
from store.records.evidence import Page, Tier
from store.records.run import Run
from store.records.usage import Usage

NOT_IN_LATIN_LETTERS = ("ar", "be", "bg", "bn", "el", "fa", "he", "hi", "ja", "ko", "mk", "ru", "ta", "th", "uk", "zh")


@dataclass(frozen=True, slots=True)
class Document:
    page: Page
    accessed: str


def is_later(period: str, brief: Brief) -> bool:
    """A page dated only by year or month may be from its last day."""
    return bool(brief.before and period and period + "9999-12-31"[len(period) :] > brief.before.isoformat())


def is_excluded(url: str, brief: Brief) -> bool:
    return any(on_site(url, site) for site in brief.exclude_sites)


def forbids(brief: Brief, page: Page, *, own: bool, tier: Tier) -> str:
    """Why the brief's evidence rules bar this page, if they do. Naming a source is the user's yes to it."""
    if is_later(page.published, brief) or is_later(page.modified, brief):
        return f"dated or changed after the cut-off, {brief.before}"
    if own:
        return ""
    if is_excluded(page.url, brief):
        return "on an excluded site"
    if brief.before and not (page.published or page.modified or brief.allow_undated):
        return "undated, with no archived copy from before the cut-off; --allow-undated admits it"
    return f"a {tier} source, and the brief asks for primary ones" if brief.primary_only and tier != "primary" else ""


def language_of_query(text: str, language: str) -> str:
    """A Japanese run's English query is meant for English pages. Keywords show their script, but not their language."""
    written = written_in(text)
    same_script = (written in NOT_IN_LATIN_LETTERS) == (language.partition("-")[0].lower() in NOT_IN_LATIN_LETTERS)
    return language if same_script else written


def described(page: Page, hit: Hit) -> Page:
    """A PDF or a provider's copy often has no title of its own, and an index knows best when a paper came out."""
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
        allowed = tuple(server for server in run.options.mcp if run.brief.allow_paid or not server.paid)
        self.reader = Reader(replace(run.options, mcp=allowed), run.brief.sources)
        self.indexed = False

    async def aclose(self) -> None:
        await self.searcher.aclose()
        await self.reader.aclose()

    async def index_folders(self, progress: Progress, must_stop: Callable[[], bool]) -> list[Indexed]:
        """Once for each worker."""
        done = [] if self.indexed else await self.searcher.index_folders(progress, must_stop)
        self.indexed = True
        return done

    async def search(self, text: str, language: str) -> Results:
        brief = self.run.brief
        domains = tuple(filter(None, map(whole_domain, brief.exclude_sites)))
        request = SearchRequest(text, language_of_query(text, language), brief.before, domains)

        async def make() -> tuple[Results, Usage]:
            results = await self.searcher.search(request)
            return results, results.usage

        try:
            results = await self.journal.call(
                "search", text, request, Results, make, most=self.searcher.most_per_search
            )
        except CallFailed as failure:
            return Results(errors=(str(failure),))
        allowed = (
            hit for hit in results.hits if not is_excluded(hit.url, brief) and not is_later(hit.published, brief)
        )
        return replace(results, hits=tuple(allowed))

    async def read(self, hit: Hit) -> Document:
        """Raises `CallFailed` with the reason for which the page could not be read."""
        if hit.retracted:
            raise CallFailed("retracted")
        page_id = hit.page_id or await self.download(hit)
        accessed = datetime.fromisoformat(fetched_at(self.journal.db, page_id)).astimezone().date()
        return Document(await self.workable(load_page(self.journal.db, page_id)), accessed.isoformat())

    async def workable(self, page: Page) -> Page:
        if len(page.text) <= LONGEST:
            return page
        return await on_thread(lambda: narrowed(page, self.run.brief.question))

    async def download(self, hit: Hit) -> int:
        db, before = self.journal.db, self.run.brief.before
        address = canonical(hit.url) + (f" before {before}" if before else "")

        async def make() -> tuple[int, Usage]:
            since = datetime.now(UTC) - timedelta(days=self.run.options.fresh_days)
            if not hit.own and (stored := fresh_page(db, address, since.isoformat())):
                return stored, FREE
            try:
                page = await self.reader.read(hit.url, copy=hit.copy, before=before)
            except Unreadable as reason:
                raise CallFailed(str(reason)) from reason
            kept = await self.workable(page)
            # A part that was chosen for this question is no copy for another run to reuse.
            return save_page(db, described(kept, hit), address if kept is page else f"{address} in part"), FREE

        # Under the edition and not the step, so that no later round downloads it again.
        return await self.journal.call("read", hit.url, address, int, make, step=f"{self.run.edition}: pages")
