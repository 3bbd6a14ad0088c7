"""Sections that reflection adds or merges, within the brief."""

from dataclasses import replace as changed

from msgspec.structs import replace

from engine.analysts.base import Reflection
from engine.report.inline import one_line
from engine.stages.plan.sections import fixed_wording
from engine.stages.reflect.reframing import ADDRESS
from engine.stages.rounds.queries import gist
from store.records.dossier import Dossier
from store.records.plan import MOST_SECTIONS, Query, Section, last_section_number

NEW_A_ROUND = 2


def with_new_outline(dossier: Dossier, reflection: Reflection) -> tuple[Dossier, Reflection]:
    """The user's outline and a playbook's stay as they are, and no section that the user accepted is merged away."""
    plan = dossier.plan
    if dossier.run.brief.outline or plan.one_fact or plan.playbooks:
        return dossier, reflection
    queries = list(reflection.queries)
    for gone, into in () if dossier.agenda.approved else reflection.merges:
        if gone != into and {gone, into} <= {section.id for section in dossier.plan.sections}:
            dossier = merged(dossier, gone, into)
            queries = [replace(query, section=into) if query.section == gone else query for query in queries]
    for proposed, texts in reflection.new_sections[:NEW_A_ROUND] if len(dossier.rounds) < plan.budget.rounds else ():
        sections = dossier.plan.sections
        heading, question = (one_line(ADDRESS.sub("", text)) for text in (proposed.heading, proposed.question))
        section = Section(f"s{last_section_number(sections) + 1}", heading[:120].strip("# "), question[:600])
        if any(map(gist, texts)) and len(sections) < MOST_SECTIONS and may_add(section, dossier):
            dossier = replace(dossier, plan=replace(dossier.plan, sections=(*sections, section)))
            queries += (Query(section.id, text, "gap") for text in texts)
    return dossier, changed(reflection, queries=tuple(queries))


def may_add(section: Section, dossier: Dossier) -> bool:
    """A page can talk a model into another subject, so a section must name the brief's, and nothing out of scope."""
    plan, brief, words = dossier.plan, dossier.run.brief, gist(f"{section.heading} {section.question}")
    asked = gist(" ".join((brief.question, *plan.options)))
    taken = {*fixed_wording(plan), "", *(text for each in plan.sections for text in (each.heading, each.question))}
    barred = gist(" ".join((brief.scope_out, *plan.left_out))) - asked
    return bool(words & asked) and not words & barred and not {section.heading, section.question} & taken


def merged(dossier: Dossier, gone: str, into: str) -> Dossier:
    sections = {section.id: section for section in dossier.plan.sections}
    other, kept = sections.pop(gone), sections[into]
    sections[into] = replace(
        kept,
        question=f"{kept.question} {other.question}",
        weight=kept.weight + other.weight,
        merged=(*kept.merged, gone, *other.merged),
    )
    claims = {id: replace(c, section=into) if c.section == gone else c for id, c in dossier.claims.items()}
    return replace(dossier, plan=replace(dossier.plan, sections=tuple(sections.values())), claims=claims)
