"""Where the user types."""

from textual import events
from textual.binding import Binding
from textual.widgets import Input, TextArea

from tui.outside import edit_text
from tui.text import printable


class LineField(Input):
    def on_paste(self, event: events.Paste) -> None:
        event.text = " ".join(printable(event.text).split())  # Input would keep the first line only.


class TextField(TextArea):
    """A paste keeps its lines. Enter is left to the screen, which binds it with priority."""

    BINDINGS = [
        Binding("ctrl+j,shift+enter", "new_line", "new line", show=False, tooltip="Start a new line", id="text.line"),
        Binding("ctrl+g", "editor", "editor", show=False, tooltip="Write this in $EDITOR", id="text.editor"),
    ]

    def __init__(self, text: str = "", *, placeholder: str = "", id: str | None = None) -> None:
        super().__init__(printable(text), placeholder=placeholder, id=id, compact=True, highlight_cursor_line=False)

    @property
    def value(self) -> str:
        return self.text

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    def on_paste(self, event: events.Paste) -> None:
        event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))

    def action_new_line(self) -> None:
        self.insert("\n")

    def action_editor(self) -> None:
        if (text := edit_text(self.app, self.text)) is not None:
            self.replace(printable(text).strip(), (0, 0), self.document.end)
