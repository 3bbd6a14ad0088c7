"""Semantic Scholar's paper search."""

import json

import httpx

from engine.search.base import SearchRequest
from engine.search.provider import HITS, ProviderHits, web_hit, without_operators
from engine.search.web import WebProvider, records

FIELDS = "title,abstract,url,year,publicationDate,externalIds,openAccessPdf"


class SemanticScholar(WebProvider):
    name = "semanticscholar"
    url = "https://api.semanticscholar.org"
    rate = (1, 1)

    def request(self, request: SearchRequest) -> httpx.Request:
        words = without_operators(request.text).replace("-", " ")  # A hyphenated word matches nothing.
        query = {"query": words, "limit": str(HITS), "fields": FIELDS}
        if request.before or request.after:
            query["publicationDateOrYear"] = f"{request.after or ''}:{request.before or ''}"
        headers = {"x-api-key": self.key} if self.key else {}
        return self.http.build_request("GET", f"{self.url}/graph/v1/paper/search", params=query, headers=headers)

    def read(self, body: bytes, request: SearchRequest) -> ProviderHits:
        hits = []
        for paper in records(json.loads(body).get("data")):
            doi = (paper.get("externalIds") or {}).get("DOI")
            url = (
                (paper.get("openAccessPdf") or {}).get("url") or (doi and f"https://doi.org/{doi}") or paper.get("url")
            )
            abstract, published = paper.get("abstract"), paper.get("publicationDate") or paper.get("year")
            hits += web_hit(url, paper.get("title"), abstract, published, copy=abstract, paper=True)
        return ProviderHits(hits)
