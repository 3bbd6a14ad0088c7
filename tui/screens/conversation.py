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
from store.collections import find_collection
from store.database import Database
from store.events import events_after
from store.history import conversation_runs
from store.library import source_names
from store.records.collection import Collection
from store.records.events import FolderIndexed
from store.records.report import Report
from store.records.run import ACTIVE, FINISHED, Run
from store.reports import load_report
from store.runs import find_run
from tui.base import BaseScreen
from tui.bindings import shown
from tui.dialogs.adding import add_to_report
from tui.formatting import ACCENT, MUTED, line, status_word
from tui.panels.typeset import Typesetter
from tui.threads import background
from tui.widgets.bars import KeyBar, TitleBar
from tui.widgets.fields import TextField
from tui.widgets.lines import TextView
from tui.widgets.wrap import wrap

Exchange = tuple[Run, Report | None, Content]  # The last is the line under the answer.


def turn_of(db: Database, run: Run) -> Exchange:
    """An answer with the names of the sources that it cites or, while it is under way, with its progress."""
    if run.status in ACTIVE:
        last = [event for _, event in events_after(db, run.id)][-1:]
        reading = (f"reading {each.done:,} of {each.total:,} files" for each in last if isinstance(each, FolderIndexed))
        return run, None, line(next(reading, ""), MUTED)
    report = load_report(db, run.id)
    cited = {number for each in (report.check.statements if report else ()) for number in each.citations}
    names = (f"[{number}] {name}" for number, name in source_names(db, run.id).items() if number in cited)
    return run, report, line("  ".join(names) or run.message, MUTED)


class TurnList(TextView, can_focus=False):
    FOLLOWS_END = True
    turns: list[Exchange] = []
    cursor = 0
    starts: list[int] = []  # The first line of each turn.

    def lay_out(self, width: int) -> list[Content]:
        rows: list[Content] = []
        self.starts = []
        for number, (run, report, note) in enumerate(self.turns):
            self.starts.append(len(rows))
            mark = Content.styled("▌ " if number == self.cursor else "  ", ACCENT)
            rows += wrap(line(run.brief.question, f"bold {ACCENT}"), width, mark, mark)
            state = Content.assemble(status_word(run.status), "  ", note)
            answer = Typesetter(first_section(report), ()).lines(width - 3) if report else wrap(state, width - 3)
            answer = [*answer, *wrap(note, width - 3)] if report and note else answer
            rows += [*(Content.assemble("  ", row) for row in answer), Content()]
        return rows or wrap(line("Answers come from the stored sources alone, cited and checked.", MUTED), width, "  ")


def conversation_of(db: Database, run: Run) -> "ConversationScreen":
    """Makes the screen of the conversation that an answer is part of, or of the one about a report."""
    if run.collection:
        return ConversationScreen(find_collection(db, run.collection), run.id)
    if run.kind != "ask":
        return ConversationScreen(run)
    return ConversationScreen(find_run(db, run.parent) if run.parent else None, run.id)


class ConversationScreen(BaseScreen[None]):
    """Questions answered from sources that are already stored: those of a collection, of one run, or of all runs.
    Nothing is searched for on the web. With the field empty, Enter opens the marked answer beside its quote."""

    BINDINGS = [
        shown("conversation.ask", "enter", "ask", "ask or open", "Ask, or open the marked answer", priority=True),
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        shown("answer.keep", "ctrl+s", "keep", "add to report", "Add the marked answer to a report"),
        shown("conversation.grid", "f2", "grid", "grid", "Compare the collection's documents in a grid"),
        shown("conversation.files", "ctrl+o", "add_files", "add files", "Add a file, a folder or a URL"),
        shown("conversation.back", "escape", "dismiss", "back", "Go back"),
    ]

    def __init__(self, about: Run | Collection | None, marked: str = "") -> None:
        """Opens a conversation at the question whose id is `marked`. With None it is about all runs."""
        super().__init__()
        self.about, self.marked = about, marked
        self.view, self.field = TurnList(), TextField(placeholder="Ask the sources")
        self.asking, self.loading_turns = False, asyncio.Lock()
        self.collection = about if isinstance(about, Collection) else None

    def compose(self) -> ComposeResult:
        self.view.border_title = "Answers"
        subject = self.about.brief.question if isinstance(self.about, Run) else self.about and self.about.name
        yield TitleBar(f"Ask: {subject}" if subject else "Ask all runs")
        yield self.view
        yield Vertical(self.field, id="asking")
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_interval(0.5, lambda: self.load() if self.is_active and self.waiting else None)

    @property
    def waiting(self) -> bool:
        return any(run.status in ACTIVE for run, *_ in self.view.turns)

    def on_screen_resume(self) -> None:
        self.load()

    @background
    async def load(self) -> None:
        def read(db: Database) -> list[Exchange]:
            parent = self.about.id if isinstance(self.about, Run) else None
            runs = conversation_runs(db, parent, self.collection.name if self.collection else "")
            known = {turn[0].id: turn for turn in self.view.turns if turn[0].status in FINISHED}
            return [known.get(run.id) or turn_of(db, run) for run in runs]

        async with self.loading_turns:  # So that an older reading cannot replace a newer.
            turns, view = await self.app.in_thread(read), self.view
        if turns != view.turns:
            ids = [run.id for run, *_ in turns]
            if len(turns) != len(view.turns):
                view.cursor = ids.index(self.marked) if self.marked in ids else len(turns) - 1
                view.at_end, self.marked = view.cursor == len(turns) - 1, ""
            view.turns = turns
            view.reflow()
            self.refresh_bindings()
            if not view.at_end:
                self.call_after_refresh(self.action_move, 0)

    def action_move(self, by: int) -> None:
        if 0 <= self.view.cursor + by < len(self.view.starts):
            self.view.cursor += by
            self.view.reflow()
            self.view.jump_to(self.view.starts[self.view.cursor])

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.view and (at := event.get_content_offset(self.view)) and self.view.turns:
            self.open_turn(sum(start <= self.view.top + at.y for start in self.view.starts) - 1)

    @background
    async def open_turn(self, number: int) -> None:
        run, report, _ = self.view.turns[number]
        (self.app.open_answer if report else self.app.open_run)(run)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "keep":
            return any(report for _, report, _ in self.view.turns)
        return action not in ("grid", "add_files") or self.collection is not None

    @background
    async def action_keep(self) -> None:
        answer = self.view.turns[self.view.cursor][0]
        await add_to_report(self.app, answer, answer)

    def action_grid(self) -> None:
        from tui.screens.grid import GridScreen

        if self.collection:
            self.app.push_screen(GridScreen(self.collection))

    @background
    async def action_add_files(self) -> None:
        from tui.dialogs.collections import add_to_collection

        await add_to_collection(self.app, self.collection)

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
            self.open_turn(self.view.cursor)
