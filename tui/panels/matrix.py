"""The Matrix panel, which shows evidence against competing hypotheses."""

from collections.abc import Hashable

from textual import events
from textual.binding import Binding
from textual.content import Content

from engine.api.views import matrix_of
from store.records.dossier import Dossier
from store.records.matrix import Matrix, MatrixRow, Rating
from tui.dialogs.text import TextDialog
from tui.formatting import ACCENT, BAD, GOOD, MUTED, WARN, dotted, line
from tui.panels.base import DossierPanel
from tui.watcher import RunWatcher
from tui.widgets.table import GAP, Column, Table

CELL = 4
RATINGS: dict[Rating, tuple[str, str]] = {
    "expected": ("++", f"bold {GOOD} on $success 30%"),
    "compatible": ("+", f"{GOOD} on $success 12%"),
    "tension": ("-", f"{WARN} on $warning 18%"),
    "contradicts": ("--", f"bold {BAD} on $error 30%"),
    "unknown": ("?", MUTED),
    "not applicable": ("·", MUTED),
}
Row = MatrixRow | int  # A number is a hypothesis, in the key above the grid.


class MatrixPanel(Table[Row], DossierPanel):
    """Competing hypotheses. A cell says how expected its row would be if that hypothesis held: ++ expected,
    + compatible, - in tension, -- contradicts, ? unknown, · not applicable. A star marks a linchpin. Left and
    right choose a cell, and Enter gives its reason and quote."""

    NAME = "Matrix"
    COLUMNS = (Column("#", 4), Column("Proposition"))
    BINDINGS = [Binding("left", "across(-1)", show=False), Binding("right", "across(1)", show=False)]

    def __init__(self) -> None:
        super().__init__("The matrix is made after the last round.")
        self.dossier: Dossier | None = None
        self.matrix: Matrix | None = None
        self.hypotheses: tuple[str, ...] = ()
        self.column = 1

    @classmethod
    def applies(cls, watcher: RunWatcher) -> bool:
        return bool(watcher.latest.plan and watcher.latest.plan.hypotheses)

    def show_dossier(self, dossier: Dossier) -> None:
        self.dossier, self.matrix, self.hypotheses = dossier, matrix_of(dossier), dossier.plan.hypotheses
        numbers = range(1, len(self.hypotheses) + 1)
        self.COLUMNS = (*MatrixPanel.COLUMNS[:2], *(Column(f" H{n}", CELL) for n in numbers))  # type: ignore[assignment]
        self.fill([*numbers, *(self.matrix.rows if self.matrix else ())])
        self.set_footer(line("++ expected, + compatible, - tension, -- contradicts" if self.matrix else self.empty))

    def key(self, item: Row) -> Hashable:
        return -item if isinstance(item, int) else item.row

    def cells(self, item: Row) -> list[Content]:
        if isinstance(item, int):
            outcomes = self.matrix.standings if self.matrix else ()
            outcome = next((one.standing for one in outcomes if one.hypothesis == item), "")
            text = Content.assemble((outcome and f"{outcome}  ", MUTED), line(self.hypotheses[item - 1], "bold"))
            return [line(f"H{item}", f"bold {ACCENT}"), text]
        star = "*" * bool(self.matrix and any(pin.row == item.row for pin in self.matrix.linchpins))
        ratings = (self.rating(item, n) for n in range(1, len(self.hypotheses) + 1))
        return [line(f"E{item.row}{star}", MUTED), line(item.proposition), *ratings]

    def rating(self, row: MatrixRow, hypothesis: int) -> Content:
        sign, style = RATINGS[cell.rating] if (cell := row.cell(hypothesis)) else ("", "")
        chosen = row is self.current and hypothesis == self.column
        return Content.styled(f"[{sign:<2}]" if chosen else f" {sign:<2} ", style)

    def action_across(self, by: int) -> None:
        self.column = max(1, min(self.column + by, len(self.hypotheses)))
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if at := event.get_content_offset(self):
            column = len(self.hypotheses) - (self.width - at.x) // (CELL + GAP)
            self.column = column if column >= 1 else self.column

    def on_table_chosen(self, message: Table.Chosen) -> None:
        message.stop()
        row: Row = message.item
        if not (self.matrix and self.dossier):
            return
        if isinstance(row, int):
            outcomes = (dotted(one.standing, one.text) for one in self.matrix.standings if one.hypothesis == row)
            parts = {"Hypothesis": self.hypotheses[row - 1], "Standing": "\n".join(outcomes)}
            self.app.push_screen(TextDialog(f"H{row}", parts))
            return
        cell, claims = row.cell(self.column), self.dossier.claims
        quotes = (
            f"[{quote.source}] “{quote.text}”" for id in row.claims if id in claims for quote in claims[id].quotes
        )
        parts = {
            f"If H{self.column} held": self.hypotheses[self.column - 1],
            f"E{row.row}: {row.kind}": dotted(row.proposition, row.qualifiers),
            "Rating": f"{cell.rating}: {cell.reason}" if cell else "None was given.",
            "Quotes": "\n\n".join(quotes),
            "Reasoning": row.reasoning,
        }
        self.app.push_screen(TextDialog(f"E{row.row} against H{self.column}", parts))
