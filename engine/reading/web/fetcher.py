"""Fetches as a polite client: robots.txt, a few requests to a host at once, and patience when asked."""

import asyncio
import base64
import re
import time
import zlib
from dataclasses import dataclass, field
from datetime import timedelta
from email.utils import parsedate_to_datetime
from html import unescape
from typing import Any, NamedTuple

import httpx
from socksio import SOCKSError

from engine.reading.addresses import ASK_FOR_CONTACT, on_site, user_agent, web_parts
from engine.reading.errors import BadStatus, Disallowed, Refused, Unreachable, Unreadable, over_limit
from engine.reading.version import reader_version
from engine.reading.web.guard import Guard
from engine.reading.web.transfer import Connector, HttpReply, transfer
from engine.settings.http import retry_after
from engine.settings.pacing import Pace, Resting, forget_old_paces
from store.records.evidence import Validator
from store.records.options import Options

ROBOT_NAME = "Footnote"
ROBOTS_BYTES = 512_000
PER_HOST = 4
LONGEST_PAUSE = 10  # Seconds of Retry-After that are waited for.
LONGEST_DELAY = 120  # Seconds of Crawl-delay between two pages. At more, a run would not end.
ROBOTS_AGAIN = 30  # Seconds until a robots.txt that could not be had is asked for again.
STUB_BYTES = 4_000
REFRESH = re.compile(r"""(?i)content=["']?[0-5]\s*;\s*url=['"]?([^'">\s]+)""")
REDIRECTS = (301, 302, 303, 307, 308)
NOT_MODIFIED = 304
SETTLED = timedelta(seconds=60)  # A page that was modified later than this may change again under the same date.


class ScriptRequest(NamedTuple):
    """What a page's script adds to a request. None of it follows a redirect."""

    headers: dict[str, str]
    body: bytes | None  # For a POST.


@dataclass
class Trip:
    """What one fetch keeps across its redirects. Time in Footnote's own queue is not counted."""

    seconds: float
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0  # As the robots.txt of the present host asks.
    script: ScriptRequest | None = None
    cookies: httpx.Cookies = field(default_factory=httpx.Cookies)


class Fetcher:
    def __init__(self, options: Options, guard: Guard) -> None:
        self.limits, self.contact, self.guard = options.limits, options.contact, guard
        self.headers = {
            "User-Agent": user_agent(options.contact),
            "Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
            "Accept-Encoding": "gzip, deflate",
        }
        self.connector = Connector()
        self.hosts: dict[bytes, Pace] = {}
        self.crawls: dict[bytes, Pace] = {}
        self.robots: dict[str, asyncio.Task[Any]] = {}

    async def get(
        self,
        url: str,
        *,
        obey_robots: bool = True,
        unless: Validator | None = None,
        script: ScriptRequest | None = None,
        public_only: bool = False,
    ) -> HttpReply:
        """The successful reply at the end of any redirects; or a 304, if the page is still as `unless` knew it."""
        trip = Trip(self.limits.fetch_seconds, script=script)
        try:
            target = httpx.URL(url.strip())
            for _ in range(self.limits.redirects + 1):
                if not web_parts(str(target)):
                    raise Refused("not a web address")
                if public_only and not await self.guard.is_on_internet(str(target)):
                    raise Refused("private address")
                if obey_robots:
                    await self.ask_robots(target, trip)
                target = target.copy_with(fragment=None)
                trip.headers = conditions(unless) if unless and unless.url == as_read_now(str(target)) else {}
                reply = await self.patient_request(target, trip)
                trip.script = None
                if reply.status in REDIRECTS and "location" in reply.headers:
                    target = target.join(reply.headers["location"])
                elif refresh := refresh_target(reply):
                    target = target.join(refresh)
                elif httpx.codes.is_success(reply.status) or (trip.headers and reply.status == NOT_MODIFIED):
                    return reply
                else:
                    raise BadStatus(reply.status, reply.url, self.advice_on(reply))
        except Resting as reason:
            raise Unreachable(str(reason)) from None
        except TimeoutError:
            raise Unreachable(str(over_limit("too slow", "fetch_seconds", self.limits.fetch_seconds))) from None
        except (httpx.InvalidURL, ValueError):
            raise Refused("not a valid address") from None
        except (httpx.HTTPError, OSError, zlib.error, SOCKSError) as error:
            raise Unreachable(failure(error)) from None
        raise Unreadable(str(over_limit("too many redirects", "redirects", self.limits.redirects)))

    def advice_on(self, reply: HttpReply) -> str:
        wants_contact = reply.status in (403, 429) and not self.contact and on_site(reply.url, "wikipedia.org")
        return ASK_FOR_CONTACT if wants_contact else ""

    async def patient_request(self, url: httpx.URL, trip: Trip) -> HttpReply:
        host = self.hosts.setdefault(url.netloc, Pace(f"host {url.netloc!r}", PER_HOST))
        reply = await self.request(url, host, trip)
        if reply.status in (429, 503) and (wait := retry_after(reply.headers)) is not None:
            if wait > min(LONGEST_PAUSE, trip.seconds):
                host.rest(wait, "the site has asked for a pause")
                raise Unreachable(f"{reply.status}; the site asks for a pause of {wait:.0f} s")
            host.pause(wait)
            trip.seconds -= wait
            return await self.request(url, host, trip)
        return reply

    async def request(self, url: httpx.URL, host: Pace, trip: Trip) -> HttpReply:
        if trip.delay:
            # A queue apart from the host's, in which no other run's request for robots.txt has to stand.
            crawl = self.crawls.setdefault(url.netloc, Pace(f"crawl {url.netloc!r}", 1))
            crawl.rate = (1, trip.delay)
            async with crawl.turn(LONGEST_DELAY):
                pass
        async with host.turn():
            started = time.monotonic()
            async with asyncio.timeout(trip.seconds):
                addresses = await self.guard.check(str(url))
                headers = httpx.Headers(self.headers | trip.headers)
                headers.update(trip.script.headers if trip.script else {})
                body = trip.script.body if trip.script else None
                method = "GET" if body is None else "POST"
                target = url.copy_with(userinfo=b"")
                request = httpx.Request(method, target, headers=headers, cookies=trip.cookies, content=body)
                if url.userinfo:
                    secret = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
                    request.headers["Authorization"] = f"Basic {secret}"
                reply = await transfer(request, addresses, trip.cookies, self.limits, self.connector)
            trip.seconds -= time.monotonic() - started
            return reply

    async def ask_robots(self, url: httpx.URL, trip: Trip) -> None:
        address = f"{url.scheme}://{url.netloc.decode()}/robots.txt"
        if address not in self.robots:
            self.robots[address] = asyncio.create_task(self.read_robots(address))
        rules = await asyncio.shield(self.robots[address])
        if isinstance(rules, Unreadable):
            raise Unreachable(str(rules))
        if rules and not rules.can_fetch(str(url), ROBOT_NAME):
            raise Disallowed("robots.txt forbids it")
        trip.delay = (rules and rules.crawl_delay(ROBOT_NAME)) or 0

    async def read_robots(self, address: str) -> Any:
        """The site's rules; None if it gives none; or why they could not be had, which forbids all (RFC 9309)."""
        try:
            reply = await self.get(address, obey_robots=False)
        except Unreadable as reason:
            if not (isinstance(reason, Unreachable) or (isinstance(reason, BadStatus) and reason.status >= 500)):
                return None
            asyncio.get_running_loop().call_later(ROBOTS_AGAIN, self.robots.pop, address)
            return Unreachable(f"{reason}, for its robots.txt") if isinstance(reason, BadStatus) else reason
        from protego import Protego

        return await asyncio.to_thread(Protego.parse, reply.body[:ROBOTS_BYTES].decode("utf-8-sig", "replace"))

    async def aclose(self) -> None:
        for task in self.robots.values():
            task.cancel()
        await asyncio.gather(*self.robots.values(), return_exceptions=True)
        forget_old_paces()


def validator_of(reply: HttpReply) -> Validator | None:
    """What the site can be asked later to learn whether the page has changed."""
    etag, modified = (reply.headers.get(name, "") for name in ("etag", "last-modified"))
    try:
        settled = parsedate_to_datetime(reply.headers.get("date", "")) - parsedate_to_datetime(modified) >= SETTLED
    except (ValueError, TypeError, OverflowError):
        settled = False
    known = Validator(as_read_now(reply.url), etag * etag.isascii(), modified * (settled and modified.isascii()))
    return known if known.etag or known.modified else None


def as_read_now(url: str) -> str:
    """A page that another reader stored is fetched anew, though its site has not changed it."""
    return f"{url}#{reader_version()}"


def conditions(known: Validator) -> dict[str, str]:
    return {"If-None-Match": known.etag} if known.etag else {"If-Modified-Since": known.modified}


def refresh_target(reply: HttpReply) -> str:
    """Where a stub page sends its visitor at once. One inside <noscript> is for browsers without scripts."""
    if len(reply.body) > STUB_BYTES or b"<noscript" in reply.body:
        return ""
    for tag in re.findall(r"(?i)<meta\s[^<>]*>", reply.body.decode(errors="replace")):
        if "refresh" in tag.lower() and (target := REFRESH.search(tag)):
            return unescape(target[1])
    return ""


def failure(error: Exception) -> str:
    if isinstance(error, httpx.ProxyError | SOCKSError):
        return "the proxy refused it"
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return "untrusted certificate"
    if isinstance(error, httpx.ConnectError):
        return "could not connect"
    return "damaged download" if isinstance(error, zlib.error) else "the connection broke"
