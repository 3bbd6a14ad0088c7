"""Waiting for slow work, which Esc calls off."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import Static

from store.database import Database
from tui.screens.base import Dialog
from tui.threads import in_own_loop
from tui.widgets.bars import KeyBar
from tui.words import BUSY, clock, dotted, line

if TYPE_CHECKING:
    from tui.app import Footnote

T = TypeVar("T")


class Working(Dialog[None]):
    BINDINGS = [Binding("escape", "call_off", "cancel")]

    def __init__(self, title: str, work: "asyncio.Future[Any]", doing: Callable[[], str]) -> None:
        super().__init__()
        self.heading, self.work, self.doing = title, work, doing
        self.started = time.monotonic()
        self.state = Static()

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = line(self.heading)
            yield self.state
            yield KeyBar()

    def on_mount(self) -> None:
        self.tick()
        self.set_interval(0.5, self.tick)

    def tick(self) -> None:
        self.state.update(line(dotted(f"● {clock(time.monotonic() - self.started)}", self.doing()), BUSY))

    def action_call_off(self) -> None:
        self.work.cancel()


async def wait_for(
    app: "Footnote", title: str, work: Callable[[Database], Coroutine[Any, Any, T]], doing: Callable[[], str] = str
) -> T | None:
    """None if the user called it off."""
    working = asyncio.ensure_future(in_own_loop(app.db_path, work))
    dialog = Working(title, working, doing)
    try:
        await app.push_screen(dialog)
        await asyncio.wait([working])
    finally:
        working.cancel()
    while dialog in app.screen_stack:  # The palette may have been opened over it.
        app.pop_screen()
    return None if working.cancelled() else working.result()
