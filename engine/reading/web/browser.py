"""Runs a page's scripts in a headless Chromium, which has no network: the fetcher answers each of its requests."""

import asyncio
import os
import re
import shutil
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from engine.errors import how_to_install
from engine.reading.addresses import publisher
from engine.reading.errors import Unreachable, Unreadable, over_limit
from engine.reading.web.fetcher import Fetcher, ScriptRequest
from engine.reading.web.transfer import HttpReply

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
# Sockets, prefetches and WebRTC pass by a route, so no name or address may resolve and no datagram may leave.
CUT_OFF = (
    "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=512",
)  # fmt: skip
FETCHED = ("document", "script", "xhr", "fetch")
PASSED_ON = re.compile(r"accept|authorization|content-type|x-[\w-]+")  # Of the headers that a script sets.
MOST_REQUESTS, AT_ONCE = 200, 6
LOOK_SECONDS = 0.25
QUIET_LOOKS, PATIENT_LOOKS = 3, 16  # With no change and no request: for a page with text, and without.
ENOUGH_TEXT = 200
TEXT_SIZE = """() => [...document.body?.querySelectorAll('script, style, noscript') ?? []].reduce(
    (size, each) => size - each.textContent.length, document.body?.textContent.length ?? 0)"""
MARKUP = """most => {
    document.querySelectorAll('noscript').forEach(each => each.remove());
    const within = root => [...root.querySelectorAll('*')].flatMap(
        each => each.shadowRoot ? [each.shadowRoot, ...within(each.shadowRoot)] : []);
    const page = document.documentElement;
    return (page.getHTML ? page.getHTML({shadowRoots: within(document)}) : page.innerHTML).slice(0, most + 1);
}"""


def is_installed() -> bool:
    return find_spec("playwright") is not None


def advice() -> str:
    return f"reading it needs the extra `browser`. {how_to_install('browser')}"


def chromium_path() -> str | None:
    """None leaves it to Playwright, which may have a Chromium of its own."""
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


class PageVisit:
    """One page in a browser of its own. All that it loads counts against the limits of one page."""

    def __init__(self, fetcher: Fetcher, shell: HttpReply) -> None:
        self.fetcher, self.limits, self.shell = fetcher, fetcher.limits, shell
        self.size, self.requests = len(shell.body), 0
        self.answering: set[asyncio.Task[Any] | None] = set()
        self.turns = asyncio.Semaphore(AT_ONCE)
        self.is_public, self.is_opened = True, False
        self.url = shell.url  # A script may lead on to another page.
        self.refusal: Unreadable | None = None

    async def markup(self, fragment: str) -> str:
        """The page once its scripts have come to rest. Some take the `fragment` of its address for their path."""
        from playwright.async_api import Error, async_playwright

        self.is_public = await self.fetcher.guard.is_on_internet(self.url)
        async with async_playwright() as playwright:
            is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root.
            try:
                browser = await playwright.chromium.launch(
                    executable_path=chromium_path(), args=CUT_OFF, chromium_sandbox=not is_root
                )
            except Error:
                raise Unreadable(
                    "no Chromium could be started; install it, or run `playwright install chromium`"
                ) from None
            try:
                async with asyncio.timeout(self.limits.fetch_seconds):
                    return await self.shown_in(browser, fragment)
            except TimeoutError:
                raise Unreachable(str(over_limit("too slow", "fetch_seconds", self.limits.fetch_seconds))) from None
            except Error:
                raise self.refusal or Unreadable("its scripts failed in the browser") from None
            finally:
                for task in filter(None, self.answering):
                    task.cancel()
                with suppress(Error):
                    await browser.close()

    async def shown_in(self, browser: Any, fragment: str) -> str:
        from playwright.async_api import Error

        agent = self.fetcher.headers["User-Agent"]
        context = await browser.new_context(user_agent=agent, service_workers="block", accept_downloads=False)
        await context.route("**/*", self.answer)
        page = await context.new_page()
        await page.goto(f"{self.url}#{fragment}".removesuffix("#"), wait_until="commit", timeout=0)
        size = quiet = 0
        # A page that never rests, as one with a ticker does, is taken as it stands at half the time.
        for look in range(int(self.limits.fetch_seconds / LOOK_SECONDS)):
            await asyncio.sleep(LOOK_SECONDS)
            before = size
            with suppress(Error):  # It is going on to another page.
                size = await page.evaluate(TEXT_SIZE)
            quiet = 0 if size != before or self.answering else quiet + 1
            is_late = size >= ENOUGH_TEXT and look * LOOK_SECONDS > self.limits.fetch_seconds / 2
            if self.refusal or is_late or quiet >= (QUIET_LOOKS if size >= ENOUGH_TEXT else PATIENT_LOOKS):
                break
        if self.refusal:
            raise self.refusal
        return f"<!doctype html>{await page.evaluate(MARKUP, self.limits.page_bytes)}"

    async def answer(self, route: Any) -> None:
        from playwright.async_api import Error

        self.answering.add(task := asyncio.current_task())
        try:
            with suppress(Error):  # The page has closed.
                if route.request.resource_type == "stylesheet":  # Some scripts wait for theirs.
                    await route.fulfill(content_type="text/css", body="")
                elif reply := await self.reply_to(route.request):
                    await route.fulfill(content_type=reply.headers.get("content-type", ""), body=reply.body)
                else:
                    await route.abort()
        finally:
            self.answering.discard(task)

    async def reply_to(self, request: Any) -> HttpReply | None:
        if not self.is_opened:
            self.is_opened = True
            return self.shell
        is_page = request.is_navigation_request() and request.frame.parent_frame is None
        is_query = request.method == "POST" and request.resource_type != "document" and self.is_own(request.url)
        if request.resource_type not in FETCHED or (request.resource_type == "document" and not is_page):
            return None
        self.requests += 1
        if not (request.method == "GET" or is_query) or self.requests > MOST_REQUESTS:
            return None
        headers = {name: value for name, value in request.headers.items() if PASSED_ON.fullmatch(name)}
        script = ScriptRequest(headers, (request.post_data_buffer or b"") if is_query else None)
        try:
            async with self.turns:
                # A page on the internet could pass on what it reads, so it gets nothing private, even if allowed.
                reply = await self.fetcher.get(request.url, script=script, public_only=self.is_public)
        except Unreadable as reason:
            self.refusal = self.refusal or (reason if is_page or "limits." in str(reason) else None)
            return None
        self.size += len(reply.body)
        if self.size > self.limits.page_bytes:
            self.refusal = over_limit("too large with its scripts", "page_bytes", self.limits.page_bytes)
            return None
        if is_page:
            self.url = reply.url
            self.is_public |= await self.fetcher.guard.is_on_internet(reply.url)
        return reply

    def is_own(self, url: str) -> bool:
        """Whether it is on the page's site. Scripts query their site by POST, and report to others by it."""
        return publisher(url) == publisher(self.url)
