"""Which analyst and which judge a run has."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import aclosing, asynccontextmanager

from engine.analysts.base import Analyst
from engine.analysts.model import asserting
from engine.analysts.model.analyst import ModelAnalyst
from engine.analysts.quoting.analyst import QuotingAnalyst
from engine.errors import BadInput, RunFailed
from engine.journal import CallFailed, Journal
from engine.models.calls import Caller
from engine.retrieval import Ranker
from engine.text.evidence import Case
from store.records.options import Options
from store.records.report import Judgment
from store.records.run import Run

Judge = Callable[[Sequence[Case]], Awaitable[list[Judgment | None]]]


def analyst_without_model(options: Options) -> Analyst:
    return QuotingAnalyst(Ranker(options))


@asynccontextmanager
async def open_analyst(
    run: Run, journal: Journal, ranker: Ranker, on_failure: Callable[[str, CallFailed], None]
) -> AsyncIterator[Analyst]:
    """Opens the run's analyst. `on_failure` hears of each task that the run's model fails at."""
    if run.options.model == "none":
        yield QuotingAnalyst(ranker)
        return
    async with aclosing(Caller(run.options, journal, capped=run.brief.max_cost is not None)) as caller:
        yield ModelAnalyst(caller, ranker, QuotingAnalyst(ranker), on_failure)


async def no_judge(cases: Sequence[Case]) -> list[Judgment | None]:
    return [None] * len(cases)


def local_judge(options: Options, cut_short: Callable[[], object] = lambda: False) -> Judge:
    """A judge that runs the local model, one case at a time. Cases left after `cut_short` stay unclear."""
    from engine.gates.local_judge import LocalJudge

    model = LocalJudge(options)

    async def judge(cases: Sequence[Case]) -> list[Judgment | None]:
        # An entailment model rejects any step of reasoning, so it is not asked about inferences.
        return [None if case.inference or cut_short() else await asyncio.to_thread(model.judge, case) for case in cases]

    return judge


def judge_for(options: Options, analyst: Analyst, cut_short: Callable[[], object]) -> Judge:
    if options.judge == "local":
        return local_judge(options, cut_short)
    return analyst.judge if options.judge == "model" else no_judge


async def judge_alone(cases: Sequence[Case], options: Options, journal: Journal | None = None) -> list[Judgment | None]:
    """Judges cases outside a run's steps, and raises if the judge fails. A `journal` holds it to a run's caps."""

    def fail(failure: CallFailed) -> None:
        raise RunFailed(f"The judge failed: {failure}. Try again, or name another with --model.")

    if options.judge != "model":
        return await (local_judge(options) if options.judge == "local" else no_judge)(cases)
    if options.model == "none":
        raise BadInput("There is no model to judge with. Name one with --model, or use --judge local.")
    async with aclosing(Caller(options, journal, capped=bool(journal and journal.ceiling.cost is not None))) as caller:
        return await asserting.judge(caller, cases, fail)
