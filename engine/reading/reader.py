"""Reads any address that a run meets."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit
from urllib.request import url2pathname

from msgspec.structs import replace

from engine.reading.addresses import web_parts
from engine.reading.errors import Disallowed, Refused, Unreadable
from engine.reading.files import read_bytes, read_copy, read_file
from engine.reading.stopping import on_thread
from engine.reading.web import browser
from engine.reading.web.archive import WAYBACK, Archive
from engine.reading.web.fetcher import NOT_MODIFIED, Fetcher, validator_of
from engine.reading.web.guard import Guard, Resolver, system_resolver
from engine.reading.web.transfer import HttpReply
from engine.settings.folders import expanded
from store.records.evidence import Page, Validator
from store.records.options import Options

WANTS_SCRIPTS = ("empty script shell", "no text on the page")
THIN_PAGE = 300  # Characters. A page with scripts and less text may only be their frame.
SUBSTITUTE_SECONDS = 12  # For the archive, unless a cut-off calls for it: the next search result may do as well.


class PageServer(Protocol):
    """Another program that can fetch a page."""

    name: str

    async def text_of(self, url: str) -> str: ...

    async def aclose(self) -> None: ...


class Reader:
    """`named` holds the addresses and paths that the user gave: only they may be private, or on the disk."""

    def __init__(
        self,
        options: Options,
        named: Sequence[str] = (),
        servers: Sequence[PageServer] = (),
        *,
        archive_url: str = WAYBACK,
        resolve: Resolver = system_resolver,
    ) -> None:
        self.options = options
        self.paths = [path for name in named if (path := local_path(name))]
        self.guard = Guard(options.allow_net, [*named, archive_url], resolve)
        self.fetcher = Fetcher(options, self.guard)
        self.archive = Archive(self.fetcher, archive_url)
        self.servers = servers
        # Parsing holds the interpreter, so more threads would only cost memory. The second passes a long PDF.
        self.parsers = ThreadPoolExecutor(2, "parser")
        self.browsers = asyncio.Semaphore(2)

    async def read(self, url: str, *, copy: str = "", before: date | None = None, archive: bool = True) -> Page:
        """`copy` is the search provider's text of the page. Raises only `Unreadable`."""
        try:
            page, _ = await self.read_at_source(url, before)
        except Unreadable as failure:
            return await self.read_elsewhere(url, copy, before, failure, archive=archive)
        assert page is not None
        return page

    async def read_at_source(
        self, url: str, before: date | None, known: Validator | None = None
    ) -> tuple[Page | None, Validator | None]:
        """The page and how its site marked it; no page if the site says that it is still as `known`."""
        if not web_parts(url):
            return await self.read_named_file(url), None
        reply = await self.fetcher.get(url, unless=known)
        if reply.status == NOT_MODIFIED:
            return None, known
        page, is_scripted = await self.page_with_scripts(reply, urlsplit(url).fragment)
        if before and not is_settled_by(page, before):
            return await self.from_archive(page.url, before) or page, None
        # A shell that has not changed may load other text.
        return page, None if is_scripted else validator_of(reply)

    async def read_elsewhere(
        self, url: str, copy: str, before: date | None, failure: Unreadable, *, archive: bool = True
    ) -> Page:
        """Another service's copy of a page that could not be read. With none, raises `failure`."""
        if isinstance(failure, Refused) or not web_parts(url):
            raise failure
        if not (substitute := await self.substitute(url, copy, before, failure, archive)):
            raise failure
        return substitute

    async def aclose(self) -> None:
        await asyncio.gather(self.fetcher.aclose(), *(server.aclose() for server in self.servers))
        self.parsers.shutdown(wait=False, cancel_futures=True)

    async def parse(self, job: Callable[[], Page]) -> Page:
        return await on_thread(job, self.parsers)

    async def read_named_file(self, name: str) -> Page:
        path = local_path(name)
        if not path:
            raise Refused("not a web address or a file")
        if not any(path.is_relative_to(named) for named in self.paths):
            raise Refused("a file that you did not name")
        return await self.parse(lambda: read_file(path, self.options.limits))

    async def page_of(self, reply: HttpReply, url: str = "") -> Page:
        kind = reply.headers.get("content-type", "")
        return await self.parse(
            lambda: read_bytes(reply.body, url or reply.url, self.options.limits, kind, reply.charset)
        )

    async def page_with_scripts(self, reply: HttpReply, fragment: str) -> tuple[Page, bool]:
        """The page, and whether its scripts had to be run. A wall or a bot check is not got round in this way."""
        has_scripts = "html" in reply.headers.get("content-type", "html") and b"<script" in reply.body.lower()
        try:
            page = await self.page_of(reply)
        except Unreadable as failure:
            if not has_scripts or str(failure) not in WANTS_SCRIPTS:
                raise
            if not browser.is_installed():
                raise Unreadable(f"{failure}; {browser.advice()}") from None
            return await self.rendered(reply, fragment), True
        if has_scripts and len(page.text) < THIN_PAGE and browser.is_installed():
            with contextlib.suppress(Unreadable):
                if len((fuller := await self.rendered(reply, fragment)).text) > len(page.text):
                    return fuller, True
        return page, False

    async def rendered(self, reply: HttpReply, fragment: str) -> Page:
        async with self.browsers:
            visit = browser.PageVisit(self.fetcher, reply)
            markup = (await visit.markup(fragment)).encode(errors="replace")
        return await self.parse(lambda: read_bytes(markup, visit.url, self.options.limits, "text/html", "utf-8"))

    async def substitute(
        self, url: str, copy: str, before: date | None, failure: Unreadable, archive: bool
    ) -> Page | None:
        may_fetch = not isinstance(failure, Disallowed)
        # Other copies are of today's page, which a cut-off rules out.
        if before and may_fetch and (page := await self.from_archive(url, before)):
            return page
        if copy.strip():
            with contextlib.suppress(Unreadable):
                return await self.from_text(url, copy, "the search provider's copy")
        if not may_fetch:
            return None
        for fetcher in self.servers:
            with contextlib.suppress(Unreadable):
                return await self.from_text(url, await fetcher.text_of(url), f"the MCP server {fetcher.name}")
        return None if before or not archive else await self.from_archive(url, None)

    async def from_text(self, url: str, text: str, via: str) -> Page:
        return replace(await self.parse(lambda: read_copy(text, url, self.options.limits)), via=via)

    async def from_archive(self, url: str, before: date | None) -> Page | None:
        if not self.options.archive or "@" in urlsplit(url).netloc or not await self.guard.is_on_internet(url):
            return None
        try:
            async with asyncio.timeout(None if before else SUBSTITUTE_SECONDS):
                reply, day = await self.archive.copy_of(url, before)
            page = await self.page_of(reply, url)
        except (Unreadable, TimeoutError):
            return None
        return replace(page, modified=day, via=reply.url.replace("id_/", "/", 1))


def is_settled_by(page: Page, day: date) -> bool:
    """Whether the page is known to have read so on that day. A bare year or month counts as its end."""
    next_day = (min(day, date.max - timedelta(1)) + timedelta(1)).isoformat()
    dates = [stated for stated in (page.published, page.modified) if stated]
    return bool(dates) and all(stated < next_day[: len(stated)] for stated in dates)


def local_path(name: str) -> Path | None:
    try:
        if name.lower().startswith("file:"):
            parts = urlsplit(name)
            return Path(url2pathname(parts.path)).resolve() if parts.netloc in ("", "localhost") else None
        return None if "://" in name or not name else expanded(name).resolve()
    except (OSError, ValueError, RuntimeError):
        return None
