"""The box that every dialog is drawn in."""

from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widget import Widget

from tui.base import BaseScreen
from tui.formatting import line
from tui.widgets.bars import KeyBar
from tui.widgets.wrap import fit, wrap

T = TypeVar("T")


class WrappedText(Widget):
    """Text that is broken into lines in any script, and cut off after `most_lines`."""

    def __init__(self, text: Content, most_lines: int, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.text, self.most_lines = text, most_lines

    def show(self, text: Content) -> None:
        self.text = text
        self.refresh(layout=True)

    def rows(self, width: int) -> list[Content]:
        rows = []
        for part in self.text.split(allow_blank=True):
            rows += wrap(part[2:], width, "• ") if part.plain.startswith("• ") else wrap(part, width)
        if len(rows) > self.most_lines:
            rows[self.most_lines - 1 :] = [fit(rows[self.most_lines - 1] + "…", width)]
        return rows

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.rows(width))

    def render(self) -> Content:
        return Content("\n").join(self.rows(self.size.width))


class Dialog(ModalScreen[T], BaseScreen[T]):
    """A titled box with a few lines `about` it, its body, and a foot that is the key bar unless another is given."""

    def __init__(self, title: str, *body: Widget, about: str = "", foot: Widget | None = None) -> None:
        super().__init__()
        introduction = [WrappedText(line(about), 6, "about")] if about else []
        self.box = Vertical(*introduction, *body, foot or KeyBar(), classes="dialog")
        self.box.border_title = line(title)

    def compose(self) -> ComposeResult:
        yield self.box
