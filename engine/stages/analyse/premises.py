"""A conclusion with a name that only an uncited claim has would be struck wherever it is stated."""

from msgspec.structs import replace

from engine.derived.inputs import users_words
from engine.gates.verdicts import evidence_of
from engine.playbooks.checkers.base import quotes_of
from engine.support import new_facts
from engine.text.words import terms
from store.records.analysis import Conclusion
from store.records.dossier import Dossier


def with_needed_premises(dossier: Dossier) -> Dossier:
    conclusions = tuple(each if each.derived else add_premises(each, dossier) for each in dossier.analysis.conclusions)
    return replace(dossier, analysis=replace(dossier.analysis, conclusions=conclusions))


def add_premises(conclusion: Conclusion, dossier: Dossier) -> Conclusion:
    """Adds as premises the claims that hold the conclusion's names. Not its figures: they may be another thing's."""
    premises = (evidence_of(quote, dossier) for quote in quotes_of(conclusion.premises, dossier))
    known = [*users_words(dossier.run.brief), *(text for each in premises for text in (each.quote, *each.frame))]
    words, added = set(terms(conclusion.text)), []
    for name in new_facts(conclusion.text, "\n".join(known)):
        holding = [claim for claim in dossier.claims.values() if name in claim.quotes[0].text]
        if holding and not any(map(str.isdigit, name)):
            added.append(max(holding, key=lambda claim: len(words.intersection(terms(claim.text)))).id)
    return replace(conclusion, premises=tuple(dict.fromkeys((*conclusion.premises, *added))))
