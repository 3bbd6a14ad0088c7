"""Keeps a panel's lines with their border on. Textual works the border out again for every line that it repaints."""

from collections.abc import Hashable
from typing import Any

from textual._styles_cache import RenderLineCallback, StylesCache
from textual.cache import LRUCache
from textual.css.styles import StylesBase
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

KEPT_LINES, KEPT_FRAMES = 300, 4


class Frame:
    """The left and right of a line, at one width and in one colour."""

    def __init__(self, left: Strip, right: Strip) -> None:
        self.left, self.right = left, right
        self.lines: LRUCache[int, tuple[Strip, Strip]] = LRUCache(KEPT_LINES)

    def around(self, content: Strip, width: int) -> Strip:
        if not (kept := self.lines.get(id(content))):
            inner = content.adjust_cell_length(width - self.left.cell_length - self.right.cell_length)
            # Holding the content keeps its id from being used again.
            kept = self.lines[id(content)] = (content, Strip([*self.left, *inner, *self.right], width))
        return kept[1]


class Frames(StylesCache):
    """It pays where a widget gives the same `Strip` object for a line that it has given before."""

    def __init__(self) -> None:
        super().__init__()
        self.frames: LRUCache[Hashable, Frame] = LRUCache(KEPT_FRAMES)
        self.look: Hashable = None
        self.frame: Frame | None = None
        self.top = 0
        self.crop = Region()
        self.strips: list[Strip] = []

    def render_widget(self, widget: Widget, crop: Region) -> list[Strip]:
        if self._cache and not self._dirty_lines and crop == self.crop:  # A neighbour changed.
            return self.strips
        gutter = widget.styles.gutter
        self.look = (widget.region.width, gutter, widget.styles.border, widget.background_colors)
        self.frame, self.top = self.frames.get(self.look), gutter.top
        self.crop, self.strips = crop, super().render_widget(widget, crop)
        return self.strips

    def render_line(self, styles: StylesBase, y: int, size: Size, content_size: Size, *more: Any) -> Strip:
        inside = 0 <= y - self.top < content_size.height
        if inside and self.frame:
            content_line: RenderLineCallback = more[3]
            return self.frame.around(content_line(y - self.top), size.width)
        line = super().render_line(styles, y, size, content_size, *more)
        if inside:
            gutter = styles.gutter
            self.frame = self.frames[self.look] = Frame(line.crop(0, gutter.left), line.crop(size.width - gutter.right))
        return line
