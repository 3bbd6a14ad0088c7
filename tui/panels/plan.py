"""The Plan panel, which shows coverage and spending."""

from textual.content import Content

from store.records.plan import Plan, Section
from tui.formatting import BUSY, GOOD, MUTED, WARN, bar, dotted, line, money, sparkline, thousands
from tui.panels.base import Panel
from tui.text import count
from tui.watcher import RunWatcher
from tui.widgets.lines import TextView
from tui.widgets.wrap import spread, wrap


class PlanPanel(TextView, Panel):
    """Each section with its coverage and its count of claims: ✓ sufficient, ● being researched, ○ still open.
    Below them: coverage round by round, and what has been used of the budget."""

    NAME = "Plan"
    watcher: RunWatcher | None = None

    @classmethod
    def applies(cls, watcher: RunWatcher) -> bool:
        return watcher.run.kind == "research"

    def show(self, watcher: RunWatcher) -> None:
        self.watcher = watcher
        self.reflow()

    def lay_out(self, width: int) -> list[Content]:
        if not self.watcher or not (plan := self.watcher.displayed.plan):
            return [line("No plan yet.", MUTED)]
        facts = dotted(plan.category, plan.depth, plan.complexity, plan.language, *plan.playbooks)
        rows = wrap(line(facts, MUTED), width)
        for section in plan.sections:
            rows += section_lines(self.watcher, section, width)
        rows.append(Content())
        rows += [spread(label, gauge, width) for label, gauge in gauges(self.watcher, plan, bar_width(width))]
        return rows


def bar_width(width: int) -> int:
    return 6 if width < 44 else 10 if width < 60 else 16


def section_lines(watcher: RunWatcher, section: Section, width: int) -> list[Content]:
    ended, current = watcher.displayed.ended_rounds, watcher.displayed.open_round
    coverage = next((known for known in ended[-1].sections if known.section == section.id), None) if ended else None
    claims = (coverage.claims if coverage else 0) + (current.claims.get(section.id, 0) if current else 0)
    if coverage and coverage.sufficient:
        sign, style = "✓", GOOD
    elif watcher.live and current and any(query.section == section.id for query in current.searches):
        sign, style = "●", BUSY
    else:
        sign, style = "○", WARN if coverage else MUTED
    gauge = Content.assemble(bar(coverage.percent / 100 if coverage else 0, bar_width(width), style), f"{claims:>5}")
    name = line(section.heading or section.question)
    first, *rest = wrap(name, width - gauge.cell_length - 2, Content.styled(f"{sign} ", style))
    return [spread(first, gauge, width), *rest]


def gauges(watcher: RunWatcher, plan: Plan, width: int) -> list[tuple[Content, Content]]:
    def gauge(name: str, text: Content | str, share: float) -> tuple[Content, Content]:
        label = Content.assemble((f"{name:<9}", MUTED), text)
        return label, Content.assemble(bar(share, width), f"{min(share, 1):>5.0%}")

    progress, budget, stats, brief = watcher.displayed, plan.budget, watcher.stats, watcher.run.brief
    percents = [round.coverage for round in progress.ended_rounds]
    last = max((round.number for round in progress.ended_rounds), default=0)
    trend = Content.assemble((sparkline(percents), BUSY), " ", count(last, "round"))
    rows = [gauge("Coverage", trend if percents else "", percents[-1] / 100 if percents else 0)]
    if most := budget.queries + budget.allowance:
        queries = sum(len(view.searches) for view in progress.rounds.values())
        rows.append(gauge("Queries", f"{queries} of {most}", queries / most))
    if watcher.replay is not None:  # Spending is not recorded by round.
        return rows
    if most := brief.max_tokens or budget.tokens:
        tokens = stats.input_tokens + stats.output_tokens
        rows.append(gauge("Tokens", f"{thousands(tokens)} of {thousands(most)}", tokens / most))
    if (cap := brief.max_cost or budget.cost) and stats.cost is not None:
        rows.append(gauge("Spend", f"{money(stats.cost)} of {money(cap)}", stats.cost / cap))
    return rows
