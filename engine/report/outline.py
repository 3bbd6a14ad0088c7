"""The sections that a report must have."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from engine.report.inline import one_line
from engine.report.phrases import phrase
from engine.report.tree import Block, section_span
from store.records.analysis import Chapter
from store.records.plan import Plan, Section

OWN_WORDS = "playbook:"  # Before a playbook's own wording, as a key of the plan's phrases.


@dataclass(frozen=True, slots=True)
class Part:
    """A part of the report that an analyst writes. An exhibit is a playbook's, and is laid out by code."""

    kind: Literal["summary", "overview", "exhibit", "section", "conclusion"]
    heading: str
    section: Section | None = None
    chapter: int = 0  # From 1, its place in the analysis's outline.


def worded(plan: Plan, text: str) -> str:
    """A playbook's heading or label, in the report's language."""
    return one_line(plan.phrases.get(OWN_WORDS + text, text))


def parts_of(plan: Plan, outline: Sequence[Chapter] = ()) -> list[Part]:
    """What comes before Contradictions, in the report's order, and the conclusion."""
    overview = [] if "overview" in plan.replaced else [Part("overview", phrase(plan, f"overview_{plan.category}"))]
    exhibits = dict.fromkeys(worded(plan, heading) for heading in plan.exhibits)
    chapters = [
        Part("section", each.heading, Section("s0", each.heading, each.task), n) for n, each in enumerate(outline, 1)
    ]
    return [
        Part("summary", phrase(plan, "summary")),
        *(part for part in overview if part.heading not in exhibits),
        *(Part("exhibit", heading) for heading in exhibits),
        *(chapters or (Part("section", section.heading, section) for section in plan.written)),
        Part("conclusion", phrase(plan, "conclusion")),
    ]


def required_headings(plan: Plan, outline: Sequence[Chapter] = ()) -> tuple[str, ...]:
    closing = (phrase(plan, key) for key in ("contradictions", "gaps", "conclusion", "sources"))
    return tuple(map(one_line, (*(part.heading for part in parts_of(plan, outline)[:-1]), *closing)))


def contradictions_span(blocks: Sequence[Block], plan: Plan) -> range:
    return section_span(blocks, one_line(phrase(plan, "contradictions")))
