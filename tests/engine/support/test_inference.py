import pytest

from engine.support import check_support, new_facts
from engine.support.inference import inference_verdict
from engine.text.evidence import Case, Evidence

PREMISES = (
    Evidence("Acme costs $40 per month."),
    Evidence("Borg costs $25 per month."),
    Evidence("Borg does not support backups."),
    Evidence("", frame=("Which tool suits a team of 12 in Norway?",)),
)


def verdict(statement):
    return check_support(Case(statement, PREMISES, inference=True)).verdict


@pytest.mark.parametrize(
    "statement",
    [
        "For a team of 12 in Norway, Acme is the safer pick.",
        "Borg is cheaper than Acme.",
        "Acme, at $40, costs more than Borg, at $25.",
        "Acme supports backups better.",
        "Reliability is what decides between the two.",
        "Our subjective probability that Acme stays ahead is 70%.",
        "バックアップが必要なら、月額40ドルのAcmeを選ぶべきだ。",
        "Borg比Acme便宜。",
        "Für ein kleines Team ist Acme die bessere Wahl.",
    ],
)
def test_a_conclusion_needs_none_of_its_premises_words(statement):
    assert verdict(statement) == "supported"


@pytest.mark.parametrize(
    "statement",
    [
        "Acme is worth the extra $180.",
        "Acme is a better pick than Cygnus.",
        "There is a 70% chance that Acme stays ahead.",
        "In our subjective view, Acme will keep 70% of its customers for long.",
        "Borg supports backups.",
        "Acme is cheaper than Borg.",
        "Acme's $40 is less than Borg's $25.",
        "AcmeはBorgより安い。",
        "Cygnusを選ぶべきだ。",
        "Borg costs $12 per month.",
    ],
)
def test_a_conclusion_adds_no_fact_and_denies_none(statement):
    assert verdict(statement) == "unsupported"


def test_another_form_of_a_known_name_is_left_to_a_judge():
    premises = (Evidence("PostgreSQL has a write-ahead log."),)
    statements = ("So pick Postgres.", "So keep the WAL.", "So pick Redis.")

    verdicts = [check_support(Case(each, premises, inference=True)).verdict for each in statements]

    assert verdicts == ["unclear", "unclear", "unsupported"]


def test_new_facts_are_the_figures_and_names_that_are_not_known():
    text = "In 2021 both Acme and New Borg sold 1200 units for $3 million."

    assert new_facts(text, "ACME sold 1,200 units.\nThat was in March 2021.") == ["New Borg", "$3 million"]


def test_an_ordinary_first_word_is_not_joined_to_the_name_after_it():
    assert [verdict(text) for text in ("Outside Norway, Acme is safer.", "Choose Acme.")] == ["supported"] * 2


@pytest.mark.parametrize(
    ("figure", "premise", "expected"),
    [
        ("$17,606 million", Evidence("(dollars in millions): Total revenue | 2022: $17,606"), "supported"),
        ("$442 million", Evidence("Net loss | 2022: (442)", frame=("(In millions)",)), "supported"),
        ("$1.7 billion", Evidence("Cash | 2022: 1,708,721", before="(In thousands)"), "supported"),
        ("$17,606 billion", Evidence("(dollars in millions): Total revenue | 2022: $17,606"), "unsupported"),
    ],
)
def test_a_figure_takes_its_scale_from_its_tables_caption(figure, premise, expected):
    assert check_support(Case(f"At {figure}, it is enough.", (premise,), inference=True)).verdict == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Watch WAL growth.", "unclear"),
        ("Watch Cygnus closely.", "unsupported"),
        ("It takes 42.69 days.", "unclear"),
        ("It takes 42.9 days.", "unsupported"),
        ("That is a drop of 13 files.", "unclear"),
    ],
)
def test_an_opening_verb_or_a_further_decimal_is_left_to_a_judge(statement, expected):
    premises = (Evidence("The WAL file is emptied after 42.7 days."), Evidence("Change: -13 files."))

    assert check_support(Case(statement, premises, inference=True)).verdict == expected


@pytest.mark.parametrize(("year", "expected"), [("FY2019", "unclear"), ("FY2021", "unsupported")])
def test_a_fiscal_year_goes_to_the_judge_if_a_premise_has_its_year(year, expected):
    premise = Evidence("Income | Fiscal year ended January 31, 2019: 20,437")

    assert inference_verdict(f"Income was 20,437 in {year}.", [premise]).verdict == expected
