"""Scrolling text that styles only the lines on screen, so that its length does not slow a key press."""

from rich.segment import Segment
from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style


class LineView(ScrollView, can_focus=True):
    """A subclass says what each line is."""

    ALLOW_SELECT = False

    def line(self, y: int) -> Content:
        """The line at row `y` of the window."""
        raise NotImplementedError

    @property
    def width(self) -> int:
        return self.scrollable_content_region.width

    @property
    def height(self) -> int:
        return self.scrollable_content_region.height

    @property
    def top(self) -> int:
        return self.scroll_offset.y

    def set_length(self, lines: int) -> None:
        self.virtual_size = Size(0, lines)
        self.refresh()

    def jump(self, y: int) -> None:
        self.scroll_to(y=max(0, y), animate=False, immediate=True, force=True)

    def style_named(self, name: str | Style) -> Style:
        if name in ("cursor", "mark"):
            name = "reverse" if self.app.no_color else f"$foreground on ${name}-background"
        return name if isinstance(name, Style) else self.app.stylesheet.parse_style(name)

    def render_line(self, y: int) -> Strip:
        base = self.visual_style
        pieces = self.line(y).render(base, end="", parse_style=self.style_named)
        strip = Strip([Segment(text, style.rich_style) for text, style in pieces])
        return strip.adjust_cell_length(self.size.width, base.rich_style)


class Prose(LineView):
    """A subclass lays its text out for a width, and calls `reflow` when the text changes."""

    FOLLOWS = False  # Keep to the end until the user scrolls up.

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.lines: list[Content] = []
        self.laid_out_for = 0
        self.at_end = True

    def lay_out(self, width: int) -> list[Content]:
        raise NotImplementedError

    def reflow(self) -> None:
        self.laid_out_for = self.width
        if self.width > 0:
            self.lines = self.lay_out(self.width)
            self.set_length(len(self.lines))
            self.follow()

    def follow(self) -> None:
        if self.FOLLOWS and self.at_end:
            self.jump(len(self.lines))

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.at_end = new_value >= self.max_scroll_y

    def on_resize(self) -> None:
        if self.width != self.laid_out_for:
            self.reflow()
        self.follow()

    def line(self, y: int) -> Content:
        return self.lines[self.top + y] if self.top + y < len(self.lines) else Content()
