from dossiers import planned
from msgspec.structs import replace

from engine.analysts.model.writing import material_for
from engine.report.outline import Part
from store.records.analysis import Analysis, Conclusion
from store.records.evidence import Claim, Quote


def test_without_an_outline_a_section_gets_the_conclusions_on_its_passages_and_their_other_premises():
    dossier = planned("Why was the ferry late? How is a delay refunded?")
    places = {"c1": ("s1", 0), "c2": ("s1", 20), "c3": ("s1", 40), "c4": ("s2", 0), "c5": ("s2", 20)}
    claims = {id: Claim(id, section, id, (Quote(1, at, at + 9, id),)) for id, (section, at) in places.items()}
    drawn = Conclusion("a1", "Fog held it.", ("c1", "c2", "c3")), Conclusion("a2", "It was full.", ("c3",))
    dossier = replace(dossier, claims=claims, analysis=Analysis(conclusions=drawn))

    given, argued = material_for(dossier, Part("section", "Refunds", section=dossier.plan.sections[1]))

    assert ({claim.id for claim in given} >= {"c3", "c4", "c5"}, argued) == (True, [drawn[0]])
