"""The Gates panel, which shows what the checks and the review found."""

from collections.abc import Mapping, Sequence
from typing import get_args

from textual.content import Content

from store.records.report import GateName, GateResult
from store.records.review import Objection
from tui.formatting import GATES, GOOD, MUTED, VERDICTS, WARN, line
from tui.panels.base import Panel
from tui.text import count
from tui.watcher import RunWatcher
from tui.widgets.lines import TextView
from tui.widgets.wrap import wrap


class GatesPanel(TextView, Panel):
    """The three checks on the report as it is saved, what each found, and how many statements got each verdict.
    Structure: the required sections. Citations: every number has a source. Claims: every fact has its quote.
    Last, what the independent review objected to, and what came of it."""

    NAME = "Gates"
    watcher: RunWatcher | None = None

    def show(self, watcher: RunWatcher) -> None:
        self.watcher = watcher
        self.reflow()

    def lay_out(self, width: int) -> list[Content]:
        if self.watcher and (check := self.watcher.check):
            return gate_lines(*check, width) + objection_lines(self.watcher.displayed.objections, width)
        return [Content.styled(f"○ {name:<10} waiting", MUTED) for name in get_args(GateName)]


def gate_lines(gates: Sequence[GateResult], verdicts: Mapping[str, int], width: int) -> list[Content]:
    rows = []
    for result in gates:
        sign, style = GATES[result.status]
        rows.append(Content.assemble((sign, style), f" {result.gate:<10} ", (result.status, style)))
    tally = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in (*VERDICTS, "unchecked") if verdicts.get(verdict))
    rows += wrap(line(f"{count(sum(verdicts.values()), 'statement')}: {tally}", MUTED), width)
    for finding in (finding for result in gates for finding in result.findings):
        sign, style = GATES[finding.status]
        text = f"Line {finding.line}: {finding.text}" if finding.line else finding.text
        rows += wrap(line(text, MUTED), width, Content.styled(f"{sign} ", style))
    return rows


def objection_lines(objections: Sequence[Objection], width: int) -> list[Content]:
    rows = [Content(), line(f"Review: {count(len(objections), 'objection')}", "bold")] if objections else []
    for one in objections:
        sign, outcome = (("✓ ", GOOD), "Changed.") if one.outcome == "changed" else (("! ", WARN), "It stands.")
        rows += wrap(
            Content.assemble(line(one.text), " ", line(f"{outcome} {one.response}", MUTED)),
            width,
            Content.styled(*sign),
        )
    return rows
