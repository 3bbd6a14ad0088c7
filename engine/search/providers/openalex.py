"""OpenAlex. A hit is the open copy of a work if there is one, and says whether the work was retracted."""

import html
import json
import logging
import re
from typing import Any

import httpx

from engine.search.base import SearchRequest
from engine.search.provider import HITS, ProviderHits, web_hit, without_operators
from engine.search.web import WebProvider, records

FIELDS = "id,doi,title,publication_date,is_retracted,best_oa_location,abstract_inverted_index"
# Publishers deposit titles and abstracts with their markup.
MARKUP = re.compile(r"</?(?:i|b|u|p|em|strong|su[bp]|scp?|italic|(?:jats|mml):[\w-]+)(?: [^<>]*)?>", re.IGNORECASE)

logging.getLogger("httpx").setLevel(logging.WARNING)  # It logs each URL, and here the key is part of that.


class OpenAlex(WebProvider):
    name = "openalex"
    url = "https://api.openalex.org"
    rate = (10, 1)

    def request(self, request: SearchRequest) -> httpx.Request:
        query = {"search": without_operators(request.text), "per_page": str(HITS), "select": FIELDS}
        ends = {"from": request.after, "to": request.before}
        if period := ",".join(f"{end}_publication_date:{day}" for end, day in ends.items() if day):
            query["filter"] = period
        if self.key:
            query["api_key"] = self.key
        return self.http.build_request("GET", f"{self.url}/works", params=query)

    def read(self, body: bytes, request: SearchRequest) -> ProviderHits:
        hits = []
        for work in records(json.loads(body)["results"]):
            copy = work.get("best_oa_location") or {}
            url = copy.get("pdf_url") or copy.get("landing_page_url") or work.get("doi") or work.get("id")
            title, abstract = plain(work.get("title") or ""), plain(in_order(work.get("abstract_inverted_index") or {}))
            published, retracted = work.get("publication_date"), bool(work.get("is_retracted"))
            hits += web_hit(url, title, abstract, published, copy=abstract, paper=True, retracted=retracted)
        return ProviderHits(hits)


def in_order(positions: dict[str, Any]) -> str:
    return " ".join(word for _, word in sorted((place, word) for word in positions for place in positions[word]))


def plain(text: str) -> str:
    """Text without markup. An exponent gets a caret, or 10<sup>6</sup> would be quoted as 106."""
    return MARKUP.sub("", re.sub(r"(?i)<(?:jats:)?sup>", "^", html.unescape(text)))
