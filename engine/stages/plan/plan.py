"""The plan: made by the analyst, then made safe to run."""

import re
from datetime import date, datetime

from msgspec.structs import replace

from engine.models.budget import budget_for
from engine.models.caps import default_cap_line
from engine.playbooks.choosing import adopt
from engine.report.inline import one_line
from engine.stages.analyse.playbooks import take_steps_with_the_plan
from engine.stages.brief.asking import NeedsUser, ask_before_planning, with_answers
from engine.stages.brief.brief import LANGUAGE_TAG
from engine.stages.plan.scouting import look_around
from engine.stages.plan.sections import as_outlined, tidy_sections
from engine.stages.plan.wording import with_phrases
from engine.stages.tools import Tools
from engine.text.keywords import search_words
from engine.text.words import fold, terms
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.events import Notice, PlanMade
from store.records.options import Options
from store.records.plan import Plan, Query
from store.records.run import Run, Waiting
from store.records.usage import Usage


def day_of(run: Run) -> date:
    return datetime.fromisoformat(run.created).astimezone().date()


def today_for(brief: Brief, day: date) -> date:
    """The day that a run takes as today: the brief's cut-off if that is earlier."""
    return min(brief.before or day, day)


def dated_today(dossier: Dossier) -> Dossier:
    """Dates the plan today, for new work on a run that may be months old."""
    today = dossier.run.rework.today if dossier.run.rework else date.today()
    return replace(dossier, plan=replace(dossier.plan, today=today_for(dossier.run.brief, today)))


def blank_plan(run: Run) -> Plan:
    """An empty plan, which fixes the run's date and stands in until the real one is made."""
    today = today_for(run.brief, day_of(run))
    return Plan(run.brief.question, today, run.brief.language or "en", "", "", (), ())


async def make_plan(dossier: Dossier, tools: Tools) -> Dossier:
    run, today = dossier.run, dossier.plan.today
    if cap := default_cap_line(run.brief, run.options):
        tools.emit(Notice(cap))
    await ask_before_planning(run, today, tools.analyst, tools.web.searcher.paid)
    for warning in tools.web.searcher.warnings:
        tools.emit(Notice(warning, "warning"))
    known, dossier = tools.analyst.playbooks(), await look_around(dossier, tools)
    for fault in known.broken.values():
        tools.emit(Notice(f"A playbook was passed over. {fault}", "warning"))
    plan, questions = await tools.analyst.plan(run.brief, today, dossier.looked)
    if questions and not run.brief.clarifications:
        if not run.options.yes:
            raise NeedsUser(Waiting("clarify", questions))
        run = replace(run, brief=with_answers(run.brief, questions, ()))
        for assumed in run.brief.clarifications:
            tools.emit(Notice(f"Assumed: {assumed.question} {assumed.answer}"))
    names = (run.brief.playbook,) if run.brief.playbook else plan.playbooks
    if plan.playbooks:  # Only now that it has chosen can the planner be told their methods.
        plan, _ = await tools.analyst.plan(replace(run.brief, playbook=",".join(names)), today, dossier.looked)
    dossier = adopt(replace(dossier, run=run, plan=as_outlined(plan, run.brief)), names, known)
    plan = with_depth(replace(dossier.plan, one_fact=plan.one_fact and not dossier.plan.playbooks), run.brief)
    plan = await with_phrases(runnable_plan(plan, run.brief, run.options, tools.web.searcher.most_per_search), tools)
    dossier = await take_steps_with_the_plan(replace(dossier, plan=plan), tools)
    tools.emit(PlanMade(dossier.plan))
    return dossier


def with_depth(plan: Plan, brief: Brief) -> Plan:
    """Sets the plan's depth. A question of one fact is always simple, or at `auto` it could outrun the estimate."""
    if plan.one_fact:
        return replace(plan, depth=brief.depth or "auto", complexity="simple")
    return replace(plan, depth=brief.depth or "standard")


def runnable_plan(plan: Plan, brief: Brief, options: Options, search: Usage) -> Plan:
    """A plan from a model or the user's editor, made safe to run, with its budget."""
    sections = tidy_sections(plan)
    ids = [section.id for section in sections]
    queries = [replace(q, text=one_line(q.text)[:300]) for q in plan.queries if q.section in ids and terms(q.text)]
    asked = {query.section for query in queries if query.purpose != "refute"}
    queries += (Query(section.id, search_words(section.question)) for section in sections if section.id not in asked)
    slug = re.findall("[a-z0-9]+", fold(plan.slug)) or re.findall("[a-z0-9]+", fold(search_words(plan.question)))
    plan = replace(
        plan,
        title=one_line(plan.title or plan.question)[:200],
        slug="-".join(slug[:6])[:60] or "report",
        language=plan.language if LANGUAGE_TAG.fullmatch(plan.language) else "en",
        sections=sections,
        queries=tuple(dict.fromkeys(queries)),
        hypotheses=tuple(dict.fromkeys(one_line(text)[:300] for text in plan.hypotheses if terms(text))),
        criteria=tuple(dict.fromkeys((*brief.criteria, *plan.criteria))) or ("Each sub-question has a source",),
    )
    return replace(plan, budget=budget_for(plan, brief, options, search))


def await_approval(dossier: Dossier) -> None:
    if dossier.run.options.edit_plan and not dossier.agenda.approved and not dossier.rounds:
        raise NeedsUser(Waiting("plan"))
