"""What the stages work with."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass

from msgspec.structs import replace

from engine.access import require_own_variables
from engine.analysts.base import Analyst
from engine.analysts.judges import Judge, judge_for
from engine.analysts.model import ModelAnalyst
from engine.analysts.statistics import TextAnalyst
from engine.jobs.journal import CallFailed, CutShort, Journal
from engine.models.budget import Task
from engine.models.calls import Caller
from engine.stages.rounds.web import Web
from store.records.dossier import Dossier
from store.records.events import Event, Notice
from store.records.evidence import Note
from store.records.run import Run

Emit = Callable[[Event], None]


@dataclass(frozen=True, slots=True)
class Bench:
    analyst: Analyst
    judge: Judge
    web: Web
    journal: Journal
    emit: Emit
    caller: Caller | None  # For building the analysts of other kinds of work.
    fell_back: set[str]  # The tasks that the model has failed at.

    def with_fallbacks_noted(self, dossier: Dossier) -> Dossier:
        noted = (Note("fallback", task) for task in sorted(self.fell_back))
        return replace(dossier, notes=tuple(dict.fromkeys((*dossier.notes, *noted))))


def fallback_notice(task: str, failure: CallFailed) -> Notice:
    return Notice(f"The model could not {task} ({failure}), so that was done without it.", "warning")


@asynccontextmanager
async def open_bench(run: Run, journal: Journal, emit: Emit) -> AsyncIterator[Bench]:
    require_own_variables(run.options)
    fell_back: set[str] = set()

    def on_failure(task: Task, failure: CallFailed) -> None:
        # A reflection that a stop made needless is no loss.
        if not (task == "reflect" and isinstance(failure, CutShort)):
            fell_back.add(task)
            emit(fallback_notice(task, failure))

    async with AsyncExitStack() as stack:
        web = await stack.enter_async_context(aclosing(Web(run, journal)))
        analyst: Analyst = TextAnalyst(run.options.method)
        caller = None
        if run.options.model != "none":
            caller = await stack.enter_async_context(
                aclosing(Caller(run.options, journal, capped=run.brief.max_cost is not None))
            )
            analyst = ModelAnalyst(caller, analyst, on_failure)
        stack.push_async_callback(journal.abandon)
        judge = judge_for(run.options, analyst, lambda: journal.cut_by)
        yield Bench(analyst, judge, web, journal, emit, caller, fell_back)
