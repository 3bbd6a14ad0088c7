"""The sections that a report must have."""

from engine.analysts.base import Part
from engine.report.inline import one_line
from engine.report.phrases import phrase
from store.records.plan import Plan


def parts_of(plan: Plan) -> list[Part]:
    """What an analyst writes, in the report's order."""
    return [
        Part("summary", phrase(plan, "summary")),
        Part("overview", phrase(plan, f"overview_{plan.category}")),
        *(Part("section", section.heading, section) for section in plan.sections),
        Part("conclusion", phrase(plan, "conclusion")),
    ]


def required_headings(plan: Plan) -> tuple[str, ...]:
    closing = (phrase(plan, key) for key in ("contradictions", "gaps", "conclusion", "sources"))
    return tuple(map(one_line, (*(part.heading for part in parts_of(plan)[:-1]), *closing)))
