"""The app: which screen is shown, and what goes on behind all of them."""

import asyncio
import math
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from textual import events
from textual.driver import Driver
from textual.filter import LineFilter
from textual.notifications import SeverityLevel

from store.collections import find_collection, run_or_collection
from store.database import Database
from store.records.run import Run
from tui.base import BaseApp
from tui.bindings import hidden, load_keymap, shown
from tui.dialogs.text import TextDialog
from tui.notifier import RunNotifier
from tui.palette import ScreenCommands, help_parts
from tui.screens.ask import AskScreen
from tui.text import printable
from tui.themes import THEMES
from tui.threads import EXPECTED_ERRORS, background
from tui.typing_ahead import TypeAhead

POLL_SECONDS = 1.0
SECOND_PRESS_SECONDS = 3


class Footnote(BaseApp):
    TITLE = "Footnote"
    CSS_PATH = Path(__file__).parent.parent / "assets" / "styles" / "app.tcss"
    COMMANDS = {ScreenCommands}
    BINDINGS = [
        hidden("app.new", "ctrl+n", "new_question", "new question", "Ask something else"),
        hidden("app.history", "ctrl+r", "history", "history", "Search all runs"),
        hidden("app.settings", "f3", "settings", "settings", "Set and test models, search and keys"),
        hidden("app.collections", "f5", "collections", "collections", "Ask and compare your own documents"),
        hidden("app.ask", "f9", "ask_library", "ask all runs", "Ask a question of every stored source"),
        hidden("app.audit", "ctrl+t", "audit", "audit a file", "Check anyone's report against what it cites"),
        hidden("app.demo", "f4", "demo", "demo", "A real run that needs no key or network"),
        hidden("app.theme", "f8", "choose_theme", "theme", "Choose light or dark colours"),
        shown("app.commands", "ctrl+p", "command_palette", "commands", "Find a command by name", priority=True),
        shown("app.help", "f1,question_mark", "help", "help", "Explain this screen and list its keys"),
        hidden("app.quit", "ctrl+q", "quit", "quit", "Close the app; runs go on", priority=True),
    ]

    def __init__(self, db: Database, run_id: str | None = None) -> None:
        super().__init__(db)
        self.first_run = run_id
        self.interrupted_at = -math.inf
        self.terminal: Driver | None = None
        self.notifier = RunNotifier(self, self.tell_terminal)
        self.type_ahead = TypeAhead(self)
        self.animation_level = "none"
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = self.saved.theme if self.saved.theme in self.available_themes else THEMES[0].name

    def get_default_screen(self) -> AskScreen:
        self.home = AskScreen()
        return self.home

    def get_driver_class(self) -> type[Driver]:
        """Gives Textual's own driver, made to hand itself over so that `tell_terminal` can write between frames."""
        app = self

        class SharedDriver(super().get_driver_class()):  # type: ignore[misc]
            def start_application_mode(self) -> None:
                super().start_application_mode()
                app.terminal = self

        return SharedDriver

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return {"cursor-background": "#808080 30%", "mark-background": "#e0b040 35%"}

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Leaves out the conversion of ANSI colours, which nothing here uses and which costs a tenth of each frame."""
        return super().get_line_filters() if self.no_color else ()

    def on_mount(self) -> None:
        self.run_worker(self.type_ahead.feed())
        try:
            self.set_keymap(load_keymap())
        except EXPECTED_ERRORS as error:
            self.notify(str(error), severity="error")
        if isinstance(first := self.first_run and run_or_collection(self.db, self.first_run), Run):
            self.open_run(first)
        elif first:
            from tui.screens.conversation import ConversationScreen

            self.push_screen(ConversationScreen(first))
        self.call_after_refresh(self.poll_runs)

    async def on_event(self, event: events.Event) -> None:
        typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if typed and event is not self.type_ahead.current:
            self.type_ahead.waiting.put_nowait(event)
        else:
            await super().on_event(event)

    def on_unmount(self) -> None:
        self.save_state()

    @background
    async def poll_runs(self) -> None:
        """Announces runs that have changed, and starts those that are queued, for as long as the app is open."""

        def start_queued(db: Database) -> None:
            from engine.api.runs import note_open_app, start_queued_runs

            note_open_app(db)
            start_queued_runs(db)

        while True:
            with suppress(*EXPECTED_ERRORS):  # A busy database or a full disk may pass, and a run's own screen says so.
                self.notifier.check()
                self.save_state()
                await self.in_thread(start_queued)
            await asyncio.sleep(POLL_SECONDS)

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
        """Sends an OSC code: 2 sets the window's title, and 9 asks for a desktop notification."""
        if self.terminal:
            self.terminal.write(f"\x1b]{code};{' '.join(printable(text).split())}\x07")

    def open_run(self, run: Run) -> None:
        from tui.screens.run import RunScreen

        if run.kind == "grid":
            from tui.screens.grid import GridScreen

            self.push_screen(GridScreen(find_collection(self.db, run.collection)))
        else:
            self.push_screen(RunScreen(self.db, run))

    def open_answer(self, run: Run) -> None:
        from tui.screens.report import ReportScreen
        from tui.watcher import RunWatcher

        self.push_screen(ReportScreen(RunWatcher(self.db, run), alone=True))

    def check_action(self, action: str, parameters: tuple[Any, ...]) -> bool:
        if action in ("new_question", "history", "settings", "demo", "ask_library", "audit", "collections"):
            return not self.screen.is_modal
        return True

    def action_new_question(self) -> None:
        self.go_home()
        self.screen.set_focus(self.home.question)

    def action_history(self) -> None:
        from tui.screens.history import HistoryScreen

        self.go_home()
        self.push_screen(HistoryScreen())

    def action_collections(self) -> None:
        from tui.screens.collections import CollectionsScreen

        self.go_home()
        self.push_screen(CollectionsScreen())

    def action_settings(self) -> None:
        from tui.screens.settings import SettingsScreen

        if not isinstance(self.screen, SettingsScreen):
            self.push_screen(SettingsScreen())

    def action_ask_library(self) -> None:
        from tui.screens.conversation import ConversationScreen

        self.go_home()
        self.push_screen(ConversationScreen(None))

    @background
    async def action_audit(self) -> None:
        from tui.dialogs.paths import audit_form
        from tui.launching import start_audit

        if run := await self.push_screen_wait(
            audit_form(lambda path: self.in_thread(lambda db: start_audit(db, path)))
        ):
            self.go_home()
            self.open_run(run)

    @background
    async def action_demo(self) -> None:
        from tui.launching import start_demo

        screen = self.screen
        self.show_started(await self.in_thread(start_demo), screen is self.screen)

    @background
    async def action_choose_theme(self) -> None:
        from tui.dialogs.choices import ThemeChooser

        before = self.theme
        if await self.push_screen_wait(ThemeChooser(self)) is None:
            self.theme = before
        self.saved.theme = self.theme

    def action_help_quit(self) -> None:
        """Quits at a second Ctrl+C, since some terminals keep Ctrl+Q for themselves."""
        if time.monotonic() - self.interrupted_at < SECOND_PRESS_SECONDS:
            self.exit()
        self.interrupted_at = time.monotonic()
        self.notify("Press Ctrl+C again to quit. Runs go on.", timeout=SECOND_PRESS_SECONDS)

    def action_help(self) -> None:
        self.push_screen(TextDialog("Help", help_parts(self.screen)))
