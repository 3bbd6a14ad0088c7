"""What the engine asks of a search, whoever answers it."""

from collections.abc import Callable
from datetime import date
from typing import Any

from store.records.base import Record
from store.records.usage import Usage

Progress = Callable[[str, int, int], None]  # Hears a folder, and how many of how many files are read.


class SearchRequest(Record, frozen=True):
    text: str
    language: str = "en"  # Of the query.
    before: date | None = None
    exclude_sites: tuple[str, ...] = ()  # Bare domains: a provider may refuse a search with any other spelling.
    after: date | None = None


class Hit(Record, frozen=True):
    url: str
    title: str
    snippet: str = ""
    published: str = ""  # YYYY, YYYY-MM or YYYY-MM-DD.
    provider: str = ""
    copy: str = ""  # The provider's verbatim copy of the page, for when the page cannot be read.
    page_id: int | None = None  # Set where the library holds the text, so that nothing is fetched.
    own: bool = False  # From the user's files or data sources.
    paper: bool = False
    retracted: bool = False
    starts: tuple[int, ...] = ()  # Of the stretches of a stored page for which it was found.


class Results(Record, frozen=True):
    hits: tuple[Hit, ...] = ()  # Best first; the user's own sources lead.
    answered: tuple[str, ...] = ()  # The providers that worked, even if they found nothing.
    errors: tuple[str, ...] = ()  # One line for each provider that did not.
    usage: Usage = Usage()


class DataTool(Record, frozen=True):
    """A tool of one of the user's data servers."""

    server: str
    name: str
    description: str
    schema: dict[str, Any]  # Of its arguments.
