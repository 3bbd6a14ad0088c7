"""Dialogs that ask for yes or no, or for one of a list."""

from collections.abc import Sequence
from typing import Any

from textual.app import App
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Button, OptionList

from tui.dialogs.base import Dialog, WrappedText
from tui.formatting import MUTED, lines

CHOICE_WIDTH = 70  # Columns of a dialog's list.


class Confirm(Dialog[bool]):
    AUTO_FOCUS = "#no"
    BINDINGS = [
        Binding("y", "dismiss(True)", "yes"),
        Binding("n,escape", "dismiss(False)", "no"),
        Binding("left,right", "app.focus_next", show=False),
    ]

    def __init__(self, title: str, text: str) -> None:
        buttons = Button("Yes (y)", id="yes", compact=True), Button("No (n)", id="no", compact=True)
        super().__init__(title, WrappedText(lines(text), 17), foot=Horizontal(*buttons, classes="buttons"))

    def on_button_pressed(self, message: Button.Pressed) -> None:
        self.dismiss(message.button.id == "yes")


class Consent(Confirm):
    """Asks for yes or no on behalf of a run. Esc gives no answer, so that the run goes on waiting."""

    BINDINGS = [Binding("escape", "dismiss(None)", "later")]


class Choose(Dialog[int | None]):
    """Shows a list, and gives the index of the choice."""

    BINDINGS = [Binding("enter", "choose", "choose", priority=True), Binding("escape", "dismiss(None)", "cancel")]

    def __init__(self, title: str, choices: Sequence[Content], about: str = "", first: int = 0) -> None:
        self.choices = OptionList(compact=True).add_options(choices)
        self.choices.highlighted = first
        super().__init__(title, self.choices, about=about)

    def action_choose(self) -> None:
        self.dismiss(self.choices.highlighted)

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        self.dismiss(message.option_index)


class ThemeChooser(Choose):
    """Lists the themes, and tries each on as the cursor reaches it."""

    def __init__(self, app: App[Any]) -> None:
        # The terminal's own sixteen colours have no shades for a cursor or a highlight.
        themes = [theme for theme in app.available_themes.values() if not theme.ansi]
        themes.sort(key=lambda theme: (not theme.name.startswith("footnote"), theme.name))
        self.names = [theme.name for theme in themes]
        rows = [Content.assemble(f"{theme.name:<24}", ("dark" if theme.dark else "light", MUTED)) for theme in themes]
        super().__init__("Theme", rows, first=self.names.index(app.theme) if app.theme in self.names else 0)

    def on_option_list_option_highlighted(self, message: OptionList.OptionHighlighted) -> None:
        self.app.theme = self.names[message.option_index]
