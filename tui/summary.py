"""What a person is told of a run, in the app, on the command line and over MCP alike."""

from store.records import events
from store.records.report import GREEN, Statement
from store.records.rounds import StopReason

MANY_SOURCES = 10  # From here on, asking and exporting them are offered.
STOPS: dict[StopReason, str] = {
    "covered": "every section is covered",
    "rounds": "the last round was reached",
    "queries": "the queries are used up",
    "tokens": "the token budget is used up",
    "cost": "the money budget is used up",
    "deadline": "the deadline came",
    "saturated": "coverage stopped growing",
    "exhausted": "nothing is left to search for",
    "user": "you asked for the report",
}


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
        case events.Acted(_, section, _, deed, subject, why) if deed not in ("search", "against"):
            return f"  {section} {deed}: {subject}" + (f" ({why})" if why else "")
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


def verdict_name(statement: Statement) -> str:
    """Its verdict. One that is marked as unchecked counts as unconfirmed, whatever its verdict."""
    return "unchecked" if statement.unchecked and statement.verdict in GREEN else statement.verdict
