"""A plan's sections, and their ids: s1, s2 and so on."""

from msgspec.structs import replace

from engine.report.inline import one_line
from engine.report.phrases import built_in_phrases, english_phrases
from engine.text.keywords import search_words
from engine.text.words import fold, terms
from store.records.brief import Brief
from store.records.plan import MOST_SECTIONS, Plan, Section


def fixed_wording(plan: Plan) -> set[str]:
    return set(((built_in_phrases(plan.language) or english_phrases()) | plan.phrases).values())


def as_outlined(plan: Plan, brief: Brief) -> Plan:
    """The plan with the user's headings, in their order. One that every report has, as Conclusion, is left out."""
    headings = [heading for heading in brief.outline if heading not in fixed_wording(plan)]
    if not headings:
        return plan
    planned = {fold(section.heading): section for section in plan.sections}
    sections = []
    for n, heading in enumerate(headings, len(plan.sections) + 1):
        fresh = Section(f"s{n}", heading, f"{heading}: {search_words(brief.question)}")
        sections.append(replace(planned.pop(fold(heading), fresh), heading=heading))
    ids = {section.id: f"s{n}" for n, section in enumerate(sections, 1)}
    kept = (query for query in plan.queries if query.section in ids or query.purpose == "refute")
    return replace(
        plan,
        sections=tuple(replace(section, id=ids[section.id]) for section in sections),
        queries=tuple(replace(query, section=ids.get(query.section, "s1")) for query in kept),
        one_fact=False,
    )


def tidy_sections(plan: Plan) -> tuple[Section, ...]:
    """The plan's sections, each with a question, and with an id and a heading of its own."""
    fixed = fixed_wording(plan)
    free_ids = (f"s{n}" for n in range(1, 999) if all(section.id != f"s{n}" for section in plan.sections))
    sections: list[Section] = []
    for section in plan.sections:
        question = one_line(section.question or section.heading)[:600]
        names = (
            one_line(name)[:120].strip("# ")
            for name in (section.heading, question, f"{question[:100]} ({len(sections) + 1})")
        )
        taken = fixed | {other.heading for other in sections}
        if terms(question) and all(question != other.question for other in sections):
            known = section.id and all(section.id != other.id for other in sections)
            heading = next(name for name in names if name and name not in taken)
            sections.append(Section(section.id if known else next(free_ids), heading, question, section.weight))
    return tuple(sections[:MOST_SECTIONS]) or (Section("s1", one_line(plan.question)[:120], plan.question[:600]),)
