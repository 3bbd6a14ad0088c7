"""Planning again: a further question, a new frame, or another language."""

from msgspec.structs import replace

from engine.playbooks.choosing import following
from engine.playbooks.library import NONE
from engine.playbooks.workings import stored_playbooks
from engine.stages.analyse.playbooks import take_steps_with_the_plan
from engine.stages.plan.plan import runnable_plan
from engine.stages.plan.sections import as_outlined
from engine.stages.plan.steering import on_top_of_past_work
from engine.stages.plan.wording import with_phrases
from engine.stages.tools import Tools
from store.records.analysis import Analysis
from store.records.dossier import Dossier, SetAside
from store.records.events import Notice, PlanMade
from store.records.orders import Continue
from store.records.plan import Budget, Plan, last_section_number
from store.records.state import Reframed, Reframing, Rejected
from store.records.workings import Workings


def needs_redirecting(dossier: Dossier) -> bool:
    return bool(dossier.agenda.directions) or dossier.run.brief.language not in ("", dossier.plan.language)


async def redirect(dossier: Dossier, tools: Tools) -> Dossier:
    for direction in dossier.agenda.directions:
        follow = add_question if isinstance(direction, Continue) else replace_question
        dossier = await follow(dossier, direction.text, tools)
    if dossier.run.brief.language not in ("", dossier.plan.language):
        dossier = replace(dossier, plan=await translated(dossier.plan, dossier.run.brief.language, tools))
    tools.emit(PlanMade(dossier.plan))
    return replace(dossier, agenda=replace(dossier.agenda, directions=()))


async def plan_for(question: str, dossier: Dossier, tools: Tools, note: str, outline: tuple[str, ...] = ()) -> Plan:
    """Plans a new question. The planner without a model knows `note` by its first words: see `planners_note`."""
    old, run = dossier.plan, dossier.run
    named = dossier.workings.named
    brief = replace(
        run.brief, question=question, language=old.language, notes=(*run.brief.notes, note), outline=outline
    )
    plan, _ = await tools.analyst.plan(replace(brief, playbook=",".join(named) or NONE), old.today, dossier.looked)
    plan = following(
        as_outlined(plan, brief), [playbook for playbook in stored_playbooks(dossier) if playbook.name in named]
    )
    plan = replace(plan, depth=old.depth, phrases=old.phrases, extra=old.extra)
    return runnable_plan(plan, run.brief, run.options, tools.web.searcher.most_per_search)


async def add_question(dossier: Dossier, text: str, tools: Tools) -> Dossier:
    """Adds the sections of a further question after the old ones, which are not researched again."""
    old = dossier.plan
    covered = "; ".join(section.heading for section in old.sections)
    new = await plan_for(text, dossier, tools, f"This follows up: {old.question} Already covered: {covered}")
    last = last_section_number(old.sections)
    headings = {section.heading for section in old.sections}
    fresh = [section for section in new.sections if section.heading not in headings]
    ids = {section.id: f"s{last + n}" for n, section in enumerate(fresh, 1)}
    ids |= {s.id: o.id for s in new.sections for o in old.sections if s.heading == o.heading}
    queries = tuple(replace(query, section=ids[query.section]) for query in new.queries)
    plan = replace(
        old,
        sections=(*old.sections, *(replace(section, id=ids[section.id]) for section in fresh)),
        queries=queries,
        topics=tuple(dict.fromkeys((*old.topics, *new.topics))),
        one_fact=False,
        budget=on_top_of_past_work(new.budget, dossier, tools.journal.db),
    )
    run = replace(
        dossier.run, brief=replace(dossier.run.brief, notes=(*dossier.run.brief.notes, f"Also answer: {text}"))
    )
    again = tuple(query for query in queries if query.section in {section.id for section in old.sections})
    agenda = replace(dossier.agenda, first_round=len(dossier.rounds) + 1, queries=(*dossier.agenda.queries, *again))
    return replace(dossier, run=run, plan=plan, agenda=agenda)


async def replace_question(dossier: Dossier, text: str, tools: Tools) -> Dossier:
    run, state, old = dossier.run, dossier.state, dossier.plan.question
    frames = (
        *(each for each in state.frames if each.outcome != "proposed"),
        Reframed(Reframing("", text), "taken", "user"),
    )
    state = replace(state, frames=frames, rejected=(*state.rejected, Rejected(old, "the user reframed it")))
    dossier = replace(replace(dossier, state=state), run=replace(run, brief=replace(run.brief, question=text)))
    tools.emit(Notice(f"New frame: {text}"))
    return await reframe(dossier, text, f"This replaces a mistaken reading of: {old}", tools)


async def reframe(dossier: Dossier, question: str, note: str, tools: Tools, within: Budget | None = None) -> Dossier:
    """Plans anew under another frame. The sources stay; the claims and analysis, which rested on the old one, go."""
    plan, workings = await plan_for(question, dossier, tools, note, dossier.run.brief.outline), dossier.workings
    # Under the old ids, the new sections would inherit the old ones' coverage.
    last = last_section_number(dossier.plan.sections)
    ids = {section.id: f"s{last + n}" for n, section in enumerate(plan.sections, 1)}
    plan = replace(
        plan,
        sections=tuple(replace(section, id=ids[section.id]) for section in plan.sections),
        queries=tuple(replace(query, section=ids[query.section]) for query in plan.queries),
    )
    dossier = replace(dossier, state=replace(dossier.state, criteria=(), candidates=()))
    dossier = replace(
        replace(dossier, workings=Workings(workings.files, workings.named)),
        plan=replace(plan, budget=within or on_top_of_past_work(plan.budget, dossier, tools.journal.db)),
        claims={},
        notes=(),
        set_aside=SetAside(),
        analysis=Analysis(),
        agenda=replace(dossier.agenda, first_round=len(dossier.rounds) + 1, queries=()),
    )
    return await take_steps_with_the_plan(dossier, tools)


async def translated(plan: Plan, language: str, tools: Tools) -> Plan:
    names = {"title": plan.title} | {section.id: section.heading for section in plan.sections}
    names |= {key: text for key, text in (await tools.analyst.translate(names, language)).items() if text.strip()}
    sections = tuple(replace(section, heading=names[section.id]) for section in plan.sections)
    return await with_phrases(replace(plan, language=language, title=names["title"], sections=sections), tools)
