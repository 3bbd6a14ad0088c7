"""An evidence grid with a cursor on one cell. The documents' names and the headings stay while the rest scrolls."""

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.message import Message

from store.records.collection import CELL_SIGNS, CellVerdict, CollectionDocument, Grid, GridCell
from tui.formatting import ACCENT, BAD, GOOD, LONGEST_LINE, MUTED, WARN, line
from tui.widgets.lines import LineView
from tui.widgets.wrap import fit, wrap

COLOURS: dict[CellVerdict, str] = {
    "supported": GOOD, "quoted": ACCENT, "unclear": WARN, "unsupported": BAD, "not found": MUTED,
}  # fmt: skip
NARROWEST, LONGEST_NAME, TALLEST, HEADER_LINES = 18, 32, 4, 2
ROWS_MEASURED = 50
BAR = Content.styled("│", "$foreground 20%")


def cut_to(text: Content, width: int, height: int, sign: Content | str = "") -> list[Content]:
    """Wraps a text into exactly `height` lines of `width`."""
    rows = wrap(text, width, sign)
    if len(rows) > height:
        rows[height - 1 :] = [rows[height - 1].truncate(width - 1) + "…"]
    return [fit(row, width) for row in (*rows, *[Content()] * (height - len(rows)))]


def cell_verdict(cell: GridCell | None) -> Content:
    """A cell's verdict, with its answer and the reason, as the lens shows them."""
    if cell is None:
        return line("This cell has not been worked out.", MUTED)
    verdict = line(f"{CELL_SIGNS[cell.verdict]} {cell.verdict}", f"bold {COLOURS[cell.verdict]}")
    answer = line(cell.answer * (cell.verdict != "quoted"), "bold")
    return Content("  ").join(filter(None, (verdict, answer, line(cell.reason, MUTED))))


class GridView(LineView):
    BINDINGS = [
        Binding("up,k", "move(-1, 0)", show=False),
        Binding("down,j", "move(1, 0)", show=False),
        Binding("left", "move(0, -1)", show=False),
        Binding("right", "move(0, 1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "move(-1000000, 0)", show=False),
        Binding("end", "move(1000000, 0)", show=False),
    ]

    class Moved(Message):
        pass

    class Chosen(Message):
        pass

    class HeadingClicked(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.grid = Grid("", (), [], {})
        self.sign = ("", "")  # The column that the rows are sorted by, and the sign of the direction.
        self.row = self.column = 0  # Column 0 holds the documents' names.
        self.first = 1  # The first of the other columns that is in view.
        self.widths: dict[int, int] = {}
        self.row_lines = self.header_lines = 1
        self.laid_out: dict[tuple[int, int], list[Content]] = {}

    @property
    def document(self) -> CollectionDocument | None:
        return self.grid.documents[self.row] if self.grid.documents else None

    @property
    def heading(self) -> str:
        """The column under the cursor; empty for the documents' names."""
        return ("", *self.grid.columns)[self.column]

    @property
    def cell(self) -> GridCell | None:
        return self.grid.cell(self.document, self.heading) if self.document else None

    def show(self, grid: Grid) -> None:
        """Keeps the cursor on its document."""
        before, had_columns, self.grid = self.document, bool(self.grid.columns), grid
        self.row = next((n for n, each in enumerate(grid.documents) if before and each.url == before.url), self.row)
        self.widths = {}
        self.go_to(self.row, self.column if had_columns else 1)

    def resized(self) -> None:
        self.widths = {}
        self.go_to(self.row, self.column)

    def measure(self) -> None:
        """Shares the width among as many columns as fit, with the cursor's among them."""
        sample, columns = self.grid.documents[:ROWS_MEASURED], len(self.grid.columns)
        longest = max([len("Document ▲"), *(line(each.name).cell_length for each in sample)])
        name = max(2, min(longest, LONGEST_NAME, self.width // 4) if columns else self.width - 2)
        room = self.width - name - 2
        seen = max(1, min(columns, room // (NARROWEST + 1)))
        first = max(1, min(max(self.first, self.column - seen + 1), self.column or self.first, columns - seen + 1))
        if self.widths and first == self.first:
            return
        self.first, self.laid_out = first, {}
        self.widths = {0: name} | dict.fromkeys(range(first, first + min(seen, columns)), max(4, room // seen - 3))
        needed = [
            max(len(wrap(text, width, sign)) for x, width in self.widths.items() for sign, text in [self.text_at(y, x)])
            for y in range(-1, len(sample))
        ]
        self.header_lines = min(needed[0], HEADER_LINES)
        self.row_lines = min(max([1, *needed[1:]]), TALLEST, max(2, (self.height - 2) // max(1, len(sample))))
        self.set_length(self.header_lines + self.row_lines * len(self.grid.documents))

    def go_to(self, row: int, column: int) -> None:
        self.row = max(0, min(row, len(self.grid.documents) - 1))
        self.column = max(0, min(column, len(self.grid.columns)))
        if self.width:
            self.measure()
            rows = max(1, (self.height - self.header_lines) // self.row_lines)
            self.jump_to(min(self.row * self.row_lines, max(self.top, (self.row - rows + 1) * self.row_lines)))
            self.redraw()
        self.post_message(self.Moved())

    def action_move(self, down: int, right: int) -> None:
        self.go_to(self.row + down, self.column + right)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.height // self.row_lines - 1), 0)

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is None:
            return
        edge, column = -1, 0
        for number, width in self.widths.items():
            column, edge = number if at.x > edge else column, edge + width + 3
        if at.y < self.header_lines:
            self.go_to(self.row, column)
            self.post_message(self.HeadingClicked())
        else:
            self.go_to((self.top + at.y - self.header_lines) // self.row_lines, column)
            if event.chain > 1:
                self.post_message(self.Chosen())

    def text_at(self, row: int, column: int) -> tuple[Content, Content]:
        """The sign and the text of a cell. Row -1 holds the headings."""
        heading = ("", *self.grid.columns)[column]
        if row < 0:
            order = f"{self.sign[1]} " if self.sign[1] and self.sign[0] == heading else ""
            return Content.styled(order, ACCENT), line(heading or "Document", "bold")
        document = self.grid.documents[row]
        if not column:
            return Content(), line(document.name)
        if not (cell := self.grid.cell(document, heading)):
            return Content(), line("…", MUTED)
        sign = Content.styled(f"{CELL_SIGNS[cell.verdict]} ", f"bold {COLOURS[cell.verdict]}")
        style = "" if cell.verdict in ("supported", "quoted") else COLOURS[cell.verdict]
        return sign, line(cell.answer[:LONGEST_LINE] or cell.verdict, style)

    def lines_of(self, row: int, column: int) -> list[Content]:
        if (row, column) not in self.laid_out:
            sign, text = self.text_at(row, column)
            height = self.header_lines if row < 0 else self.row_lines
            self.laid_out[row, column] = [each.pad(1, 1) for each in cut_to(text, self.widths[column], height, sign)]
        return self.laid_out[row, column]

    def line_at(self, y: int) -> Content:
        row, part = (-1, y) if y < self.header_lines else divmod(self.top + y - self.header_lines, self.row_lines)
        if row >= len(self.grid.documents) or not self.widths:
            return Content()
        cells = {column: self.lines_of(row, column)[part] for column in self.widths}
        if row == self.row and self.column in cells:
            cells[self.column] = Content.assemble(("▌", ACCENT), cells[self.column][1:]).stylize_before("cursor")
        text = BAR.join(cells.values())
        return text.stylize_before("on $foreground 12%" if row < 0 else "on $foreground 4%" * (row % 2))
