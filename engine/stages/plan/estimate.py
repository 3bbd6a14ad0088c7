"""The worst case for a question, before any model has planned it."""

import asyncio
from datetime import date
from itertools import combinations

from msgspec.structs import replace

from engine.analysts.statistics import TextAnalyst
from engine.models.budget import budget_for
from engine.playbooks.choosing import extra_for, following
from engine.playbooks.library import MOST_CHOSEN, library, refuse_playbook
from engine.search.searcher import Searcher
from engine.stages.brief.brief import checked_brief
from engine.stages.plan.plan import MOST_SECTIONS, depth_of, settled
from store.database import Database
from store.records.brief import Brief
from store.records.options import Options
from store.records.plan import Budget, Section


def estimate(db: Database, brief: Brief, options: Options) -> Budget:
    """With no model the plan is known. A model's may have as many sections as a plan can, and any playbooks."""
    brief = checked_brief(brief, options)
    refuse_playbook(brief, options)
    search = Searcher(options, db, brief.sources).most_per_search
    plan, _ = asyncio.run(TextAnalyst(options.method).plan(brief, brief.before or date.today(), ()))
    if options.model == "none":
        return settled(replace(plan, depth=depth_of(plan, brief)), brief, options, search).budget
    sections = tuple(Section(f"s{n}", "", "") for n in range(MOST_SECTIONS))
    known = library()
    choices = [[brief.playbook]] if brief.playbook else combinations(known.playbooks, MOST_CHOSEN)
    widest = replace(plan, sections=sections, complexity="complex", depth=brief.depth or "standard")
    chains = [known.chain(names) for names in choices]
    plans = [replace(following(widest, chain), extra=extra_for(chain), replaced=()) for chain in chains]
    budgets = [budget_for(each, brief, options, search) for each in plans]
    costs = [each.cost for each in budgets if each.cost is not None]
    return Budget(
        rounds=budgets[0].rounds + max(each.extra.rounds for each in plans),
        queries=budgets[0].queries,
        allowance=max(each.allowance for each in budgets),
        tokens=max(each.tokens for each in budgets),
        cost=max(costs, default=None),
    )
