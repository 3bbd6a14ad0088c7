"""Exa's search API."""

import json
import math

import httpx

from engine.retrieval import snippet_of
from engine.search.base import SearchRequest
from engine.search.provider import COPY_CHARS, HITS, ProviderHits, web_hit
from engine.search.web import WebProvider, records
from store.records.usage import Usage


class Exa(WebProvider):
    name = "exa"
    url = "https://api.exa.ai"
    rate = (5, 1)

    def request(self, request: SearchRequest) -> httpx.Request:
        body: dict[str, object] = {"query": request.text, "type": "auto", "numResults": HITS}
        # More than is kept, so that a long copy is cut here, at the end of a sentence.
        body["contents"] = {"text": {"maxCharacters": COPY_CHARS + 1_000}}
        if request.after:
            body["startPublishedDate"] = f"{request.after}T00:00:00.000Z"
        if request.before:
            body["endPublishedDate"] = f"{request.before}T23:59:59.999Z"
        if request.exclude_sites:
            body["excludeDomains"] = request.exclude_sites
        return self.http.build_request("POST", f"{self.url}/search", json=body, headers={"x-api-key": self.key or ""})

    def read(self, body: bytes, request: SearchRequest) -> ProviderHits:
        reply = json.loads(body)
        hits = []
        for result in records(reply["results"]):
            text = result.get("text") or ""
            snippet = snippet_of(text, request.text)
            hits += web_hit(result.get("url"), result.get("title"), snippet, result.get("publishedDate"), copy=text)
        cost = (reply.get("costDollars") or {}).get("total")
        return ProviderHits(hits, Usage(cost=cost) if isinstance(cost, int | float) and 0 <= cost < math.inf else None)
