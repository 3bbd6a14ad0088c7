"""The model draws conclusions from the claims of all sections."""

from engine.analysts.model.showing import (
    brief_of,
    claims_with_sources,
    instructions,
    is_about,
    labelled,
    researchers_notes,
)
from engine.derived.values import Calculation, stated
from engine.models.calls import Caller, Few, Several
from engine.models.tokens import tokens_in
from engine.report.inline import one_line
from engine.report.remarks import known_to, remark
from store.records.analysis import Analysis, Answered, Conclusion, Confidence, Contradiction, Gap
from store.records.base import Record
from store.records.dossier import Dossier

CLAIMS_TOKENS = 8_000
MOST_PREMISES = 6


class Drawn(Record, frozen=True):
    premises: Several[str]
    text: str
    other_readings: Few[str] = ()
    confidence: Confidence = "moderate"


class AnalysisReply(Record, frozen=True):
    conclusions: Several[Drawn]
    calculations: Few[Calculation] = ()
    contradictions: Several[Contradiction] = ()
    gaps: Few[Gap] = ()
    bias: str = ""
    answered: Answered = "partly"


async def analyse(caller: Caller, dossier: Dossier) -> Analysis:
    plan, claims = dossier.plan, dossier.claims

    def compose(room: int) -> str:
        asked = labelled(category=plan.category, criteria=plan.criteria)
        head = "\n".join([brief_of(dossier, room // 4), *asked, *researchers_notes(dossier, room // 10)])
        return f"{head}\n\n{claims_with_sources(dossier, min(CLAIMS_TOKENS, (room - tokens_in(head)) * 2 // 3))}"

    def check(findings: AnalysisReply) -> str:
        grounded = any(premise in claims for drawn in findings.conclusions for premise in drawn.premises)
        lacking = findings.answered == "no" and any(is_about(gap.topic, plan.question, 0) for gap in findings.gaps)
        return (
            "" if grounded or lacking else "give a conclusion with claim ids as its premises, or the gap that is left"
        )

    findings = await caller.value("analyse", instructions("analyse"), compose, AnalysisReply, check)
    conclusions: list[Conclusion] = []
    for drawn in findings.conclusions[:10]:
        if premises := tuple(dict.fromkeys(ref for ref in drawn.premises if ref in claims))[:MOST_PREMISES]:
            readings = tuple(map(one_line, drawn.other_readings[:3]))
            conclusions.append(
                Conclusion(f"a{len(conclusions) + 1}", one_line(drawn.text), premises, drawn.confidence, readings)
            )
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
    )
