"""The run screen."""

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from store.database import Database
from store.dossiers import load_plan
from store.errors import NoSuchRun
from store.records.orders import Answer, ApprovePlan, Order
from store.records.plan import Plan
from store.records.run import FINISHED, Run, Waiting
from tui.bindings import shown
from tui.panels.board import Board
from tui.panels.sources import SourcesPanel
from tui.panels.standing import banner, vitals
from tui.progress import SourceRow, replay_stops
from tui.screens.after import AFTER_KEYS, PageOfReport
from tui.screens.base import task
from tui.screens.dialogs import Consent
from tui.screens.of_run import RUN_KEYS
from tui.summary import MANY_SOURCES
from tui.watch import Watch
from tui.widgets.bars import KeyBar, TitleBar

POLL_SECONDS = 0.2


class RunScreen(PageOfReport[None]):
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
        *AFTER_KEYS,
        *RUN_KEYS,
        shown("view.back", "escape", "back", "back", "Go back; the run goes on"),
    ]

    def __init__(self, db: Database, run: Run) -> None:
        super().__init__(Watch(db, run))
        self.board = Board(self.seen)
        self.said = Content()
        self.asked: Waiting | None = None
        self.answers: list[str] = []
        self.edited: Plan | None = None
        self.report_shown = False  # It opens by itself once, when the run has finished.
        self.watched_work = False
        self.keys_for: object = None

    def compose(self) -> ComposeResult:
        yield TitleBar()
        yield Static(id="banner")
        yield self.board
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, self.poll)

    def on_screen_resume(self) -> None:
        self.draw()
        self.call_later(self.poll)

    def on_resize(self) -> None:
        self.draw()

    def poll(self) -> None:
        try:
            changed = self.seen.poll()
        except NoSuchRun:
            self.app.go_home()
            return
        if self.run.waiting != self.asked or self.run.status != "waiting_on_user":
            self.asked, self.answers, self.edited = None, [], None
        if self.run.status not in FINISHED and not self.run.rework:
            self.report_shown, self.watched_work = False, True
        if not self.is_active:
            return
        if changed:
            self.draw()
        if self.check_action("answer", ()) and not self.asked:
            self.action_answer()
        elif self.run.status in FINISHED and self.seen.report and not self.report_shown:
            self.report_shown = True
            if self.seen.replay is None and not self.board.words.has_focus:
                self.action_report()
            if self.watched_work and self.run.kind == "research" and self.seen.stats.reads >= MANY_SOURCES:
                self.app.notify("Press A to put more questions to these sources, or E to export them.")

    def draw(self) -> None:
        watch = self.seen
        self.query_one(TitleBar).name_screen(self.run.brief.question, vitals(watch, self.size.width))
        said = banner(watch)
        if not said.is_same(self.said):
            self.said = said
            self.query_one("#banner", Static).update(said)
        self.query_one("#banner").display = bool(said)
        self.board.draw()
        keys_for = (self.run.status, watch.version, watch.replay, len(watch.latest.ended_rounds))
        if keys_for != self.keys_for:
            self.keys_for = keys_for
            self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        watch = self.seen
        match action, parameters:
            case "answer", _:
                return self.run.status == "waiting_on_user" and self.run.waiting is not None
            case "report", _:
                return watch.report is not None
            case "evidence", _:
                return bool(watch.latest.ended_rounds or watch.report) and self.run.kind != "audit"
            case "replay", (-1,):
                return bool(watch.latest.ended_rounds) and watch.replay != 0
            case "replay", _:
                return watch.replay is not None
        return super().check_action(action, parameters)

    def action_replay(self, by: int) -> None:
        self.seen.step(by)
        self.draw()

    def action_back(self) -> None:
        if self.seen.replay is not None:
            self.action_replay(len(replay_stops(self.seen.history)))
        else:
            self.dismiss()

    def action_answer(self) -> None:
        self.asked = self.run.waiting
        self.attend()

    @task
    async def attend(self) -> None:
        from tui.screens.plan import PlanEditor
        from tui.screens.questions import PrivateQueries, Questions

        if not (waiting := self.asked):
            return
        order: Order | None = None
        if waiting.kind == "consent":
            agreed = await self.app.push_screen_wait(Consent("Your consent", waiting.questions[0].text))
            order = None if agreed is None else Answer(("yes" if agreed else "no",))
        elif waiting.kind == "queries":
            order = await self.app.push_screen_wait(PrivateQueries(waiting))
        elif waiting.kind != "plan":
            order = await self.app.push_screen_wait(Questions(waiting, self.answers))
        elif plan := self.edited or load_plan(self.app.db, self.run_id):
            self.edited, accepted = await self.app.push_screen_wait(PlanEditor(self.run, plan))
            order = ApprovePlan(self.edited) if accepted else None
        if order:
            await self.send(order)
            self.asked, self.answers, self.edited = None, [], None

    def action_report(self, statement: int | None = None) -> None:
        from tui.screens.report import ReportScreen

        self.app.push_screen(ReportScreen(self.seen, statement))

    def on_sources_panel_opened(self, message: SourcesPanel.Opened) -> None:
        self.open_source(message.row)

    @task
    async def open_source(self, row: SourceRow) -> None:
        from tui.screens.reader import Reader

        number = row.number
        if number is None and not row.skipped and (dossier := await self.dossier()):  # An audit has no rounds.
            number = next((n for n, source in dossier.sources.items() if source.page.url == row.url), None)
        if number is not None:
            self.action_evidence(number)
        else:
            pending = "" if row.skipped else "Its text can be read when this step ends."
            parts = {"Title": row.title, "Address": row.url, "Skipped": row.skipped, "Read": pending}
            self.app.push_screen(Reader("Source", parts))

    @task
    async def action_evidence(self, source: int | None = None) -> None:
        from tui.screens.evidence import EvidenceScreen

        if dossier := await self.dossier():
            statement = await self.app.push_screen_wait(EvidenceScreen(dossier, self.seen.report, source))
            if statement is not None:
                self.action_report(statement)
