"""Brave's search API."""

import html
import json
import math
from datetime import date

import httpx

from engine.search.base import SearchRequest
from engine.search.provider import HITS, ProviderHits, SearchFailed, language_of, one_line, web_hit
from engine.search.web import WebProvider, records
from engine.settings.keys import how_to_set
from engine.text.words import terms

MOST_WORDS, MOST_CHARS = 50, 400
# Any code that Brave does not list is an error, and with none it looks for English.
LISTED = (
    "ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nb nl pa pl ro ru sk sl sr "
    "sv ta te th tr uk vi"
)
LANGUAGES = {code: code for code in LISTED.split()} | {"ja": "jp", "no": "nb", "pt": "pt-br", "zh": "zh-hans"}
REGIONAL = {"pt-pt": "pt-pt", "zh-hant": "zh-hant", "zh-hk": "zh-hant", "zh-tw": "zh-hant"}


class Brave(WebProvider):
    name = "brave"
    url = "https://api.search.brave.com"
    rate = (50, 1)

    def request(self, request: SearchRequest) -> httpx.Request:
        words = [*request.text.split(), *(f"-site:{site}" for site in request.exclude_sites)][:MOST_WORDS]
        while len(words) > 1 and len(" ".join(words)) > MOST_CHARS:
            words.pop()
        query = {"q": " ".join(words)[:MOST_CHARS], "count": str(HITS), "text_decorations": "false"}
        if language := REGIONAL.get(request.language.lower()) or LANGUAGES.get(language_of(request)):
            query["search_lang"] = language
        if request.before or request.after:
            query["freshness"] = f"{request.after or '1970-01-01'}to{request.before or date.today()}"
        headers = {"X-Subscription-Token": self.key or "", "Accept": "application/json"}
        return self.http.build_request("GET", f"{self.url}/res/v1/web/search", params=query, headers=headers)

    def read(self, body: bytes, request: SearchRequest) -> ProviderHits:
        hits = []
        for result in records((json.loads(body).get("web") or {}).get("results")):
            title, description = (html.unescape(one_line(result.get(field))) for field in ("title", "description"))
            hits += web_hit(result.get("url"), title, words_found(request.text, description), result.get("page_age"))
        return ProviderHits(hits)

    def failure(self, response: httpx.Response, message: str) -> SearchFailed:
        if response.status_code == httpx.codes.UNPROCESSABLE_ENTITY and "token" in message.lower():
            return SearchFailed(f"the key was refused (422: {message}). {how_to_set(self.name)}", rest=math.inf)
        if (a_second := response.headers.get("x-ratelimit-limit", "").partition(",")[0].strip()).isdecimal():
            self.rate = (int(a_second) or self.rate[0], 1)  # Older plans allow as few as one.
        return super().failure(response, message)

    def wait_after(self, response: httpx.Response) -> float:
        """The seconds until Brave allows a search. Its headers have a value for each window, such as the month."""
        left, resets = (response.headers.get(f"x-ratelimit-{name}", "").split(",") for name in ("remaining", "reset"))
        limits = response.headers.get("x-ratelimit-limit", "1,1").split(",")  # A limit of 0 is no limit.
        windows = [tuple(value.strip() for value in window) for window in zip(limits, left, resets, strict=False)]
        waits = [int(reset) for limit, rest, reset in windows if limit != "0" and rest == "0" and reset.isdecimal()]
        return max(waits) if waits else super().wait_after(response)


def words_found(query: str, snippet: str) -> str:
    """The query's own words that a snippet holds. They serve triage, as Brave's terms forbid storing snippets."""
    held = set(terms(snippet))
    return " ".join(word for word in query.split() if held.intersection(terms(word)))
