"""Wikipedia's own search, in the query's language. It gives no publication date."""

import html
import json
import math
import re
from urllib.parse import quote

import httpx

from engine.reading.addresses import ASK_FOR_CONTACT
from engine.search.base import SearchRequest
from engine.search.provider import (
    HITS,
    ProviderHits,
    SearchFailed,
    Setup,
    language_of,
    one_line,
    web_hit,
    without_operators,
)
from engine.search.web import RETRY_SECONDS, WebProvider, records

EDITIONS = {"nb": "no", "fil": "tl", "cmn": "zh", "yue": "zh-yue"}
LONGEST_QUERY = 300


class Wikipedia(WebProvider):
    name = "wikipedia"
    url = "https://{edition}.wikipedia.org"
    rate = (10, 60)
    at_once = 3

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        if setup.options.contact:
            self.rate = (200, 60)

    def site(self, request: SearchRequest) -> str:
        language = language_of(request)
        return self.url.replace("{edition}", EDITIONS.get(language, language))

    def request(self, request: SearchRequest) -> httpx.Request:
        words = without_operators(request.text)[:LONGEST_QUERY]
        query = {"action": "query", "list": "search", "srsearch": words, "srlimit": str(HITS), "format": "json"}
        return self.http.build_request("GET", f"{self.site(request)}/w/api.php", params=query)

    def read(self, body: bytes, request: SearchRequest) -> ProviderHits:
        reply = json.loads(body)
        if error := reply.get("error"):
            raise SearchFailed(f"the search failed ({one_line(error.get('info'))[:200]})", retry=RETRY_SECONDS)
        hits = []
        for result in records(reply["query"]["search"]):
            path = quote(result["title"].replace(" ", "_"), safe="/:(),'!*")
            snippet = html.unescape(re.sub("<[^>]*>", "", result.get("snippet") or ""))
            hits += web_hit(f"{self.site(request)}/wiki/{path}", result["title"], snippet)
        return ProviderHits(hits)

    def failure(self, response: httpx.Response, message: str) -> SearchFailed:
        if response.status_code in (403, 429) and not self.setup.options.contact:
            message = ASK_FOR_CONTACT
        if response.status_code == httpx.codes.FORBIDDEN:
            return SearchFailed(f"the search was refused (403: {message or 'no reason given'})", rest=math.inf)
        return super().failure(response, message)
