"""Tells the user when a run ends or needs them, wherever they are looking."""

from collections.abc import Callable
from contextlib import suppress

from store.errors import NoSuchRun
from store.records.run import ACTIVE, Run, Status
from store.runs import find_run, runs_with_status
from tui.base import BaseApp

NEWS: dict[Status, str] = {
    "waiting_on_user": "A run needs you",
    "paused": "A run is paused",
    "done": "A report is ready",
    "needs_review": "A report needs review",
    "failed": "A run failed",
}


class RunNotifier:
    def __init__(self, app: BaseApp, tell_terminal: Callable[[int, str], None]) -> None:
        self.app, self.tell_terminal = app, tell_terminal
        self.open_runs: dict[str, Status] = {}
        self.title = ""

    def check(self) -> None:
        db = self.app.db
        now = {run.id: run.status for status in (*ACTIVE, "waiting_on_user") for run in runs_with_status(db, status)}
        before, self.open_runs = self.open_runs, now
        for run_id, status in before.items():
            if now.get(run_id) != status:
                with suppress(NoSuchRun):
                    self.announce(find_run(db, run_id))
        title = "(?) Footnote needs you" if "waiting_on_user" in now.values() else "Footnote"
        if title != self.title:
            self.title = title
            self.tell_terminal(2, title)

    def announce(self, run: Run) -> None:
        if not (news := NEWS.get(run.status)):
            return
        news = "A grid is filled" if run.kind == "grid" and run.status == "done" else news
        question = " ".join(run.brief.question.split())
        question = question if len(question) <= 80 else question[:79] + "…"
        watched = any(getattr(screen, "run_id", None) == run.id for screen in self.app.screen_stack)
        if not watched and not (run.kind == "ask" and run.status == "done"):
            severity = "information" if run.status == "done" else "warning"
            self.app.notify(question, title=news, severity=severity, timeout=10)  # type: ignore[arg-type]
        if not self.app.app_focus:
            self.app.bell()
            self.tell_terminal(9, f"{news}: {question}")
