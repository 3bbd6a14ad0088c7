"""What the user's orders do to a run. They apply between steps."""

from msgspec.structs import replace

from engine.models.budget import budget_for
from engine.models.caps import under_caps
from engine.stages.brief.asking import is_yes, with_answers
from engine.stages.brief.brief import with_caps
from engine.stages.evidence_rules import reason_to_bar
from engine.stages.plan.plan import blank_plan, dated_today, runnable_plan
from engine.stages.rounds.merge import without_sources
from engine.stages.rounds.queries import gist
from engine.text.keywords import exclusions_in, search_words
from store.database import Database
from store.journal import spent_in_all
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.orders import Answer, ApprovePlan, Continue, CorrectBrief, Order, Reframe, Resume, Steer, WriteNow
from store.records.plan import Budget, Plan, Query
from store.records.rounds import CAPS
from store.records.usage import Usage


def apply_order(order: Order, dossier: Dossier, db: Database, search: Usage) -> Dossier:
    """Applies one order, and dates the plan anew if a new version is due. `search` is one search's worst case."""
    after = after_order(order, dossier, db, search)
    return dated_today(after) if after.run.edition > dossier.run.edition else after


def after_order(order: Order, dossier: Dossier, db: Database, search: Usage) -> Dossier:
    run, plan, agenda = dossier.run, dossier.plan, dossier.agenda
    match order:
        case Answer(texts) if run.waiting and run.waiting.kind == "queries":
            agreed = [query for query, text in zip(run.waiting.queries, texts, strict=False) if is_yes(text)]
            agenda = replace(agenda, shown=(*agenda.shown, *run.waiting.queries), cleared=(*agenda.cleared, *agreed))
            return replace(dossier, run=replace(run, waiting=None), agenda=agenda)
        case Answer(texts) if run.waiting:
            options = replace(run.options, interview=False)
            brief = with_answers(run.brief, run.waiting.questions, texts, interview=run.waiting.kind == "interview")
            agenda = replace(agenda, approved=agenda.approved or run.waiting.kind == "plan")
            return replace(dossier, run=replace(run, brief=brief, options=options, waiting=None), agenda=agenda)
        case ApprovePlan(edited):
            run = replace(run, brief=replace(run.brief, depth=edited.depth), waiting=None)
            edited = runnable_plan(without_stale_queries(edited, plan), run.brief, run.options, search)
            typed = {query.text for query in order.plan.queries} - {query.text for query in plan.queries}
            agenda = replace(agenda, approved=True, cleared=(*agenda.cleared, *sorted(typed)))
            return replace(dossier, run=run, plan=edited, agenda=agenda)
        case Steer(note, sources):
            return steered(dossier, note, sources, db, search)
        case CorrectBrief(brief, changed):
            changes = {name: getattr(brief, name) for name in changed}
            return corrected(dossier, replace(run.brief, **changes), db, search)
        case Continue(text) | Reframe(text):
            if not plan.sections:
                question = text if isinstance(order, Reframe) else f"{run.brief.question}\n{text}"
                return replace(dossier, run=replace(run, brief=replace(run.brief, question=question)))
            return reopened(replace(dossier, agenda=replace(agenda, directions=(*agenda.directions, order))))
        case Resume(model, _, max_cost, max_tokens):
            if (brief := with_caps(run.brief, max_cost, max_tokens)) != run.brief:
                dossier = replace(dossier, run=replace(run, brief=brief))
                dossier = under_new_caps(dossier, db, search) if run.kind == "research" else dossier
            return resumed(dossier, model, db, search)
        case WriteNow() if dossier.rounds:
            return replace(dossier, run=replace(run, stop_reason=run.stop_reason or "user"))
    return dossier


def steered(dossier: Dossier, note: str, sources: tuple[str, ...], db: Database, search: Usage) -> Dossier:
    brief = dossier.run.brief
    notes, named = (*brief.notes, *filter(None, [note])), tuple(dict.fromkeys((*brief.sources, *sources)))
    dossier = replace(dossier, run=replace(dossier.run, brief=replace(brief, notes=notes, sources=named)))
    if not dossier.plan.sections:
        return dossier
    wanted, left_out = exclusions_in(note)
    dossier = replace(dossier, plan=replace(dossier.plan, left_out=(*dossier.plan.left_out, *left_out)))
    if left_out and not wanted and not sources:
        return next_edition(dossier) if dossier.run.stop_reason else dossier
    return one_more_round(dossier, [query_for(wanted or brief.question, dossier)], db, search)


def without_stale_queries(edited: Plan, old: Plan) -> Plan:
    """Drops the old queries of each section that the user has reworded."""
    asked = {section.id: section.question for section in old.sections}
    reworded = {section.id for section in edited.sections if asked.get(section.id) != section.question}
    reworded -= {query.section for query in edited.queries if query not in old.queries}  # The user saw to them.
    return replace(edited, queries=tuple(query for query in edited.queries if query.section not in reworded))


def query_for(text: str, dossier: Dossier) -> Query:
    nearest = max(dossier.plan.sections, key=lambda section: len(gist(section.question) & gist(text)))
    return Query(nearest.id, search_words(text), "lead")


def next_edition(dossier: Dossier) -> Dossier:
    """Starts a new edition, so that the steps after the rounds run again."""
    return replace(dossier, run=replace(dossier.run, edition=dossier.run.edition + 1))


def reopened(dossier: Dossier) -> Dossier:
    if dossier.run.stop_reason is None:
        return dossier
    return next_edition(replace(dossier, run=replace(dossier.run, stop_reason=None)))


def on_top_of_past_work(more: Budget, dossier: Dossier, db: Database) -> Budget:
    brief, used = under_caps(dossier.run.brief, dossier.run.options), spent_in_all(db, dossier.run.id)
    total = used + Usage(more.tokens, 0, more.cost)
    return Budget(
        rounds=len(dossier.rounds) + more.rounds,
        queries=dossier.planned_searches + more.queries,
        allowance=more.allowance,
        tokens=min(total.tokens, brief.max_tokens or total.tokens),
        cost=total.cost and min(total.cost, brief.max_cost or total.cost),
    )


def with_budget(dossier: Dossier, rounds: int, queries: int, db: Database, search: Usage) -> Dossier:
    """Gives the plan a budget for this many further rounds and queries, and for a report."""
    whole = budget_for(dossier.plan, dossier.run.brief, dossier.run.options, search)
    budget = on_top_of_past_work(replace(whole, rounds=rounds, queries=queries), dossier, db)
    return replace(dossier, plan=replace(dossier.plan, budget=budget))


def rounds_and_queries_left(dossier: Dossier) -> tuple[int, int]:
    budget = dossier.plan.budget
    return max(0, budget.rounds - len(dossier.rounds)), max(0, budget.queries - dossier.planned_searches)


def one_more_round(dossier: Dossier, queries: list[Query], db: Database, search: Usage) -> Dossier:
    wanted = (*dossier.agenda.queries, *queries)
    dossier = replace(dossier, agenda=replace(dossier.agenda, queries=wanted))
    rounds, left = rounds_and_queries_left(dossier)
    if dossier.run.stop_reason or not rounds or left < len(wanted):
        dossier = with_budget(dossier, 1, len(wanted) + 1, db, search)
    return reopened(dossier)


def with_round_owed(dossier: Dossier) -> Dossier:
    """Puts a cancelled round's queries back on the agenda, for a resume. What the round found stays."""
    queries = tuple(search.query for search in dossier.rounds[-1].searches if search.planned)
    old = dossier.plan.budget
    plan = replace(dossier.plan, budget=replace(old, rounds=old.rounds + 1, queries=old.queries + len(queries)))
    return replace(dossier, plan=plan, agenda=replace(dossier.agenda, queries=queries))


def corrected(dossier: Dossier, brief: Brief, db: Database, search: Usage) -> Dossier:
    run, old = dossier.run, dossier.run.brief
    dossier = replace(dossier, run=replace(run, brief=brief))
    if not dossier.plan.sections:
        return replace(dossier, plan=blank_plan(dossier.run))
    plan = replace(dated_today(dossier).plan, depth=brief.depth or dossier.plan.depth)
    whole = budget_for(plan, brief, run.options, search)
    deeper = plan.depth != dossier.plan.depth
    rounds, queries = rounds_and_queries_left(replace(dossier, plan=replace(plan, budget=whole)) if deeper else dossier)
    dossier = without_forbidden_sources(replace(dossier, plan=plan))
    if dossier.rounds:
        dossier = with_budget(dossier, rounds, queries, db, search)
    else:
        dossier = replace(dossier, plan=replace(plan, budget=whole))
    if brief.question != old.question:
        return after_order(Reframe(brief.question), dossier, db, search)
    if set(brief.sources) - set(old.sources):
        return one_more_round(dossier, [query_for(brief.question, dossier)], db, search)
    if deeper or run.stop_reason in CAPS:
        return reopened(dossier)
    return next_edition(dossier) if run.stop_reason else dossier


def under_new_caps(dossier: Dossier, db: Database, search: Usage) -> Dossier:
    """Applies new caps: rounds that a cap ended go on, a report is written anew, and other work keeps its steps."""
    run = dossier.run
    if dossier.rounds and not run.report and run.stop_reason not in CAPS:
        return with_budget(dossier, *rounds_and_queries_left(dossier), db, search)
    return corrected(dossier, run.brief, db, search)


def without_forbidden_sources(dossier: Dossier) -> Dossier:
    """Takes out of the evidence the sources that the brief now bars."""
    barred = {
        n
        for n, source in dossier.sources.items()
        if reason_to_bar(dossier.run.brief, source.page, own=source.own, tier=source.tier)
    }
    return without_sources(dossier, barred)


def resumed(dossier: Dossier, model: str, db: Database, search: Usage) -> Dossier:
    """Readies a run to go on: a new `model` gets a new budget, and a run that found no source starts over."""
    run = dossier.run
    if model:
        if dossier.plan.sections:
            dossier = with_budget(dossier, *rounds_and_queries_left(dossier), db, search)
        dossier = next_edition(dossier) if run.stop_reason else dossier
    if run.stop_reason and not dossier.sources:  # It failed for want of sources: try again from the start.
        whole = budget_for(dossier.plan, run.brief, dossier.run.options, search)
        agenda = replace(dossier.agenda, first_round=len(dossier.rounds) + 1, named=())
        return reopened(with_budget(replace(dossier, agenda=agenda, notes=()), whole.rounds, whole.queries, db, search))
    return dossier
