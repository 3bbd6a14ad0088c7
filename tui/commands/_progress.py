"""A run's events as lines on standard error."""

from collections.abc import Callable

from store.records import events
from tui.commands._output import note
from tui.summary import STOPS


def progress_printer() -> Callable[[events.Event], None]:
    plan_shown = ""

    def show(event: events.Event) -> None:
        nonlocal plan_shown
        line = progress_line(event)
        if isinstance(event, events.PlanMade):  # A step may change a plan in ways that these lines do not show.
            line, plan_shown = ("" if line == plan_shown else line), line
        if line:
            note(line)

    return show


def progress_line(event: events.Event) -> str:
    match event:
        case events.StepStarted(stage, round):
            return f"Round {round}" if round else stage[0].upper() + stage[1:]
        case events.FolderIndexed(folder, done, total):
            filled = 20 * done // max(total, 1)
            return f"  indexing [{'#' * filled:<20}] {done:,} of {total:,} files in {folder}"
        case events.PlanMade(plan):
            cost = "an unknown cost" if plan.budget.cost is None else f"${plan.budget.cost:.2f}"
            most = f"  at most {plan.budget.queries} queries, {plan.budget.tokens:,} tokens and {cost}"
            headings = [f"  - {section.heading}" for section in plan.sections]
            return "\n".join([*headings, most] if plan.budget.rounds else headings)  # An audit or answer has no budget.
        case events.SearchEnded(_, search):
            kept = "; not sent out without --allow-private-queries" if search.private else ""
            return f"  {search.query.purpose}: {search.query.text} ({search.outcome}{kept})"
        case events.PageRead(url=url, title=title):
            return f"  read: {title} <{url}>"
        case events.PageSkipped(_, skip):
            return f"  skipped: {skip.url} ({skip.reason})"
        case events.RoundEnded(round):
            return f"  coverage {round.coverage}%"
        case events.Stopped(reason):
            return f"Stopped: {STOPS[reason]}"
        case events.ObjectionSettled(objection):
            return f"  objection ({objection.outcome}): {objection.text}"
        case events.Refreshed(statements):  # Shown when a refresh is resumed.
            return "\n".join(f"  line {each.line}, {each.verdict}: {each.reason}" for each in statements)
        case events.Notice(text, level):
            return f"  {level}: {text}"
    return ""
