"""The review: a verifier who sees only the report, the audit of the success criteria, and a last check."""

import asyncio
from collections.abc import Awaitable, Sequence
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from engine.analysts.model import reviewing, stepping
from engine.analysts.model.reviewing import Audited, Critique, Raised, numbered, show_report
from engine.analysts.model.showing import brief_of
from engine.jobs.journal import CallFailed
from engine.models.budget import ceiling_for, usage_of
from engine.models.calls import Caller
from engine.models.tokens import tokens_in
from engine.playbooks.workings import Task, playbooks_of
from engine.reading.words import UNSPACED_RUN, word_count
from engine.report.remarks import known_to, remark
from engine.report.tree import Block
from engine.stages.analyse.playbooks import is_due
from engine.stages.bench import Bench
from engine.stages.brief.steering import left_of, query_for, reopened
from engine.stages.review.gate import gate_draft
from engine.stages.review.objections import as_it_ended, carry_out
from engine.stages.review.rulings import judge_open_cases
from engine.stages.rounds.queries import gist, unrepeated
from engine.stages.write.write import draft_of, with_draft
from store.journal import spent_in_all
from store.records.dossier import Dossier
from store.records.events import Notice, ObjectionSettled
from store.records.plan import Query
from store.records.review import Criterion, Review

T = TypeVar("T")
RETURNED = "returned"  # The artifact that holds the first round of the line of work that was last sent back.
STOPPED_BY_CHOICE = ("covered", "saturated", "exhausted")
UNSPACED_LANGUAGES = ("ja", "zh", "ko", "th")  # Those whose letters `UNSPACED_RUN` finds.


async def review(dossier: Dossier, bench: Bench) -> Dossier:
    """Leaves the run without a reason to stop if it is to collect more."""
    if (caller := bench.caller) is None:
        return with_review(dossier, Review("skipped"))
    body = draft_of(dossier)
    critique, audited, dossier = await asyncio.gather(
        or_none(verify_report(caller, body, dossier), bench),
        or_none(reviewing.audit(caller, body, dossier), bench),
        judge_open_cases(body, dossier, bench.judge),
    )
    if queries := worth_collecting(audited or {}, dossier, bench):
        bench.emit(Notice("The review found a gap that defeats the purpose, so the research goes on."))
        artifacts = dossier.artifacts | {RETURNED: dossier.agenda.first_round}
        return reopened(replace(dossier, artifacts=artifacts, agenda=replace(dossier.agenda, queries=queries)))

    criteria = tuple(criterion_of(text, each, body, dossier) for text, each in (audited or {}).items())
    objections = critique.objections if critique else ()
    raised = (*objections, *(critique.slips if critique else ()), *untranslated(body, dossier))
    answers = await or_none(reviewing.answer(caller, raised, body, dossier), bench) if raised else None
    body, dossier, settled = carry_out(raised, answers or {}, body, dossier)
    earlier, failed = dossier.analysis.review, critique is None or audited is None
    found = Review("failed" if failed else "done", (*earlier.objections, *settled[: len(objections)]), criteria)
    return with_review(with_draft(dossier, body), found)


async def gate_reviewed_draft(dossier: Dossier, bench: Bench) -> Dossier:
    """Only after the gates is it known which changes have lasted."""
    dossier = await gate_draft(dossier, bench)
    found, body = dossier.analysis.review, draft_of(dossier)
    objections = tuple(as_it_ended(objection, body) for objection in found.objections)
    for objection in objections:
        bench.emit(ObjectionSettled(objection))
    return with_review(dossier, replace(found, objections=objections))


def with_review(dossier: Dossier, found: Review) -> Dossier:
    return replace(dossier, analysis=replace(dossier.analysis, review=found))


async def or_none(attempt: Awaitable[T], bench: Bench) -> T | None:
    try:
        return await attempt
    except CallFailed as failure:
        bench.fell_back.add("review")
        bench.emit(Notice(f"A part of the review failed ({failure}).", "warning"))
        return None


async def verify_report(caller: Caller, body: Sequence[Block], dossier: Dossier) -> Critique:
    """By the passes that the playbooks declare for the report, or else by the usual one."""

    def show(room: int) -> str:
        purpose = brief_of(dossier, room // 4)
        return f"{purpose}\n\n{show_report(body, dossier, room - tokens_in(purpose))}"

    passes = [
        reviewing.verify(caller, partial(stepping.show, Task(p, step), dossier, body=body), p.instructions[step.name])
        for p in playbooks_of(dossier)
        for step in p.review
        if step.objects_to == "report" and is_due(Task(p, step), dossier)
    ]
    critiques = await asyncio.gather(*(passes or [reviewing.verify(caller, show)]))
    return Critique(
        tuple(each for critique in critiques for each in critique.objections),
        tuple(each for critique in critiques for each in critique.slips),
    )


def criterion_of(text: str, audited: Audited, body: Sequence[Block], dossier: Dossier) -> Criterion:
    """It is met only by sentences that the report really has."""
    sentences = numbered(body)
    meeting = [sentences[number][1] for number in audited.sentences if number in sentences]
    if audited.met and meeting:
        return Criterion(text, "met", tuple(sorted({source for each in meeting for source in each.sources})))
    return Criterion(text, "open", effect=remark(audited.effect, known_to(dossier)))


def worth_collecting(audited: dict[str, Audited], dossier: Dossier, bench: Bench) -> tuple[Query, ...]:
    """Once, and only with the rounds, queries, money and time for both the search and a second report."""
    run, plan = dossier.run, dossier.plan
    rounds, queries = left_of(dossier)
    if not rounds or run.stop_reason not in STOPPED_BY_CHOICE or plan.playbooks:  # A playbook collects for itself.
        return ()
    after = spent_in_all(bench.journal.db, run.id) + usage_of({"read": 1, "reflect": 1}, run.options)
    if (
        dossier.artifacts.get(RETURNED) == dossier.agenda.first_round
        or ceiling_for(plan, run.brief, run.options, rounds=True).passed_by(after)
        or (run.brief.deadline is not None and run.seconds > run.brief.deadline / 3)
    ):
        return ()
    wanted = (
        Query(query_for(f"{criterion} {text}", dossier).section, text, "gap")
        for criterion, each in audited.items()
        for text in each.queries[:3]
        if not each.met
    )
    return tuple(unrepeated(wanted, {gist(search.query.text) for search in dossier.searches})[:queries])


def untranslated(body: Sequence[Block], dossier: Dossier) -> list[Raised]:
    """The part of the last check that needs no model: prose that is not in the report's script."""
    unspaced = dossier.plan.language.split("-")[0].lower() in UNSPACED_LANGUAGES

    def is_foreign(text: str) -> bool:
        share = sum(map(len, UNSPACED_RUN.findall(text))) / len(text)
        is_prose = word_count(text) > 5 and text[0] not in '“「"'  # Names and quotes keep their language.
        return is_prose and (share == 0 if unspaced else share > 0.6)

    prose = ((n, s) for n, (place, s) in numbered(body).items() if body[place[0]].kind != "quote" and s.text)
    foreign = tuple(number for number, sentence in prose if is_foreign(sentence.text))
    return [Raised(foreign, "These are not in the report's language.")] if foreign else []
