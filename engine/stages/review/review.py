"""The review: a verifier who sees only the report, the audit of the success criteria, and a last check."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from engine.analysts.base import NeedsModel
from engine.analysts.editing import CriterionAudit, RaisedObjection, numbered
from engine.journal import CallFailed
from engine.models.budget import ceiling_for, usage_of
from engine.playbooks.workings import Task, playbooks_of
from engine.report.remarks import known_to, remark
from engine.report.tree import Block, walk
from engine.stages.analyse.playbooks import is_due
from engine.stages.plan.steering import query_for, reopened, rounds_and_queries_left
from engine.stages.review.gate import gate_draft
from engine.stages.review.objections import apply_answers, objection_after_gates
from engine.stages.review.rulings import judge_open_cases
from engine.stages.rounds.queries import gist, unrepeated
from engine.stages.tools import Tools
from engine.stages.write.write import draft_of, with_draft
from engine.text.language import base_language
from engine.text.words import UNSPACED_RUN, word_count
from store.journal import spent_in_all
from store.records.dossier import Dossier
from store.records.events import Notice, ObjectionSettled
from store.records.evidence import Quote
from store.records.plan import Query
from store.records.review import Criterion, Review

T = TypeVar("T")
STOPPED_BY_CHOICE = ("covered", "saturated", "exhausted")
UNSPACED_LANGUAGES = ("ja", "zh", "ko", "th")  # Those whose letters `UNSPACED_RUN` finds.


async def review(dossier: Dossier, tools: Tools) -> Dossier:
    """Reviews the draft, and answers the objections. Clears the run's reason to stop if it is to collect more."""
    body, analyst = draft_of(dossier), tools.analyst
    tasks = (Task(playbook, step) for playbook in playbooks_of(dossier) for step in playbook.review)
    passes = [task for task in tasks if task.step.objects_to == "report" and is_due(task, dossier)]
    critique, audited, dossier = await asyncio.gather(
        or_none(analyst.review(dossier, body, passes), tools),
        or_none(analyst.audit_criteria(dossier, body), tools),
        judge_open_cases(body, dossier, tools.judge),
    )
    if critique is None and "review" not in tools.fell_back:
        return with_review(dossier, Review("skipped"))
    if queries := queries_for_unmet_criteria(audited or {}, dossier, tools):
        tools.emit(Notice("The review found a gap that a search may close, so the research goes on."))
        agenda = replace(dossier.agenda, queries=queries)
        return reopened(replace(dossier, returned=len(dossier.claims), agenda=agenda))

    objections = critique.objections if critique else ()
    raised = (*objections, *(critique.slips if critique else ()), *untranslated(body, dossier))
    answers = await or_none(analyst.answer_objections(dossier, body, raised), tools) if raised else None
    criteria = findings_of(audited or {}, body, dossier)
    body, dossier, settled = apply_answers(raised, answers or {}, body, dossier)
    earlier, failed = dossier.analysis.review, critique is None or audited is None
    found = Review("failed" if failed else "done", (*earlier.objections, *settled[: len(objections)]), criteria)
    return with_review(with_draft(dossier, body), found)


async def gate_reviewed_draft(dossier: Dossier, tools: Tools) -> Dossier:
    """Gates the reviewed draft, and then makes what the review says true of the final text."""
    drafted = Counter(sentence.text for _, sentence in walk(draft_of(dossier)))
    dossier = await gate_draft(dossier, tools)
    found, body = dossier.analysis.review, draft_of(dossier)
    objections = tuple(objection_after_gates(objection, body) for objection in found.objections)
    for objection in objections:
        tools.emit(ObjectionSettled(objection))
    criteria = found.criteria
    removed = Counter(text for each in found.objections for text in each.removed)
    added = Counter(text for each in found.objections for text in each.added)
    final = Counter(sentence.text for _, sentence in walk(body))
    if criteria and substance(drafted - added + removed, dossier) != substance(final, dossier):
        audited = await or_none(tools.analyst.audit_criteria(dossier, body), tools)
        criteria = findings_of(audited or {}, body, dossier)
        found = found if audited else replace(found, status="failed")
    closed = {each.text for each in criteria if each.status == "met"}
    gaps = tuple(gap for gap in dossier.analysis.gaps if gap.topic not in closed)
    own = tuple(each for each in criteria if each.text in dossier.plan.criteria)
    found = replace(found, objections=objections, criteria=own)
    return replace(dossier, analysis=replace(dossier.analysis, gaps=gaps, review=found))


def substance(texts: Counter[str], dossier: Dossier) -> Counter[frozenset[Quote]]:
    """What sentences rest on. A rewording leaves it as it was, and needs no second audit."""
    return Counter(frozenset(held.quotes if (held := dossier.grounds.get(text)) else ()) for text in texts.elements())


def with_review(dossier: Dossier, found: Review) -> Dossier:
    return replace(dossier, analysis=replace(dossier.analysis, review=found))


async def or_none(attempt: Awaitable[T], tools: Tools) -> T | None:
    try:
        return await attempt
    except NeedsModel:
        return None
    except CallFailed as failure:
        tools.fell_back.add("review")
        tools.emit(Notice(f"A part of the review failed ({failure}).", "warning"))
        return None


def findings_of(audited: dict[str, CriterionAudit], body: Sequence[Block], dossier: Dossier) -> tuple[Criterion, ...]:
    """The outcome of each criterion and, until the text is final, of each listed gap."""
    return tuple(criterion_of(text, each, body, dossier) for text, each in audited.items())


def criterion_of(text: str, audited: CriterionAudit, body: Sequence[Block], dossier: Dossier) -> Criterion:
    """A success criterion with its outcome. It is met only by sentences that the report really has."""
    sentences = numbered(body)
    meeting = [sentences[number][1] for number in audited.sentences if number in sentences]
    if audited.met and meeting:
        return Criterion(text, "met", tuple(sorted({source for each in meeting for source in each.sources})))
    return Criterion(text, "open", effect=remark(audited.effect, known_to(dossier)))


def queries_for_unmet_criteria(audited: dict[str, CriterionAudit], dossier: Dossier, tools: Tools) -> tuple[Query, ...]:
    """Queries for the unmet criteria, while there is the budget and time for them and for another report."""
    run, plan = dossier.run, dossier.plan
    rounds, queries = rounds_and_queries_left(dossier)
    if not rounds or run.stop_reason not in STOPPED_BY_CHOICE or plan.playbooks:  # A playbook collects for itself.
        return ()
    after = spent_in_all(tools.journal.db, run.id) + usage_of({"read": 1, "reflect": 1}, run.options)
    if (
        dossier.returned == len(dossier.claims)  # The last return found nothing.
        or ceiling_for(plan, run.brief, run.options, rounds=True).passed_by(after)
        or (run.brief.deadline is not None and run.seconds > run.brief.deadline / 3)
    ):
        return ()
    wanted = (
        Query(query_for(f"{criterion} {text}", dossier).section, text, "gap")
        for criterion, each in audited.items()
        for text in each.queries[:3]
        if not each.met and criterion in plan.criteria
    )
    return tuple(unrepeated(wanted, {gist(search.query.text) for search in dossier.searches})[:queries])


def untranslated(body: Sequence[Block], dossier: Dossier) -> list[RaisedObjection]:
    """Objects to prose that is not in the report's script. This part of the last check needs no model."""
    unspaced = base_language(dossier.plan.language) in UNSPACED_LANGUAGES

    def is_foreign(text: str) -> bool:
        share = sum(map(len, UNSPACED_RUN.findall(text))) / len(text)
        is_prose = word_count(text) > 5 and text[0] not in '“「"'  # Names and quotes keep their language.
        return is_prose and (share == 0 if unspaced else share > 0.6)

    prose = ((n, s) for n, (place, s) in numbered(body).items() if body[place[0]].kind != "quote" and s.text)
    foreign = tuple(number for number, sentence in prose if is_foreign(sentence.text))
    return [RaisedObjection(foreign, "These are not in the report's language.")] if foreign else []
