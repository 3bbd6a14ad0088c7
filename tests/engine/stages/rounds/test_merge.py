from dossiers import page, planned

from engine.analysts.base import Pick
from engine.stages.rounds.merge import add_claims, add_sources, without_sources
from store.records.evidence import Source

FACT = "The Alder ferry carries 40 cars."
QUESTION = "What is an Alder ferry?"


def with_sources(*pages):
    return add_sources(planned(QUESTION), [Source(0, page, "secondary", "2026-03-01") for page in pages])


def pick(source, sentence, text=None):
    start = source.page.text.index(sentence)
    return source, Pick(0, start, start + len(sentence), text or sentence)


def test_one_document_keeps_one_number_however_it_was_reached():
    _, sources = with_sources(page("A", FACT), page("B", "Other text."), page("A", FACT, "mirror.net"))

    assert [source.number for source in sources] == [1, 2, 1]


def test_a_claim_stronger_than_its_quote_falls_back_to_the_quote():
    dossier, (source,) = with_sources(page("A", FACT))

    dossier = add_claims(dossier, "s1", [pick(source, FACT, "The Alder ferry carries 400 cars.")])

    assert dossier.claims["c1"].text == FACT


def test_two_dated_publishers_verify_a_claim_until_one_is_distrusted():
    reworded = FACT.replace("40", "forty")
    one, other = page("A", FACT, "a.org", published="2025"), page("B", reworded, "b.org", published="2024")
    dossier, (first, second) = with_sources(one, other)

    dossier = add_claims(dossier, "s1", [pick(first, FACT), pick(second, reworded)])

    assert [(claim.basis, len(claim.quotes)) for claim in dossier.claims.values()] == [("VERIFIED", 2)]
    assert [(c.basis, len(c.quotes)) for c in without_sources(dossier, {2}).claims.values()] == [("SOURCED", 1)]
