"""Follows one run by reading the database."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from store.database import Database
from store.events import events_after
from store.inbox import open_orders
from store.journal import run_stats
from store.records.brief import Brief
from store.records.events import Event
from store.records.orders import CorrectBrief, Order, Steer
from store.records.report import GateResult, Report
from store.records.run import FINISHED, Run
from store.reports import load_report, report_versions
from store.runs import find_run
from tui.progress import Progress, fold, replay_stops
from tui.summary import verdict_name


class RunWatcher:
    def __init__(self, db: Database, run: Run) -> None:
        self.db = db
        self.run = run
        self.stats = run_stats(db, run)
        self.history: list[Event] = []
        self.last_event = 0
        self.orders: list[Order] = []  # Given, and not yet taken up.
        self.latest = Progress()
        self.replay: int | None = None  # Which of `replay_stops` is shown, if not the present.
        self.displayed = self.latest
        self.report: Report | None = None  # The newest version.
        self.poll()

    def poll(self) -> bool:
        """Reads what is new, and says whether there was any. The run comes first, so a finished one has all events."""
        before = (self.run, self.stats, self.last_event, self.version, self.orders)
        self.run = find_run(self.db, self.run.id)
        self.stats = run_stats(self.db, self.run)
        self.orders = [order for _, order in open_orders(self.db, self.run.id)]
        for event_id, event in events_after(self.db, self.run.id, self.last_event):
            self.last_event = event_id
            self.history.append(event)
            self.latest.apply(event)
        if report_versions(self.db, self.run.id) != self.version:
            self.report = load_report(self.db, self.run.id)
        return before != (self.run, self.stats, self.last_event, self.version, self.orders)

    @property
    def brief(self) -> Brief:
        """The brief as it will be once the open orders apply, so that a correction does not undo them."""
        brief = self.run.brief
        for order in self.orders:
            if isinstance(order, CorrectBrief):
                brief = replace(brief, **{name: getattr(order.brief, name) for name in order.changed})
            elif isinstance(order, Steer):
                notes = (*brief.notes, order.note) if order.note else brief.notes
                brief = replace(brief, notes=notes, sources=(*brief.sources, *order.sources))
        return brief

    @property
    def live(self) -> bool:
        return self.replay is None and self.run.status == "running"

    @property
    def version(self) -> int:
        return self.report.version if self.report else 0

    @property
    def check(self) -> tuple[tuple[GateResult, ...], Mapping[Any, int]] | None:
        """The gates and the count of each verdict. A finished report may have been mended since its events."""
        if self.report and self.replay is None and self.run.status in FINISHED:
            return self.report.check.gates, Counter(map(verdict_name, self.report.check.statements))
        return (self.displayed.gates.gates, self.displayed.gates.verdicts) if self.displayed.gates else None

    def step(self, by: int) -> None:
        """Moves the replay by rounds. One step beyond the last round is the present."""
        stops = replay_stops(self.history)
        place = max(0, (len(stops) if self.replay is None else self.replay) + by)
        self.replay = place if place < len(stops) else None
        self.displayed = self.latest if self.replay is None else fold(self.history[: stops[place]])
