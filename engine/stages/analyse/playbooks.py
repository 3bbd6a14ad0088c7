"""Taking a playbook's steps, and the review passes that come before the report."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from engine.analysts.base import Analyst
from engine.analysts.editing import StepResponse
from engine.derived.formula import BadFormula
from engine.derived.values import Calculation, calculate
from engine.journal import CallFailed
from engine.models.budget import ceiling_for, has_review, seconds_for
from engine.playbooks.checkers import CHECKERS
from engine.playbooks.choosing import following
from engine.playbooks.conclusions import conclusions_by_step
from engine.playbooks.shapes import Fact, Inference, Inquiry, Verdict, found_in
from engine.playbooks.workings import Task, handed_to, result_at, stored_playbooks
from engine.report.inline import one_line
from engine.report.phrases import phrase
from engine.report.remarks import known_to, remark
from engine.stages.analyse.inquiries import with_inquiries
from engine.stages.analyse.reading_in import with_cited_passages, with_own_sources
from engine.stages.rounds.queries import gist
from engine.stages.tools import Tools
from store.records.dossier import Dossier
from store.records.events import Notice, PlanMade
from store.records.matrix import Hypothesis
from store.records.plan import Extra
from store.records.review import Objection
from store.records.workings import NOT_DONE

MOST_HYPOTHESES = 8


def tasks_after_research(dossier: Dossier) -> list[Task]:
    """The playbook steps that may be due after the rounds, in order. One handed over to takes its first steps too."""
    reviewed = has_review(dossier.plan, dossier.run.options)
    named = dossier.workings.named
    return [
        Task(playbook, step)
        for playbook in stored_playbooks(dossier)
        for step in (*playbook.steps, *(playbook.review if reviewed else ()))
        if step.objects_to != "report" and (step.when != "plan" or playbook.name not in named)
    ]


def is_due(task: Task, dossier: Dossier) -> bool:
    dossier = in_this_edition(dossier)
    playbook, step = task.playbook, task.step
    if not dossier.sources:  # The run is about to fail.
        return False
    if playbook.name not in dossier.plan.playbooks and not handed_to(playbook, dossier):
        return False
    if step.objects_to not in ("", "report") and result_at(step.objects_to, playbook, dossier) is None:
        return False
    return not step.only_if or bool(result_at(step.only_if, playbook, dossier))


def in_this_edition(dossier: Dossier) -> Dossier:
    """Drops the playbook results of an earlier edition, except those of steps that were taken with the plan."""
    workings = dossier.workings
    if workings.edition == dossier.run.edition or not workings.files:
        return dossier
    named = [playbook for playbook in stored_playbooks(dossier) if playbook.name in workings.named]
    kept = {Task(playbook, step).key for playbook in named for step in playbook.steps if step.when == "plan"}
    workings = replace(
        workings,
        edition=dossier.run.edition,
        results={key: result for key, result in workings.results.items() if key in kept},
        faults={key: count for key, count in workings.faults.items() if key in kept},
        objections=(),
    )
    return replace(replace(dossier, workings=workings), plan=following(dossier.plan, named))


async def take_steps_with_the_plan(dossier: Dossier, tools: Tools) -> Dossier:
    for playbook in stored_playbooks(dossier):
        for step in playbook.steps if playbook.name in dossier.plan.playbooks else ():
            if step.when == "plan":  # The first round takes the sources in for good.
                read = await with_own_sources(dossier, tools) if step.reads_own else dossier
                done = await attempt(Task(playbook, step), read, tools)
                dossier = replace(dossier, plan=done.plan, workings=done.workings)
    return dossier


async def take_step(task: Task, dossier: Dossier, tools: Tools) -> Dossier:
    before, dossier = dossier.plan, in_this_edition(dossier)
    run, plan = dossier.run, dossier.plan
    if task.playbook.name not in plan.playbooks:
        followed = [p for p in stored_playbooks(dossier) if p.name in (*plan.playbooks, task.playbook.name)]
        dossier = replace(dossier, plan=following(plan, followed))
    # What is kept for writing stays kept.
    tools.journal.ceiling = ceiling_for(replace(plan, extra=Extra()), run.brief, run.options, rounds=True)
    ends = [seconds_for(run.brief, run.options, rounds=rounds) or float("inf") for rounds in (True, False)]
    if 2 * run.seconds > sum(ends):
        tools.journal.cut_short("deadline")
    dossier = await attempt(task, await with_own_sources(dossier, tools) if task.step.reads_own else dossier, tools)
    if dossier.plan != before:
        tools.emit(PlanMade(dossier.plan))
    return dossier


async def attempt(task: Task, dossier: Dossier, tools: Tools) -> Dossier:
    try:
        if task.step.objects_to:
            return await hear_objections(tools.analyst, task, dossier)
        return await with_vetted(tools.analyst, task, await tools.analyst.take_step(task, dossier), dossier)
    except CallFailed as failure:
        tools.fell_back.add("playbook")
        tools.emit(Notice(f"The step {task.key} could not be done ({failure}).", "warning"))
        workings = dossier.workings
        return replace(dossier, workings=replace(workings, faults=workings.faults | {task.key: NOT_DONE}))


async def with_vetted(analyst: Analyst, task: Task, reply: Any, before: Dossier) -> Dossier:
    """Checks a step's result, and sends a faulty one back once. What is still faulty is left out, and counted."""
    result, dossier = taken_in(task, reply, before)
    if faults := list(faults_in(task, result, dossier)):
        with suppress(CallFailed):
            result, dossier = taken_in(task, await analyst.take_step(task, before, reply, faults[:20]), before)
            faults = list(faults_in(task, result, dossier))
    if faults and task.step.checker and (result := CHECKERS[task.step.checker].salvage(result, dossier)) is None:
        raise CallFailed(f"its checker rejected it: {faults[0]}")
    dossier = with_result(task, result, len(faults), dossier)
    inquiries = list(found_in(result, Inquiry))
    return dossier if task.step in task.playbook.review else with_inquiries(inquiries, task.playbook.name, dossier)


def taken_in(task: Task, reply: Any, dossier: Dossier) -> tuple[Any, Dossier]:
    """Adds the hypotheses that a step gives, and the passages that it cites."""
    if task.step in task.playbook.review:
        return reply, dossier
    hypotheses = with_hypotheses(dossier.plan.hypotheses, found_in(reply, Hypothesis))
    dossier = replace(dossier, plan=replace(dossier.plan, hypotheses=hypotheses))
    return with_cited_passages(reply, dossier) if task.step.when != "plan" else (reply, dossier)


def with_hypotheses(listed: Sequence[str], proposed: Iterable[Hypothesis]) -> tuple[str, ...]:
    """The first part of a split one takes its place, so that no other changes its number."""
    made = list(listed)
    for each in proposed:
        text, at = one_line(each.hypothesis)[:300], each.splits - 1
        if not gist(text) or gist(text) in map(gist, made):
            continue
        if 0 <= at < len(listed) and made[at] == listed[at] and len(made) < MOST_HYPOTHESES:
            made[at] = text
        elif len(made) < MOST_HYPOTHESES:
            made.append(text)
    return tuple(made)


def faults_in(task: Task, result: Any, dossier: Dossier) -> Iterator[str]:
    if task.step.checker:
        yield from CHECKERS[task.step.checker].faults(result, dossier)
    computed = {each.id for step in conclusions_by_step(dossier).values() for each in step if each.id[0] == "d"}
    cited = [(fact.text, fact.claims, set(dossier.claims)) for fact in found_in(result, Fact)]
    drawn: list[Inference | Verdict] = [*found_in(result, Inference), *found_in(result, Verdict)]
    cited += [(each.text, each.premises, computed | dossier.claims.keys()) for each in drawn]
    for text, ids, known in cited if task.step not in task.playbook.review else ():
        if text.strip() and known.isdisjoint(ids):
            yield f"“{one_line(text)[:80]}” needs the ids of claims that were shown"
    for calculation in found_in(result, Calculation):
        try:
            calculate(calculation, dossier)
        except BadFormula as fault:
            yield f"the calculation “{one_line(calculation.name)[:80]}”: {fault}"


def with_result(task: Task, result: Any, faults: int, dossier: Dossier) -> Dossier:
    workings = dossier.workings
    results = workings.results | {task.key: msgspec.to_builtins(result)}
    return replace(dossier, workings=replace(workings, results=results, faults=workings.faults | {task.key: faults}))


async def hear_objections(analyst: Analyst, review: Task, dossier: Dossier) -> Dossier:
    """Runs a review pass on a step, which then answers. Only a result that really differs counts as changed."""
    task = Task(review.playbook, review.playbook.step(review.step.objects_to))
    raised, before = await analyst.object_to_step(review, dossier), task.result(dossier)
    responses: dict[int, StepResponse] = {}
    with suppress(CallFailed):
        if raised:
            result, answers = await analyst.reconsider_step(task, dossier, raised)
            dossier = await with_vetted(analyst, task, result, dossier)
            responses = answers
    known, differs = known_to(dossier), task.result(dossier) != before

    def settled(text: str, answer: StepResponse) -> Objection:
        response = remark(answer.response, known) if differs or not answer.changed else ""
        text = remark(text, known) or phrase(dossier.plan, "objection_unsourced")
        return Objection(text, "changed" if answer.changed and differs else "stands", response)

    objections = [settled(text, responses.get(n, StepResponse(n, False, ""))) for n, text in enumerate(raised)]
    dossier = with_result(review, objections, 0, dossier)
    workings = dossier.workings
    return replace(dossier, workings=replace(workings, objections=(*workings.objections, *objections)))
