"""arXiv's API. A hit is the paper's PDF, with the abstract as its copy."""

import re
from datetime import date
from xml.etree import ElementTree

import httpx

from engine.search.base import SearchRequest
from engine.search.provider import HITS, ProviderHits, SearchFailed, one_line, web_hit
from engine.search.web import WebProvider
from engine.text.words import stop_words

ATOM = {"": "http://www.w3.org/2005/Atom"}
MOST_WORDS = 8
REST_SECONDS = 600


class Arxiv(WebProvider):
    name = "arxiv"
    url = "https://export.arxiv.org"
    rate = (1, 3)
    at_once = 1

    def request(self, request: SearchRequest) -> httpx.Request:
        words = [word for word in re.findall(r"[^\W_]+", request.text.lower()) if word not in stop_words()]
        # Few abstracts hold every word of a long query. With OR, those that hold the most rank first.
        terms = (" AND " if len(words) <= 3 else " OR ").join(f"all:{word}" for word in words[:MOST_WORDS])
        if request.before or request.after:
            first, last = request.after or date(1991, 1, 1), request.before or date.today()
            terms = f"({terms}) AND submittedDate:[{first:%Y%m%d}0000 TO {last:%Y%m%d}2359]"
        query = {"search_query": terms, "max_results": str(HITS), "sortBy": "relevance"}
        return self.http.build_request("GET", f"{self.url}/api/query", params=query)

    def read(self, body: bytes, request: SearchRequest) -> ProviderHits:
        feed = ElementTree.fromstring(body)
        if not feed.tag.endswith("}feed"):
            raise ValueError(feed.tag)
        hits = []
        for entry in feed.iterfind("entry", ATOM):
            page, title, abstract, published = (
                one_line(entry.findtext(field, "", ATOM)) for field in ("id", "title", "summary", "published")
            )
            if "/api/errors" in page:
                raise SearchFailed(f"the search was refused ({abstract[:200]})")
            pdf = entry.find("link[@title='pdf']", ATOM)
            url = page if pdf is None else pdf.get("href")
            hits += web_hit(url, title, abstract, published, copy=abstract, paper=True)
        return ProviderHits(hits)

    def failure(self, response: httpx.Response, message: str) -> SearchFailed:
        if response.status_code in (406, 429):
            reason = f"rate-limited ({response.status_code}), which can last for hours. Try openalex"
            return SearchFailed(reason, rest=REST_SECONDS)
        return super().failure(response, message)
