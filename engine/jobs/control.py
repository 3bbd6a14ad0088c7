"""Starting runs and giving them orders, from any process."""

import secrets
from contextlib import suppress
from datetime import date
from pathlib import Path

from msgspec.structs import asdict, replace

from engine.errors import BadInput, RunPaused
from engine.jobs.lease import expect_worker, is_expected, notice_dead_workers, stop_expecting
from engine.jobs.processes import start_detached
from engine.journal import Ceiling, Journal
from engine.models.budget import ceiling_after, refuse_small_budget
from engine.models.caps import under_caps
from engine.search.collection import with_members
from engine.settings.access import with_access, with_models
from engine.settings.folders import expanded
from engine.settings.options import load_options
from engine.stages.brief.brief import checked_brief, checked_sources, checked_text, steering_from, with_caps
from store.database import Database, database_file, now, transaction
from store.inbox import post_order
from store.journal import spent_in_all
from store.records.brief import Brief
from store.records.options import Attendance, Options
from store.records.orders import (
    Answer,
    ApprovePlan,
    Cancel,
    Continue,
    CorrectBrief,
    Order,
    Pause,
    Reframe,
    Resume,
    Steer,
    WriteNow,
)
from store.records.rework import Refresh, Revise, Rework
from store.records.run import ACTIVE, FINISHED, Run, RunKind, Status
from store.reports import gate_statuses
from store.runs import find_run, insert_run, runs_with_status, update_run

UNFINISHED: tuple[Status, ...] = ("queued", "running", "waiting_on_user", "paused")
ENDED: tuple[Status, ...] = (*FINISHED, "failed", "cancelled")
APPLIES: dict[type, tuple[Status, ...]] = {
    Answer: ("waiting_on_user",),
    ApprovePlan: ("waiting_on_user",),
    Pause: ACTIVE,
    Cancel: UNFINISHED,
    WriteNow: ("queued", "running", "paused", "cancelled"),
    Resume: ("queued", "paused", *ENDED),
    Continue: ("paused", *ENDED),
    **dict.fromkeys((Steer, CorrectBrief, Reframe), (*UNFINISHED, *ENDED)),
}


def create_run(
    db: Database,
    brief: Brief,
    options: Options,
    kind: RunKind = "research",
    parent: str | None = None,
    collection: str = "",
) -> Run:
    """Creates a queued run, after refusing all that can be known to be wrong."""
    from engine.exports.requests import with_requested_format
    from engine.models.registry import open_model
    from engine.report.files import require_writable
    from engine.search.searcher import Searcher

    brief = checked_brief(replace(brief, sources=with_members(db, brief.sources)), options)
    if kind == "research":
        brief = with_requested_format(brief)
    if brief.playbook:
        from engine.playbooks.library import refuse_playbook

        refuse_playbook(brief, options)
    options = with_access(options)
    for name in {options.model, options.reader_model} - {"none", ""}:
        with suppress(RunPaused):  # Its worker finds the same, and leaves a run that can be resumed.
            open_model(name, options)
    Searcher(options, db, brief.sources)
    if options.search == ("none",) and not brief.sources and kind == "research":
        raise BadInput("With --search none there is nothing to read. Name a file, folder or URL with --source.")
    out = options.out and str(expanded(options.out).resolve())
    options = replace(options, out=out, folder=str(Path(options.folder).resolve()))
    if out:
        require_writable(Path(out))
    else:
        require_writable(expanded(options.vault or options.folder) / "report.md", overwrite=True)
    run = Run(secrets.token_hex(6), kind, "queued", brief, options, now(), parent, collection=collection)
    expect_worker(db, run.id)
    insert_run(db, run)
    return run


def queue_rework(db: Database, run: Run, request: Revise | Refresh, options: Options, brief: Brief) -> None:
    """Queues a revision or a refresh under the caps of `brief`. One that was interrupted goes on, if it is the same."""
    with transaction(db):
        earlier, run = find_run(db, run.id).rework, finished_run(db, run)
        rework = Rework(f"rework {secrets.token_hex(4)}", request, options, date.today(), spent_in_all(db, run.id))
        if earlier and earlier.request == request:
            rework = replace(earlier, options=options)
        expect_worker(db, run.id)
        update_run(db, run.id, status="queued", brief=brief, rework=rework)


def end_rework(db: Database, run_id: str) -> None:
    """Ends a revision or a refresh, and gives the run the status of its newest report again."""
    red = "fail" in gate_statuses(db, run_id).values()
    update_run(db, run_id, status="needs_review" if red else "done", message="", rework=None)


def finished_run(db: Database, run: Run) -> Run:
    """The run as it is now, ready for more work on its report. An interrupted revision or refresh is given up."""
    with transaction(db):
        refuse_unchangeable(run := find_run(db, run.id))
        if run.rework and run.status == "paused":
            end_rework(db, run.id)
            run = find_run(db, run.id)
    if run.status not in FINISHED:
        raise BadInput(f"Run {run.id} is {run.status.replace('_', ' ')}. Wait for its report first.")
    return run


def refuse_unchangeable(run: Run) -> None:
    if run.kind == "grid":
        raise BadInput(f"Run {run.id} fills a grid, and has no report. See `footnote grid --help`.")
    if run.kind == "audit":
        raise BadInput(
            f"Run {run.id} audits a report from elsewhere. Change that report, and `footnote audit` it again."
        )


def allows(run: Run, order_type: type) -> bool:
    steerable = run.kind == "research" and not run.rework
    return run.status in APPLIES[order_type] and (steerable or order_type in (Pause, Cancel, Resume))


def send(db: Database, run_id: str, *orders: Order, attended: Attendance = "") -> Run:
    """Posts orders. A run that now needs a worker is left queued: the caller launches one, or works itself."""
    notice_dead_workers(db)
    with transaction(db):
        for order in orders:
            post(db, find_run(db, run_id), order, attended)
        return find_run(db, run_id)


def post(db: Database, run: Run, order: Order, attended: Attendance) -> None:
    if run.rework and run.status == "paused" and not isinstance(order, Pause | Cancel | Resume):
        run = finished_run(db, run)
    if not allows(run, type(order)):
        raise BadInput(f"Run {run.id} is {run.status.replace('_', ' ')}, so that does not apply. {advice(run)}")
    if isinstance(order, Pause | Cancel) and run.status != "running":
        update_run(db, run.id, status="paused" if isinstance(order, Pause) else "cancelled", message="", waiting=None)
        if run.rework and isinstance(order, Cancel):
            end_rework(db, run.id)
        return
    if run.rework and isinstance(order, Resume):
        rework = replace(run.rework, options=options_to_go_on(run.rework.options, order))
        brief = with_caps(run.brief, order.max_cost, order.max_tokens)
        expect_worker(db, run.id)
        update_run(db, run.id, status="queued", message="", brief=brief, rework=rework)
        return
    order = checked_order(db, order, run)
    if run.status != "running":
        run = replace(run, options=replace(options_to_go_on(run.options, order), attended=attended))
    brief = order.brief if isinstance(order, CorrectBrief) else run.brief
    if isinstance(order, Resume):
        brief = with_caps(brief, order.max_cost, order.max_tokens)
        refuse_small_budget(replace(brief, deadline=None), run.options)
    if run.status in FINISHED:
        refuse_spent_caps(db, run, brief)
    post_order(db, run.id, order)
    # Steering does not wake a run that is paused or waiting.
    sleeps = isinstance(order, Steer | CorrectBrief | Reframe) and run.status in UNFINISHED
    if run.status != "running" and not sleeps:
        expect_worker(db, run.id)
        update_run(db, run.id, status="queued", message="", options=run.options)


def options_to_go_on(options: Options, order: Order) -> Options:
    """With the models that the order names, and with what the user may have mended since the run stopped."""
    if isinstance(order, Resume):
        now = load_options(model="none")
        workspace = now.anthropic_workspace or options.anthropic_workspace
        options = replace(options, anthropic_workspace=workspace, prices=now.prices or options.prices)
        options = with_models(options, order.model, order.reader_model) if order.model else options
    return with_access(options)


def refuse_spent_caps(db: Database, run: Run, brief: Brief) -> None:
    """Refuses a new version if the run's caps leave too little, since it would be worse than the old one."""
    used, brief = spent_in_all(db, run.id), under_caps(brief, run.options)
    left = replace(
        brief,
        max_cost=brief.max_cost and brief.max_cost - (used.cost or 0),
        max_tokens=brief.max_tokens and brief.max_tokens - used.tokens,
        deadline=brief.deadline and brief.deadline - run.seconds,
    )
    try:
        refuse_small_budget(left, run.options)
    except BadInput:
        raise BadInput(
            f"Run {run.id} has too little of its caps left for another version. "
            f"Raise them with --max-cost or --max-tokens on `footnote resume {run.id}`, or --deadline on `steer`."
        ) from None


def advice(run: Run) -> str:
    verbs = {"waiting_on_user": "answer", "paused": "resume", "running": "open", "queued": "open"}
    return f"Try `footnote {verbs.get(run.status, 'show')} {run.id}`."


def checked_order(db: Database, order: Order, run: Run) -> Order:
    match order:
        case Resume() if run.kind == "grid" and run.status in FINISHED:
            raise BadInput(f"Run {run.id} has filled its grid. `footnote grid {run.collection}` fills any new cells.")
        case Steer(note, sources):
            note = checked_text(note, "note", run.options) if note or not sources else ""
            return steering_from(note, checked_sources(with_members(db, sources)))
        case CorrectBrief(brief, changed):
            brief = checked_brief(replace(brief, sources=with_members(db, brief.sources)), run.options)
            differing = (name for name, value in asdict(brief).items() if value != getattr(run.brief, name))
            return CorrectBrief(brief, changed or tuple(differing))
        case Continue(text) | Reframe(text):
            return replace(order, text=checked_text(text, "question", run.options))
        case Resume(model="", max_cost=None, max_tokens=None) if run.status in FINISHED:
            raise BadInput(f"Run {run.id} has its report. Name a --model to write it anew, or use `footnote continue`.")
    return order


def launch(db: Database, run_id: str) -> None:
    """Starts a worker that outlives this process, if the run is queued and there is room."""
    run = find_run(db, run_id)
    if run.status != "queued":
        return
    if len(runs_with_status(db, "running")) >= run.options.limits.parallel_runs:
        stop_expecting(db, run.id)
        return
    expect_worker(db, run.id)
    start_detached("engine.jobs.worker", str(database_file(db)), run.id)


def start_queued_runs(db: Database) -> None:
    """Launches workers for queued runs, up to `parallel_runs`. The app calls it, and each worker as it ends."""
    notice_dead_workers(db)
    queued = runs_with_status(db, "queued")
    unattended = [run for run in queued if not is_expected(db, run.id)]
    busy = len(runs_with_status(db, "running")) + len(queued) - len(unattended)
    for ahead, run in enumerate(unattended):
        if busy + ahead < run.options.limits.parallel_runs:
            launch(db, run.id)


def journal_after(db: Database, run: Run, what: str, *, needed: bool = True) -> Journal:
    """A journal for a few more calls, under what is left of a run's caps. Too little for `needed` calls is refused."""
    journal, used, brief = Journal(db, run.id), spent_in_all(db, run.id), under_caps(run.brief, run.options)
    ceiling = ceiling_after(brief, used, run.options) if needed else Ceiling(brief.max_tokens, brief.max_cost, used)
    journal.begin(f"{what} {secrets.token_hex(4)}", ceiling)
    return journal
