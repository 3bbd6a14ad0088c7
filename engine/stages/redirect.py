"""Planning again: a further question, a new frame, or another language."""

from msgspec.structs import replace

from engine.stages.bench import Bench
from engine.stages.plan import settled, with_phrases
from engine.stages.steering import on_top_of_past_work
from store.records.analysis import Analysis
from store.records.dossier import Dossier
from store.records.events import Notice, PlanMade
from store.records.orders import Continue
from store.records.plan import Plan


def needs_redirecting(dossier: Dossier) -> bool:
    return bool(dossier.agenda.directions) or dossier.run.brief.language not in ("", dossier.plan.language)


async def redirect(dossier: Dossier, bench: Bench) -> Dossier:
    for direction in dossier.agenda.directions:
        follow = add_question if isinstance(direction, Continue) else reframe
        dossier = await follow(dossier, direction.text, bench)
    if dossier.run.brief.language not in ("", dossier.plan.language):
        dossier = replace(dossier, plan=await translated(dossier.plan, dossier.run.brief.language, bench))
    bench.emit(PlanMade(dossier.plan))
    return replace(dossier, agenda=replace(dossier.agenda, directions=()))


async def plan_for(question: str, dossier: Dossier, bench: Bench, note: str) -> Plan:
    old, run = dossier.plan, dossier.run
    brief = replace(run.brief, question=question, language=old.language, notes=(*run.brief.notes, note))
    plan, _ = await bench.analyst.plan(brief, old.today, ())
    plan = replace(plan, depth=old.depth, phrases=old.phrases, playbooks=old.playbooks)
    return settled(plan, run.brief, run.options, bench.web.searcher.most_per_search)


async def add_question(dossier: Dossier, text: str, bench: Bench) -> Dossier:
    """Its sections follow the old ones, which are not researched again."""
    old = dossier.plan
    covered = "; ".join(section.heading for section in old.sections)
    new = await plan_for(text, dossier, bench, f"This follows up: {old.question} Already covered: {covered}")
    last = max(int(section.id[1:]) for section in old.sections)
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
        budget=on_top_of_past_work(new.budget, dossier, bench.journal.db),
    )
    run = replace(
        dossier.run, brief=replace(dossier.run.brief, notes=(*dossier.run.brief.notes, f"Also answer: {text}"))
    )
    again = tuple(query for query in queries if query.section in {section.id for section in old.sections})
    agenda = replace(dossier.agenda, first_round=len(dossier.rounds) + 1, queries=(*dossier.agenda.queries, *again))
    return replace(dossier, run=run, plan=plan, agenda=agenda)


async def reframe(dossier: Dossier, text: str, bench: Bench) -> Dossier:
    """The sources stay, to be read for the new sections. The claims and analysis rested on the old frame."""
    run = dossier.run
    plan = await plan_for(text, dossier, bench, f"This replaces a mistaken reading of: {dossier.plan.question}")
    plan = replace(plan, budget=on_top_of_past_work(plan.budget, dossier, bench.journal.db))
    bench.emit(Notice(f"New frame: {text}"))
    return replace(
        dossier,
        run=replace(run, brief=replace(run.brief, question=text)),
        plan=plan,
        claims={},
        notes=(),
        analysis=Analysis(),
        agenda=replace(dossier.agenda, first_round=len(dossier.rounds) + 1, queries=()),
    )


async def translated(plan: Plan, language: str, bench: Bench) -> Plan:
    names = {"title": plan.title} | {section.id: section.heading for section in plan.sections}
    names |= {key: text for key, text in (await bench.analyst.translate(names, language)).items() if text.strip()}
    sections = tuple(replace(section, heading=names[section.id]) for section in plan.sections)
    return await with_phrases(replace(plan, language=language, title=names["title"], sections=sections), bench)
