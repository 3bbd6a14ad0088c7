"""Lists what Footnote found on this machine, and what it will do without the rest."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.content import Content

from tui.formatting import BAD, GOOD, WARN, line
from tui.widgets.lines import TextView
from tui.widgets.wrap import wrap

if TYPE_CHECKING:
    from engine.api.doctor import Diagnosis

SIGNS = {"ok": ("✓", GOOD), "warn": ("!", WARN), "fail": ("✗", BAD)}


class DiagnosisList(TextView):
    BORDER_TITLE = "On this machine"
    found: Sequence["Diagnosis"] = ()
    remark = Content("Looking…")

    def show(self, found: Sequence["Diagnosis"], remark: Content | None = None) -> None:
        self.found, self.remark = found, remark or Content()
        self.reflow()

    def lay_out(self, width: int) -> list[Content]:
        column = min(16, max((len(one.subject) for one in self.found), default=0))
        rows = []
        for one in self.found:
            subject = line(one.subject, "bold").truncate(column, ellipsis=True, pad=True)
            rows += wrap(line(one.text), width - 1, Content.assemble(SIGNS[one.status], " ", subject, "  "))
        return [*wrap(self.remark, width), Content(), *rows] if self.remark else rows
