"""Clashes and gaps in the evidence. Statistics draw no conclusions."""

from itertools import combinations, islice

from engine.support import clash
from engine.text.facets import claims_for, facet_of
from engine.text.language import wording
from engine.text.passages import evidence_at
from engine.text.words import roots
from store.records.analysis import Analysis, Contradiction, Gap
from store.records.dossier import Dossier
from store.records.evidence import Claim

MOST_CONTRADICTIONS = 5
SHARED_WORDS = 0.5


def analyse(dossier: Dossier) -> Analysis:
    return Analysis(contradictions=_contradictions(dossier), gaps=_gaps(dossier))


def _contradictions(dossier: Dossier) -> tuple[Contradiction, ...]:
    """Between quotes from different sources that share most of their words, best quotes first."""
    claims = sorted((claim for claim in dossier.claims.values() if claim.quotes), key=lambda claim: -claim.weight)
    evidence = {c.id: evidence_at(dossier.sources[(q := c.quotes[0]).source].page, q.start, q.end) for c in claims}
    words = {claim.id: set(roots(evidence[claim.id].quote)) for claim in claims}

    def comparable(one: Claim, other: Claim) -> bool:
        shared = len(words[one.id] & words[other.id]) / max(1, min(len(words[one.id]), len(words[other.id])))
        return one.option == other.option and one.quotes[0].source != other.quotes[0].source and shared >= SHARED_WORDS

    found = (
        Contradiction(one.id, other.id)
        for one, other in combinations(claims, 2)
        if comparable(one, other) and clash(evidence[one.id], evidence[other.id])
    )
    return tuple(islice(found, MOST_CONTRADICTIONS))


def _gaps(dossier: Dossier) -> tuple[Gap, ...]:
    plan = dossier.plan
    gaps: list[Gap] = []
    for section in plan.sections:
        asked = facet_of(section) is None
        why = wording(plan.language, "gap_why") if asked else ""
        claims = claims_for(dossier, section)
        lacking = [option for option in plan.options if not any(claim.option == option for claim in claims)]
        topics = [wording(plan.language, "pair", subject=option, aspect=section.heading) for option in lacking]
        for topic in topics if claims else [section.heading]:
            gaps.append(Gap(topic, why, hurts_purpose=asked, by_model=False))
    return tuple(gaps)
