"""Carries out a researcher's actions at its desk, and says what came of each."""

import asyncio
import re
from collections.abc import Callable, Sequence
from functools import partial

from engine.analysts.desk import Desk, Found
from engine.analysts.model.researching.replies import Action
from engine.analysts.model.researching.shelf import Shelf, short_address
from engine.analysts.model.researching.views import View, Views, plain, rendered
from engine.analysts.model.showing import tagged
from engine.models.tokens import as_many_as_fit
from engine.reading.stopping import on_thread
from engine.report.inline import one_line
from engine.retrieval import Ranker
from engine.search.base import Hit
from store.records.plan import Query, Section

RESULTS_SHOWN, OWN_RESULTS_SHOWN = 10, 8
SNIPPET_CHARS = 300
NAME = re.compile(r"\bD\d+\b", re.IGNORECASE)
OWN_FILES = "files"
Pending = Callable[[], View]


class Actions:
    def __init__(self, desk: Desk, ranker: Ranker, section: Section) -> None:
        self.desk, self.section, self.shelf = desk, section, Shelf(desk)
        self.views = Views(self.shelf, ranker)

    async def begin(self, tokens: int) -> list[str]:
        """The user's named files, whole if they fit, and then what the planned queries found."""
        named, found = await self.desk.named_files(), await self.desk.search_as_planned()
        pending: list[Pending] = [partial(self.views.opening, n, self.section.question, tokens) for n in named]
        for each in found:
            pending += await self.results(each)
        return await self.shown(pending, tokens)

    async def carry_out(self, actions: Sequence[Action], tokens: int) -> list[str]:
        """Searches and downloads all at once, and then shows the results in the order asked."""
        desk, shelf = self.desk, self.shelf
        searches = [action for action in actions if action.do in ("search", "against")]
        queries = [
            Query(self.section.id, one_line(a.text or a.target)[:300], "refute" if a.do == "against" else "gap")
            for a in searches
        ]
        for action in actions:
            titles = [shelf.hits[name].title for name in self.names_in(action)]
            desk.tell(action.do, one_line(": ".join(filter(None, (", ".join(titles), action.text)))), action.why)
        closed = list(dict.fromkeys(name for a in actions for name in self.names_in(a) if name not in shelf.opened))
        found, opened = await asyncio.gather(desk.search(queries), desk.open([shelf.hits[name] for name in closed]))
        pending: list[Pending] = []
        for name, index in zip(closed, opened, strict=True):
            if isinstance(index, int):
                shelf.opened[name] = index
            else:
                pending.append(partial(plain, tagged("results", [f"{name} was not read: {one_line(index)[:200]}"])))
        for action in actions:
            if action not in searches:
                pending += await self.looks(action)
            elif isinstance(outcome := found[searches.index(action)], str):
                pending.append(partial(plain, f"“{queries[searches.index(action)].text}” was not searched: {outcome}."))
            else:
                pending += await self.results(outcome)
        return await self.shown(pending, tokens)

    async def shown(self, pending: Sequence[Pending], tokens: int) -> list[str]:
        return await on_thread(lambda: rendered([make() for make in pending], tokens))

    def names_in(self, action: Action) -> list[str]:
        names = () if action.do in ("search", "against") else map(str.upper, NAME.findall(action.target))
        return [name for name in names if name in self.shelf.hits]

    async def looks(self, action: Action) -> list[Pending]:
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
        return [partial(views.links if action.do == "links" else views.opening, index, words) for index in indexes]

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

        def listing() -> View:
            wants = plain("\n".join((*lines, *listed))).wants + 2 * len(listed) + 10
            return View(wants, lambda tokens: tagged("results", [*lines, *as_many_as_fit(listed, tokens)]))

        return [listing] * bool(listed or search.private) + ([await self.in_own(own, search.query.text)] if own else [])

    def result_line(self, hit: Hit) -> str:
        known = self.shelf.knows(hit.url)
        name, title = self.shelf.name_of(hit), one_line(hit.title)[:120]
        if name in self.shelf.opened:
            return f"{name} {title} (open)"
        place = ", ".join(filter(None, (short_address(hit.url), hit.published)))
        repeated = known and hit.snippet == self.shelf.hits[name].snippet
        return f"{name} {title} ({place})" + ("" if repeated else f": {one_line(hit.snippet)[:SNIPPET_CHARS]}")

    async def in_own(self, hits: Sequence[Hit], words: str) -> Pending:
        hits = hits[:OWN_RESULTS_SHOWN]
        opened = [(n, hit) for n, hit in zip(await self.desk.open(hits), hits, strict=True) if isinstance(n, int)]
        if not opened:
            return partial(plain, f"Nothing in the user's files matches “{words}”.")
        found_at = [(index, start) for index, hit in opened for start in hit.starts]
        return partial(self.views.finding, list(dict.fromkeys(index for index, _ in opened)), words, found_at)
