"""An MCP server's tool as a search provider, a data source or a way to fetch a page."""

import asyncio
import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from engine.errors import BadInput
from engine.reading.errors import Unreadable
from engine.retrieval import snippet_of
from engine.search.base import DataTool, Hit, SearchRequest
from engine.search.mcp_session import Session
from engine.search.provider import HITS, Provider, ProviderHits, SearchFailed, Setup, Unavailable, one_line, web_hit
from engine.settings.file import settings_path
from store.library import save_page
from store.records.base import digest
from store.records.options import McpServer, Options

# Tools agree on no shape for a result, so each field is looked for under its common names.
FIELDS = {
    "url": ("url", "link", "href", "uri"),
    "title": ("title", "name"),
    "snippet": ("snippet", "description", "summary", "content", "text", "body"),
    "published": ("published", "published_date", "publishedDate", "date"),
}
# An address may hold a pair of brackets, and does not end in punctuation.
URL = re.compile(r"https?://(?:[^\s<>()\[\]\"]|\([^\s()]*\))+(?<![.,;:])")
LABEL = re.compile(r"(?im)^[^\w\n]*(title|url|link|description|snippet|summary|content)[*\" ]*:[^\w\n]*")


class McpSource(Provider):
    rate = (10, 1)
    at_once = 4

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.name = f"mcp:{setup.argument}"
        if not (server := next((server for server in setup.options.mcp if server.name == setup.argument), None)):
            raise Unavailable(f"{self.name} is not set up. Add a [[mcp]] table of that name to {settings_path()}.")
        if server.role == "fetch":
            raise BadInput(f"{self.name} fetches pages and cannot search. Leave it out of the search providers.")
        self.server, self.own, self.paid = server, server.role == "data", server.paid
        self.session = Session(server, setup.options.limits.fetch_seconds)

    async def find(self, request: SearchRequest) -> ProviderHits:
        text, structured = await self.session.call(request.text)
        if self.own:
            return ProviderHits(await self.stored(as_text(text, structured), self.server.tool, request.text))
        listed = [hit for record in records_in([structured or json_values(text)]) for hit in record_hit(record)]
        return ProviderHits((listed or links_in(text))[:HITS])

    async def tools(self) -> tuple[DataTool, ...]:
        await self.session.connected()
        return self.session.tools

    async def call(self, tool: str, arguments: dict[str, Any]) -> list[Hit]:
        """Calls a tool. The arguments go into the answer's title, since its figures hold only for them."""
        text = as_text(*await self.session.call_tool(tool, arguments))
        given = ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in arguments.items())
        return await self.stored(text, f"{tool}({given})", "", called=True)

    async def stored(self, text: str, tool: str, query: str, *, called: bool = False) -> list[Hit]:
        """Stores a data source's answer as a page of its own, since there is nothing else to cite."""
        from engine.reading.files import read_copy

        if text.strip() in ("", "[]", "{}", "null"):
            return []
        url = f"mcp:{quote(self.server.name)}/{digest((tool * called + text).encode(errors='replace'))[:12]}"
        try:
            page = await asyncio.to_thread(read_copy, text, url, self.setup.options.limits)
        except Unreadable as error:
            raise SearchFailed(f"its answer is unreadable ({error})") from error
        title = one_line(f"{self.server.name}: {tool}")[:500] if called or url.endswith(page.title) else page.title
        page_id = save_page(self.setup.db, replace(page, title=title, site=self.server.name), url)
        return [Hit(url, title, snippet_of(page.text, query), page.published, page_id=page_id, own=True)]

    async def aclose(self) -> None:
        await self.session.aclose()


class McpFetcher:
    """Fetches pages through an MCP server, which is started for the first page and kept for the rest."""

    def __init__(self, server: McpServer, seconds: float) -> None:
        self.name, self.server, self.seconds = server.name, server, seconds
        self.session: Session | None = None

    async def text_of(self, url: str) -> str:
        """A page's text as the server gives it. Raises `Unreadable`."""
        try:
            self.session = self.session or Session(self.server, self.seconds)
            return as_text(*await self.session.call(url))
        except (Unavailable, SearchFailed) as error:
            raise Unreadable(f"mcp:{self.server.name}: {error}") from error

    async def aclose(self) -> None:
        if self.session:
            await self.session.aclose()


def page_servers(options: Options, *, allow_paid: bool = True) -> list[McpFetcher]:
    servers = (server for server in options.mcp if server.role == "fetch" and (allow_paid or not server.paid))
    return [McpFetcher(server, options.limits.fetch_seconds) for server in servers]


def as_text(text: str, structured: Any) -> str:
    if isinstance(structured, dict) and list(structured) == ["result"]:  # The SDK's wrapping of a list or a string.
        structured = structured["result"]
    if isinstance(structured, str) or structured is None:
        return text or structured or ""
    return json.dumps(structured, ensure_ascii=False)


def json_values(text: str) -> list[Any]:
    """The JSON documents in a tool's text: one in all, or one for each result."""
    values, rest = [], text.strip()
    while rest.startswith(("{", "[")):
        try:
            value, end = json.JSONDecoder().raw_decode(rest)
        except (ValueError, RecursionError):
            break
        values.append(value)
        rest = rest[end:].lstrip()
    return values


def records_in(value: Any) -> Iterator[dict[str, Any]]:
    """The outermost objects that have an address."""
    if isinstance(value, dict) and any(name in value for name in FIELDS["url"]):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from records_in(json_values(inner) if isinstance(inner, str) else inner)


def record_hit(record: dict[str, Any]) -> list[Hit]:
    return web_hit(*(next((record[name] for name in names if record.get(name)), "") for names in FIELDS.values()))


def links_in(text: str) -> list[Hit]:
    """The hits in results that were written for a reader, with a paragraph or else a line for each."""
    entries = [entry for entry in re.split(r"\n\s*\n", text) if URL.search(entry)]
    if len(entries) == 1 and len(set(URL.findall(entries[0]))) > 1:
        entries = entries[0].split("\n")
    hits = []
    for entry in entries:
        if url := URL.search(entry):
            words = LABEL.sub("", URL.sub("\n", entry))
            lines = [re.sub(r"^\d+[.)] +", "", line).strip(" #*-[]():") for line in words.split("\n")]
            title, *rest = [line for line in lines if line.strip(".,;")] or [""]
            hits += web_hit(url[0], title, " ".join(rest))
    return hits
