import pytest
from dossiers import RANKER, after_reading, page, planned

from engine.analysts.quoting.layout import lay_out
from engine.stages.analyse.disagreement import with_disagreements


def compared(question, *pages):
    return with_disagreements(after_reading(planned(question), *pages), RANKER)


def two_sites(one, other):
    return page("Report", one, "post.org", published="2019-05-01"), page(
        "News", other, "herald.com", published="2026-01-10"
    )


@pytest.mark.parametrize(
    ("question", "one", "other"),
    [
        ("How deep is Lake Irrin?", "Lake Irrin is 212 metres deep.", "Lake Irrin has a depth of 148 metres."),
        (
            "Does Quenby honey contain sugar?",
            "Quenby honey contains added sugar.",
            "Quenby honey contains no added sugar.",
        ),
        (
            "Who coaches the Eastmere Rovers?",
            "The Eastmere Rovers are coached by Tom Bellweather.",
            "Dana Okoro is the new coach of the Eastmere Rovers.",
        ),
    ],
)
def test_two_answers_that_differ_are_a_contradiction_and_the_later_leads(question, one, other):
    dossier = compared(question, *two_sites(one, other))

    assert len(dossier.analysis.contradictions) == 1
    assert [item.text for item in lay_out(RANKER, dossier).summary] == [other, one]


@pytest.mark.parametrize(
    ("question", "one", "other"),
    [
        ("How deep is Lake Irrin?", "Lake Irrin is 212 metres deep.", "Lake Irrin has a depth of 212 m."),
        ("How deep is Lake Irrin?", "Lake Irrin is 212 metres deep.", "Lake Osmer is 148 metres deep."),
        ("How have the sales of Norvane changed?", "Norvane sold 40 ships in 2018.", "Norvane sold 55 ships in 2025."),
    ],
)
def test_the_same_figure_another_thing_or_another_year_is_none(question, one, other):
    assert compared(question, *two_sites(one, other)).analysis.contradictions == ()


def test_an_amendment_contradicts_its_contract_and_another_contract_does_not():
    lease = page("Harlow Lease", "The Harlow Lease may be ended with 3 months of notice.")
    amendment = page("Amendment to the Harlow Lease", "The Harlow Lease may now be ended with 6 months of notice.")
    other = page("Dunmore Lease", "The Dunmore Lease may be ended with 6 months of notice.")
    question = "How much notice ends a lease?"

    assert len(compared(question, lease, amendment).analysis.contradictions) == 1
    assert compared(question, lease, other).analysis.contradictions == ()
