"""A scroll bar that looks like Textual's, and is not laid out by Rich for every frame."""

from functools import lru_cache

from rich.style import Style
from textual.geometry import Region
from textual.scrollbar import ScrollBar, ScrollBarRender
from textual.strip import Strip


class QuickScrollBar(ScrollBar):
    def render_lines(self, crop: Region) -> list[Strip]:
        bar = self.render()
        if self.app.no_color or not isinstance(bar, ScrollBarRender):
            return super().render_lines(crop)
        strips = cells(self.outer_size.height, bar.virtual_size, bar.window_size, bar.position, bar.style)
        return strips[crop.y : crop.bottom]


@lru_cache(maxsize=64)
def cells(height: int, lines: int, window: int, position: float, style: Style) -> list[Strip]:
    assert style.color and style.bgcolor
    bar = ScrollBarRender.render_bar(height, lines, window, position, back_color=style.bgcolor, bar_color=style.color)
    return [Strip([segment], 1) for segment in bar.segments]
