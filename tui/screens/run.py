"""The run screen."""

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, Static

from store.database import Database
from store.dossiers import load_plan
from store.errors import NoSuchRun
from store.records.orders import ApprovePlan, Order
from store.records.plan import Plan
from store.records.run import Run, Waiting
from tui.bindings import hidden, shown
from tui.panels.base import Panel
from tui.panels.calls import CallsPanel
from tui.panels.draft import DraftPanel
from tui.panels.gates import GatesPanel
from tui.panels.log import LogPanel
from tui.panels.matrix import MatrixPanel
from tui.panels.plan import PlanPanel
from tui.panels.queries import QueriesPanel
from tui.panels.sources import SourcesPanel
from tui.panels.standing import banner, vitals
from tui.panels.state import StatePanel
from tui.progress import SourceRow, replay_stops
from tui.screens.after import AFTER_KEYS, PageOfReport
from tui.screens.base import Tiles, task
from tui.screens.of_run import FINISHED, RUN_KEYS
from tui.watch import Watch
from tui.widgets.bars import Bar, KeyBar, TitleBar, clickable
from tui.widgets.fields import LineField
from tui.words import ACCENT, MUTED

POLL_SECONDS = 0.2
LEFT: tuple[type[Panel], ...] = (PlanPanel, GatesPanel, LogPanel)
RIGHT: tuple[type[Panel], ...] = (QueriesPanel, SourcesPanel)
# In the order of their keys. On a wide screen, one in neither column takes the place of the right one.
PANELS: tuple[type[Panel], ...] = (
    PlanPanel,
    QueriesPanel,
    SourcesPanel,
    GatesPanel,
    LogPanel,
    DraftPanel,
    CallsPanel,
    StatePanel,
    MatrixPanel,
)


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
        hidden("view.filter", "slash", "filter", "filter sources", "Filter the sources by words"),
        hidden("view.zoom", "z", "zoom", "zoom", "Fill the screen with one panel, or undo that"),
        Binding("tab", "turn(1)", show=False),
        Binding("shift+tab", "turn(-1)", show=False),
        *(
            hidden(
                f"view.{panel.NAME.lower()}",
                str(n + 1),
                f"panel({n})",
                panel.NAME.lower(),
                f"Go to the {panel.NAME} panel",
            )
            for n, panel in enumerate(PANELS)
        ),
        shown("view.back", "escape", "back", "back", "Go back; the run goes on"),
    ]

    def __init__(self, db: Database, run: Run) -> None:
        super().__init__(Watch(db, run))
        self.panels = {kind: kind() for kind in PANELS}
        self.chosen: type[Panel] | None = None  # Until the user picks a panel, the screen follows the work.
        self.front: type[Panel] = PlanPanel
        self.zoomed = False
        self.words = LineField(placeholder="Filter by title, site, tier or reason", compact=True, id="filter")
        self.said = Content()
        self.asked: Waiting | None = None
        self.answers: list[str] = []
        self.edited: Plan | None = None
        self.report_shown = False  # It opens by itself once, when the run has finished.
        self.keys_for: object = None

    def compose(self) -> ComposeResult:
        for number, panel in enumerate(self.panels.values(), 1):
            panel.border_title = Content.assemble((f"{number} ", MUTED), panel.NAME)
        yield TitleBar()
        yield Static(id="banner")
        yield Bar(id="tabs")
        with Tiles(id="panels"):
            yield Tiles(*(self.panels[kind] for kind in LEFT), id="left")
            yield Tiles(*(panel for kind, panel in self.panels.items() if kind not in LEFT), id="right")
        yield self.words
        yield KeyBar()

    def on_mount(self) -> None:
        self.words.display = False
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
        if self.run.status not in FINISHED:
            self.report_shown = False
        if not self.is_active:
            return
        if changed:
            self.draw()
        if self.check_action("answer", ()) and not self.asked:
            self.action_answer()
        elif self.run.status in FINISHED and self.seen.report and not self.report_shown:
            self.report_shown = True
            if self.seen.replay is None and not self.words.has_focus:
                self.action_report()

    def draw(self) -> None:
        watch = self.seen
        self.query_one(TitleBar).name_screen(self.run.brief.question[:400], vitals(watch, self.size.width))
        said = banner(watch)
        if not said.is_same(self.said):
            self.said = said
            self.query_one("#banner", Static).update(said)
        self.query_one("#banner").display = bool(said)
        self.place_panels()
        for panel in self.panels.values():
            if panel.display:
                panel.show(watch)
        keys_for = (self.run.status, watch.version, watch.replay, len(watch.latest.ended_rounds))
        if keys_for != self.keys_for:
            self.keys_for = keys_for
            self.refresh_bindings()

    @property
    def kinds(self) -> list[type[Panel]]:
        return [kind for kind in PANELS if kind.applies(self.seen)]

    def busiest(self) -> type[Panel]:
        progress = self.seen.shown
        if self.run.kind != "research":
            return SourcesPanel if progress.sources else LogPanel
        if self.seen.live and progress.draft:
            return DraftPanel
        return QueriesPanel if self.run.status == "running" and progress.open_round else PlanPanel

    def place_panels(self) -> None:
        front = self.front = self.chosen or self.busiest()
        alone = self.zoomed or self.size.width < 110
        visible = (front,) if alone else (*LEFT, *(RIGHT if front in LEFT + RIGHT else (front,)))
        visible = tuple(kind for kind in visible if kind.applies(self.seen))
        self.set_class(alone, "-alone")
        for kind, panel in self.panels.items():
            panel.display = kind in visible
        self.query_one("#left").display = any(kind in LEFT for kind in visible)
        self.query_one("#right").display = any(kind not in LEFT for kind in visible)
        if not self.words.has_focus and self.focused is not self.panels[front]:
            self.set_focus(self.panels[front], scroll_visible=False)
        self.query_one("#tabs", Bar).show(
            Content(" " if len(self.kinds) > 8 and alone else "  ").join(map(self.tab, self.kinds))
        )

    def tab(self, kind: type[Panel]) -> Content:
        index = PANELS.index(kind)
        style = f"bold underline {ACCENT}" if kind is self.front else MUTED
        return clickable(Content.assemble((f"{index + 1} ", MUTED), (kind.NAME, style)), f"screen.panel({index})")

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if isinstance(event.widget, Panel):
            self.action_panel(PANELS.index(type(event.widget)))

    def on_key(self, event: events.Key) -> None:
        if event.key in ("up", "down", "pageup", "pagedown", "j", "k"):
            self.chosen = self.front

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
            case "panel", (int(index),):
                return PANELS[index].applies(watch)
        return super().check_action(action, parameters)

    def action_panel(self, index: int) -> None:
        self.chosen = PANELS[index]
        self.words.display = bool(self.words.value) and self.chosen is SourcesPanel
        self.draw()
        self.set_focus(self.panels[self.chosen], scroll_visible=False)

    def action_turn(self, by: int) -> None:
        kinds = self.kinds
        self.action_panel(PANELS.index(kinds[(kinds.index(self.front) + by) % len(kinds)]))

    def action_zoom(self) -> None:
        self.zoomed = not self.zoomed
        self.draw()

    def action_replay(self, by: int) -> None:
        self.seen.step(by)
        self.draw()

    def action_filter(self) -> None:
        self.action_panel(PANELS.index(SourcesPanel))
        self.words.display = True
        self.set_focus(self.words)

    def on_input_changed(self, message: Input.Changed) -> None:
        self.query_one(SourcesPanel).keep(message.value)

    def on_input_submitted(self) -> None:
        self.action_panel(PANELS.index(SourcesPanel))

    def action_back(self) -> None:
        if self.words.display:
            self.words.value = ""
            self.on_input_submitted()
        elif self.seen.replay is not None:
            self.action_replay(len(replay_stops(self.seen.history)))
        else:
            self.dismiss()

    def action_answer(self) -> None:
        self.asked = self.run.waiting
        self.attend()

    @task
    async def attend(self) -> None:
        from tui.screens.plan import PlanEditor
        from tui.screens.questions import Questions

        if not (waiting := self.asked):
            return
        order: Order | None = None
        if waiting.kind != "plan":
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
