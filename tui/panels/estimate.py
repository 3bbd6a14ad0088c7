"""Shows the most that a plan can cost and what it rests on, beside the plan editor."""

from textual.content import Content

from store.records.brief import Brief
from store.records.plan import Budget, Plan, Section
from tui.formatting import ACCENT, MUTED, dotted, line, money
from tui.widgets.lines import TextView
from tui.widgets.wrap import wrap


class PlanEstimate(TextView):
    def __init__(self, brief: Brief) -> None:
        super().__init__()
        self.border_title = "Worst case"
        self.brief = brief
        self.plan: Plan | None = None
        self.chosen: Section | str | None = None  # A string is a criterion or a hypothesis.
        self.budget: Budget | None = None

    def show(self, plan: Plan, chosen: Section | str | None) -> None:
        self.plan, self.chosen = plan, chosen
        self.reflow()

    def lay_out(self, width: int) -> list[Content]:
        if not (plan := self.plan):
            return []
        budget, brief = self.budget or plan.budget, self.brief
        figures = {
            "Cost": money(budget.cost) if budget.cost != 0 else "free",
            "Tokens": f"{budget.tokens:,}" if budget.tokens else "none",
            "Rounds": str(budget.rounds),
            "Queries": f"{budget.queries} + {budget.allowance} spare",
        }
        rows = [Content.assemble((f"{name:<9}", MUTED), (figure, "bold")) for name, figure in figures.items()]
        section = self.chosen if isinstance(self.chosen, Section) else None
        parts = {
            "Chosen line": [self.chosen] if isinstance(self.chosen, str) else [],
            "Chosen sub-question": [section.question] if section else [],
            "Its first queries": [query.text for query in plan.queries if section and query.section == section.id],
            "Brief": [
                dotted(plan.category, plan.language, *plan.playbooks),
                brief.goal and f"Goal: {brief.goal}",
                brief.scope_in and f"In scope: {brief.scope_in}",
                brief.scope_out and f"Out of scope: {brief.scope_out}",
                f"Nothing after {brief.before}" if brief.before else "",
                *(f"{one.question} {one.answer}{' (assumed)' * one.assumed}" for one in brief.clarifications),
            ],
        }
        for heading, texts in parts.items():
            if texts:
                rows += [Content(), line(heading, ACCENT)]
                rows += [row for text in texts if text for row in wrap(line(text), width, Content.styled("· ", MUTED))]
        return rows
