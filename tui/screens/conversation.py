"""The conversation screen."""

import asyncio

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content

from engine.api.asking import start_ask
from engine.api.runs import launch
from engine.api.views import first_section
from store.database import Database
from store.history import conversation_runs
from store.records.report import Report
from store.records.run import ACTIVE, Run
from store.reports import load_report
from store.runs import find_run
from tui.base import BaseScreen
from tui.bindings import shown
from tui.formatting import ACCENT, MUTED, line, status_word
from tui.panels.typeset import Typesetter
from tui.threads import background
from tui.widgets.bars import KeyBar, TitleBar
from tui.widgets.fields import TextField
from tui.widgets.lines import TextView
from tui.widgets.wrap import wrap

Turn = tuple[Run, Report | None]


class TurnList(TextView, can_focus=False):
    FOLLOWS_END = True
    turns: list[Turn] = []
    cursor = 0
    starts: list[int] = []  # The first line of each turn.

    def lay_out(self, width: int) -> list[Content]:
        rows: list[Content] = []
        self.starts = []
        for number, (run, report) in enumerate(self.turns):
            self.starts.append(len(rows))
            mark = Content.styled("▌ " if number == self.cursor else "  ", ACCENT)
            rows += wrap(line(run.brief.question, f"bold {ACCENT}"), width, mark, mark)
            state = Content.assemble(status_word(run.status), "  ", line(run.message, MUTED))
            answer = Typesetter(first_section(report), ()).lines(width - 3) if report else wrap(state, width - 3)
            rows += [*(Content.assemble("  ", row) for row in answer), Content()]
        return rows or wrap(line("Answers come from the stored sources alone, cited and checked.", MUTED), width, "  ")


def conversation_of(db: Database, run: Run) -> "ConversationScreen":
    """Makes the screen of the conversation that an answer is part of, or of the one about a report."""
    if run.kind != "ask":
        return ConversationScreen(run)
    return ConversationScreen(find_run(db, run.parent) if run.parent else None, run.id)


class ConversationScreen(BaseScreen[None]):
    """Questions answered from sources that are already stored: those of one run, or of all. Nothing is searched
    for on the web. With the field empty, Enter opens the marked answer in the lens."""

    BINDINGS = [
        shown("conversation.ask", "enter", "ask", "ask or open", "Ask, or open the marked answer", priority=True),
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        shown("conversation.back", "escape", "dismiss", "back", "Go back"),
    ]

    def __init__(self, about: Run | None, marked: str = "") -> None:
        """Opens the conversation about a run, or about all runs, at the question whose id is `marked`."""
        super().__init__()
        self.about, self.marked = about, marked
        self.view, self.field = TurnList(), TextField(placeholder="Ask the sources")
        self.asking, self.loading_turns = False, asyncio.Lock()

    def compose(self) -> ComposeResult:
        self.view.border_title = "Answers"
        yield TitleBar(f"Ask: {self.about.brief.question}" if self.about else "Ask all runs")
        yield self.view
        yield Vertical(self.field, id="asking")
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_interval(0.5, lambda: self.load() if self.is_active and self.waiting else None)

    @property
    def waiting(self) -> bool:
        return any(run.status in ACTIVE for run, _ in self.view.turns)

    def on_screen_resume(self) -> None:
        self.load()

    @background
    async def load(self) -> None:
        def read(db: Database) -> list[Turn]:
            return [
                (run, load_report(db, run.id)) for run in conversation_runs(db, self.about.id if self.about else None)
            ]

        async with self.loading_turns:  # So that an older reading cannot replace a newer.
            turns, view = await self.app.in_thread(read), self.view
        if turns != view.turns:
            ids = [run.id for run, _ in turns]
            if len(turns) != len(view.turns):
                view.cursor = ids.index(self.marked) if self.marked in ids else len(turns) - 1
                view.at_end, self.marked = view.cursor == len(turns) - 1, ""
            view.turns = turns
            view.reflow()
            if not view.at_end:
                self.call_after_refresh(self.action_move, 0)

    def action_move(self, by: int) -> None:
        if 0 <= self.view.cursor + by < len(self.view.starts):
            self.view.cursor += by
            self.view.reflow()
            self.view.jump_to(self.view.starts[self.view.cursor])

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.view and (at := event.get_content_offset(self.view)) and self.view.turns:
            self.app.open_run(self.view.turns[sum(start <= self.view.top + at.y for start in self.view.starts) - 1][0])

    @background
    async def action_ask(self) -> None:
        def ask(db: Database) -> None:
            launch(db, start_ask(db, question, self.about).id)

        if self.asking:
            return
        if question := self.field.text.strip():
            self.asking = True
            try:
                await self.app.in_thread(ask)
            finally:
                self.asking = False
            self.field.clear()
            self.load()
        elif self.view.turns:
            self.app.open_run(self.view.turns[self.view.cursor][0])
