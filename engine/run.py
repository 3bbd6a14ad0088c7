"""A run, top to bottom. A step that has been done is passed over, so this is also how a run resumes."""

from functools import partial

from engine.jobs.job import Job
from engine.models.budget import has_review
from engine.stages.analyse.analyse import analyse
from engine.stages.analyse.inquiries import has_inquiries, inquire
from engine.stages.analyse.playbooks import is_due, take_step, tasks_after_research
from engine.stages.plan.plan import await_approval, make_plan
from engine.stages.plan.redirect import needs_redirecting, redirect
from engine.stages.reflect.reflect import reason_to_stop
from engine.stages.reflect.reframing import doubted_frame, reconsider_frame
from engine.stages.review.review import gate_reviewed_draft, review
from engine.stages.rounds.rounds import run_round
from engine.stages.write.exhibits import has_side_files, save_side_files
from engine.stages.write.write import draft_of, write_draft


async def research(job: Job) -> None:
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
    if has_review(job.dossier.plan, job.dossier.run.options):
        await job.step("review", review)
    if not job.dossier.run.stop_reason:  # The review found a gap that more research may close.
        await research(job)
        return
    await job.step("gates", gate_reviewed_draft)
    job.deliver(draft_of(job.dossier))
    if has_side_files(job.dossier):
        await job.step("files", save_side_files)
