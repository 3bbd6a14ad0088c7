"""How far each section has come, and when to stop."""

import math

from msgspec.structs import replace

from engine.analysts.base import Analyst, Reflection
from engine.models.budget import effort_for
from engine.report.unread import share_unread
from engine.stages.reflect.sections import with_new_outline
from engine.stages.reflect.state import with_reflection
from engine.stages.rounds.queries import queries_for_round
from engine.text.words import fold
from store.records.dossier import Dossier
from store.records.plan import Section
from store.records.rounds import Coverage, StopReason

FOR_CLAIMS, FOR_SOURCES, FOR_ANSWER = 35, 30, 35  # Points of a section's coverage.


async def reflect(dossier: Dossier, analyst: Analyst) -> Dossier:
    dossier, reflection = with_new_outline(dossier, await analyst.reflect(dossier))
    sections = dossier.plan.sections
    covers = tuple(coverage_of(section, reflection, dossier) for section in sections)
    weighted = sum(cover.percent * section.weight for cover, section in zip(covers, sections, strict=True))
    coverage = round(weighted / (sum(section.weight for section in sections) or 1))
    unread = math.ceil(coverage * share_unread(dossier))
    last = replace(
        dossier.rounds[-1], coverage=coverage - unread, unread=unread, sections=covers, next_queries=reflection.queries
    )
    return with_reflection(replace(dossier, rounds=(*dossier.rounds[:-1], last)), reflection)


def coverage_of(section: Section, reflection: Reflection, dossier: Dossier) -> Coverage:
    plan = dossier.plan
    effort = effort_for(plan, dossier.run.options)
    claims = dossier.bearing_on(section.id)
    sources = {quote.source for claim in claims for quote in claim.quotes}
    leading = sum(claim.block in (*plan.leading_blocks, "fact") for claim in claims)
    named = [option for option in plan.options if fold(option) in fold(section.question)] or plan.options
    empty_cells = [
        option for option in named if plan.category == "comparison" and all(c.option != option for c in claims)
    ]
    answered = bool(claims) and section.id in reflection.answered and not empty_cells
    if plan.one_fact:
        settled = len(sources) > 1 or any(dossier.sources[number].tier == "primary" for number in sources)
        depth, breadth = float(bool(claims)), 1.0 if settled else len(sources) / 2
    else:
        depth, breadth = min(1, leading / effort.claims), min(1, len(sources) / effort.sources)
    verdicts = [past.answered[section.id] for past in dossier.rounds if section.id in past.answered]
    if answered and dossier.run.options.search == ("none",) and verdicts[-1:] == ["yes"]:
        depth = breadth = 1  # Its researcher has been through the user's sources, and there are no others.
    percent = round(FOR_CLAIMS * depth + FOR_SOURCES * breadth + FOR_ANSWER * answered)
    missing = reflection.missing.get(section.id) or dossier.still_missing.get(section.id) or tuple(empty_cells)
    sufficient = answered and depth == breadth == 1 and section.id not in reflection.widened
    return Coverage(section.id, percent, sufficient, len(claims), len(sources), missing, answered)


def reason_to_stop(dossier: Dossier) -> StopReason | None:
    """Why the evidence or the search budget ends the rounds, if so. Time, money and the user cut a round short."""
    plan, method = dossier.plan, dossier.run.options.method
    rounds = dossier.rounds[dossier.agenda.first_round - 1 :]
    if not rounds or dossier.agenda.queries:
        return None
    last = rounds[-1]
    levels = [0, *(round.coverage + round.unread for round in rounds)]  # No further round reads what cannot be read.
    if dossier.challenged and levels[-1] >= method.coverage_target and all(cover.sufficient for cover in last.sections):
        return "covered"
    if not dossier.sources and all(search.outcome == "error" for search in last.searches):
        return "exhausted"
    if len(dossier.rounds) >= plan.budget.rounds:
        return "rounds"
    if dossier.planned_searches >= plan.budget.queries:
        return "queries"
    grown = any({c.section for c in last.sections} - {c.section for c in past.sections} for past in rounds[-3:])
    if not grown and len(levels) > 2 and max(levels[-1] - levels[-2], levels[-2] - levels[-3]) < method.least_gain:
        return "saturated"
    return None if queries_for_round(dossier) else "exhausted"
