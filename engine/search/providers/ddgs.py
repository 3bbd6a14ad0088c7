"""Web search with no key, through the ddgs package. It has no filter for a range of dates."""

import asyncio

from engine.search.base import SearchRequest
from engine.search.provider import HITS, Provider, ProviderHits, Unreached, language_of, web_hit, without_bangs

ENGINES = ("duckduckgo", "brave", "mojeek", "yahoo", "startpage")  # Left to itself, ddgs asks encyclopedias first.
COUNTRIES = {
    "ar": "xa", "cs": "cz", "da": "dk", "el": "gr", "en": "us", "he": "il", "hi": "in", "ja": "jp", "ko": "kr",
    "nb": "no", "pt": "br", "sv": "se", "uk": "ua", "vi": "vn", "zh": "cn",
}  # fmt: skip
UNREACHED_SECONDS = 15


class Ddgs(Provider):
    name = "ddgs"
    control = "weather"
    rate = (3, 2)  # No limit is published; bursts get an address blocked.
    at_once = 3
    working = ""  # The engine that last had results, which is asked first.

    async def find(self, request: SearchRequest) -> ProviderHits:
        return await asyncio.to_thread(self.scrape, request)

    def scrape(self, request: SearchRequest) -> ProviderHits:
        """Asks one engine at a time: asked together, one that is broken hides that the others answered."""
        from ddgs import DDGS
        from ddgs.engines import ENGINES as ITS_ENGINES
        from ddgs.results import TextResult

        # Its tidying of addresses breaks them: a%20b.pdf becomes a+b.pdf, and %23 starts a fragment.
        getattr(TextResult, "_normalizers", {}).pop("href", None)
        language = language_of(request)
        region = f"{COUNTRIES.get(language, language)}-{language}"
        reached = False
        usable = [name for name in ENGINES if name in ITS_ENGINES["text"]]  # For one that it has dropped, it asks all.
        for engine in sorted(usable, key=lambda name: name != self.working):
            try:
                rows = DDGS(timeout=5).text(
                    without_bangs(request.text), region=region, max_results=HITS, backend=engine
                )
            except Exception as error:  # Its HTTP client has errors of its own, as for an unusable proxy.
                reached |= str(error) == "No results found."
                continue
            self.working = engine
            return ProviderHits(
                [hit for row in rows for hit in web_hit(row.get("href"), row.get("title"), row.get("body"))]
            )
        if not reached:
            raise Unreached("cannot reach any search engine. Check the network", rest=UNREACHED_SECONDS)
        return ProviderHits([])
