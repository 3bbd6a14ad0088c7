"""Carries out a researcher's actions at its desk, and says what came of each."""

import asyncio
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

import msgspec

from engine.analysts.desk import Desk, Found
from engine.analysts.model.researching.data import Tables, tool_line
from engine.analysts.model.researching.shelf import Shelf, short_address
from engine.analysts.model.researching.views import View, Views, plain, rendered
from engine.analysts.model.showing import tagged
from engine.derived.queried import query_page
from engine.derived.sql import BadQuery
from engine.models.tokens import as_many_as_fit, tokens_in
from engine.reading.stopping import on_thread
from engine.report.inline import one_line
from engine.retrieval import Ranker
from engine.search.base import DataTool, Hit
from store.records.base import Record
from store.records.plan import Query, Section

RESULTS_SHOWN, OWN_RESULTS_SHOWN = 10, 8
SNIPPET_CHARS = 300
NAME = re.compile(r"\bD\d+\b", re.IGNORECASE)
OWN_FILES = "files"
Pending = Callable[[], View]


class ResearchAction(Record, frozen=True):
    do: Literal["search", "against", "open", "read", "find", "links", "sql", "call"]
    target: str = ""
    text: str = ""
    why: str = ""


def listing(lines: Sequence[str]) -> View:
    return View(sum(map(tokens_in, lines)), lambda tokens: tagged("results", as_many_as_fit(lines, tokens)))


class Actions:
    def __init__(self, desk: Desk, ranker: Ranker, section: Section) -> None:
        self.desk, self.section, self.shelf = desk, section, Shelf(desk)
        self.views = Views(self.shelf, ranker)
        self.tables, self.tools = Tables(self.shelf), dict[str, DataTool]()

    async def begin(self, tokens: int) -> list[str]:
        """The user's named files, whole if they fit, and their data. Then what the planned queries found."""
        named = await self.desk.named_files()
        self.tools = {f"{tool.server}.{tool.name}": tool for tool in await self.desk.open_data()}
        pending: list[Pending] = [partial(self.views.opening, n, self.section.question, tokens) for n in named]
        pending += [partial(listing, [tool_line(tool) for tool in self.tools.values()])]
        for each in await self.desk.search_as_planned():
            pending += await self.results(each)
        return await self.shown(pending, tokens)

    async def carry_out(self, actions: Sequence[ResearchAction], tokens: int) -> list[str]:
        """Searches and downloads all at once, and then shows the results in the order asked."""
        desk, shelf = self.desk, self.shelf
        searches = [action for action in actions if action.do in ("search", "against")]
        queries = [
            Query(self.section.id, one_line(a.text or a.target)[:300], "refute" if a.do == "against" else "gap")
            for a in searches
        ]
        for action in actions:
            titles = [shelf.hits[name].title for name in self.names_in(action)] + [action.target] * (
                action.do == "call"
            )
            desk.tell(action.do, one_line(": ".join(filter(None, (", ".join(titles), action.text)))), action.why)
        closed = list(dict.fromkeys(name for a in actions for name in self.names_in(a) if name not in shelf.opened))
        found, opened = await asyncio.gather(desk.search(queries), desk.open([shelf.hits[name] for name in closed]))
        pending: list[Pending] = []
        for name, index in zip(closed, opened, strict=True):
            if isinstance(index, int):
                shelf.opened[name] = index
            else:
                pending.append(partial(listing, [f"{name} was not read: {one_line(index)[:200]}"]))
        for action in actions:
            if action.do in ("sql", "call"):
                pending.append(await self.data(action))
            elif action not in searches:
                pending += await self.looks(action)
            elif isinstance(outcome := found[searches.index(action)], str):
                pending.append(partial(plain, f"“{queries[searches.index(action)].text}” was not searched: {outcome}."))
            else:
                pending += await self.results(outcome)
        return await self.shown(pending, tokens)

    async def shown(self, pending: Sequence[Pending], tokens: int) -> list[str]:
        views = [lambda: listing(self.tables.newly_open()), *pending]
        return list(filter(None, await on_thread(lambda: rendered([make() for make in views], tokens))))

    def names_in(self, action: ResearchAction) -> list[str]:
        names = () if action.do in ("search", "against", "sql", "call") else map(str.upper, NAME.findall(action.target))
        return [name for name in names if name in self.shelf.hits]

    async def data(self, action: ResearchAction) -> Pending:
        """Runs a query or calls a tool, and keeps what it gives as a source."""
        result: int | str
        try:
            if action.do == "sql":
                result = self.desk.keep_result(await on_thread(lambda: query_page(action.text, self.tables.origins)))
            elif tool := self.tools.get(action.target.strip()):
                result = await self.desk.call(tool, msgspec.json.decode(action.text or "{}", type=dict[str, Any]))
            else:
                result = "there is no such tool"
        except (BadQuery, msgspec.DecodeError) as fault:
            result = str(fault)
        if isinstance(result, int):
            return partial(self.views.opening, result, self.section.question)
        return partial(listing, [f"No result for {action.do} {one_line(action.text)[:200]}: {one_line(result)[:400]}"])

    async def looks(self, action: ResearchAction) -> list[Pending]:
        views, opened, names = self.views, self.shelf.opened, self.names_in(action)
        indexes = list(dict.fromkeys(opened[name] for name in names if name in opened))
        words = one_line(action.text)[:300] or self.section.question
        if action.do == "find" and action.target.strip().lower() == OWN_FILES:
            return [await self.in_own(await self.desk.search_own(words), words)]
        if action.do == "find" and not action.target.strip() and opened:
            return [partial(views.finding, list(dict.fromkeys(opened.values())), words)]
        if not names:
            return [partial(plain, f"Nothing was done for {action.do}: its target must be a name that was shown.")]
        if action.do == "find":
            return [partial(views.finding, indexes, words)] if indexes else []
        if action.do == "read":
            return [partial(views.reading, index, one_line(action.text)) for index in indexes]
        view = views.links if action.do == "links" else views.looking_for if action.text.strip() else views.opening
        return [partial(view, index, words) for index in indexes]

    async def results(self, found: Found) -> list[Pending]:
        """A search's results. The user's own cost no download, so their matching passages are shown at once."""
        search, own = found.search, [hit for hit in found.hits if hit.own]
        lines = [f"Search: {search.query.text}"]
        if search.private:
            words = ", ".join(search.private)
            lines.append(f"It was not sent out, as these words are known only from the user's own sources: {words}")
        lines += (f"Error: {one_line(error)[:200]}" for error in search.errors[:2] if not found.hits)
        listed = [self.result_line(hit) for hit in [hit for hit in found.hits if not hit.own][:RESULTS_SHOWN]]
        listed = listed or ["No results."] * (not search.private and not own)
        first = [await self.in_own(own, search.query.text)] if own else []
        return [*first, partial(listing, [*lines, *listed])] if listed or search.private else first

    def result_line(self, hit: Hit) -> str:
        known = self.shelf.knows(hit.url)
        name, title = self.shelf.name_of(hit), one_line(hit.title)[:120]
        if name in self.shelf.opened:
            return f"{name} {title} (open)"
        place = ", ".join(
            filter(None, (short_address(hit.url), hit.published, "read before" * self.desk.was_read(hit)))
        )
        repeated = known and hit.snippet == self.shelf.hits[name].snippet
        return f"{name} {title} ({place})" + ("" if repeated else f": {one_line(hit.snippet)[:SNIPPET_CHARS]}")

    async def in_own(self, hits: Sequence[Hit], words: str) -> Pending:
        hits = hits[:OWN_RESULTS_SHOWN]
        opened = [(n, hit) for n, hit in zip(await self.desk.open(hits), hits, strict=True) if isinstance(n, int)]
        if not opened:
            return partial(plain, f"Nothing in the user's files matches “{words}”.")
        found_at = [(index, start) for index, hit in opened for start in hit.starts]
        return partial(self.views.finding, list(dict.fromkeys(index for index, _ in opened)), words, found_at)
