"""The conversation screen."""

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content

from engine.api.asking import conversation, start_ask
from engine.api.runs import launch
from engine.api.views import first_section
from store.database import Database
from store.records.report import Report
from store.records.run import Run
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


class ConversationScreen(BaseScreen[None]):
    """Questions answered from sources that are already stored: those of one run, or of all. Nothing is searched
    for on the web. With the field empty, Enter opens the marked answer in the lens."""

    BINDINGS = [
        shown(
            "conversation.ask",
            "enter",
            "ask",
            "ask, or open the answer",
            "Ask, or open the marked answer",
            priority=True,
        ),
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        shown("conversation.back", "escape", "dismiss", "back", "Go back"),
    ]

    def __init__(self, about: Run | None) -> None:
        super().__init__()
        self.about = about
        self.view, self.field = TurnList(), TextField(placeholder="Ask the sources")
        self.asking = False
        self.asked: list[str] = []  # Runs begun here, which `conversation` lists only once they have an answer.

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
        ended = {run.id for run, report in self.view.turns if report or run.status in ("failed", "cancelled")}
        return not ended.issuperset(self.asked)

    def on_screen_resume(self) -> None:
        self.load()

    @background
    async def load(self) -> None:
        def read(db: Database) -> list[Turn]:
            runs = {run.id: run for run in (*conversation(db, self.about), *(find_run(db, id) for id in self.asked))}
            return [(run, load_report(db, run.id)) for run in sorted(runs.values(), key=lambda run: run.created)]

        turns = await self.app.in_thread(read)
        if turns != self.view.turns:
            if len(turns) != len(self.view.turns):
                self.view.cursor, self.view.at_end = len(turns) - 1, True
            self.view.turns = turns
            self.view.reflow()

    def action_move(self, by: int) -> None:
        if 0 <= self.view.cursor + by < len(self.view.turns):
            self.view.cursor += by
            self.view.reflow()
            self.view.jump_to(self.view.starts[self.view.cursor])

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.view and (at := event.get_content_offset(self.view)) and self.view.turns:
            self.app.open_run(self.view.turns[sum(start <= self.view.top + at.y for start in self.view.starts) - 1][0])

    @background
    async def action_ask(self) -> None:
        def ask(db: Database) -> str:
            run = start_ask(db, question, self.about)
            launch(db, run.id)
            return run.id

        if self.asking:
            return
        if question := self.field.text.strip():
            self.asking = True
            try:
                self.asked.append(await self.app.in_thread(ask))
            finally:
                self.asking = False
            self.field.clear()
            self.load()
        elif self.view.turns:
            self.app.open_run(self.view.turns[self.view.cursor][0])
