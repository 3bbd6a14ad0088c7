"""The app: which screen is shown, and what goes on behind all of them."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any, TypeVar

from textual import events
from textual.app import App
from textual.css.query import NoMatches
from textual.filter import LineFilter
from textual.notifications import SeverityLevel
from textual.screen import ModalScreen, Screen

from store.database import Database, database_file
from store.records.run import Run
from store.runs import find_run
from tui.attention import Attention
from tui.bindings import hidden, load_keymap, shown
from tui.memory import load_memory, save_memory
from tui.palette import ScreenCommands, help_parts
from tui.screens.ask import AskScreen
from tui.screens.base import EXPECTED, task
from tui.text import printable
from tui.themes import THEMES
from tui.threads import in_thread
from tui.typing_ahead import TypeAhead

T = TypeVar("T")
TEND_SECONDS = 1.0
SECOND_PRESS_SECONDS = 3


class Footnote(App[None]):
    TITLE = "Footnote"
    CSS_PATH = Path(__file__).parent.parent / "assets" / "styles" / "app.tcss"
    COMMANDS = {ScreenCommands}
    BINDINGS = [
        hidden("app.new", "ctrl+n", "new_question", "new question", "Ask something else"),
        hidden("app.history", "ctrl+r", "history", "history", "Search all runs"),
        hidden("app.settings", "f3", "settings", "settings", "Set and test models, search and keys"),
        hidden("app.ask", "f9", "ask_library", "ask all runs", "Ask a question of every stored source"),
        hidden("app.audit", "ctrl+t", "audit", "audit a file", "Check anyone's report against what it cites"),
        hidden("app.demo", "f4", "demo", "demo", "A real run that needs no key or network"),
        hidden("app.theme", "f8", "choose_theme", "theme", "Choose light or dark colours"),
        shown("app.commands", "ctrl+p", "command_palette", "commands", "Find a command by name", priority=True),
        shown("app.help", "f1,question_mark", "help", "help", "Explain this screen and list its keys"),
        hidden("app.quit", "ctrl+q", "quit", "quit", "Close the app; runs go on", priority=True),
    ]

    def __init__(self, db: Database, run_id: str | None = None) -> None:
        super().__init__()
        self.db = db  # For reading, on the app's own thread. Anything that writes or waits uses `in_thread`.
        self.db_path = database_file(db)
        self.first_run = run_id
        self.memory = load_memory()
        self.remembered = copy(self.memory)
        self.interrupted_at = -math.inf
        self.attention = Attention(self)
        self.type_ahead = TypeAhead(self)
        self.animation_level = "none"
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = self.memory.theme if self.memory.theme in self.available_themes else THEMES[0].name

    def get_default_screen(self) -> AskScreen:
        return AskScreen()

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return {"cursor-background": "#808080 30%", "mark-background": "#e0b040 35%"}

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Nothing here is in ANSI colours, and converting them costs a tenth of each frame."""
        return super().get_line_filters() if self.no_color else ()

    def on_mount(self) -> None:
        self.run_worker(self.type_ahead.feed())
        try:
            self.set_keymap(load_keymap())
        except EXPECTED as error:
            self.notify(str(error), severity="error")
        if self.first_run:
            self.open_run(find_run(self.db, self.first_run))
        self.call_after_refresh(self.tend)

    async def on_event(self, event: events.Event) -> None:
        typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if typed and event is not self.type_ahead.current:
            self.type_ahead.waiting.put_nowait(event)
        else:
            await super().on_event(event)

    def on_unmount(self) -> None:
        self.remember()

    def remember(self) -> None:
        """Only a change is written, so that an idle app leaves another's draft alone."""
        if self.memory != self.remembered:
            self.remembered = copy(self.memory)
            save_memory(self.memory)

    async def in_thread(self, work: Callable[[Database], T]) -> T:
        return await in_thread(self.db_path, work)

    @task
    async def tend(self) -> None:
        def tend_jobs(db: Database) -> None:
            from engine.api.runs import note_open_app, start_queued_runs

            note_open_app(db)
            start_queued_runs(db)

        while True:
            with suppress(*EXPECTED):  # A busy database or a full disk may pass, and a run's own screen says so.
                self.attention.look()
                self.remember()
                await self.in_thread(tend_jobs)
            await asyncio.sleep(TEND_SECONDS)

    @property
    def _background_screens(self) -> list[Screen[Any]]:
        """Textual keeps the screen beneath drawn even under an opaque one, and repaints both for it."""
        see_through = any(isinstance(top, ModalScreen) for top in self.screen_stack[-1:])
        return super()._background_screens if see_through else []

    def _handle_exception(self, error: Exception) -> None:
        """A screen that opens just as the app closes has lost its widgets, which is no fault."""
        if not (isinstance(error, NoMatches) and (self._exit or not self.is_running)):
            super()._handle_exception(error)

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        super().notify(printable(message), title=printable(title), severity=severity, timeout=timeout, markup=False)

    def tell_terminal(self, code: int, text: str) -> None:
        """2 sets the window's title, and 9 asks for a desktop notification."""
        if self._driver:
            self._driver.write(f"\x1b]{code};{' '.join(printable(text).split())}\x07")

    def go_home(self) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()

    def open_run(self, run: Run) -> None:
        from tui.screens.run import RunScreen

        self.push_screen(RunScreen(self.db, run))

    def check_action(self, action: str, parameters: tuple[Any, ...]) -> bool:
        if action in ("new_question", "history", "settings", "demo", "ask_library", "audit"):
            return not isinstance(self.screen, ModalScreen)
        return True

    def action_new_question(self) -> None:
        self.go_home()

    def action_history(self) -> None:
        from tui.screens.history import HistoryScreen

        self.go_home()
        self.push_screen(HistoryScreen())

    def action_settings(self) -> None:
        from tui.screens.settings import SettingsScreen

        if not isinstance(self.screen, SettingsScreen):
            self.push_screen(SettingsScreen())

    def action_ask_library(self) -> None:
        from tui.screens.conversation import Conversation

        self.go_home()
        self.push_screen(Conversation(None))

    @task
    async def action_audit(self) -> None:
        from tui.screens.paths import audit_form
        from tui.starting import start_audit

        if run := await self.push_screen_wait(
            audit_form(lambda path: self.in_thread(lambda db: start_audit(db, path)))
        ):
            self.go_home()
            self.open_run(run)

    @task
    async def action_demo(self) -> None:
        from tui.starting import start_demo

        run = await self.in_thread(start_demo)
        self.go_home()
        self.open_run(run)

    @task
    async def action_choose_theme(self) -> None:
        from tui.screens.themes import ThemeChooser

        before = self.theme
        if await self.push_screen_wait(ThemeChooser(self)) is None:
            self.theme = before
        self.memory.theme = self.theme

    def action_help_quit(self) -> None:
        """Ctrl+C. Some terminals keep Ctrl+Q for themselves."""
        if time.monotonic() - self.interrupted_at < SECOND_PRESS_SECONDS:
            self.exit()
        self.interrupted_at = time.monotonic()
        self.notify("Press Ctrl+C again to quit. Runs go on.", timeout=SECOND_PRESS_SECONDS)

    def action_help(self) -> None:
        from tui.screens.reader import Reader

        self.push_screen(Reader("Help", help_parts(self.screen)))
