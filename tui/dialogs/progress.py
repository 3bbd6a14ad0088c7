"""The dialog that is shown while slow work goes on."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from textual.binding import Binding
from textual.widgets import Static

from tui.dialogs.base import Dialog
from tui.formatting import BUSY, clock, dotted, line
from tui.threads import AsyncWork, in_cancellable_thread

T = TypeVar("T")


class ProgressDialog(Dialog[None]):
    """Shows the time taken and the present activity. As a context, it stays open until the block ends."""

    BINDINGS = [Binding("escape", "cancel", "cancel")]

    def __init__(self, title: str, activity: Callable[[], str] = str) -> None:
        self.activity, self.started = activity, time.monotonic()
        self.state, self.stop = Static(), threading.Event()
        super().__init__(title, self.state)

    def __enter__(self) -> "ProgressDialog":
        self.app.push_screen(self)
        return self

    def __exit__(self, *_: object) -> None:
        if self.app.is_running:
            self.dismiss()

    async def run(self, work: AsyncWork[T]) -> T | None:
        """Gives the result of the work, or None if the user cancelled it."""
        return await in_cancellable_thread(self.app.db_path, work, self.stop)

    def on_mount(self) -> None:
        self.tick()
        self.set_interval(0.5, self.tick)

    def tick(self) -> None:
        activity = "Cancelling…" if self.stop.is_set() else self.activity()
        self.state.update(line(dotted(f"● {clock(time.monotonic() - self.started)}", activity), BUSY))

    def action_cancel(self) -> None:
        self.stop.set()
        self.tick()
