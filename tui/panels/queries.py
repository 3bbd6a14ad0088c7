"""The Queries panel, which lists a run's searches and what each researcher does."""

from collections.abc import Hashable

from textual.content import Content

from store.records.events import Acted
from store.records.plan import Query
from store.records.rounds import Search
from tui.dialogs.text import TextDialog
from tui.formatting import BAD, BUSY, GOOD, MUTED, WARN, dotted, line
from tui.panels.base import Panel
from tui.progress import RoundView
from tui.text import count
from tui.watcher import RunWatcher
from tui.widgets.table import Column, Table

Heading = tuple[str]  # The id of a section whose researcher directs its own reading.
Row = tuple[RoundView, Query | Acted | Heading | None]  # With None, the round's own line.


class QueriesPanel(Table[Row], Panel):
    """Every search by round, with its purpose and outcome, and under each section what its researcher opens,
    reads and looks for, and why. Enter folds or unfolds a round, and shows any other line in full."""

    NAME = "Queries"
    FOLLOWS_END = True
    COLUMNS = (Column(width=10), Column(), Column(width=10), Column(width=6, right=True))

    def __init__(self) -> None:
        super().__init__("No searches yet. They start when the plan is accepted.")
        self.rounds: list[RoundView] = []
        self.headings: dict[str, str] = {}
        self.folded: set[int] = set()
        self.live = False

    @classmethod
    def applies(cls, watcher: RunWatcher) -> bool:
        return watcher.run.kind == "research"

    def show(self, watcher: RunWatcher) -> None:
        self.rounds, self.live = list(watcher.displayed.rounds.values()), watcher.live
        plan = watcher.displayed.plan
        self.headings = {section.id: section.heading for section in plan.sections} if plan else {}
        self.list_rows()

    def list_rows(self) -> None:
        rows: list[Row] = []
        for view in self.rounds:
            rows.append((view, None))
            if view.number not in self.folded:
                rows += [(view, each) for each in lines_of(view)]
        self.fill(rows)

    def key(self, item: Row) -> Hashable:
        return item[0].number, item[1]

    def cells(self, item: Row) -> list[Content]:
        view, query = item
        if query is None:
            name = f"Round {view.number}" if view.number else "Scouting"
            summary = dotted(
                count(len(view.searches), "query", "queries"),
                view.number and f"{len(view.read)} read",
                view.number and count(sum(view.claims.values()), "claim"),
                view.ended and f"{view.ended.coverage}% covered",
            )
            return [line(f"{'▸' if view.number in self.folded else '▾'} {name}", "bold"), line(summary, MUTED)]
        if isinstance(query, tuple):
            return [Content.assemble(" ", line(query[0], "bold")), line(self.headings.get(query[0], ""), "bold")]
        if isinstance(query, Acted):
            return [Content.assemble("  ", line(f"· {query.deed}", MUTED)), with_reason(query.subject, query.why)]
        search = view.searches.get(query)
        sign, outcome, style = outcome_of(search, self.live)
        purpose = Content.assemble("  ", (sign, style), " ", (query.purpose, MUTED))
        new = f"{search.new} new" if search and search.new else ""
        return [purpose, with_reason(query.text, reason_for(query, view)), line(outcome, style), line(new, MUTED)]

    def on_table_chosen(self, message: Table.Chosen) -> None:
        message.stop()
        view, query = message.item
        if query is None:
            self.folded ^= {view.number}
            self.list_rows()
        elif isinstance(query, Acted):
            self.app.push_screen(TextDialog("Researcher", {query.deed.capitalize(): query.subject, "Why": query.why}))
        elif isinstance(query, Query) and (search := view.searches[query]):
            parts = {
                "Query": query.text,
                "Why": reason_for(query, view),
                "Outcome": dotted(search.outcome, f"{search.new} new"),
                **({"Kept private for": ", ".join(search.private)} if search.private else {}),
                "Answered by": ", ".join(search.providers) or "No provider.",
                "Errors": "\n".join(search.errors),
            }
            self.app.push_screen(TextDialog("Search", parts))


def lines_of(view: RoundView) -> list[Query | Acted | Heading]:
    """A round's searches, and for each researcher its planned searches and then its deeds in their order."""
    directed = sorted({deed.section for deed in view.deeds}, key=lambda id: (len(id), id))
    lines: list[Query | Acted | Heading] = [query for query in view.searches if query.section not in directed]
    for section in directed:
        queries = {query.text: query for query in view.searches if query.section == section}
        deeds = [
            queries.pop(deed.subject, deed) if deed.deed in ("search", "against") else deed
            for deed in view.deeds
            if deed.section == section
        ]
        lines += [(section,), *queries.values(), *deeds]
    return lines


def reason_for(query: Query, view: RoundView) -> str:
    return next((deed.why for deed in view.deeds if (deed.section, deed.subject) == (query.section, query.text)), "")


def with_reason(text: str, why: str) -> Content:
    return Content.assemble(line(text), "  ", line(why, MUTED)) if why else line(text)


def outcome_of(search: Search | None, live: bool) -> tuple[str, str, str]:
    if search is None:
        return ("●", "searching", BUSY) if live else ("○", "unfinished", MUTED)
    if search.private:
        return "-", "kept private", WARN
    quiet = dict.fromkeys(("found", "unread", "known"), ("-", MUTED))
    sign, style = {"useful": ("✓", GOOD), "error": ("✗", BAD), **quiet}.get(search.outcome, ("-", WARN))
    return sign, search.outcome, style
