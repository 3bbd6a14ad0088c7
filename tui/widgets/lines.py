"""Scrolling text that repaints only the lines that changed, so that a busy run does not slow a key press."""

from collections.abc import Callable, Hashable

from rich.segment import Segment
from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.scrollbar import ScrollBar
from textual.strip import Strip
from textual.style import Style

from tui.widgets.frames import KEPT_LINES, Frames
from tui.widgets.scrollbar import QuickScrollBar

FOCUS_RULES = ("border_top", "border_right", "border_bottom", "border_left", "border_title_color")


def looks(line: Content) -> Hashable:
    """Two `Content`s are equal whatever their styles."""
    return line.plain, tuple(line.spans)


def painted(line: Content, base: Style, width: int, style_named: Callable[[str | Style], Style]) -> Strip:
    pieces = line.render(base, end="", parse_style=style_named)
    strip = Strip([Segment(text, style.rich_style) for text, style in pieces])
    return strip.adjust_cell_length(width, base.rich_style)


class LineView(ScrollView, can_focus=True):
    """A subclass says what each line is, and calls `redraw` when one may have changed."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        self.strips: LRUCache[Hashable, Strip] = LRUCache(KEPT_LINES)
        super().__init__(id=id)
        self._styles_cache = Frames()
        self.base: tuple[str, Style] | None = None  # The theme and the style that `strips` were made in.
        self.borders: dict[tuple[str, bool], dict[str, object]] = {}  # By theme and focus.
        self.top = 0  # The first line in the window.
        self.drawn: dict[int, Hashable] = {}
        self.width = self.height = 0  # Of the window, less its scroll bar.

    def line(self, y: int) -> Content:
        """The line at row `y` of the window."""
        raise NotImplementedError

    def resized(self) -> None:
        pass

    def on_resize(self) -> None:
        if (size := self.scrollable_content_region.size) != (self.width, self.height) and size.width:
            self.width, self.height = size
            self.strips.clear()
            self.resized()
            self.refresh()

    def _size_updated(self, size: Size, virtual_size: Size, container_size: Size, layout: bool = True) -> bool:
        """Textual would take any layout of the screen for a change."""
        return size != self.outer_size and super()._size_updated(size, virtual_size, container_size, layout)

    @property
    def vertical_scrollbar(self) -> ScrollBar:
        if self._vertical_scrollbar is None:
            self._vertical_scrollbar = QuickScrollBar(name="vertical")
            self._vertical_scrollbar.display = False
            self.app._start_widget(self, self._vertical_scrollbar)
        return self._vertical_scrollbar

    def watch_has_focus(self, focused: bool) -> None:
        """The focus changes only `FOCUS_RULES`. Applying the stylesheet again would cost a second layout."""
        styles, key = self.styles.base, (self.app.theme, focused)
        if key not in self.borders:
            super().watch_has_focus(focused)
            self.borders[key] = {rule: styles.get_rule(rule, None) for rule in FOCUS_RULES if styles.has_rule(rule)}
        for rule, value in self.borders[key].items():
            styles.set_rule(rule, value)
        self.refresh()

    def on_hide(self) -> None:
        self.drawn.clear()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        self.top = round(new_value)
        super().watch_scroll_y(old_value, new_value)

    def render_lines(self, crop: Region) -> list[Strip]:
        if (base := (self.app.theme, self.visual_style)) != self.base:
            self.base = base
            self.strips.clear()
        return super().render_lines(crop)

    def redraw(self) -> None:
        if not self.drawn:
            self.refresh()
        elif changed := [y for y in range(self.height) if self.drawn.get(y) != looks(self.line(y))]:
            self.refresh(*(Region(0, y, self.width, 1) for y in changed))

    def set_length(self, lines: int) -> None:
        if lines == self.virtual_size.height:
            return
        if self.styles.is_auto_height:
            self.virtual_size = Size(0, lines)
        else:  # An assignment would lay the whole screen out again.
            self.set_reactive(LineView.virtual_size, Size(0, lines))
        self._scroll_update(self.virtual_size)

    def set_footing(self, text: Content) -> None:
        """Sets `border_subtitle`, and repaints only the border that it is in."""
        if text != self._border_subtitle:
            self._border_subtitle = text or None
            self.refresh(Region(-self.gutter.left, self.height, self.outer_size.width, 1))

    def jump(self, y: int) -> None:
        self.scroll_to(y=max(0, y), animate=False, immediate=True, force=True)

    def style_named(self, name: str | Style) -> Style:
        if name in ("cursor", "mark"):
            name = "reverse" if self.app.no_color else f"$foreground on ${name}-background"
        return name if isinstance(name, Style) else self.app.stylesheet.parse_style(name)

    def render_line(self, y: int) -> Strip:
        line = self.line(y) if self.width else Content()
        key = self.drawn[y] = looks(line)
        if (strip := self.strips.get(key)) is None:
            strip = self.strips[key] = painted(line, self.visual_style, self.size.width, self.style_named)
        return strip


class Prose(LineView):
    """A subclass lays its text out for a width, and calls `reflow` when the text changes."""

    FOLLOWS = False  # Keep to the end until the user scrolls up.

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.lines: list[Content] = []
        self.at_end = True

    def lay_out(self, width: int) -> list[Content]:
        raise NotImplementedError

    def reflow(self) -> None:
        if self.width:
            follow = self.FOLLOWS and self.at_end
            self.lines = self.lay_out(self.width)
            self.set_length(len(self.lines))
            if follow:
                self.jump(len(self.lines))
            self.redraw()

    def resized(self) -> None:
        self.reflow()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.at_end = new_value >= self.max_scroll_y

    def line(self, y: int) -> Content:
        return self.lines[self.top + y] if self.top + y < len(self.lines) else Content()
