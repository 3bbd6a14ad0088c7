"""What the stages work with."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass

from msgspec.structs import replace

from engine.analysts.base import Analyst
from engine.analysts.registry import Judge, judge_for, open_analyst
from engine.journal import CallFailed, CutShort, Journal
from engine.retrieval import Ranker
from engine.settings.access import require_own_variables
from engine.stages.web import Web
from store.database import database_file
from store.records.dossier import Dossier
from store.records.events import Event, Notice
from store.records.evidence import Note
from store.records.run import Run

Emit = Callable[[Event], None]


@dataclass(frozen=True, slots=True)
class Tools:
    analyst: Analyst
    judge: Judge
    ranker: Ranker
    web: Web
    journal: Journal
    emit: Emit
    is_attended: Callable[[], bool]  # Whether a person is there to be asked.
    fell_back: set[str]  # The tasks that the model has failed at.

    def with_fallbacks_noted(self, dossier: Dossier) -> Dossier:
        noted = (
            Note("fallback", task) for task in sorted(self.fell_back | ({"rank"} if self.ranker.by_words else set()))
        )
        return replace(dossier, notes=tuple(dict.fromkeys((*dossier.notes, *noted))))


Stage = Callable[[Dossier, Tools], Awaitable[Dossier]]


@asynccontextmanager
async def open_tools(
    run: Run, journal: Journal, emit: Emit, is_attended: Callable[[], bool] = lambda: False
) -> AsyncIterator[Tools]:
    require_own_variables(run.options)
    fell_back: set[str] = set()

    def on_failure(task: str, failure: CallFailed) -> None:
        # A reflection that a stop made needless is no loss.
        if not (task == "reflect" and isinstance(failure, CutShort)):
            fell_back.add(task)
            emit(Notice(f"The model could not {task} ({failure}), so that was done without it.", "warning"))

    loop = asyncio.get_running_loop()

    def on_missing(why: str) -> None:  # It is called on a thread.
        loop.call_soon_threadsafe(emit, Notice(f"Passages are matched by their words alone: {why}", "warning"))

    ranker = Ranker(run.options, database_file(journal.db), on_missing)
    async with aclosing(Web(run, journal)) as web, open_analyst(run, journal, ranker, on_failure) as analyst:
        try:
            judge = judge_for(run.options, analyst, lambda: journal.cut_by)
            yield Tools(analyst, judge, ranker, web, journal, emit, is_attended, fell_back)
        finally:
            await journal.abandon()
