"""Tavily's search API."""

import json
from datetime import timedelta

import httpx

from engine.search.base import SearchRequest
from engine.search.provider import HITS, ProviderHits, web_hit
from engine.search.web import WebProvider, records

MOST_CHARS = 399


class Tavily(WebProvider):
    name = "tavily"
    url = "https://api.tavily.com"
    rate = (100, 60)
    quota_spent = (432, 433)

    def request(self, request: SearchRequest) -> httpx.Request:
        body: dict[str, object] = {"query": request.text[:MOST_CHARS], "max_results": HITS}
        body |= {"search_depth": "basic", "include_raw_content": "text"}
        if request.after:
            body["start_date"] = str(request.after - timedelta(days=1))  # Results are from after it.
        if request.before:
            body["end_date"] = str(request.before + timedelta(days=1))  # Results are from before it.
        if request.exclude_sites:
            body["exclude_domains"] = request.exclude_sites
        headers = {"Authorization": f"Bearer {self.key}"}
        return self.http.build_request("POST", f"{self.url}/search", json=body, headers=headers)

    def read(self, body: bytes, request: SearchRequest) -> ProviderHits:
        hits = []
        for result in records(json.loads(body)["results"]):
            # `content` may be a summary, so it is a snippet and never a copy.
            shown = (result.get(field) for field in ("url", "title", "content", "published_date"))
            hits += web_hit(*shown, copy=result.get("raw_content"))
        return ProviderHits(hits)
