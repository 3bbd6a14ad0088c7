"""The report, with a cursor that moves by statement."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from textual import events
from textual.binding import Binding
from textual.content import Content, Span
from textual.message import Message
from textual.style import Style

from engine.api.views import parse
from store.records.report import Report, Statement
from tui.bindings import shown
from tui.formatting import is_green, verdict_sign
from tui.panels.typeset import Typesetter
from tui.widgets.lines import TextView

GUTTER = 3
MARGIN = 2  # Lines kept in view around the cursor.


def indexes_in(row: Content, sign: str = "@") -> Iterator[int]:
    """Gives the statements on a line, or with "?" its matches."""
    return (int(span.style[1:]) for span in row.spans if isinstance(span.style, str) and span.style.startswith(sign))


def same_place(index: int, old: Sequence[Statement], new: Sequence[Statement]) -> int:
    """Finds a statement, or what took its place, in a later version. A red banner may have moved it."""
    texts = ([one.text for one in old], [one.text for one in new])
    for change, start, end, new_start, new_end in SequenceMatcher(None, *texts, autojunk=False).get_opcodes():
        if start <= index < end:
            if change == "equal":
                return new_start + index - start
            return next((n for n in range(new_start, new_end) if new[n].verdict != "context"), new_start)
    return index


class ReportView(TextView):
    BINDINGS = [
        shown("lens.down", "down,j", "step(1)", "step", "Go to the next or previous statement", key_display="↑↓"),
        Binding("up,k", "step(-1)", show=False),
        Binding("pagedown,space", "page(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("home", "page(-100000)", show=False),
        Binding("end", "page(100000)", show=False),
    ]

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.typesetter: Typesetter | None = None
        self.statements: Sequence[Statement] = ()
        self.cursor = 0
        self.rows_of: dict[int, list[int]] = {}  # By statement, the lines that it is on.
        self.pattern: re.Pattern[str] | None = None
        self.matches: list[tuple[int, int]] = []  # The first line of each match, and its index in the typesetter.
        self.current_match = -1

    @property
    def current(self) -> Statement | None:
        return self.statements[self.cursor] if self.statements else None

    @property
    def headings(self) -> list[tuple[int, str, int]]:
        return self.typesetter.headings if self.typesetter else []

    def show(self, report: Report, cursor: int) -> None:
        self.statements = report.check.statements
        self.typesetter = Typesetter(parse(report.markdown), self.statements)
        self.cursor = max(0, min(cursor, len(self.statements) - 1))
        self.reflow()
        self.go_to(self.cursor)

    def lay_out(self, width: int) -> list[Content]:
        rows = self.typesetter.lines(width - GUTTER - 1, self.pattern) if self.typesetter else []
        self.rows_of = {}
        for y, row in enumerate(rows):
            for index in indexes_in(row):
                self.rows_of.setdefault(index, []).append(y)
        first_rows = {index: y for y, row in reversed(list(enumerate(rows))) for index in indexes_in(row, "?")}
        self.matches = sorted((y, index) for index, y in first_rows.items())
        return rows

    def find(self, pattern: re.Pattern[str] | None) -> tuple[int, int]:
        start = max(self.top, min(self.rows_of.get(self.cursor, [0])[0], self.top + self.height))
        self.pattern = pattern
        self.reflow()
        return bisect_left(self.matches, (start, 0)), len(self.matches)

    def go_to_match(self, index: int) -> None:
        """Brings a match into view, and moves the cursor to its statement, if it is in one."""
        y, self.current_match = self.matches[index]
        if not self.top <= y < self.top + self.height - 1:
            self.jump_to(y - self.height // 2)
        row = self.lines[y]
        start = next(span.start for span in row.spans if span.style == f"?{self.current_match}")
        self.go_to(next(indexes_in(row[start : start + 1]), self.cursor), reveal=False)

    def resized(self) -> None:
        self.reflow()
        if rows := self.rows_of.get(self.cursor):
            self.jump_to(0 if rows[-1] < self.height else rows[0] - self.height // 4)
            self.reveal(margin=0)

    def style_named(self, name: str | Style) -> Style:
        if isinstance(name, str) and name.startswith("@"):
            return Style.from_meta({"statement": int(name[1:])})
        return super().style_named(name)

    def line_at(self, y: int) -> Content:
        row = super().line_at(y)
        here = list(indexes_in(row))
        doubt = next((verdict_sign(self.statements[n]) for n in here if not is_green(self.statements[n])), " ")
        names = {f"?{index}": "match" for index in indexes_in(row, "?")} | {f"?{self.current_match}": "current match"}
        under = [Span(start, end, "cursor") for start, end, style in row.spans if style == f"@{self.cursor}"]
        spans = [Span(start, end, names.get(style, style)) for start, end, style in row.spans]  # type: ignore[arg-type]
        cursor = ("▌", "$accent") if self.cursor in here else " "
        return Content.assemble(cursor, doubt, " ", Content(row.plain, [*under, *spans]))

    def go_to(self, index: int, *, reveal: bool = True) -> None:
        self.cursor = index
        if reveal:
            self.reveal()
        self.redraw()
        self.post_message(self.Moved())

    def reveal(self, margin: int = MARGIN) -> None:
        if rows := self.rows_of.get(self.cursor):
            margin = min(margin, max(0, (self.height - len(rows)) // 2))
            self.jump_to(min(rows[0] - margin, max(self.top, rows[-1] + margin + 1 - self.height)))

    def action_step(self, by: int) -> None:
        if 0 <= self.cursor + by < len(self.statements):
            self.go_to(self.cursor + by)
        else:  # The title and the table of sources lie beyond the statements.
            self.jump_to(self.top + by * 3)

    def action_page(self, pages: int) -> None:
        self.scroll_to_line(self.top + pages * max(1, self.height - 1))

    def scroll_to_line(self, y: int) -> None:
        self.jump_to(y)
        first = y if 0 <= y < len(self.lines) else self.top
        visible = [index for row in self.lines[first : self.top + self.height] for index in indexes_in(row)]
        if visible:
            self.go_to(min(visible), reveal=False)

    def on_click(self, event: events.Click) -> None:
        if (index := event.style.meta.get("statement")) is not None:
            self.go_to(index, reveal=False)
