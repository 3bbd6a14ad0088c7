"""The run screen."""

from textual.app import ComposeResult

from store.database import Database
from store.dossiers import load_plan
from store.errors import NoSuchRun
from store.records.orders import Answer, ApprovePlan, Order
from store.records.plan import Plan
from store.records.run import FINISHED, Run, Waiting
from tui.bindings import shown
from tui.dialogs.choices import Consent
from tui.dialogs.text import TextDialog
from tui.panels.board import PanelBoard
from tui.panels.sources import SourcesPanel
from tui.panels.status import banner_text, status_line
from tui.progress import SourceRow, replay_stops
from tui.screens.report_actions import REPORT_KEYS, ReportActions
from tui.screens.run_actions import RUN_KEYS
from tui.summary import MANY_SOURCES
from tui.threads import background
from tui.watcher import RunWatcher
from tui.widgets.bars import KeyBar

POLL_SECONDS = 0.2


class RunScreen(ReportActions[None]):
    """A run as it works, or as it was. It has a process of its own, and goes on if you leave or quit.
    Each panel has a number: press it to go there."""

    BLANK = True
    AUTO_FOCUS = None
    BINDINGS = [
        shown("run.answer", "a", "answer", "answer", "Answer the run's questions, or edit its plan"),
        shown("view.report", "r", "report", "report", "Read the report beside its quotes"),
        shown("view.evidence", "e", "evidence", "evidence", "See every claim in its page"),
        shown("view.earlier", "left_square_bracket", "replay(-1)", "replay", "Step back a round"),
        shown("view.later", "right_square_bracket", "replay(1)", "forward", "Step forward a round"),
        *REPORT_KEYS,
        *RUN_KEYS,
        shown("view.back", "escape", "back", "back", "Go back; the run goes on"),
    ]

    def __init__(self, db: Database, run: Run) -> None:
        super().__init__(RunWatcher(db, run))
        self.board = PanelBoard(self.watcher)
        self.waiting_shown: Waiting | None = None
        self.answers: list[str] = []
        self.edited: Plan | None = None
        self.report_shown = False  # It opens by itself once, when the run has finished.
        self.saw_it_work = False

    def compose(self) -> ComposeResult:
        yield from (self.title_bar, self.banner, self.board, KeyBar())

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, self.poll)

    def on_screen_resume(self) -> None:
        self.draw()
        self.call_later(self.poll)

    def on_resize(self) -> None:
        self.draw()

    def poll(self) -> None:
        try:
            changed = self.watcher.poll()
        except NoSuchRun:
            self.app.go_home()
            return
        if self.run.waiting != self.waiting_shown or self.run.status != "waiting_on_user":
            self.waiting_shown, self.answers, self.edited = None, [], None
        if self.run.status not in FINISHED and not self.run.rework:
            self.report_shown, self.saw_it_work = False, True
        if not self.is_active:
            return
        if changed:
            self.draw()
        if self.check_action("answer", ()) and not self.waiting_shown:
            self.action_answer()
        elif (self.run.status in FINISHED or self.run.rework) and self.watcher.report and not self.report_shown:
            self.report_shown = True
            if self.watcher.replay is None and not self.board.filter.has_focus:
                self.action_report()
            if self.saw_it_work and self.run.kind == "research" and self.watcher.stats.reads >= MANY_SOURCES:
                self.app.notify("Press A to put more questions to these sources, or E to export them.")

    def draw(self) -> None:
        watcher = self.watcher
        self.title_bar.set_title(self.run.brief.question, status_line(watcher, self.size.width))
        self.banner.show(banner_text(watcher))
        self.board.draw()
        self.refresh_keys(self.run.status, watcher.version, watcher.replay, len(watcher.latest.ended_rounds))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        watcher = self.watcher
        match action, parameters:
            case "answer", _:
                return self.run.status == "waiting_on_user" and self.run.waiting is not None
            case "report", _:
                return watcher.report is not None
            case "evidence", _:
                return bool(watcher.latest.ended_rounds or watcher.report) and self.run.kind != "audit"
            case "replay", (-1,):
                return bool(watcher.latest.ended_rounds) and watcher.replay != 0
            case "replay", _:
                return watcher.replay is not None
        return super().check_action(action, parameters)

    def action_panel(self, index: int) -> None:
        self.board.action_panel(index)

    def action_replay(self, by: int) -> None:
        self.watcher.step(by)
        self.draw()

    def action_back(self) -> None:
        if self.watcher.replay is not None:
            self.action_replay(len(replay_stops(self.watcher.history)))
        else:
            self.dismiss()

    def action_answer(self) -> None:
        self.waiting_shown = self.run.waiting
        self.ask_user()

    @background
    async def ask_user(self) -> None:
        from tui.dialogs.questions import PrivateQueriesDialog, QuestionsDialog
        from tui.screens.plan import PlanEditor

        if not (waiting := self.waiting_shown):
            return
        order: Order | None = None
        if waiting.kind == "consent":
            agreed = await self.app.push_screen_wait(Consent("Your consent", waiting.questions[0].text))
            order = None if agreed is None else Answer(("yes" if agreed else "no",))
        elif waiting.kind == "queries":
            order = await self.app.push_screen_wait(PrivateQueriesDialog(waiting))
        elif waiting.kind != "plan":
            order = await self.app.push_screen_wait(QuestionsDialog(waiting, self.answers))
        elif plan := self.edited or load_plan(self.app.db, self.run_id):
            self.edited, accepted = await self.app.push_screen_wait(PlanEditor(self.run, plan))
            order = ApprovePlan(self.edited) if accepted else None
        if order:
            await self.send(order)
            self.waiting_shown, self.answers, self.edited = None, [], None

    def action_report(self, statement: int | None = None) -> None:
        from tui.screens.report import ReportScreen

        self.app.push_screen(ReportScreen(self.watcher, statement))

    def on_sources_panel_opened(self, message: SourcesPanel.Opened) -> None:
        self.open_source(message.row)

    @background
    async def open_source(self, row: SourceRow) -> None:
        number = row.number
        if number is None and not row.skipped and (dossier := await self.dossier()):  # An audit has no rounds.
            number = next((n for n, source in dossier.sources.items() if source.page.url == row.url), None)
        if number is not None:
            self.action_evidence(number)
        else:
            pending = "" if row.skipped else "Its text can be read when this step ends."
            parts = {"Title": row.title, "Address": row.url, "Skipped": row.skipped, "Read": pending}
            self.app.push_screen(TextDialog("Source", parts))

    @background
    async def action_evidence(self, source: int | None = None) -> None:
        from tui.screens.evidence import EvidenceScreen

        if (dossier := await self.dossier()) and self.is_active:
            statement = await self.app.push_screen_wait(EvidenceScreen(dossier, self.watcher.report, source))
            if statement is not None:
                self.action_report(statement)
