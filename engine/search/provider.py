"""What every search provider is, and how its hits are made safe to store."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import datetime

from engine.reading.addresses import web_parts
from engine.search.base import Hit, SearchRequest
from engine.text.language import base_language
from store.database import Database
from store.records.options import Options
from store.records.usage import Usage

HITS = 10
SNIPPET_CHARS = 500
COPY_CHARS = 60_000  # Results are journalled, copies and all.
UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Setup:
    options: Options
    db: Database
    argument: str = ""  # What follows the colon in the provider's name.


@dataclass(frozen=True, slots=True)
class ProviderHits:
    hits: list[Hit]
    usage: Usage | None = None  # None: the provider's flat price.


class Unavailable(Exception):
    """The provider cannot be used until the user supplies something."""


class SearchFailed(Exception):
    """A search failed. `retry` is the seconds until a second try, if any; `rest` is how long to stay away."""

    def __init__(self, reason: str, *, retry: float | None = None, rest: float = 0, usage: Usage | None = None) -> None:
        super().__init__(reason)
        self.retry, self.rest, self.usage = retry, rest, usage or Usage()


class Unreached(SearchFailed):
    """No request arrived, so none counts against the rate limit."""


class Provider(ABC):
    name: str
    most = Usage()  # What one search can cost.
    metered = False  # A search is billed by its size, which is not known beforehand.
    outside = True  # Its queries leave this process.
    own = False  # Its hits are the user's own, and lead.
    paid = False  # It needs the user's yes.
    control = ""  # A query that always has results, for a provider that finds nothing when it is blocked.
    rate: tuple[int, float] = (200, 1)  # Requests in so many seconds.
    at_once = 8

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @abstractmethod
    async def find(self, request: SearchRequest) -> ProviderHits:
        """Makes one search, or raises `SearchFailed`."""

    def reservation(self, largest: Usage) -> Usage:
        """What must be free under a cap before a search, given the largest of the run so far."""
        return self.most

    async def aclose(self) -> None:  # noqa: B027
        pass


def web_hit(
    url: object,
    title: object,
    snippet: object = "",
    published: object = "",
    *,
    copy: object = "",
    paper: bool = False,
    retracted: bool = False,
) -> list[Hit]:
    """One hit from a provider's fields, any of which may be missing; none if it does not point to the web."""
    address = one_line(url)
    if not web_parts(address):
        return []
    text = UNSTORABLE.sub("", copy) if isinstance(copy, str) else ""
    if len(text) > COPY_CHARS:  # A sentence cut in two must not be quoted.
        text = text[: max(text.rfind(end, 0, COPY_CHARS) for end in ("\n", ". ", "。")) + 1]
    name, summary = one_line(title)[:SNIPPET_CHARS] or address, one_line(snippet)[:SNIPPET_CHARS]
    return [Hit(address, name, summary, date_of(published), copy=text, paper=paper, retracted=retracted)]


def one_line(value: object) -> str:
    return " ".join(UNSTORABLE.sub("", value).split()) if isinstance(value, str) else ""


def date_of(value: object) -> str:
    """A provider's date as YYYY, YYYY-MM or YYYY-MM-DD. "3 days ago" gives ""."""
    text = str(value or "").strip()
    if re.fullmatch(r"[12]\d{3}(-(0[1-9]|1[0-2]))?", text):
        return text
    for layout, part in (
        ("%Y-%m-%d", text[:10]),
        ("%B %d, %Y", text),
        ("%b %d, %Y", text),
        ("%a, %d %b %Y", text[:16]),
    ):
        try:
            day = datetime.strptime(part.strip(), layout).date()
        except ValueError:
            continue
        return day.isoformat()
    return ""


def language_of(request: SearchRequest) -> str:
    code = base_language(request.language)
    return code if re.fullmatch("[a-z]{2,3}", code) else "en"


def without_bangs(text: str) -> str:
    """Drops the marks that a metasearch engine obeys: `!name` redirects a query, and `:xx` picks a language."""
    return " ".join(re.sub(r"(?<!\S)[!:<]+", "", text).split())


def without_operators(text: str) -> str:
    """Drops the punctuation, and lowers the AND, OR and NOT, that an index would read as operators."""
    words = re.findall(r"[^\s\"():*?~^|!\\,\[\]{}<>]+", re.sub(r"-?\b(site|filetype):\S+", " ", text))
    return " ".join(word.lower() if word in ("AND", "OR", "NOT") else word.lstrip("+-") for word in words)
