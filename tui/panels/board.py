"""The panels of a run: side by side where there is room, and as tabs where there is not."""

from functools import cache

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input

from tui.base import WIDE
from tui.bindings import hidden
from tui.formatting import ACCENT, MUTED
from tui.panels.base import Panel
from tui.panels.calls import CallsPanel
from tui.panels.draft import DraftPanel
from tui.panels.gates import GatesPanel
from tui.panels.log import LogPanel
from tui.panels.matrix import MatrixPanel
from tui.panels.plan import PlanPanel
from tui.panels.queries import QueriesPanel
from tui.panels.sources import SourcesPanel
from tui.panels.state import StatePanel
from tui.watcher import RunWatcher
from tui.widgets.bars import Bar, clickable
from tui.widgets.fields import LineField
from tui.widgets.lines import Tiles

Kind = type[Panel]
LEFT: tuple[Kind, ...] = (PlanPanel, GatesPanel, LogPanel)
RIGHT: tuple[Kind, ...] = (QueriesPanel, SourcesPanel)
# In the order of their keys. On a wide screen, one in neither column takes the place of the right one.
PANELS: tuple[Kind, ...] = (
    PlanPanel, QueriesPanel, SourcesPanel, GatesPanel, LogPanel, DraftPanel, CallsPanel, StatePanel, MatrixPanel,
)  # fmt: skip


@cache
def tab(kind: Kind, in_front: bool) -> Content:
    index, style = PANELS.index(kind), f"bold underline {ACCENT}" if in_front else MUTED
    return clickable(Content.assemble((f"{index + 1} ", MUTED), (kind.NAME, style)), f"screen.panel({index})")


class PanelBoard(Tiles):
    BINDINGS = [
        hidden("view.filter", "slash", "filter", "filter sources", "Filter the sources by words"),
        hidden("view.zoom", "z", "zoom", "zoom", "Fill the screen with one panel, or undo that"),
        Binding("tab", "turn(1)", show=False),
        Binding("shift+tab", "turn(-1)", show=False),
        Binding("escape", "unfilter", "show all"),
        *(
            hidden(f"view.{name.lower()}", str(n + 1), f"panel({n})", name.lower(), f"Go to the {name} panel")
            for n, name in enumerate(panel.NAME for panel in PANELS)
        ),
    ]

    def __init__(self, watcher: RunWatcher) -> None:
        super().__init__()
        self.watcher = watcher
        self.sources = SourcesPanel()
        self.panels = {kind: self.sources if kind is SourcesPanel else kind() for kind in PANELS}
        self.left = Tiles(*(self.panels[kind] for kind in LEFT), id="left")
        self.right = Tiles(*(panel for kind, panel in self.panels.items() if kind not in LEFT), id="right")
        self.tabs = Bar()
        self.filter = LineField(placeholder="Filter by title, site, tier or reason", compact=True, id="filter")
        self.filter.display = False
        self.chosen: Kind | None = None  # Until the user picks a panel, the board follows the work.
        self.front: Kind = PlanPanel
        self.zoomed = False

    def compose(self) -> ComposeResult:
        for number, panel in enumerate(self.panels.values(), 1):
            panel.border_title = Content.assemble((f"{number} ", MUTED), panel.NAME)
        yield self.tabs
        yield Tiles(self.left, self.right, id="panels")
        yield self.filter

    @property
    def kinds(self) -> list[Kind]:
        return [kind for kind in PANELS if kind.applies(self.watcher)]

    def default_panel(self) -> Kind:
        run, progress = self.watcher.run, self.watcher.displayed
        if run.kind != "research":
            return SourcesPanel if progress.sources else LogPanel
        if self.watcher.live and progress.draft:
            return DraftPanel
        return QueriesPanel if run.status == "running" and progress.open_round else PlanPanel

    def draw(self, *, news: bool = True) -> None:
        """Shows the panels that fit. Without `news`, those that are already in view are not filled again."""
        kinds, narrow = self.kinds, self.app.size.width < WIDE
        front = self.front = self.chosen if self.chosen and self.chosen in kinds else self.default_panel()
        alone = self.zoomed or narrow
        wanted = (front,) if alone else (*LEFT, *(RIGHT if front in LEFT + RIGHT else (front,)))
        visible = [kind for kind in wanted if kind in kinds]
        self.set_class(alone, "-alone")
        self.left.display = any(kind in LEFT for kind in visible)
        self.right.display = any(kind not in LEFT for kind in visible)
        for kind, panel in self.panels.items():
            was_in_view, panel.display = panel.display, kind in visible
            if panel.display and (news or not was_in_view):
                panel.show(self.watcher)
        if self.screen.focused is not self.filter:
            self.screen.set_focus(self.panels[front], scroll_visible=False)
        self.tabs.show(
            Content(" " if narrow and kinds == list(PANELS) else "  ").join(tab(kind, kind is front) for kind in kinds)
        )

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if isinstance(event.widget, Panel):
            self.action_panel(PANELS.index(type(event.widget)))

    def on_key(self, event: events.Key) -> None:
        if event.key in ("up", "down", "pageup", "pagedown", "j", "k"):
            self.chosen = self.front

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action, parameters:
            case "panel", (int(index),):
                return PANELS[index].applies(self.watcher)
            case "unfilter", _:
                return self.filter.display
        return True

    def action_panel(self, index: int) -> None:
        self.chosen = PANELS[index]
        self.filter.display = bool(self.filter.value) and self.chosen is SourcesPanel
        self.draw(news=False)
        self.screen.set_focus(self.panels[self.chosen], scroll_visible=False)

    def action_turn(self, by: int) -> None:
        kinds = self.kinds
        self.action_panel(PANELS.index(kinds[(kinds.index(self.front) + by) % len(kinds)]))

    def action_zoom(self) -> None:
        self.zoomed = not self.zoomed
        self.draw()

    def action_filter(self) -> None:
        self.action_panel(PANELS.index(SourcesPanel))
        self.filter.display = True
        self.screen.set_focus(self.filter)

    def action_unfilter(self) -> None:
        self.filter.value = ""
        self.on_input_submitted()

    def on_input_changed(self, message: Input.Changed) -> None:
        self.sources.filter_by(message.value)

    def on_input_submitted(self) -> None:
        self.action_panel(PANELS.index(SourcesPanel))
