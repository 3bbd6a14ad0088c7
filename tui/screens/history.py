"""The history screen."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, Static

from store.collections import runs_on
from store.database import Database
from store.history import HistoryRow, conversation_runs, excerpt, history_rows
from store.records.run import NEEDS_USER
from store.reports import report_versions
from tui.base import BaseScreen
from tui.bindings import shown
from tui.formatting import MUTED, WARN, clock, dotted, line, short_path
from tui.panels.runs import RunList
from tui.screens.conversation import conversation_of
from tui.screens.run_actions import delete_runs
from tui.text import count
from tui.threads import background
from tui.widgets.bars import KeyBar, TitleBar
from tui.widgets.fields import LineField
from tui.widgets.table import Table

MOST = 200


@background
async def open_row(screen: BaseScreen[None], row: HistoryRow) -> None:
    """Opens a run or a conversation. It may have been deleted since it was listed."""
    if row.run.kind == "ask":
        screen.app.push_screen(conversation_of(screen.app.db, row.run))
    else:
        screen.app.open_run(row.run)


class HistoryScreen(BaseScreen[None]):
    """Every run, newest first, with a conversation as one row. Type to search: matches in a question come first,
    then those in a report, then those in a stored source. Runs that wait for you are bold."""

    AUTO_FOCUS = "Input"
    BINDINGS = [
        shown("history.open", "enter", "open", "open", "Open the chosen run", priority=True),
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "move(-10)", show=False),
        Binding("pagedown", "move(10)", show=False),
        shown("history.delete", "ctrl+d", "delete", "delete", "Delete the chosen run", priority=True),
        shown("history.back", "escape", "dismiss", "back", "Go back"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.words = LineField(placeholder="Words from a question, a report or a source", compact=True, id="search")
        self.runs, self.details = RunList(self.app.db), Static(id="details")
        self.runs.can_focus = False
        self.listed_words: str | None = None

    def compose(self) -> ComposeResult:
        self.words.border_title = "Search"
        self.runs.border_title = "Runs"
        yield TitleBar("History")
        yield self.words
        yield self.runs
        yield self.details
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_interval(1, lambda: self.search() if self.is_active else None)

    def on_screen_resume(self) -> None:
        self.search()

    def on_input_changed(self, message: Input.Changed) -> None:
        self.search()

    @background
    async def search(self) -> None:
        await self.list_matches()

    async def list_matches(self) -> None:
        words = self.words.value
        known = self.runs.excerpts if words == self.listed_words else {}

        def read(db: Database) -> tuple[list[HistoryRow], dict[str, str]]:
            rows = history_rows(db, words, MOST)
            in_view = (row for row in rows[: self.runs.height] if row.run.id not in known)
            return rows, {row.run.id: excerpt(db, row, words) for row in in_view}

        rows, excerpts = await self.app.in_thread(read)
        if words != self.words.value:  # A later search is on its way.
            return
        self.runs.empty = "No run has those words." if words.strip() else "No runs yet. Press ctrl+n to ask a question."
        self.runs.show_matches(rows, words, known | excerpts)
        if words != self.listed_words:
            self.runs.go_to(0)
        self.listed_words = words
        waiting = sum(row.run.status in NEEDS_USER for row in rows)
        total = f"the {'best' if words.strip() else 'newest'} {MOST}" if len(rows) == MOST else count(len(rows), "run")
        self.runs.set_footer(line(dotted(total, waiting and f"{waiting} for you")))
        self.on_table_moved()

    def on_table_moved(self) -> None:
        text = Content()
        if row := self.runs.current:
            run = row.run
            versions = report_versions(self.app.db, run.id)
            facts = dotted(
                run.id,
                run.brief.depth,
                clock(run.seconds),
                run.report and short_path(run.report),
                versions > 1 and f"{versions} versions",
            )
            text = Content.assemble(line(facts, MUTED), "\n", self.runs.match_text(row) or line(run.message, WARN))
        self.details.update(text, layout=False)

    def on_table_chosen(self, message: Table.Chosen) -> None:
        open_row(self, message.item)

    def action_move(self, by: int) -> None:
        self.runs.action_move(by)

    @background
    async def action_open(self) -> None:
        if self.listed_words != self.words.value:  # Enter came sooner than the results.
            await self.list_matches()
        self.runs.action_choose()

    @background
    async def action_delete(self) -> None:
        if not (row := self.runs.current):
            return
        run, db = row.run, self.app.db
        runs = conversation_runs(db, run.parent, run.collection) if run.kind == "ask" else [run]
        runs = runs_on(db, run.collection, "grid") if run.kind == "grid" else runs
        if runs and await delete_runs(self.app, runs):
            await self.list_matches()
