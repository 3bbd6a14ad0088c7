"""Whether the quotes answer the question, and what they lack. No conclusion is drawn from them."""

from engine.text.language import wording
from store.records.analysis import Analysis, Answered, Gap
from store.records.dossier import Dossier
from store.records.evidence import ANSWERS


def analyse(dossier: Dossier) -> Analysis:
    plan = dossier.plan
    gaps: list[Gap] = []
    outcomes: set[Answered] = set()
    for section in plan.sections:
        claims = dossier.bearing_on(section.id)
        lacking = [option for option in plan.options if not any(claim.option == option for claim in claims)]
        topics = [wording(plan.language, "pair", subject=option, aspect=section.heading) for option in lacking]
        for topic in topics if claims else [f"“{section.heading}”"]:
            gaps.append(Gap(topic, wording(plan.language, "gap_why"), hurts_purpose=True, by_model=False))
        settled = not lacking and any(claim.weight >= ANSWERS for claim in claims)
        outcomes.add("yes" if settled else "partly" if claims else "no")
    return Analysis(gaps=tuple(gaps), answered=outcomes.pop() if len(outcomes) == 1 else "partly")
