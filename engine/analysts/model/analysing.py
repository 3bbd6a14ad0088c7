"""The model argues from the claims of all sections to an answer, and outlines the report."""

from collections.abc import Sequence
from itertools import zip_longest

from engine.analysts.model.outlining import Outlined, fixed_headings, may_outline, most_chapters, outline_from
from engine.analysts.model.showing import (
    brief_of,
    claims_with_sources,
    dated_source,
    instructions,
    is_about,
    labelled,
    quote_line,
    researchers_notes,
)
from engine.derived.values import Calculation, stated
from engine.models.calls import Caller, Few, Several, schema_of
from engine.models.tokens import as_many_as_fit, tokens_in
from engine.playbooks.conclusions import conclusions_by_step
from engine.report.inline import one_line
from engine.report.remarks import known_to, remark
from store.records.analysis import Analysis, Answered, Conclusion, Confidence, Contradiction, Gap
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.evidence import Claim

MOST_CONCLUSIONS, MOST_PREMISES, MOST_CRITERIA = 12, 12, 7
ROOM_TO_OUTLINE = 5_000  # Tokens.


class Drawn(Record, frozen=True):
    premises: Several[str]
    text: str
    other_readings: Few[str] = ()
    confidence: Confidence = "moderate"


class Lacking(Record, frozen=True):
    topic: str
    why: str = ""
    researchable: bool = True
    hurts_purpose: bool = False


class AnalysisReply(Record, frozen=True):
    conclusions: Several[Drawn]
    criteria: Several[str] = ()
    calculations: Few[Calculation] = ()
    contradictions: Several[Contradiction] = ()
    gaps: Few[Lacking] = ()
    bias: str = ""
    answered: Answered = "partly"


class OutliningReply(AnalysisReply, frozen=True):
    outline: Several[Outlined] = ()


async def analyse(caller: Caller, dossier: Dossier) -> Analysis:
    plan, claims = dossier.plan, dossier.claims
    system, shape = f"{instructions('analyse')}\n\n{instructions('outline')}", schema_of(OutliningReply)
    # A model that can be shown only a part of the evidence needs the room for that.
    outlines = may_outline(dossier) and (await caller.room("analyse", system, shape))[0] >= ROOM_TO_OUTLINE
    system = system if outlines else instructions("analyse")
    judged = [each.text for step in conclusions_by_step(dossier).values() for each in step]

    def compose(room: int) -> str:
        asked = labelled(
            category=plan.category,
            options=plan.options,
            criteria=plan.criteria,
            the_method_has_concluded_so_build_on_it=as_many_as_fit(judged, room // 8),
            outline=f"at most {most_chapters(dossier)} sections" * outlines,
            fixed_headings=fixed_headings(dossier) * outlines,
        )
        head = "\n".join([brief_of(dossier, room // 4), *asked, *researchers_notes(dossier, room // 10)])
        return f"{head}\n\n{claims_with_sources(dossier, (room - tokens_in(head)) * 4 // 5, evidence_line)}"

    def check(findings: AnalysisReply) -> str:
        grounded = any(premise in claims for drawn in findings.conclusions for premise in drawn.premises)
        lacking = findings.answered == "no" and any(is_about(gap.topic, plan.question, 0) for gap in findings.gaps)
        return (
            "" if grounded or lacking else "give a conclusion with claim ids as its premises, or the gap that is left"
        )

    kind, most = OutliningReply if outlines else AnalysisReply, 4 if plan.one_fact else MOST_CONCLUSIONS
    findings = await caller.value("analyse", system, compose, kind, check, conclusions=most)
    outlined = findings.outline if isinstance(findings, OutliningReply) else ()
    outline, conclusions = outline_from(outlined, argument(findings.conclusions, dossier), dossier)
    known = known_to(dossier)
    return Analysis(
        conclusions=(*conclusions, *stated(findings.calculations, dossier)),
        contradictions=tuple(
            dict.fromkeys(c for c in findings.contradictions if c.one != c.other and {c.one, c.other} <= claims.keys())
        ),
        gaps=tuple(
            Gap(topic, remark(gap.why, f"{known}\n{topic}"), gap.researchable, gap.hurts_purpose)
            for gap in findings.gaps[:6]
            if (topic := one_line(gap.topic).rstrip(".。")[:200])
        ),
        bias=remark(findings.bias, known),
        answered=findings.answered,
        compared="model",
        outline=outline,
        criteria=tuple(one_line(each)[:80] for each in findings.criteria[:MOST_CRITERIA]),
    )


def evidence_line(claim: Claim, dossier: Dossier) -> str:
    """The quote itself, since that is what a conclusion is held to, and who else says so."""
    others = "; ".join(dated_source(quote, dossier) for quote in claim.quotes[1:])
    return quote_line(claim, dossier) + (f" (also in {others})" if others else "")


def argument(steps: Sequence[Drawn], dossier: Dossier) -> list[Conclusion]:
    """The conclusions, with the answer first. One that builds on another takes over its claims as premises."""
    made: dict[str, Conclusion] = {}
    for n, drawn in enumerate(steps[:MOST_CONCLUSIONS], 1):
        own = [ref for ref in drawn.premises if ref in dossier.claims]
        # In turns, so that each earlier step keeps some of its premises if there are too many.
        turns = zip_longest(*(made[ref].premises for ref in drawn.premises if ref in made))
        if premises := tuple(dict.fromkeys((*own, *(ref for turn in turns for ref in turn if ref)))):
            text, readings = one_line(drawn.text), tuple(map(one_line, drawn.other_readings[:3]))
            made[f"a{n}"] = Conclusion(f"a{n}", text, premises[:MOST_PREMISES], drawn.confidence, readings)
    ordered = list(made.values())
    return ordered[-1:] + ordered[:-1]
