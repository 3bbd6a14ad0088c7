"""The worst case for a question, before any model has planned it."""

import asyncio
from datetime import date

from msgspec.structs import replace

from engine.analysts.statistics import TextAnalyst
from engine.models.budget import budget_for
from engine.search.searcher import Searcher
from engine.stages.brief import checked_brief
from engine.stages.plan import MOST_SECTIONS, depth_of, settled
from store.database import Database
from store.records.brief import Brief
from store.records.options import Options
from store.records.plan import Budget, Section


def estimate(db: Database, brief: Brief, options: Options) -> Budget:
    """With no model the plan is known. A model's may have as many sections as a plan can."""
    brief = checked_brief(brief, options)
    search = Searcher(options, db, brief.sources).most_per_search
    plan, _ = asyncio.run(TextAnalyst(options.method).plan(brief, brief.before or date.today(), ()))
    if options.model == "none":
        return settled(replace(plan, depth=depth_of(plan, brief)), brief, options, search).budget
    sections = tuple(Section(f"s{n}", "", "") for n in range(MOST_SECTIONS))
    playbooks = (brief.playbook,) if brief.playbook else ()
    widest = replace(
        plan, sections=sections, complexity="complex", depth=brief.depth or "standard", playbooks=playbooks
    )
    return budget_for(widest, brief, options, search)
