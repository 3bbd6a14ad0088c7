"""The report, with a cursor that moves by statement."""

from collections.abc import Iterator, Sequence

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.style import Style

from engine.report.parse import parse
from store.records.report import GREEN, Report, Statement
from tui.bindings import shown
from tui.panels.typeset import Typesetter
from tui.widgets.lines import Prose
from tui.words import VERDICTS

GUTTER = 3
MARGIN = 2  # Lines kept in view around the cursor.


def statements_in(row: Content) -> Iterator[int]:
    return (int(span.style[1:]) for span in row.spans if isinstance(span.style, str) and span.style.startswith("@"))


class ReportView(Prose):
    BINDINGS = [
        shown("lens.down", "down,j", "step(1)", "step", "Go to the next or previous statement", key_display="↑↓"),
        Binding("up,k", "step(-1)", show=False),
        Binding("pagedown,space", "leaf(1)", show=False),
        Binding("pageup", "leaf(-1)", show=False),
        Binding("home", "leaf(-100000)", show=False),
        Binding("end", "leaf(100000)", show=False),
    ]

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.typesetter: Typesetter | None = None
        self.statements: Sequence[Statement] = ()
        self.cursor = 0
        self.rows_of: dict[int, list[int]] = {}  # By statement, the lines that it is on.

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
        rows = self.typesetter.lines(width - GUTTER - 1) if self.typesetter else []
        self.rows_of = {}
        for y, row in enumerate(rows):
            for index in statements_in(row):
                self.rows_of.setdefault(index, []).append(y)
        return rows

    def on_resize(self) -> None:
        self.call_later(self.reveal)

    def style_named(self, name: str | Style) -> Style:
        if isinstance(name, str) and name.startswith("@"):
            link = Style.from_meta({"statement": int(name[1:])})
            return link + super().style_named("cursor") if name == f"@{self.cursor}" else link
        return super().style_named(name)

    def line(self, y: int) -> Content:
        row = super().line(y)
        here = list(statements_in(row))
        flagged = next((self.statements[n].verdict for n in here if self.statements[n].verdict not in GREEN), None)
        cursor = ("▌", "$accent") if self.cursor in here else " "
        return Content.assemble(cursor, VERDICTS[flagged] if flagged else " ", " ", row)

    def go_to(self, index: int, *, reveal: bool = True) -> None:
        self.cursor = index
        if reveal:
            self.reveal()
        self.refresh()
        self.post_message(self.Moved())

    def reveal(self) -> None:
        if rows := self.rows_of.get(self.cursor):
            margin = min(MARGIN, max(0, (self.height - len(rows)) // 2))
            self.jump(min(rows[0] - margin, max(self.top, rows[-1] + margin + 1 - self.height)))

    def action_step(self, by: int) -> None:
        if 0 <= self.cursor + by < len(self.statements):
            self.go_to(self.cursor + by)
        else:  # The title and the table of sources lie beyond the statements.
            self.jump(self.top + by * 3)

    def action_leaf(self, pages: int) -> None:
        self.read_from(self.top + pages * max(1, self.height - 1))

    def read_from(self, y: int) -> None:
        self.jump(y)
        first = y if 0 <= y < len(self.lines) else self.top
        visible = [index for row in self.lines[first : self.top + self.height] for index in statements_in(row)]
        if visible:
            self.go_to(min(visible), reveal=False)

    def on_click(self, event: events.Click) -> None:
        if (index := event.style.meta.get("statement")) is not None:
            self.go_to(index, reveal=False)
