"""A plan's sections, and their ids: s1, s2 and so on."""

from engine.report.inline import one_line
from engine.report.phrases import built_in_phrases, english_phrases
from engine.text.words import terms
from store.records.plan import Plan, Section

MOST_SECTIONS = 7


def tidy_sections(plan: Plan) -> tuple[Section, ...]:
    """The plan's sections, each with a question, and with an id and a heading of its own."""
    fixed = set(((built_in_phrases(plan.language) or english_phrases()) | plan.phrases).values())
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
