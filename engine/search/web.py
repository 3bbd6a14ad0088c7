"""A provider that is asked over HTTP."""

import asyncio
import json
import math
from abc import abstractmethod
from typing import Any, ClassVar

import httpx

from engine.errors import BadInput
from engine.models.prices import search_price
from engine.reading.addresses import user_agent
from engine.search.base import SearchRequest
from engine.search.provider import Provider, ProviderHits, SearchFailed, Setup, Unavailable, Unreached
from engine.settings.access import own_key
from engine.settings.http import http_client, retry_after
from engine.settings.keys import VARIABLES, how_to_set, without_key
from engine.settings.providers import PROVIDERS
from store.records.usage import Usage

RETRY_SECONDS = 0.5
LONGEST_WAIT = 15


class WebProvider(Provider):
    url: str
    quota_spent: ClassVar[tuple[int, ...]] = (402,)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.url = setup.argument or self.url
        self.key = own_key(self.name, setup.options) if self.name in VARIABLES else None
        if PROVIDERS[self.name].needs_key and not self.key:
            raise Unavailable(f"{self.name} has no key. {how_to_set(self.name)}.")
        self.most = Usage(cost=search_price(self.name))
        self._http: httpx.AsyncClient | None = None

    @abstractmethod
    def request(self, request: SearchRequest) -> httpx.Request: ...

    @abstractmethod
    def read(self, body: bytes, request: SearchRequest) -> ProviderHits: ...

    @property
    def http(self) -> httpx.AsyncClient:
        if self._http is None:
            self._http = http_client(
                self.url,
                headers={"User-Agent": user_agent(self.setup.options.contact)},
                follow_redirects=not self.key,  # A key in a header of its own would follow too.
            )
        return self._http

    async def find(self, request: SearchRequest) -> ProviderHits:
        try:
            response, body = await self.send(self.request(request))
        except (BadInput, httpx.InvalidURL) as error:
            raise SearchFailed(without_key(str(error), self.key)) from error
        if not response.is_success:
            raise self.failure(response, without_key(message_in(body), self.key))
        return self.understood(body, request)

    def understood(self, body: bytes, request: SearchRequest) -> ProviderHits:
        try:
            return self.read(body, request)
        except (ValueError, LookupError, TypeError, AttributeError, SyntaxError, RecursionError) as error:
            raise SearchFailed(f"{self.url} did not answer as {self.name} does", retry=RETRY_SECONDS) from error

    async def send(self, request: httpx.Request) -> tuple[httpx.Response, bytes]:
        limits, body = self.setup.options.limits, bytearray()
        try:
            async with asyncio.timeout(limits.fetch_seconds):
                response = await self.http.send(request, stream=True)
                try:
                    async for piece in response.aiter_bytes():
                        body += piece
                        if len(body) > limits.page_bytes:
                            raise SearchFailed(f"the reply is over limits.page_bytes ({limits.page_bytes:,})")
                finally:
                    await response.aclose()
        except TimeoutError as error:
            reason = f"no reply within limits.fetch_seconds ({limits.fetch_seconds:g} s)"
            raise SearchFailed(reason, retry=0, usage=self.most) from error
        except httpx.HTTPError as error:  # Its text may hold the URL, and so a key.
            reason = f"cannot reach {request.url.netloc.decode()}. Check the network and the address"
            kind = Unreached if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout) else SearchFailed
            raise kind(reason, retry=RETRY_SECONDS) from error
        return response, bytes(body)

    def failure(self, response: httpx.Response, message: str) -> SearchFailed:
        status = response.status_code
        said = f"{status}: {message}" if message else str(status)
        if status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN) and self.key:
            return SearchFailed(f"the key was refused ({said}). {how_to_set(self.name)}", rest=math.inf)
        if status in self.quota_spent:
            return SearchFailed(f"the account is at its limit ({said}). Raise it, or use another", rest=math.inf)
        if status == httpx.codes.TOO_MANY_REQUESTS:
            wait = self.wait_after(response)
            advice = f". A key raises the limit: set {VARIABLES[self.name]}" if self.lacks_key else ""
            soon = wait <= LONGEST_WAIT
            return SearchFailed(
                f"rate-limited ({said}){advice}", retry=wait if soon else None, rest=0 if soon else wait
            )
        if response.is_server_error or status == httpx.codes.REQUEST_TIMEOUT:
            return SearchFailed(f"the server failed ({said})", retry=RETRY_SECONDS)
        return SearchFailed(f"the search was refused ({said})")

    @property
    def lacks_key(self) -> bool:
        return self.name in VARIABLES and not self.key

    def wait_after(self, response: httpx.Response) -> float:
        wait = retry_after(response.headers)
        return 2 * RETRY_SECONDS if wait is None else wait

    async def aclose(self) -> None:
        if self._http:
            await self._http.aclose()
            self._http = None


def records(value: Any) -> list[dict[str, Any]]:
    """The objects of a list that may be missing."""
    return [item for item in value or () if isinstance(item, dict)]


def message_in(body: bytes) -> str:
    """The explanation in an error's body, which each service nests in its own way."""
    try:
        said = json.loads(body)
    except (ValueError, RecursionError):
        return ""
    while isinstance(said, dict):
        said = said.get("message") or said.get("detail") or said.get("error") or said.get("info") or ""
    return said if isinstance(said, str) else ""
