"""A list of runs."""

from collections.abc import Hashable

from textual.content import Content

from store.records.run import NEEDS_USER, Run
from tui.formatting import LONGEST_LINE, MUTED, ago, line, rework_name, status_word
from tui.widgets.table import Column, Table


class RunList(Table[Run]):
    COLUMNS = (
        Column("Status", 14),
        Column("Question"),
        Column("Model", 20, min_table_width=110),
        Column("Started", 10, right=True),
    )

    def key(self, item: Run) -> Hashable:
        return item.id

    def cells(self, item: Run) -> list[Content]:
        question = line(item.brief.question[:LONGEST_LINE], "bold" if item.status in NEEDS_USER else "")
        if (kind := rework_name(item.rework) if item.rework else item.kind) != "research":
            question = Content.assemble((f"{kind}: ", MUTED), question)
        model = item.options.model.partition(":")[2] or "no model"
        return [status_word(item.status), question, line(model, MUTED), line(ago(item.created), MUTED)]
