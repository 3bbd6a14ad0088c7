"""A dialog of text to read, under headings."""

from collections.abc import Mapping

from textual.binding import Binding
from textual.content import Content

from tui.dialogs.base import Dialog
from tui.external import copy, edit_text
from tui.formatting import ACCENT, MUTED, line, lines
from tui.text import printable
from tui.widgets.lines import TextView
from tui.widgets.wrap import spread, wrap

Keys = list[tuple[str, str, str]]  # Each key, what it does, and its command's id.
Parts = Mapping[str, str | Content | Keys]  # By heading.


class PartsView(TextView):
    BINDINGS = [Binding("j", "scroll_down", show=False), Binding("k", "scroll_up", show=False)]

    def __init__(self, parts: Parts) -> None:
        super().__init__()
        self.parts = parts

    def lay_out(self, width: int) -> list[Content]:
        rows = []
        width -= 1  # Clear of the scroll bar.
        for heading, body in self.parts.items():
            rows += [Content(), line(heading, f"bold {ACCENT}")]
            if not isinstance(body, list):
                rows += wrap(lines(body) if isinstance(body, str) else body, width)
            else:
                for key, meaning, name in body:
                    first, *rest = wrap(line(meaning), width - len(name) - 2, Content.styled(f"{key:<5} ", "bold"))
                    rows += [spread(first, line(name, MUTED), width), *rest]
        self.styles.height = len(rows) - 1
        return rows[1:]


class TextDialog(Dialog[None]):
    BINDINGS = [
        Binding("escape,q,f1,question_mark", "dismiss", "close"),
        Binding("y", "copy", "copy"),
        Binding("ctrl+g", "editor", "open in editor"),
    ]

    def __init__(self, title: str, parts: Parts) -> None:
        self.parts = {heading: body for heading, body in parts.items() if body}
        super().__init__(title, PartsView(self.parts))

    @property
    def text(self) -> str:
        bodies = (
            "\n".join(map("  ".join, body)) if isinstance(body, list) else str(body) for body in self.parts.values()
        )
        return printable("\n\n".join(f"## {heading}\n{body}" for heading, body in zip(self.parts, bodies, strict=True)))

    def action_copy(self) -> None:
        copy(self.app, self.text, "the text")

    def action_editor(self) -> None:
        edit_text(self.app, self.text)
