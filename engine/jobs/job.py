"""A run in the hands of its worker: steps that commit whole, with the user's orders applied between them."""

import asyncio
import time
from collections.abc import Callable
from typing import cast

from msgspec.structs import replace

from engine.journal import Ceiling, Journal
from engine.models.budget import ceiling_for, seconds_for
from engine.models.caps import under_caps
from engine.report.frame import Imprint
from engine.stages.deliver import announce, write_file, write_requested_format
from engine.stages.plan.plan import blank_plan
from engine.stages.plan.steering import apply_order, with_round_owed
from engine.stages.tools import Emit, Stage, Tools
from store.database import Database, transaction
from store.dossiers import load_dossier, save_dossier
from store.events import append_event
from store.inbox import close_order, open_orders
from store.journal import run_stats, spent_in_all
from store.records.dossier import Dossier
from store.records.events import Event, PageRead, PlanMade, StepStarted, Stopped
from store.records.orders import Cancel, Continue, Order, Pause, Reframe, WriteNow
from store.records.report import Report
from store.records.rework import Revise
from store.records.rounds import StopReason
from store.records.run import Run
from store.reports import report_versions, save_report
from store.runs import finish_step, step_is_done, update_run

POLL_SECONDS = 0.1


class Steered(Exception):
    """Orders have changed the run, so it is read again from the top."""


class Halted(Exception):
    def __init__(self, order: Pause | Cancel) -> None:
        self.order = order


def as_reworked(run: Run) -> Run:
    """The run with the brief and options under which it is being revised or refreshed, if it is."""
    if not run.rework:
        return run
    brief, request = run.brief, run.rework.request
    if isinstance(request, Revise):
        brief = replace(
            brief,
            sources=tuple(dict.fromkeys((*brief.sources, *request.sources))),
            before=request.before or brief.before,
            allow_private_queries=brief.allow_private_queries or request.allow_private_queries,
        )
    return replace(run, brief=brief, options=run.rework.options)


class Job:
    tools: Tools

    def __init__(self, db: Database, run: Run, watcher: Emit | None = None) -> None:
        self.db, self.watcher = db, watcher
        run = as_reworked(run)
        self.dossier = load_dossier(db, run) or Dossier(run, blank_plan(run))
        self.journal = Journal(db, run.id)
        self._has_read = False
        self._clock_zero = time.monotonic() - run.seconds

    @property
    def seconds(self) -> float:
        """The time worked. That of a revision or a refresh does not count against the run's deadline."""
        run = self.dossier.run
        return run.seconds if run.rework else time.monotonic() - self._clock_zero

    def emit(self, event: Event) -> None:
        self._has_read |= isinstance(event, PageRead)
        if append_event(self.db, self.dossier.run.id, self.journal.step, event) and self.watcher:
            self.watcher(event)

    async def step(self, stage: str, work: Stage, *, again: bool = False) -> None:
        """Does a step and commits it, unless it is done. With `again`, it is done each time the run comes to it."""
        self.apply_orders()
        run = self.dossier.run
        name = f"{run.edition}: {stage}" + (f" after round {len(self.dossier.rounds)}" if again else "")
        if again or not step_is_done(self.db, run.id, name):
            self.commit(await self._attempt(name, StepStarted(stage), work), name)

    async def round(self, work: Stage) -> None:
        self.apply_orders()
        number = len(self.dossier.rounds) + 1
        name = f"{self.dossier.run.edition}: round {number}"
        dossier = await self._attempt(name, StepStarted("round", number), work)
        if self.journal.cut_by == "cancel":
            self.commit(with_round_owed(dossier), name)
            raise Halted(Cancel())
        with transaction(self.db):
            self.commit(dossier, name)
            if reason := self.journal.cut_by or self.journal.refused_for:
                self.stop_rounds(cast(StopReason, reason))

    async def rework(self, stage: str, work: Stage) -> None:
        """Does a step on a finished run. The work saves its own result, so a failure leaves the run as it was."""
        self.apply_orders()
        run = self.dossier.run
        assert run.rework is not None
        if not step_is_done(self.db, run.id, run.rework.id):
            await self._attempt(run.rework.id, StepStarted(stage), work)

    def stop_rounds(self, reason: StopReason) -> None:
        with transaction(self.db):
            self.commit(replace(self.dossier, run=replace(self.dossier.run, stop_reason=reason)))
            self.emit(Stopped(reason))

    def deliver(self, make: Callable[[Dossier, Imprint], Report]) -> None:
        self.apply_orders()
        name = f"{self.dossier.run.edition}: deliver"
        if step_is_done(self.db, self.dossier.run.id, name):
            return
        self.commit(self.dossier)
        run = self.dossier.run
        imprint = Imprint(report_versions(self.db, run.id) + 1, run_stats(self.db, run))
        report = write_file(make(self.dossier, imprint), self.dossier, self.emit)
        write_requested_format(report, self.dossier, self.emit)
        with transaction(self.db):
            save_report(self.db, self.dossier.run.id, report)
            self.commit(replace(self.dossier, run=replace(self.dossier.run, report=report.path)), name)
            announce(report, self.dossier, self.emit)

    def commit(self, dossier: Dossier, step: str = "") -> None:
        run = replace(dossier.run, seconds=self.seconds)
        names = ("brief", "options", "waiting", "stop_reason", "edition", "seconds")
        with transaction(self.db):
            update_run(self.db, run.id, **{name: getattr(run, name) for name in names})
            if dossier.plan.sections:
                save_dossier(self.db, dossier, self.dossier)
            if step:
                finish_step(self.db, run.id, step)
        self.dossier = replace(dossier, run=run)

    def orders(self) -> list[tuple[int, Order]]:
        """The orders that can be carried out now. Writing must wait for a round on the report's question."""
        orders, agenda = open_orders(self.db, self.dossier.run.id), self.dossier.agenda
        redirected = agenda.directions or any(isinstance(order, Continue | Reframe) for _, order in orders)
        researched = len(self.dossier.rounds) >= agenda.first_round and not redirected
        return [(n, order) for n, order in orders if researched or not isinstance(order, WriteNow)]

    def apply_orders(self) -> None:
        if not (orders := self.orders()):
            return
        if halt := next((order for _, order in reversed(orders) if isinstance(order, Pause | Cancel)), None):
            raise Halted(halt)
        dossier = before = self.dossier
        for _, order in orders:
            dossier = apply_order(order, dossier, self.db, self.tools.web.searcher.most_per_search)
        with transaction(self.db):
            self.commit(dossier)
            for order_id, _ in orders:
                close_order(self.db, order_id)
            self.journal.step = f"order {orders[-1][0]}"
            if dossier.plan != before.plan and dossier.plan.sections:
                self.emit(PlanMade(dossier.plan))
            if dossier.run.stop_reason and not before.run.stop_reason:
                self.emit(Stopped(dossier.run.stop_reason))
        raise Steered

    async def _attempt(self, name: str, started: StepStarted, work: Stage) -> Dossier:
        run, in_rounds = self.dossier.run, bool(started.round)
        ceiling = ceiling_for(self.dossier.plan, run.brief, run.options, rounds=in_rounds)
        caps = under_caps(run.brief, run.options)
        if run.rework:
            ceiling = Ceiling(caps.max_tokens, caps.max_cost, run.rework.used)
        elif run.parent:
            ceiling = Ceiling(caps.max_tokens, caps.max_cost, spent_in_all(self.db, run.id, without_own=True))
        self.journal.begin(name, ceiling)
        self.tools.fell_back.clear()
        self._has_read = bool(self.dossier.claims) and len(self.dossier.rounds) >= self.dossier.agenda.first_round
        self.emit(started)
        self._interrupt(started)
        task = asyncio.ensure_future(work(self.dossier, self.tools))
        try:
            saved = self.seconds
            while not (await asyncio.wait([task], timeout=POLL_SECONDS))[0]:
                self._interrupt(started)
                if self.seconds - saved >= 1:
                    update_run(self.db, run.id, seconds=(saved := self.seconds))
        finally:
            task.cancel()
        return self.tools.with_fallbacks_noted(task.result())

    def _interrupt(self, started: StepStarted) -> None:
        """Stops a step for an order or the deadline. A pause raises; the rest let a round keep what it has."""
        run, in_rounds = self.dossier.run, bool(started.round)
        # Until something has been read, there would be nothing to write up.
        can_write_up = in_rounds and self._has_read
        for _, order in open_orders(self.db, run.id):
            if isinstance(order, Pause) or (isinstance(order, Cancel) and not in_rounds):
                raise Halted(order)
            if isinstance(order, Cancel):
                self.journal.cut_short("cancel")
            if isinstance(order, WriteNow) and can_write_up:
                self.journal.cut_short("user")
        deadline = seconds_for(run.brief, run.options, rounds=can_write_up or started.stage == "plan")
        if deadline is not None and not run.rework and self.seconds >= deadline:
            self.journal.cut_short("deadline")
