"""The Queries panel, which lists a run's searches."""

from collections.abc import Hashable

from textual.content import Content

from store.records.plan import Query
from store.records.rounds import Search
from tui.dialogs.text import TextDialog
from tui.formatting import BAD, BUSY, GOOD, MUTED, WARN, count, dotted, line
from tui.panels.base import Panel
from tui.progress import RoundView
from tui.watcher import RunWatcher
from tui.widgets.table import Column, Table

Row = tuple[RoundView, Query | None]  # With no query, the round's own line.


class QueriesPanel(Table[Row], Panel):
    """Every search, by round, with its purpose and outcome. Enter folds or unfolds a round, and on a search
    shows the providers that answered and their errors."""

    NAME = "Queries"
    FOLLOWS_END = True
    COLUMNS = (Column(width=10), Column(), Column(width=10), Column(width=6, right=True))

    def __init__(self) -> None:
        super().__init__("No searches yet. They start when the plan is accepted.")
        self.rounds: list[RoundView] = []
        self.folded: set[int] = set()
        self.live = False

    @classmethod
    def applies(cls, watcher: RunWatcher) -> bool:
        return watcher.run.kind == "research"

    def show(self, watcher: RunWatcher) -> None:
        self.rounds, self.live = list(watcher.displayed.rounds.values()), watcher.live
        self.list_rows()

    def list_rows(self) -> None:
        rows: list[Row] = []
        for view in self.rounds:
            rows.append((view, None))
            if view.number not in self.folded:
                rows += [(view, query) for query in view.searches]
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
        search = view.searches.get(query)
        sign, outcome, style = outcome_of(search, self.live)
        purpose = Content.assemble("  ", (sign, style), " ", (query.purpose, MUTED))
        new = f"{search.new} new" if search and search.new else ""
        return [purpose, line(query.text), line(outcome, style), line(new, MUTED)]

    def on_table_chosen(self, message: Table.Chosen) -> None:
        message.stop()
        view, query = message.item
        if query is None:
            self.folded ^= {view.number}
            self.list_rows()
        elif search := view.searches[query]:
            parts = {
                "Query": query.text,
                "Outcome": dotted(search.outcome, f"{search.new} new"),
                **({"Kept private for": ", ".join(search.private)} if search.private else {}),
                "Answered by": ", ".join(search.providers) or "No provider.",
                "Errors": "\n".join(search.errors),
            }
            self.app.push_screen(TextDialog("Search", parts))


def outcome_of(search: Search | None, live: bool) -> tuple[str, str, str]:
    if search is None:
        return ("●", "searching", BUSY) if live else ("○", "unfinished", MUTED)
    if search.private:
        return "-", "kept private", WARN
    sign, style = {"useful": ("✓", GOOD), "error": ("✗", BAD), "known": ("-", MUTED)}.get(search.outcome, ("-", WARN))
    return sign, search.outcome, style
