"""Where a run stands: the figures in the title bar, and the line that says what to do about it."""

from textual.content import Content

from store.records.orders import Cancel, Pause, WriteNow
from tui.summary import STOPS
from tui.watch import Watch
from tui.words import ACCENT, BAD, GOOD, MUTED, WARN, clock, count, line, money, short_path, status_word

UNDER_WAY = {Pause: "Pausing…", Cancel: "Cancelling…", WriteNow: "Ending the research, to write the report…"}


def vitals(watch: Watch, width: int) -> Content:
    run, stats, plan = watch.run, watch.stats, watch.latest.plan
    facts = [watch.latest.activity if run.status == "running" else "", clock(run.seconds)]
    if stats.cost:
        cap = run.brief.max_cost or (plan and plan.budget.cost)
        facts.append(money(stats.cost) + (f" of {money(cap)}" if cap and width >= 110 else ""))
    return Content("  ").join([status_word(run.status), *(line(fact, MUTED) for fact in facts if fact)])


def banner(watch: Watch) -> Content:
    run = watch.run
    if watch.replay is not None:
        moment = f"after round {watch.replay} of {len(watch.latest.ended_rounds)}" if watch.replay else "the plan"
        return advice(f"Replay: {moment}.", ACCENT, "[ and ] step; Esc returns to the present.")
    stopped = f"Stopped: {STOPS[run.stop_reason]}." if run.stop_reason else ""
    for order in watch.orders:
        if run.status == "running" and (doing := UNDER_WAY.get(type(order))):
            return advice(doing, ACCENT)
    match run.status:
        case "queued":
            most = count(run.options.limits.parallel_runs, "run")
            return advice("Queued.", MUTED, f"It starts as soon as there is room: at most {most} at once.")
        case "running" if watch.orders:
            return advice(f"{count(len(watch.orders), 'change')} will apply when this step ends.", ACCENT)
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


def advice(news: str, style: str, what_next: str = "") -> Content:
    return Content.assemble(line(news, style), "  ", line(what_next, MUTED))
