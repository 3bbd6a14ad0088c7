"""The line in which the user finds text in a report or a stored page."""

import re
from typing import Protocol

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from tui.base import BaseScreen
from tui.formatting import MUTED, WARN, dotted, line
from tui.widgets.fields import LineField


class Searchable(Protocol):
    def find(self, pattern: re.Pattern[str] | None) -> tuple[int, int]:
        """Marks the matches, and gives the index of the first from the present place on, and their number."""

    def go_to_match(self, index: int) -> None: ...


class FindBar(ModalScreen[None], BaseScreen[None]):
    """Finds text as it is typed, in any case. It lies over the key bar, and closing it leaves the view at the match."""

    BINDINGS = [
        Binding("enter,down", "step(1)", priority=True),
        Binding("up", "step(-1)"),
        Binding("escape", "close"),
    ]

    def __init__(self, view: Searchable, name: str) -> None:
        super().__init__()
        self.view, self.field, self.tally = view, LineField(placeholder=f"Find in the {name}", compact=True), Static()
        self.index = self.total = 0

    def compose(self) -> ComposeResult:
        yield Horizontal(self.field, self.tally)

    def on_input_changed(self, message: Input.Changed) -> None:
        words = r"\s+".join(map(re.escape, message.value.split()))
        self.index, self.total = self.view.find(re.compile(words, re.IGNORECASE) if words else None)
        self.action_step(0)

    def action_step(self, by: int) -> None:
        if self.total:
            self.index = (self.index + by) % self.total
            self.view.go_to_match(self.index)
        missing = bool(self.field.value.strip()) and not self.total
        place = self.total and f"{self.index + 1} of {self.total} · ↑↓ step"
        self.tally.update(line(dotted(missing and "not found", place, "esc close"), WARN if missing else MUTED))

    def action_close(self) -> None:
        self.view.find(None)
        self.dismiss()
