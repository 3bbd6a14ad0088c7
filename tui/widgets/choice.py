"""One of a few values, chosen in place."""

from collections.abc import Sequence

from textual.binding import Binding
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget

from tui.formatting import ACCENT, MUTED, line
from tui.widgets.bars import clickable


class ChoiceField(Widget, can_focus=True):
    """Shows all the choices in a row. Left and right change the value."""

    ALLOW_SELECT = False
    BINDINGS = [Binding("left", "turn(-1)", show=False), Binding("right,space", "turn(1)", show=False)]

    class Changed(Message):
        pass

    def __init__(self, choices: Sequence[str], value: str, empty: str = "", *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.choices = list(choices) if value in choices else [*choices, value]
        self.value, self.empty = value, empty

    def on_mount(self) -> None:
        self.auto_links = False

    def label(self, choice: str) -> Content:
        if choice == self.value:
            return Content.assemble(("● ", ACCENT), line(choice or self.empty, "bold"))
        return line(f"○ {choice or self.empty}", MUTED)

    def rows(self, width: int) -> list[Content]:
        """Wraps the choices, and parts none from its sign."""
        rows: list[Content] = []
        for index, choice in enumerate(self.choices):
            label = clickable(self.label(choice), f"pick({index})")
            if rows and rows[-1].cell_length + 2 + label.cell_length <= width:
                rows[-1] = Content.assemble(rows[-1], "  ", label)
            else:
                rows.append(label)
        return rows

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.rows(width))

    def render(self) -> Content:
        return Content("\n").join(self.rows(self.size.width))

    def action_pick(self, index: int) -> None:
        self.value = self.choices[index % len(self.choices)]
        self.refresh()
        self.post_message(self.Changed())

    def action_turn(self, by: int) -> None:
        self.action_pick(self.choices.index(self.value) + by)
