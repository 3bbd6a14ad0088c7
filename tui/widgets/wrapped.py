"""A dialog's text, broken into lines in any script."""

from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from tui.widgets.wrap import fit, wrap


class Wrapped(Widget):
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
