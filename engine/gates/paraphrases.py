"""A reader's own wording of a claim, which no judge sees unless a report states it."""

from engine.gates.verdicts import decide, evidence_of
from engine.report.markers import without_labels
from engine.text.evidence import Case
from store.records.dossier import Dossier
from store.records.evidence import Claim

UNCHECKED = "[UNCHECKED]"


def is_confirmed(claim: Claim, dossier: Dossier) -> bool:
    evidence = tuple(evidence_of(quote, dossier) for quote in claim.quotes)
    copied = any(
        claim.text.split() in (a.text.split(), b.quote.split()) for a, b in zip(claim.quotes, evidence, strict=True)
    )
    return copied or decide(Case(claim.text, evidence), dossier)[0].verdict == "supported"


def claim_text(claim: Claim, dossier: Dossier) -> str:
    """A claim as it may be shown: marked, unless its quotes were found to say it."""
    return claim.text if is_confirmed(claim, dossier) else f"{without_labels(claim.text)} {UNCHECKED}"
