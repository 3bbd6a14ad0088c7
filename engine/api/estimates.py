"""The worst case for a question, or for a plan."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import combinations

from msgspec.structs import replace

from engine.analysts.registry import analyst_without_model
from engine.models.budget import budget_for, usual_for
from engine.models.caps import default_cap_line, under_caps
from engine.playbooks.choosing import extra_for, following
from engine.playbooks.library import MOST_CHOSEN, library, refuse_playbook
from engine.search.collection import with_members
from engine.search.searcher import Searcher
from engine.stages.brief.brief import checked_brief
from engine.stages.plan.plan import runnable_plan, with_depth
from store.database import Database
from store.records.brief import Brief
from store.records.options import Options
from store.records.plan import MOST_SECTIONS, Budget, Looked, Plan, Section
from store.records.run import Run
from store.records.usage import Usage

__all__ = ["MOST_SECTIONS", "default_cap_line", "under_caps"]

USUAL_SECTIONS = 4


@dataclass(frozen=True, slots=True)
class Estimate:
    most: Budget  # Whatever the planner chooses.
    without_playbooks: Budget  # If it takes none of its own accord, as it mostly does.
    usual: Usage = Usage()  # noqa: RUF009  Of a plan with four sections and no playbook.


def estimate(db: Database, brief: Brief, options: Options) -> Estimate:
    """A question's worst case. With a model, it allows for the largest possible plan, and for any playbooks."""
    brief = checked_brief(replace(brief, sources=with_members(db, brief.sources)), options)
    refuse_playbook(brief, options)
    search = Searcher(options, db, brief.sources).most_per_search
    plan, _ = asyncio.run(analyst_without_model(options).plan(brief, brief.before or date.today(), Looked()))
    if options.model == "none":
        budget = runnable_plan(with_depth(plan, brief), brief, options, search).budget
        return Estimate(budget, budget)
    sections, known = tuple(Section(f"s{n}", "", "") for n in range(MOST_SECTIONS)), library()

    def budget_with(playbooks: Sequence[str], *, one_fact: bool = False) -> Budget:
        chain = known.chain(playbooks)
        widest = with_depth(replace(plan, sections=sections, complexity="complex", one_fact=one_fact), brief)
        widest = replace(following(widest, chain), extra=extra_for(chain), replaced=())
        budget = budget_for(widest, brief, options, search)
        return replace(budget, rounds=budget.rounds + widest.extra.rounds)

    named = [brief.playbook] if brief.playbook else []
    usual = largest([budget_with(named), budget_with(named, one_fact=True)])
    chosen = () if named else map(budget_with, combinations(known.playbooks, MOST_CHOSEN))
    likely = with_depth(replace(plan, sections=sections[:USUAL_SECTIONS], one_fact=False), brief)
    return Estimate(largest([usual, *chosen]), usual, usual_for(likely, options))


def largest(budgets: Sequence[Budget]) -> Budget:
    return Budget(
        rounds=max(each.rounds for each in budgets),
        queries=max(each.queries for each in budgets),
        allowance=max(each.allowance for each in budgets),
        tokens=max(each.tokens for each in budgets),
        cost=max((each.cost for each in budgets if each.cost is not None), default=None),
    )


def budget_of(db: Database, run: Run, plan: Plan) -> Budget:
    """The worst case for a plan that the user is editing."""
    brief = replace(run.brief, depth=plan.depth)
    return budget_for(plan, brief, run.options, Searcher(run.options, db, brief.sources).most_per_search)
