"""The tools that start and follow a run.

A client names no file, URL, provider or address: whoever starts the server decides what a run may reach.
"""

import time
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import Field

from engine.api.estimates import under_caps
from engine.api.runs import launch, send, start_queued_runs, start_research
from engine.api.status import run_json
from store.database import Database
from store.events import events_after
from store.records.brief import Brief, Depth
from store.records.options import Options
from store.records.orders import Answer, Cancel
from store.records.run import ACTIVE
from store.runs import find_run
from tui.summary import progress_line

RunName = Annotated[str, Field(description="A run's id, a unique prefix of one, or `last`.")]
LONGEST_WAIT = 50  # Seconds. Many clients give a call up after 60.
POLL_SECONDS = 0.25
PROGRESS_LINES = 5


@dataclass(frozen=True, slots=True)
class Runs:
    defaults: Brief
    options: Options

    def start_research(
        self,
        db: Database,
        question: str,
        depth: Depth | None = None,
        language: Annotated[str | None, Field(description="The report's language, such as ja.")] = None,
        words: Annotated[int | None, Field(gt=0, description="About how long the report should be.")] = None,
        before: Annotated[date | None, Field(description="Use nothing dated later than this day.")] = None,
        max_cost: Annotated[float | None, Field(gt=0, description="Dollars. It cannot raise the server's cap.")] = None,
        ask: Annotated[bool, Field(description="False: ask nothing, and list the assumptions in the report.")] = True,
    ) -> dict[str, Any]:
        """Start researching a question, and return the queued run at once. It takes from seconds to 20 minutes."""
        cut_off = min(filter(None, (before, self.defaults.before)), default=None)
        asked = {"depth": depth, "language": language, "words": words}
        chosen: dict[str, Any] = {name: value for name, value in asked.items() if value is not None}
        brief = replace(self.defaults, question=question, before=cut_off, **chosen)
        if max_cost is not None and ((most := under_caps(brief, self.options).max_cost) is None or max_cost < most):
            brief = replace(brief, max_cost=max_cost)
        run = start_research(db, brief, replace(self.options, yes=self.options.yes or not ask))
        launch(db, run.id)
        return run_json(db, run)

    def get_run(
        self,
        db: Database,
        run: RunName,
        wait_seconds: Annotated[float, Field(ge=0, description=f"Wait up to {LONGEST_WAIT} s while it works.")] = 0,
    ) -> dict[str, Any]:
        """A run's status, open questions, gate results, cost and latest progress."""
        run_id, due = find_run(db, run).id, time.monotonic() + min(wait_seconds, LONGEST_WAIT)
        start_queued_runs(db)
        while (found := find_run(db, run_id)).status in ACTIVE and time.monotonic() < due:
            time.sleep(POLL_SECONDS)
            start_queued_runs(db)
        lines = [line.strip() for _, event in events_after(db, run_id) if (line := progress_line(event))]
        return run_json(db, found) | {"progress": lines[-PROGRESS_LINES:]}

    def answer_questions(self, db: Database, run: RunName, answers: list[str]) -> dict[str, Any]:
        """Answer a waiting run's questions in order. A missing or empty answer takes the recommended one."""
        found = find_run(db, run)
        if found.waiting and found.waiting.kind == "queries":  # Only the user can let private words out.
            answers = []
        answered = send(db, found.id, Answer(tuple(answers)))
        launch(db, answered.id)
        return run_json(db, answered)

    def cancel_run(self, db: Database, run: RunName) -> dict[str, Any]:
        """Stop a run. What it has gathered is kept."""
        return run_json(db, send(db, find_run(db, run).id, Cancel()))
