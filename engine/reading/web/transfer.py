"""One HTTP request, to an address that was checked, with a body of bounded size."""

import zlib
from dataclasses import dataclass
from urllib.request import getproxies, proxy_bypass

import httpx

from engine.endpoints import certificates
from engine.reading.errors import Unreadable, over_limit
from store.records.options import Limits

CONNECT_SECONDS = 4  # For each address but the last.
ANY_HEADER, NO_HEADER = 32 + zlib.MAX_WBITS, -zlib.MAX_WBITS
FILE_SIGNATURES = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, slots=True)
class Reply:
    url: str
    status: int
    headers: httpx.Headers
    body: bytes
    charset: str | None


def proxy_for(url: httpx.URL) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


async def transfer(request: httpx.Request, addresses: list[str], cookies: httpx.Cookies, limits: Limits) -> Reply:
    url, proxy = request.url, proxy_for(request.url)
    try:
        transport = httpx.AsyncHTTPTransport(verify=certificates(needed=url.scheme == "https"), proxy=proxy)
    except (ValueError, ImportError, OSError, httpx.InvalidURL) as error:
        raise Unreadable(f"unusable proxy or certificate setting ({type(error).__name__})") from None
    # A connection serves one request, so one that was verified for a host never carries another's.
    async with transport:
        response = await (transport.handle_async_request(request) if proxy else connect(transport, request, addresses))
        response.request = request
        try:
            cookies.extract_cookies(response)
            body = await bounded_body(response, limits) if response.is_success else b""
        finally:
            await response.aclose()
    return Reply(str(url), response.status_code, response.headers, body, response.charset_encoding)


async def connect(transport: httpx.AsyncHTTPTransport, request: httpx.Request, addresses: list[str]) -> httpx.Response:
    async def attempt(address: str, seconds: float | None) -> httpx.Response:
        extensions = {"sni_hostname": request.url.raw_host.decode(), "timeout": {"connect": seconds}}
        pinned = request.url.copy_with(host=address)
        return await transport.handle_async_request(
            httpx.Request("GET", pinned, headers=request.headers, extensions=extensions)
        )

    if not addresses:
        raise Unreadable("no such host")
    for address in addresses[:-1]:
        try:
            return await attempt(address, CONNECT_SECONDS)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            continue
    return await attempt(addresses[-1], None)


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
