"""One HTTP request, to an address that was checked, with a body of bounded size."""

import asyncio
import time
import zlib
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import httpx

from engine.reading.errors import Unreachable, Unreadable, over_limit
from engine.settings.http import certificates, proxy_for
from store.records.options import Limits

CONNECTING = {"connect": 10}  # Seconds.
HEAD_START = 0.25  # Seconds, as RFC 8305 advises.
DEAD_SECONDS = 60
ANY_HEADER, NO_HEADER = 32 + zlib.MAX_WBITS, -zlib.MAX_WBITS
FILE_SIGNATURES = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rt")


@dataclass(frozen=True, slots=True)
class HttpReply:
    url: str
    status: int
    headers: httpx.Headers
    body: bytes
    charset: str | None


class Connector:
    """Connects to a host's addresses side by side, and remembers those that were dead or slow."""

    def __init__(self) -> None:
        self.dead_until: dict[tuple[str, int | None], float] = {}
        self.outrun: set[str] = set()

    def in_order(self, addresses: list[str], port: int | None) -> list[str]:
        """The living ones, with IPv6 and IPv4 in turns."""
        living = [each for each in addresses if self.dead_until.get((each, port), 0) < time.monotonic()]
        families = ([each for each in living if (":" in each) == is_six] for is_six in (True, False))
        turns = zip_longest(*sorted(families, key=lambda family: family[:1] != living[:1]))
        return sorted((each for turn in turns for each in turn if each), key=self.outrun.__contains__)

    async def send(
        self, transport: httpx.AsyncHTTPTransport, request: httpx.Request, addresses: list[str]
    ) -> httpx.Response:
        """Each address gets a head start on the next. The request goes to the first that accepts, and to no other."""
        if not addresses:
            raise Unreachable("no such host")
        port, attempts = request.url.port, {}
        winner: asyncio.Future[str] = asyncio.get_running_loop().create_future()

        async def attempt(address: str) -> httpx.Response | None:
            async def trace(event: str, info: dict[str, Any]) -> None:
                if event != "connection.connect_tcp.complete":
                    return
                if winner.done():
                    await info["return_value"].aclose()
                    raise asyncio.CancelledError
                winner.set_result(address)

            extensions = {"sni_hostname": request.url.raw_host.decode(), "timeout": CONNECTING, "trace": trace}
            url = request.url.copy_with(host=address)
            pinned = httpx.Request(request.method, url, headers=request.headers, content=request.content)
            pinned.extensions = extensions
            try:
                return await transport.handle_async_request(pinned)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                if winner.done() and winner.result() == address:  # It accepted, and TLS failed.
                    raise
                self.dead_until[address, port] = time.monotonic() + DEAD_SECONDS
                return None

        try:
            waiting = self.in_order(addresses, port)
            while not winner.done():
                if waiting:
                    attempts[waiting[0]] = asyncio.ensure_future(attempt(waiting[0]))
                    del waiting[0]
                if not (trying := [each for each in attempts.values() if not each.done()]):
                    raise Unreachable("could not connect")
                racing: list[asyncio.Future[Any]] = [winner, *trying]
                await asyncio.wait(racing, timeout=HEAD_START if waiting else None, return_when="FIRST_COMPLETED")
            self.outrun = (self.outrun | attempts.keys()) - {winner.result()}
            response = await attempts[winner.result()]
            assert response is not None
            return response
        finally:
            for each in attempts.values():
                each.cancel()
            await asyncio.gather(*attempts.values(), return_exceptions=True)


async def transfer(
    request: httpx.Request, addresses: list[str], cookies: httpx.Cookies, limits: Limits, connector: Connector
) -> HttpReply:
    url, proxy = request.url, proxy_for(str(request.url))
    try:
        transport = httpx.AsyncHTTPTransport(verify=certificates(needed=url.scheme == "https"), proxy=proxy)
    except (ValueError, OSError, httpx.InvalidURL) as error:
        raise Unreachable(f"unusable proxy or certificate setting ({type(error).__name__})") from None
    # A connection serves one request, so one that was verified for a host never carries another's.
    async with transport:
        sending = transport.handle_async_request(request) if proxy else connector.send(transport, request, addresses)
        response = await sending
        response.request = request
        try:
            cookies.extract_cookies(response)
            body = await bounded_body(response, limits) if response.is_success else b""
        finally:
            await response.aclose()
    return HttpReply(str(url), response.status_code, response.headers, body, response.charset_encoding)


async def bounded_body(response: httpx.Response, limits: Limits) -> bytes:
    """httpx would inflate a whole chunk before its size could be seen."""
    if (kind := response.headers.get("content-type", "").partition("/")[0]) in ("image", "audio", "video"):
        raise Unreadable(f"{kind}, not a document")
    encoding = response.headers.get("content-encoding", "").strip().lower()
    if encoding in ("br", "zstd", "compress") or "," in encoding:
        raise Unreadable("sent in a compression that was not asked for")
    length = response.headers.get("content-length", "")
    declared = int(length) if length.isdecimal() and len(length) < 20 else 0
    body, inflater, received = bytearray(), None, 0
    async for chunk in response.aiter_raw():
        received += len(chunk)
        if encoding in ("gzip", "x-gzip", "deflate") and not inflater:
            has_header = encoding != "deflate" or chunk[0] & 0x0F == zlib.DEFLATED  # Some servers leave it out.
            inflater = zlib.decompressobj(ANY_HEADER if has_header else NO_HEADER)
        while chunk:
            body += inflater.decompress(chunk, 1 << 20) if inflater else chunk
            chunk = inflater.unconsumed_tail if inflater and not inflater.eof else b""
            check_size(body, max(len(body), declared, received), limits)
    if inflater:
        body += inflater.flush()
        if not inflater.eof:
            raise Unreadable("the download was cut short")
    return bytes(body)


def check_size(body: bytearray, size: int, limits: Limits) -> None:
    """The first four bytes tell a file from a page. Until they have come, the larger limit applies."""
    is_file = body.startswith(FILE_SIGNATURES) if len(body) >= 4 else limits.file_bytes > limits.page_bytes
    name, most = ("file_bytes", limits.file_bytes) if is_file else ("page_bytes", limits.page_bytes)
    if size > most:
        raise over_limit("too large", name, most)
