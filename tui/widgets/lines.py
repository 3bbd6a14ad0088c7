"""Scrolling text that repaints only the lines that changed, so that a busy run does not slow a key press."""

from collections.abc import Callable, Hashable

from rich.segment import Segment
from textual.cache import LRUCache
from textual.containers import Container
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style

from tui.formatting import MUTED

CACHED_LINES = 300
HIGHLIGHTS: dict[str | Style, tuple[str, str]] = {  # In colour, and with NO_COLOR.
    "cursor": ("on $cursor-background", "reverse"),
    "mark": ("$foreground on $mark-background", "reverse"),
    "match": ("$foreground on $primary 35%", "bold underline"),
    "current match": ("bold $background on $accent", "bold underline italic reverse"),
}
FOCUS_RULES = ("border_top", "border_right", "border_bottom", "border_left", "border_title_color")


def cache_key(line: Content) -> tuple[str, Hashable]:
    """Gives a key of a line's text and styles. Two `Content`s are equal whatever their styles."""
    return line.plain, tuple(line.spans)


def to_strip(line: Content, base: Style, width: int, style_named: Callable[[str | Style], Style]) -> Strip:
    pieces = line.render(base, end="", parse_style=style_named)
    strip = Strip([Segment(text, style.rich_style) for text, style in pieces])
    return strip.adjust_cell_length(width, base.rich_style)


class Tiles(Container):
    """A container that its children cover, so that drawing it would be wasted."""

    def render_lines(self, crop: Region) -> list[Strip]:
        return []


class LineView(ScrollView, can_focus=True):
    """A scrolling window on lines. A subclass gives `line_at`, and calls `redraw` when a line may have changed."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        self.strips: LRUCache[Hashable, Strip] = LRUCache(CACHED_LINES)
        super().__init__(id=id)
        self.borders: dict[tuple[str, bool], dict[str, object]] = {}  # By theme and focus.
        self.footer = Content()
        self.top = 0  # The first line in the window.
        self.drawn: dict[int, Content] = {}  # By row of the window.
        self.width = self.height = 0  # Of the window, less its scroll bar.

    def line_at(self, y: int) -> Content:
        """Gives the line at row `y` of the window."""
        raise NotImplementedError

    def resized(self) -> None:
        pass

    def on_resize(self) -> None:
        if (size := self.scrollable_content_region.size) != (self.width, self.height) and size.width:
            self.width, self.height = size
            self.drawn.clear()
            self.resized()
            self.refresh()

    def watch_has_focus(self, focused: bool) -> None:
        """Swaps the `FOCUS_RULES`, all that the focus changes. Applying the stylesheet would cost a layout."""
        styles, key = self.styles.base, (self.app.theme, focused)
        if key not in self.borders:
            super().watch_has_focus(focused)
            self.borders[key] = {rule: styles.get_rule(rule, None) for rule in FOCUS_RULES if styles.has_rule(rule)}
        for rule, value in self.borders[key].items():
            styles.set_rule(rule, value)
        self.drawn.clear()
        self.refresh()

    def on_hide(self) -> None:
        self.drawn.clear()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        self.top = round(new_value)
        self.drawn.clear()
        super().watch_scroll_y(old_value, new_value)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Draws each row once, and keeps it with its border. Textual would work the border out for every repaint."""
        size, gutter, rows = self.outer_size, self.gutter, []
        look = hash((self.app.theme, self.visual_style, size, gutter, self.styles.border, self.border_title))
        key: Hashable
        for y in crop.line_range:
            if not gutter.top <= y < size.height - gutter.bottom:
                footer = self.footer if y == size.height - 1 else Content()
                if (strip := self.strips.get(key := (look, y, footer.plain))) is None:
                    strip = self.strips[key] = self.with_footer(self.empty_row(y), footer)
            else:
                if (line := self.drawn.get(y - gutter.top)) is None:
                    line = self.drawn[y - gutter.top] = self.line_at(y - gutter.top) if self.width else Content()
                if (strip := self.strips.get(key := (look, *cache_key(line)))) is None:
                    empty = self.strips[look] = self.strips.get(look) or self.empty_row(y)
                    strip = self.strips[key] = self.overlay(empty, gutter.left, line, size.width - gutter.width)
            rows.append(strip if crop.width == size.width else strip.crop(crop.x, crop.right))
        return rows

    def empty_row(self, y: int) -> Strip:
        return super().render_lines(Region(0, y, self.outer_size.width, 1))[0]

    def render_line(self, y: int) -> Strip:
        return Strip.blank(self.size.width, self.rich_style)

    def with_footer(self, border: Strip, footer: Content) -> Strip:
        text = footer.truncate(max(0, border.cell_length - 6), ellipsis=True).pad(1, 1).stylize_before(MUTED)
        return (
            self.overlay(border, border.cell_length - text.cell_length - 2, text, text.cell_length)
            if footer
            else border
        )

    def overlay(self, row: Strip, x: int, line: Content, width: int) -> Strip:
        strip = to_strip(line, self.visual_style, width, self.style_named)
        for line_filter in self.get_line_filters():
            strip = strip.apply_filter(line_filter, self.background_colors[1])
        return Strip.join([row.crop(0, x), strip, row.crop(x + width)])

    def redraw(self) -> None:
        """Repaints the rows whose line has changed."""
        before, self.drawn = self.drawn, {y: self.line_at(y) for y in range(self.height)}
        if changed := [y for y, line in self.drawn.items() if y not in before or not line.is_same(before[y])]:
            self.refresh(*(Region(0, y, self.width, 1) for y in changed))

    def set_length(self, lines: int) -> None:
        if lines == self.virtual_size.height:
            return
        if self.styles.is_auto_height or (lines > self.height) != self.show_vertical_scrollbar:
            self.virtual_size = Size(0, lines)
        else:  # An assignment would lay the whole screen out again.
            self.set_reactive(LineView.virtual_size, Size(0, lines))
            if self.show_vertical_scrollbar:
                self.vertical_scrollbar.window_virtual_size = lines
        self.scroll_y = min(self.scroll_y, self.max_scroll_y)

    def set_footer(self, text: Content) -> None:
        """Writes in the lower border, and repaints only that. A `border_subtitle` would repaint every line."""
        if text != self.footer:
            self.footer = text
            self.refresh(Region(-self.gutter.left, self.height, self.outer_size.width, 1))

    def jump_to(self, y: int) -> None:
        self.scroll_to(y=max(0, y), animate=False, immediate=True, force=True)

    def style_named(self, name: str | Style) -> Style:
        if name in HIGHLIGHTS:
            name = HIGHLIGHTS[name][self.app.no_color]
        return name if isinstance(name, Style) else self.app.stylesheet.parse_style(name)


class TextView(LineView):
    """Wrapped text. A subclass gives `lay_out`, and calls `reflow` when the text changes."""

    FOLLOWS_END = False  # Keep to the end until the user scrolls up.

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.lines: list[Content] = []
        self.at_end = True

    def lay_out(self, width: int) -> list[Content]:
        raise NotImplementedError

    def reflow(self) -> None:
        if self.width:
            follow = self.FOLLOWS_END and self.at_end
            self.lines = self.lay_out(self.width)
            self.set_length(len(self.lines))
            if follow:
                self.jump_to(len(self.lines))
            self.redraw()

    def resized(self) -> None:
        self.reflow()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.at_end = new_value >= self.max_scroll_y

    def line_at(self, y: int) -> Content:
        return self.lines[self.top + y] if self.top + y < len(self.lines) else Content()
