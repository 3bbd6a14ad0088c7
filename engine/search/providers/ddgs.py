"""Web search with no key, through the ddgs package. It has no filter for a range of dates."""

import asyncio

from engine.search.base import SearchRequest
from engine.search.provider import HITS, Found, Provider, Unreached, language_of, web_hit, without_bangs

# Left to itself, ddgs asks two encyclopedias first.
BACKENDS = "duckduckgo,brave,mojeek,startpage,yahoo"
COUNTRIES = {
    "ar": "xa", "cs": "cz", "da": "dk", "el": "gr", "en": "us", "he": "il", "hi": "in", "ja": "jp", "ko": "kr",
    "nb": "no", "pt": "br", "sv": "se", "uk": "ua", "vi": "vn", "zh": "cn",
}  # fmt: skip
RETRY_SECONDS = 1.0


class Ddgs(Provider):
    name = "ddgs"
    control = "weather"
    rate = (3, 2)  # No limit is published; bursts get an address blocked.
    at_once = 3

    async def find(self, request: SearchRequest) -> Found:
        return await asyncio.to_thread(self.scrape, request)

    def scrape(self, request: SearchRequest) -> Found:
        from ddgs import DDGS
        from ddgs.results import TextResult

        # Its tidying of addresses breaks them: a%20b.pdf becomes a+b.pdf, and %23 starts a fragment.
        getattr(TextResult, "_normalizers", {}).pop("href", None)
        language = language_of(request)
        region = f"{COUNTRIES.get(language, language)}-{language}"
        try:
            results = DDGS(timeout=5).text(
                without_bangs(request.text), region=region, max_results=HITS, backend=BACKENDS
            )
        except Exception as error:  # Its HTTP client has errors of its own, as for an unusable proxy.
            if str(error) == "No results found.":
                return Found([])
            raise Unreached("cannot reach any search engine. Check the network", retry=RETRY_SECONDS) from error
        return Found([hit for row in results for hit in web_hit(row.get("href"), row.get("title"), row.get("body"))])
