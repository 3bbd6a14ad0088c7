"""Describes a run's state: the figures in the title bar, and the banner that says what to do about it."""

from textual.content import Content

from store.records.orders import Cancel, Pause, WriteNow
from store.records.rework import Revise
from store.records.run import FINISHED, Run
from tui.formatting import (
    ACCENT,
    BAD,
    GOOD,
    LONGEST_LINE,
    MUTED,
    WARN,
    answered_word,
    clock,
    line,
    money,
    rework_name,
    short_path,
    status_word,
)
from tui.summary import STOPS
from tui.text import count
from tui.watcher import RunWatcher

PENDING_ORDERS = {Pause: "Pausing…", Cancel: "Cancelling…", WriteNow: "Ending the research, to write the report…"}


def status_line(watcher: RunWatcher, width: int) -> Content:
    run, stats, plan = watcher.run, watcher.stats, watcher.latest.plan
    facts = [watcher.latest.activity if run.status == "running" else "", clock(run.seconds)]
    if stats.cost:
        cap = run.brief.max_cost or (plan and plan.budget.cost)
        facts.append(money(stats.cost) + (f" of {money(cap)}" if cap and width >= 110 else ""))
    answered = watcher.report.frame.answered if watcher.report and run.status in FINISHED else None
    parts = (answered_word(answered), status_word(run.status), *(line(fact, MUTED) for fact in facts))
    return Content("  ").join(filter(None, parts))


def banner_text(watcher: RunWatcher) -> Content:
    run = watcher.run
    if watcher.replay is not None:
        moment = f"after round {watcher.replay} of {len(watcher.latest.ended_rounds)}" if watcher.replay else "the plan"
        return advice(f"Replay: {moment}.", ACCENT, "[ and ] step; Esc returns to the present.")
    stopped = f"Stopped: {STOPS[run.stop_reason]}." if run.stop_reason else ""
    for order in watcher.orders:
        if run.status == "running" and (doing := PENDING_ORDERS.get(type(order))):
            return advice(doing, ACCENT)
    if run.rework:
        return rework_advice(run)
    match run.status:
        case "queued":
            most = count(run.options.limits.parallel_runs, "run")
            return advice("Queued.", MUTED, f"It starts as soon as there is room: at most {most} at once.")
        case "running" if watcher.orders:
            return advice(f"{count(len(watcher.orders), 'change')} will apply when this step ends.", ACCENT)
        case "waiting_on_user" if run.waiting and run.waiting.kind == "plan":
            return advice("The plan waits for you.", WARN, "Press a to edit or accept it.")
        case "waiting_on_user":
            return advice("The run has a question.", WARN, "Press a to answer.")
        case "paused":
            return advice(run.message or "Paused.", WARN, "Press p to resume, or M to change the model.")
        case "failed":
            return advice(run.message or "The run failed.", BAD, "Press p to try again, or s to add a source.")
        case "cancelled":
            return advice(run.message or "Cancelled.", MUTED, "Its evidence is kept. Press p to resume.")
        case "needs_review":
            return advice("A gate is red.", BAD, f"Press r, then n for each statement to mend. {stopped}")
        case "done" if run.report:
            return advice(f"Saved as {short_path(run.report)}", GOOD, stopped)
    return Content()


def rework_advice(run: Run) -> Content:
    """Says that the report is being revised or refreshed, or that this is paused. Otherwise it is empty."""
    if not run.rework:
        return Content()
    name, request = rework_name(run.rework), run.rework.request
    asked = f"“{request.instruction[:LONGEST_LINE]}”" if isinstance(request, Revise) and request.instruction else ""
    if run.status == "paused":
        return advice(f"A {name} is paused.", WARN, f"Press p to resume it, or X to give it up. {asked} {run.message}")
    return advice(f"A {name} is under way.", ACCENT, f"Press p to pause it, or X to give it up. {asked}")


def advice(news: str, style: str, what_next: str = "") -> Content:
    return Content.assemble(line(news, style), "  ", line(what_next, MUTED))
