"""The fields that the user types in."""

from textual import events
from textual.actions import SkipAction
from textual.widgets import Input, TextArea

from tui.bindings import hidden
from tui.external import edit_text
from tui.text import printable


class LineField(Input):
    @property
    def before_cursor(self) -> str:
        return self.value[: self.cursor_position]

    def on_paste(self, event: events.Paste) -> None:
        event.text = " ".join(printable(event.text).split())  # Input would keep the first line only.


class TextField(TextArea):
    """A field of several lines, which a paste keeps. Enter is left to the screen, which binds it with priority."""

    BINDINGS = [
        hidden("text.line", "ctrl+j,shift+enter", "new_line", "new line", "Start a new line"),
        hidden("text.editor", "ctrl+g", "editor", "editor", "Write this in $EDITOR"),
    ]

    def __init__(self, text: str = "", *, placeholder: str = "", id: str | None = None) -> None:
        super().__init__(printable(text), placeholder=placeholder, id=id, compact=True, highlight_cursor_line=False)

    @property
    def value(self) -> str:
        return self.text

    @property
    def before_cursor(self) -> str:
        row, column = self.cursor_location
        return self.document.get_line(row)[:column]

    def insert_text_at_cursor(self, text: str) -> None:
        self.insert(text)

    def set_text(self, text: str) -> None:
        """Replaces all the text, in a way that can be undone."""
        self.replace(printable(text), (0, 0), self.document.end, maintain_selection_offset=False)

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    def on_paste(self, event: events.Paste) -> None:
        event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))

    def action_cursor_up(self, select: bool = False) -> None:
        if not select and self.navigator.is_first_wrapped_line(self.cursor_location):
            raise SkipAction  # On to the field above.
        super().action_cursor_up(select)

    def action_cursor_down(self, select: bool = False) -> None:
        if not select and self.navigator.is_last_wrapped_line(self.cursor_location):
            raise SkipAction
        super().action_cursor_down(select)

    def action_new_line(self) -> None:
        self.insert("\n")

    def action_editor(self) -> None:
        if (text := edit_text(self.app, self.text)) is not None:
            self.set_text(text.strip())
