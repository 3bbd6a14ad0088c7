"""Selecting a passage in a stored page, and adding it or an answer to a report."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen

from engine.errors import BadInput
from store.records.evidence import Quote
from store.records.report import Statement
from store.records.run import Run
from store.runs import find_run, finished_research
from tui.base import BaseApp, BaseScreen
from tui.dialogs.choices import CHOICE_WIDTH, Choose
from tui.dialogs.progress import ProgressDialog
from tui.external import copy
from tui.formatting import LONGEST_LINE, line, short_path
from tui.text import printable
from tui.widgets.bars import KeyBar
from tui.widgets.page import PageView

if TYPE_CHECKING:
    from engine.api.reports import ChosenPassage

REPORTS_OFFERED = 30
Span = tuple[int, int]


class SelectBar(ModalScreen[Span | None], BaseScreen[Span | None]):
    """Selects whole sentences, items or rows of the stored page. Up and down move, and with Shift they select more."""

    BINDINGS = [
        Binding("down,j", "move(1)", "move", key_display="↑↓"),
        Binding("up,k", "move(-1)", show=False),
        Binding("enter", "accept", "add to the report"),
        Binding("shift+down,J", "move(1, True)", "select more", key_display="shift+↑↓"),
        Binding("shift+up,K", "move(-1, True)", show=False),
        Binding("pagedown", "move(10)", show=False),
        Binding("pageup", "move(-10)", show=False),
        Binding("escape", "dismiss(None)", "cancel"),
        Binding("y", "copy", "copy"),
    ]

    def __init__(self, view: PageView, passages: Sequence[Span]) -> None:
        super().__init__()
        self.view, self.passages = view, passages
        self.anchor_at = self.at = min(bisect_right(passages, view.place, key=lambda each: each[1]), len(passages) - 1)

    def compose(self) -> ComposeResult:
        yield KeyBar()

    def on_mount(self) -> None:
        self.action_move(0)

    @property
    def span(self) -> Span:
        return self.passages[min(self.at, self.anchor_at)][0], self.passages[max(self.at, self.anchor_at)][1]

    def action_move(self, by: int, extend: bool = False) -> None:
        self.at = max(0, min(self.at + by, len(self.passages) - 1))
        self.anchor_at = self.anchor_at if extend else self.at
        self.view.quote = Quote(0, *self.span, "")
        self.view.centre(*self.passages[self.at])

    def action_accept(self) -> None:
        self.dismiss(self.span)

    def action_copy(self) -> None:
        copy(self.app, printable(self.view.text[slice(*self.span)]), "the passage")


async def add_to_report(
    app: BaseApp, addition: "ChosenPassage | Run", run: Run | None, after: Statement | None = None
) -> None:
    """Adds to the run's report, or to the one that it is an answer about. With neither, it asks which report."""
    from engine.api import reports

    if run and run.kind != "research":
        run, after = find_run(app.db, run.parent) if run.parent else None, None
    if target := run or await choose_report(app):
        with ProgressDialog("Adding it to the report") as progress:
            report = await progress.run(lambda db: reports.add_to_report(db, target, addition, after))
        if report:
            app.notify(f"Added, and saved as {short_path(report.path)}", timeout=4)


async def choose_report(app: BaseApp) -> Run | None:
    if not (runs := finished_research(app.db, REPORTS_OFFERED)):
        raise BadInput("There is no report to add it to. Press Ctrl+N to research a question first.")
    choices = [line(run.brief.question[:LONGEST_LINE]).truncate(CHOICE_WIDTH, ellipsis=True) for run in runs]
    choice = await app.push_screen_wait(Choose("Add it to which report?", choices))
    return None if choice is None else runs[choice]
