"""Each kind of job, top to bottom. A step that has been done is passed over, so this is also how a job resumes."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from engine.models.budget import has_review
from engine.report.frame import Imprint
from engine.stages.analyse.analyse import analyse
from engine.stages.analyse.inquiries import has_inquiries, inquire
from engine.stages.analyse.playbooks import is_due, take_step, tasks_after_research
from engine.stages.ask import write_answer
from engine.stages.audit.audit import check_statements, marked_up_report, read_references
from engine.stages.deliver import framed_draft, then_frame_wording
from engine.stages.grid import fill_grid
from engine.stages.plan.plan import await_approval, make_plan
from engine.stages.plan.redirect import needs_redirecting, redirect
from engine.stages.reflect.reflect import reason_to_stop, reflect
from engine.stages.reflect.reframing import doubted_frame, reconsider_frame
from engine.stages.review.gate import gate_draft
from engine.stages.review.review import gate_reviewed_draft, review
from engine.stages.revise.refresh import refresh
from engine.stages.revise.revise import revise
from engine.stages.rounds.queries import queries_for_round
from engine.stages.rounds.rounds import announce_round, gather_evidence
from engine.stages.tools import Stage, Tools
from engine.stages.write.exhibits import has_side_files, save_side_files
from engine.stages.write.write import write_draft
from store.records.dossier import Dossier
from store.records.events import PlanMade
from store.records.report import Report
from store.records.rework import Refresh
from store.records.rounds import StopReason


class Runner(Protocol):
    """What the method needs of a job. Each call takes up the user's orders, and commits whole or not at all."""

    dossier: Dossier

    async def step(self, stage: str, work: Stage, *, again: bool = False) -> None: ...
    async def round(self, work: Stage) -> None: ...
    async def rework(self, stage: str, work: Stage) -> None: ...
    def stop_rounds(self, reason: StopReason) -> None: ...
    def deliver(self, make: Callable[[Dossier, Imprint], Report]) -> None: ...


async def carry_out(job: Runner) -> None:
    run = job.dossier.run
    if run.rework and isinstance(run.rework.request, Refresh):
        await job.rework("refresh", refresh)
    elif run.rework:
        await job.rework("revise", revise)
    else:
        await {"research": research, "ask": ask, "audit": audit, "grid": grid}[run.kind](job)


async def research(job: Runner) -> None:
    if not job.dossier.plan.sections:
        await job.step("plan", make_plan)
    await_approval(job.dossier)
    if needs_redirecting(job.dossier):
        await job.step("plan", redirect, again=True)

    while not job.dossier.run.stop_reason or doubted_frame(job.dossier):
        if doubted_frame(job.dossier):
            await job.step("reframe", reconsider_frame, again=True)
        elif reason := reason_to_stop(job.dossier):
            job.stop_rounds(reason)
        else:
            await job.round(run_round)

    for task in tasks_after_research(job.dossier):
        if is_due(task, job.dossier):
            await job.step(task.key, partial(take_step, task))
        if has_inquiries(job.dossier):
            await job.round(inquire)

    await job.step("analyse", analyse)
    await job.step("write", write_draft)
    if has_review(job.dossier.plan, job.dossier.run.options) and job.dossier.has_evidence:
        await job.step("review", review)
    if not job.dossier.run.stop_reason:  # The review found a gap that more research may close.
        await research(job)
        return
    await job.step("gates", partial(then_frame_wording, gate_reviewed_draft))
    job.deliver(framed_draft)
    if has_side_files(job.dossier):
        await job.step("files", save_side_files)


async def ask(job: Runner) -> None:
    await job.step("write", write_answer)
    await job.step("gates", partial(then_frame_wording, gate_draft))
    job.deliver(framed_draft)


async def audit(job: Runner) -> None:
    await job.step("read", read_references)
    await job.step("gates", check_statements)
    job.deliver(marked_up_report)


async def grid(job: Runner) -> None:
    await job.step("grid", fill_grid)


async def run_round(dossier: Dossier, tools: Tools) -> Dossier:
    dossier = await gather_evidence(dossier, queries_for_round(dossier), tools)
    planned, dossier = dossier.plan, await reflect(dossier, tools.analyst)
    if dossier.plan != planned:
        tools.emit(PlanMade(dossier.plan))
    announce_round(dossier, tools)
    return dossier
