"""Fetches as a polite client: robots.txt, a few requests to a host at once, and patience when asked."""

import asyncio
import base64
import re
import time
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from html import unescape
from typing import Any

import httpx

from engine.endpoints import retry_after
from engine.reading.addresses import user_agent, web_parts
from engine.reading.errors import BadStatus, Disallowed, Refused, Unreadable, over_limit
from engine.reading.web.guard import Guard
from engine.reading.web.transfer import Reply, transfer
from store.records.options import Options

ROBOT_NAME = "Footnote"
ROBOTS_BYTES = 512_000
PER_HOST = 4
LONGEST_WAIT = 10  # Seconds, for Retry-After and Crawl-delay.
STUB_BYTES = 4_000
REFRESH = re.compile(r"""(?i)content=["']?[0-5]\s*;\s*url=['"]?([^'">\s]+)""")
REDIRECTS = (301, 302, 303, 307, 308)


@dataclass
class Host:
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(PER_HOST))
    delay: float = 0  # Between requests, as its robots.txt asks.
    next_turn: float = 0
    paused_until: float = 0  # It asked for a pause, which is waited for.
    closed_until: float = 0  # It asked for a longer pause than Footnote waits.

    async def take_turn(self, patience: float) -> None:
        """A long queue for one slow site would hold up a whole round, so a page at its end is given up."""
        now = time.monotonic()
        turn = max(now, self.next_turn)
        if turn - now > patience:
            raise Unreadable(f"the site allows one page in {self.delay:g} s, and too many are waiting")
        self.next_turn = turn + self.delay
        await asyncio.sleep(turn - now)


@dataclass
class Trip:
    """What one fetch keeps across its redirects. Time in Footnote's own queue is not counted."""

    seconds: float
    cookies: httpx.Cookies = field(default_factory=httpx.Cookies)


class Fetcher:
    def __init__(self, options: Options, guard: Guard) -> None:
        self.limits, self.guard = options.limits, guard
        self.headers = {
            "User-Agent": user_agent(options.contact),
            "Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
            "Accept-Encoding": "gzip, deflate",
        }
        self.hosts: defaultdict[bytes, Host] = defaultdict(Host)
        self.robots: dict[str, asyncio.Task[Any]] = {}

    async def get(self, url: str, *, obey_robots: bool = True) -> Reply:
        """The successful reply at the end of any redirects."""
        trip = Trip(self.limits.fetch_seconds)
        try:
            target = httpx.URL(url.strip())
            for _ in range(self.limits.redirects + 1):
                if not web_parts(str(target)):
                    raise Refused("not a web address")
                if obey_robots:
                    await self.ask_robots(target, trip)
                reply = await self.patient_request(target.copy_with(fragment=None), trip)
                if reply.status in REDIRECTS and "location" in reply.headers:
                    target = target.join(reply.headers["location"])
                elif refresh := refresh_target(reply):
                    target = target.join(refresh)
                elif httpx.codes.is_success(reply.status):
                    return reply
                else:
                    raise BadStatus(reply.status, reply.url)
        except TimeoutError:
            raise Unreadable(str(over_limit("too slow", "fetch_seconds", self.limits.fetch_seconds))) from None
        except (httpx.InvalidURL, ValueError):
            raise Refused("not a valid address") from None
        except (httpx.HTTPError, OSError, zlib.error) as error:
            raise Unreadable(failure(error)) from None
        raise Unreadable(str(over_limit("too many redirects", "redirects", self.limits.redirects)))

    async def patient_request(self, url: httpx.URL, trip: Trip) -> Reply:
        host = self.hosts[url.netloc]
        reply = await self.request(url, host, trip)
        if reply.status in (429, 503) and (wait := retry_after(reply.headers)) is not None:
            if wait > min(LONGEST_WAIT, trip.seconds):
                host.closed_until = time.monotonic() + wait
                raise Unreadable(f"{reply.status}; the site asks for a pause of {wait:.0f} s")
            host.paused_until = max(host.paused_until, time.monotonic() + wait)
            trip.seconds -= wait
            return await self.request(url, host, trip)
        return reply

    async def request(self, url: httpx.URL, host: Host, trip: Trip) -> Reply:
        await host.take_turn(self.limits.fetch_seconds)
        async with host.slots:
            await asyncio.sleep(host.paused_until - time.monotonic())
            started = time.monotonic()
            if started < host.closed_until:
                raise Unreadable("the site has asked for a pause")
            async with asyncio.timeout(trip.seconds):
                addresses = await self.guard.check(str(url))
                request = httpx.Request("GET", url.copy_with(userinfo=b""), headers=self.headers, cookies=trip.cookies)
                if url.userinfo:
                    secret = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
                    request.headers["Authorization"] = f"Basic {secret}"
                reply = await transfer(request, addresses, trip.cookies, self.limits)
            trip.seconds -= time.monotonic() - started
            return reply

    async def ask_robots(self, url: httpx.URL, trip: Trip) -> None:
        address = f"{url.scheme}://{url.netloc.decode()}/robots.txt"
        if address not in self.robots:
            self.robots[address] = asyncio.create_task(self.read_robots(address))
        started = time.monotonic()
        rules = await asyncio.shield(self.robots[address])
        trip.seconds -= time.monotonic() - started
        if rules and not rules.can_fetch(str(url), ROBOT_NAME):
            raise Disallowed("robots.txt forbids it")

    async def read_robots(self, address: str) -> Any:
        """The site's rules, or None if it gives none."""
        try:
            async with asyncio.timeout(min(5, self.limits.fetch_seconds / 4)):
                reply = await self.get(address, obey_robots=False)
        except (Unreadable, TimeoutError):
            return None
        from protego import Protego

        rules = await asyncio.to_thread(Protego.parse, reply.body[:ROBOTS_BYTES].decode("utf-8-sig", "replace"))
        self.hosts[httpx.URL(address).netloc].delay = min(rules.crawl_delay(ROBOT_NAME) or 0, LONGEST_WAIT)
        return rules

    async def aclose(self) -> None:
        for task in self.robots.values():
            task.cancel()
        await asyncio.gather(*self.robots.values(), return_exceptions=True)


def refresh_target(reply: Reply) -> str:
    """Where a stub page sends its visitor at once. One inside <noscript> is for browsers without scripts."""
    if len(reply.body) > STUB_BYTES or b"<noscript" in reply.body:
        return ""
    for tag in re.findall(r"(?i)<meta\s[^<>]*>", reply.body.decode(errors="replace")):
        if "refresh" in tag.lower() and (target := REFRESH.search(tag)):
            return unescape(target[1])
    return ""


def failure(error: Exception) -> str:
    if isinstance(error, httpx.ProxyError):
        return "the proxy refused it"
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return "untrusted certificate"
    if isinstance(error, httpx.ConnectError):
        return "could not connect"
    return "damaged download" if isinstance(error, zlib.error) else "the connection broke"
