"""A list of runs, which marks the words that were searched for."""

from collections.abc import Hashable

from textual.content import Content, Span

from store.database import Database
from store.history import HistoryRow, excerpt, matching_words
from store.records.run import NEEDS_USER
from tui.formatting import ACCENT, ANSWERED, LONGEST_LINE, MUTED, ago, line, rework_name, status_word
from tui.widgets.table import Column, Table

STATUS, ANSWER, QUESTION = Column("Status", 14), Column("Answer", 6), Column("Question")
LISTED = (STATUS, ANSWER, QUESTION, Column("Model", 20, min_table_width=110), Column("Started", 10, right=True))
SEARCHED = (
    STATUS,
    Column("Answer", 6, min_table_width=110),
    QUESTION,
    Column("Match"),
    Column("Started", 10, right=True, min_table_width=110),
)


class RunList(Table[HistoryRow]):
    COLUMNS: tuple[Column, ...] = LISTED

    def __init__(self, db: Database, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.db, self.words = db, ""
        self.excerpts: dict[str, str] = {}  # By run. One that is missing is read when its row comes into view.

    def show_matches(self, rows: list[HistoryRow], words: str, excerpts: dict[str, str]) -> None:
        self.words, self.excerpts = words, excerpts
        self.COLUMNS = SEARCHED if any(row.found_in in ("report", "source") for row in rows) else LISTED
        self.row_cache.clear()
        self.fill(rows)

    def key(self, item: HistoryRow) -> Hashable:
        run = item.run
        return (run.kind, run.parent, run.collection) if run.kind in ("ask", "grid") else run.id

    def marked(self, text: Content) -> Content:
        return text.add_spans([Span(*one.span(), f"bold {ACCENT}") for one in matching_words(text.plain, self.words)])

    def match_text(self, item: HistoryRow) -> Content:
        if item.found_in in (None, "question"):
            return Content()
        if item.run.id not in self.excerpts:
            self.excerpts[item.run.id] = excerpt(self.db, item, self.words)
        return Content.assemble((f"{item.found_in}: ", MUTED), self.marked(line(self.excerpts[item.run.id])))

    def cells(self, item: HistoryRow) -> list[Content]:
        run = item.run
        question = self.marked(line(run.brief.question[:LONGEST_LINE], "bold" if run.status in NEEDS_USER else ""))
        if (kind := rework_name(run.rework) if run.rework else run.kind) != "research":
            kind = f"{kind} {run.collection}" if run.collection else kind
            question = Content.assemble(
                (f"{kind} ({item.turns}): " if item.turns > 1 else f"{kind}: ", MUTED), question
            )
        model = line(run.options.model.partition(":")[2] or "no model", MUTED)
        answer = line(item.answered, ANSWERED[item.answered][1]) if item.answered else Content()
        third = self.match_text(item) if self.COLUMNS is SEARCHED else model
        return [status_word(run.status), answer, question, third, line(ago(run.created), MUTED)]
