"""SearXNG. It has no filter for a range of dates."""

import json
import math

import httpx

from engine.search.base import SearchRequest
from engine.search.provider import ProviderHits, SearchFailed, language_of, one_line, web_hit, without_bangs
from engine.search.web import RETRY_SECONDS, WebProvider, records


class Searxng(WebProvider):
    name = "searxng"
    at_once = 16  # The user's own server, with its own limiter.

    def request(self, request: SearchRequest) -> httpx.Request:
        query = {"q": without_bangs(request.text), "format": "json", "language": language_of(request)}
        return self.http.build_request("GET", f"{self.url.removesuffix('/search')}/search", params=query)

    def read(self, body: bytes, request: SearchRequest) -> ProviderHits:
        reply = json.loads(body)
        hits = []
        for result in records(reply["results"]):
            hits += web_hit(result.get("url"), result.get("title"), result.get("content"), result.get("publishedDate"))
        if not hits and (silent := reply.get("unresponsive_engines")):
            names = ", ".join(": ".join(engine) if isinstance(engine, list) else engine for engine in silent)
            raise SearchFailed(f"its engines did not answer ({one_line(names)[:200]})", retry=RETRY_SECONDS)
        return ProviderHits(hits)

    def failure(self, response: httpx.Response, message: str) -> SearchFailed:
        if response.status_code == httpx.codes.FORBIDDEN:
            return SearchFailed("JSON is off (403). Add `json` under search.formats in its settings.yml", rest=math.inf)
        if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
            message = "its limiter allows few JSON requests; put this address in its pass_ip list"
        return super().failure(response, message)
