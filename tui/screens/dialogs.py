"""Small questions to the user."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Button, OptionList

from tui.screens.base import Dialog
from tui.widgets.bars import KeyBar
from tui.widgets.wrapped import Wrapped
from tui.words import line, lines


class Confirm(Dialog[bool]):
    AUTO_FOCUS = "#no"
    BINDINGS = [
        Binding("y", "dismiss(True)", "yes"),
        Binding("n,escape", "dismiss(False)", "no"),
        Binding("left,right", "app.focus_next", show=False),
    ]

    def __init__(self, title: str, text: str) -> None:
        super().__init__()
        self.heading, self.text = title, text

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = line(self.heading)
            yield Wrapped(lines(self.text), 17)
            with Horizontal(classes="buttons"):
                yield Button("Yes (y)", id="yes", compact=True)
                yield Button("No (n)", id="no", compact=True)

    def on_button_pressed(self, message: Button.Pressed) -> None:
        self.dismiss(message.button.id == "yes")


class Consent(Confirm):
    """Esc gives no answer, so that the run goes on waiting."""

    BINDINGS = [Binding("escape", "dismiss(None)", "later")]


class Choose(Dialog[int | None]):
    """Gives the index of the choice."""

    BINDINGS = [Binding("enter", "choose", "choose", priority=True), Binding("escape", "dismiss(None)", "cancel")]

    def __init__(self, title: str, choices: Sequence[Content], about: str = "", first: int = 0) -> None:
        super().__init__()
        self.heading, self.about = title, about
        self.choices = OptionList(compact=True).add_options(choices)
        self.choices.highlighted = first

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = line(self.heading)
            if self.about:
                yield Wrapped(line(self.about), 4, "about")
            yield self.choices
            yield KeyBar()

    def action_choose(self) -> None:
        self.choices.action_select()

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        self.dismiss(message.option_index)
