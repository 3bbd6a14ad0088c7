"""A list with a cursor, whose columns share the width: nothing scrolls sideways."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from textual import events
from textual.binding import Binding
from textual.cache import LRUCache
from textual.content import Content
from textual.message import Message

from tui.formatting import MUTED, line
from tui.widgets.lines import CACHED_LINES, LineView, cache_key
from tui.widgets.wrap import fit, wrap

T = TypeVar("T")
GAP = 2


@dataclass(frozen=True, slots=True)
class Column:
    title: str = ""
    width: int = 0  # 0: an equal share of what the others leave.
    right: bool = False
    min_table_width: int = 0  # A narrower table goes without it.
    order: Callable[[Any], Any] | None = None  # The sort key of an item.


class Table(LineView, Generic[T]):
    """Shows items as rows. A subclass names its `COLUMNS` and gives an item's `cells`; the last spans the rest."""

    COLUMNS: Sequence[Column] = (Column(),)
    FOLLOWS_END = False  # Keep the cursor on the last row until the user moves it.
    BINDINGS = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "move(-1000000)", show=False),
        Binding("end", "move(1000000)", show=False),
        Binding("enter", "choose", show=False),
    ]

    @dataclass
    class Moved(Message):
        item: Any

    @dataclass
    class Chosen(Message):
        item: Any

    def __init__(self, empty: str = "", *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.empty = empty
        self.items: list[T] = []
        self.cursor = 0
        self.sorted_by: Column | None = None
        self.descending = False
        self.row_cache: LRUCache[Hashable, Content] = LRUCache(CACHED_LINES)
        self.fitted: dict[str, int] = {}  # By title, the widths of columns that are sized to their contents.
        self.header = int(any(column.title for column in self.COLUMNS))

    def cells(self, item: T) -> Sequence[Content]:
        raise NotImplementedError

    def key(self, item: T) -> Hashable:
        """Identifies an item, so that the cursor stays on it while the rows change."""
        return id(item)

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    def fill(self, items: Sequence[T]) -> None:
        follow = self.FOLLOWS_END and self.cursor >= len(self.items) - 1
        kept = self.key(self.items[self.cursor]) if self.items and (self.cursor or self.has_focus) else None
        order = self.sorted_by and self.sorted_by.order
        self.items = sorted(items, key=order, reverse=self.descending) if order else list(items)
        self.set_length(len(self.items) + self.header)
        row = next((n for n, item in enumerate(self.items) if self.key(item) == kept), self.cursor)
        if follow or row != self.cursor or row >= len(self.items):
            self.go_to(len(self.items) if follow else row)
        else:
            self.redraw()

    def sort(self, column: Column) -> None:
        self.descending = column is self.sorted_by and not self.descending
        self.sorted_by = column
        self.fill(self.items)
        self.go_to(0)

    def go_to(self, row: int) -> None:
        self.cursor = max(0, min(row, len(self.items) - 1))
        if (rows := self.height - self.header) > 0:
            self.jump_to(min(self.cursor, max(self.top, self.cursor - rows + 1)))
        self.redraw()
        if self.items:
            self.post_message(self.Moved(self.current))

    def action_move(self, by: int) -> None:
        self.go_to(self.cursor + by)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.height - 2))

    def action_choose(self) -> None:
        if self.items:
            self.post_message(self.Chosen(self.current))

    def resized(self) -> None:
        self.row_cache.clear()
        if self.FOLLOWS_END or self.cursor:
            self.go_to(self.cursor)

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is None:
            return
        if at.y < self.header:
            edge = 1
            for number, width in self.widths().items():
                if edge <= at.x < edge + width + GAP and self.COLUMNS[number].order:
                    self.sort(self.COLUMNS[number])
                edge += width + GAP
        elif (row := self.top + at.y - self.header) < len(self.items):
            self.go_to(row)
            if event.chain > 1:
                self.action_choose()

    def widths(self) -> dict[int, int]:
        columns = ((n, column) for n, column in enumerate(self.COLUMNS) if column.min_table_width <= self.width)
        shown = {n: self.fitted.get(column.title, column.width) for n, column in columns}
        spare = self.width - 2 - sum(shown.values()) - GAP * (len(shown) - 1)
        share = max(1, spare // max(1, list(shown.values()).count(0)))
        return {number: width or share for number, width in shown.items()}

    def joined(self, cells: Sequence[Content]) -> Content:
        key = (*map(cache_key, cells), *self.fitted.values())
        if (row := self.row_cache.get(key)) is None:
            row = self.row_cache[key] = self.in_columns(cells)
        return row

    def in_columns(self, cells: Sequence[Content]) -> Content:
        parts = [
            fit(cells[n], width, right=self.COLUMNS[n].right)
            if n != len(cells) - 1 or self.COLUMNS[n].right
            else cells[n]
            for n, width in self.widths().items()
            if n < len(cells)
        ]
        return fit(Content(" " * GAP).join(parts), self.width - 1)

    def heading(self, column: Column) -> Content:
        if column is self.sorted_by:
            return line(column.title + ("▼" if self.descending else "▲"), "bold $text-accent")
        return line(column.title, f"bold {MUTED}")

    def line_at(self, y: int) -> Content:
        if not self.items:
            lines = wrap(line(self.empty, MUTED), self.width, " ")
            return lines[y] if y < len(lines) else Content()
        if y < self.header:
            return Content.assemble(" ", self.joined([self.heading(column) for column in self.COLUMNS]))
        if (row := self.top + y - self.header) >= len(self.items):
            return Content()
        text = self.joined(self.cells(self.items[row]))
        if row == self.cursor and self.shows_cursor:
            return Content.assemble(("▌", "$accent"), text.stylize_before("cursor"))
        return Content.assemble(" ", text)

    @property
    def shows_cursor(self) -> bool:
        return self.has_focus or not self.can_focus
