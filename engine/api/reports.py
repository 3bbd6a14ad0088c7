"""Work on a finished report: revising it, reading its sources again, distrusting one, mending it and adding to it."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import TypeVar

from msgspec.structs import replace

from engine.errors import BadInput, RunPaused
from engine.jobs.control import finished_run, journal_after, queue_rework
from engine.jobs.lease import lease
from engine.jobs.worker import work
from engine.models.budget import ceiling_after
from engine.settings.access import with_access
from engine.stages.brief.brief import checked_sources, checked_text, with_caps
from engine.stages.revise import adding
from engine.stages.revise import mend as mending
from engine.stages.revise.adding import ChosenPassage
from engine.stages.revise.distrust import affected, distrusting, trusting
from engine.stages.revise.mend import JudgeAgain, KeepUnchecked, Mending, Reword, Strike, UsePassage, other_passages
from engine.stages.revise.versions import SavedReport, difference, finished_work, researched, saved_report
from engine.stages.tools import Emit, Tools, open_tools
from store.collections import members_of
from store.database import Database
from store.dossiers import save_dossier
from store.events import append_event, events_after
from store.journal import spent_in_all
from store.records.events import Event, Refreshed, Revised
from store.records.options import Options
from store.records.report import Report, Statement
from store.records.rework import Refresh, Revise
from store.records.run import Run
from store.runs import find_run, step_is_done

__all__ = [
    "ChosenPassage", "JudgeAgain", "KeepUnchecked", "Mending", "Reword", "Strike", "UsePassage", "difference",
    "other_passages", "researched",
]  # fmt: skip

E = TypeVar("E", Revised, Refreshed)


async def revise(
    db: Database,
    run: Run,
    request: Revise,
    watcher: Emit | None = None,
    options: Options | None = None,
    *,
    max_cost: float | None = None,
    max_tokens: int | None = None,
) -> Revised:
    """Saves a new version. `options` take the place of the run's for this revision, and caps given here for good."""
    run = researched(db, run)
    if run.kind == "ask":
        raise BadInput(f"Run {run.id} is an answer, not a report. Ask again, or name the run to revise.")
    if request.instruction or not request.statements:
        checked_text(request.instruction, "instruction", run.options)
    request = replace(request, sources=checked_sources(request.sources))
    options = replace(with_access(options or run.options), attended="")
    brief = with_caps(run.brief, max_cost, max_tokens)
    resumed = run.rework and run.rework.request == request
    ceiling_after(brief, run.rework.used if run.rework and resumed else spent_in_all(db, run.id), options)
    queue_rework(db, run, request, options, brief)
    return await result_of(db, run, Revised, watcher)


async def refresh(db: Database, run: Run, options: Options | None = None) -> Refreshed:
    """Reads the cited sources again, to see which quotes have changed or gone. The report stays as it is."""
    run = researched(db, run)
    reading = replace(options or run.options, model="none", reader_model="", judge="none", search=("none",))
    # Only a file that the user has named is read again, and they named those of a collection.
    named = (*run.brief.sources, *(member.source for member in members_of(db, run.collection)))
    queue_rework(db, run, Refresh(), with_access(reading), replace(run.brief, sources=tuple(dict.fromkeys(named))))
    return await result_of(db, run, Refreshed)


async def result_of(db: Database, run: Run, kind: type[E], watcher: Emit | None = None) -> E:
    """Carries out the queued revision or refresh in this process, and gives the event with its result."""
    queued = find_run(db, run.id).rework
    if error := await work(db, run.id, watcher):
        raise error
    if not (queued and step_is_done(db, run.id, queued.id)):
        raise RunPaused(f"The work on run {run.id} was paused or cancelled, and its report is as it was.")
    return next(event for _, event in reversed(events_after(db, run.id)) if isinstance(event, kind))


def call_off(db: Database, run: Run) -> None:
    """Gives up a revision or a refresh whose worker is stopping."""
    with lease(db, run.id):
        finished_run(db, run)


def distrust(db: Database, run: Run, number: int, *, undo: bool = False) -> Sequence[Statement]:
    """Takes a source out of the evidence, and gives the statements that suffer. They stay until they are revised."""
    run = researched(db, run)
    if number not in finished_work(db, run)[0].sources:
        raise BadInput(f"Run {run.id} has no source {number}. Its report lists them under Sources.")
    run = finished_run(db, run)
    with lease(db, run.id):
        old = saved_report(*finished_work(db, run))
        dossier = (trusting if undo else distrusting)(old.dossier, number)
        save_dossier(db, dossier, old.dossier)
    return [] if undo else list(affected(old, dossier, number))


def statements_citing(db: Database, run: Run, number: int) -> list[Statement]:
    """The statements that cite a source. If it is distrusted, even one that keeps its support must be revised."""
    return [each for each in saved_report(*finished_work(db, run)).statements if number in each.citations]


async def mend(db: Database, run: Run, statement: Statement, change: Mending) -> Report:
    """Changes one statement, checks it again, and saves a new version."""
    async with report_in_hand(db, run, needs_model=isinstance(change, JudgeAgain)) as (old, tools):
        return await mending.mend(old, statement, change, tools)


async def add_to_report(
    db: Database, run: Run, addition: ChosenPassage | Run, after: Statement | None = None
) -> Report:
    """Adds a passage or an answer after a statement, or else to the nearest section, and saves a new version."""
    if run.kind == "audit":
        raise BadInput("An audit shows somebody else's text, so nothing can be added to it.")
    added = saved_report(*finished_work(db, addition)) if isinstance(addition, Run) else addition
    async with report_in_hand(db, run, needs_model=False) as (old, tools):
        return await adding.add(old, added, after, tools)


@asynccontextmanager
async def report_in_hand(db: Database, run: Run, *, needs_model: bool) -> AsyncIterator[tuple[SavedReport, Tools]]:
    run = finished_run(db, run)
    run = replace(run, options=with_access(run.options))
    journal = journal_after(db, run, "mend", needed=needs_model)

    def emit(event: Event) -> None:
        append_event(db, run.id, journal.step, event)

    with lease(db, run.id):
        async with open_tools(run, journal, emit) as tools:
            yield saved_report(*finished_work(db, run)), tools
