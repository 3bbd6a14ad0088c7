"""A run, top to bottom. A step that has been done is passed over, so this is also how a run resumes."""

from engine.jobs.job import Job
from engine.models.budget import has_review
from engine.stages.analyse import analyse
from engine.stages.plan import await_approval, make_plan
from engine.stages.redirect import needs_redirecting, redirect
from engine.stages.reflect import reason_to_stop
from engine.stages.review import gate_reviewed_draft, review
from engine.stages.rounds import run_round
from engine.stages.write import draft_of, write_draft


async def research(job: Job) -> None:
    if not job.dossier.plan.sections:
        await job.step("plan", make_plan)
    await_approval(job.dossier)
    if needs_redirecting(job.dossier):
        await job.step("plan", redirect, again=True)

    while not job.dossier.run.stop_reason:
        if reason := reason_to_stop(job.dossier):
            job.stop_rounds(reason)
        else:
            await job.round(run_round)

    await job.step("analyse", analyse)
    await job.step("write", write_draft)
    if has_review(job.dossier.plan, job.dossier.run.options):
        await job.step("review", review)
    if not job.dossier.run.stop_reason:  # The review found a gap that more research may close.
        return await research(job)
    await job.step("gates", gate_reviewed_draft)
    job.deliver(draft_of(job.dossier))
