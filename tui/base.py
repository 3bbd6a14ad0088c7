"""What every screen can rely on: the app's database and saved state, and a safe way to close."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from textual.app import App
from textual.await_complete import AwaitComplete
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget

from engine.errors import BadInput
from engine.settings.file import replace_file
from engine.settings.folders import data_folder
from store.database import Database, database_file
from store.records.base import to_json
from store.records.brief import Brief
from store.records.run import Run
from tui.threads import in_thread

T = TypeVar("T")
WIDE = 110  # Columns from which panels stand side by side.
STATE_FILE = "app.json"


class SavedState(msgspec.Struct):
    """What the app keeps from one start to the next."""

    theme: str = ""
    draft: Brief = Brief("")  # The question screen, as it was left.
    interview: bool = False
    files_only: bool = False


class BaseApp(App[None]):
    """The part of the app that screens use. `tui.app` adds the screens, so that none of them imports it."""

    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]

    def __init__(self, db: Database) -> None:
        super().__init__()
        self.db = db  # For reading, on the app's own thread. Anything that writes or waits uses `in_thread`.
        self.db_path = database_file(db)
        self.saved = SavedState()
        with suppress(OSError, msgspec.DecodeError):
            self.saved = msgspec.json.decode((data_folder() / STATE_FILE).read_bytes(), type=SavedState)
        self.last_written = to_json(self.saved)

    def save_state(self) -> None:
        """Writes the state if it has changed, so that an idle app leaves another's draft alone."""
        if (state := to_json(self.saved)) != self.last_written:
            self.last_written = state
            with suppress(BadInput):  # A full disk must not close the app.
                replace_file(data_folder() / STATE_FILE, state)

    async def in_thread(self, work: Callable[[Database], T]) -> T:
        return await in_thread(self.db_path, work)

    def close_above(self, screen: Screen[Any]) -> None:
        while self.screen is not screen:
            self.pop_screen()

    def go_home(self) -> None:
        self.close_above(self.screen_stack[0])

    def show_started(self, run: Run, awaited: bool) -> None:
        """Opens a run that took a moment to start, unless the user has turned to something else meanwhile."""
        if awaited:
            self.go_home()
            self.open_run(run)
        else:
            self.notify("The run has started. Ctrl+R lists it.")

    def open_run(self, run: Run) -> None:
        raise NotImplementedError

    def open_answer(self, run: Run) -> None:
        """Opens an answer beside its quotes, with no run screen beneath."""
        raise NotImplementedError


class BaseScreen(Screen[T]):
    """A screen whose docstring is its help, and whose bindings that have an id are its commands.

    It keeps its widgets as attributes. A query for one fails if the screen is closed while it is still opening.
    """

    app: BaseApp
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)  # The two widgets concerned repaint themselves.

    @property
    def is_current(self) -> bool:
        """Whether it can be seen. Textual would also keep drawing the screen that lies under an opaque one."""
        return super().is_current and (self.is_active or self.app.screen.is_modal)

    def dismiss(self, result: T | None = None) -> AwaitComplete:
        """Closes this screen and any that is over it. Textual would close whichever is on top, even a second time."""
        if self not in self.app.screen_stack:
            return AwaitComplete()
        self.app.close_above(self)
        return super().dismiss(result)
