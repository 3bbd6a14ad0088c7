import pytest

from engine.support import check_support
from engine.text.evidence import Case, Evidence

WAL = ("SQLite", "Write-Ahead Logging", "WAL mode")
READERS = Evidence("Readers do not block writers.", frame=WAL)
TEAM = Evidence("Plan: Team | Price per month: $40 | Seats: 10")


def verdict(statement, *evidence, headers=()):
    return check_support(Case(statement, evidence, headers)).verdict


@pytest.mark.parametrize(
    ("statement", "evidence"),
    [
        ("In WAL mode, readers do not block writers.", READERS),
        ("In SQLite, readers do not block writers.", READERS),
        ("According to the SQLite documentation, readers do not block writers.", READERS),
        ("The SQLite manual says that readers do not block writers.", READERS),
        ("SQLite stores a database in one file.", Evidence("It stores a database in one file.", "SQLite is small.")),
        ("SQLite stores a database in one file.", Evidence("The library stores a database in one file.", frame=WAL)),
        ("PostgreSQL 15 supports MERGE.", Evidence("PostgreSQL supports MERGE.", frame=("PostgreSQL 15 manual",))),
        ("SQLite supports partial indexes.", Evidence("Partial indexes", "SQLite supports:")),
        ("The choice is a matter of style.", Evidence("So the choice is a matter of style.", "or perhaps even:")),
        ("The Mini weighs 4 kg.", Evidence("Model: Mini | Weight: 4", "Weights are in kg.")),
    ],
)
def test_the_context_supplies_names_subject_and_units(statement, evidence):
    assert verdict(statement, evidence) == "supported"


@pytest.mark.parametrize(
    ("statement", "evidence"),
    [
        ("According to the PostgreSQL manual, readers do not block writers.", READERS),
        ("In PostgreSQL, readers do not block writers.", READERS),
        ("SQLite is small.", Evidence("It stores a database in one file.", "SQLite is small.")),
        ("SQLite uses a server.", Evidence("PostgreSQL uses a server.", frame=WAL)),
        ("SQLite uses a server.", Evidence("Most other engines use a server.", frame=WAL)),
        ("SQLite uses a server.", Evidence("It uses a server.", "PostgreSQL is different.", WAL)),
        ("SQLite uses a server.", Evidence("It uses a server.", "PostgreSQL is unlike SQLite.")),
        ("In WAL mode, writers block readers.", Evidence("In rollback mode, writers block readers.", frame=WAL)),
        ("In WAL mode, writers block readers.", Evidence("Writers block readers in rollback mode.", frame=WAL)),
        ("SQLite supports stored procedures.", Evidence("Stored procedures", "SQLite does not support:")),
        ("SQLite has stored procedures.", Evidence("Stored procedures", frame=("Features that SQLite does not have",))),
        ("SQLite has stored procedures.", Evidence("Stored procedures", frame=("SQLite", "Omitted features", "List"))),
        ("The limit is 2000.", Evidence("The limit is 500.", "The old limit was 2000.")),
        ("Writes are lost.", Evidence("recent writes are lost", "If the power fails:")),
        ("Writes are lost.", Evidence("In that case, writes are lost.", "The power may fail.")),
        ("Writes are lost.", Evidence("Otherwise, writes are lost.", "Call sync first.")),
    ],
)
def test_the_context_carries_no_statement_and_overrules_no_quote(statement, evidence):
    assert verdict(statement, evidence) != "supported"


def test_a_hedge_in_the_line_before_a_list_strikes_nothing():
    item = Evidence("The choice is a matter of style.", "You could write it so, perhaps:")

    assert verdict("The choice is a matter of style indeed.", item) == "unclear"


def test_each_part_may_rest_on_another_quote():
    quotes = Evidence("SQLite allows 2000 columns."), Evidence("PostgreSQL allows 1600 columns.")

    assert verdict("SQLite allows 2000 columns, while PostgreSQL allows 1600 columns.", *quotes) == "supported"
    assert verdict("SQLite allows 1600 columns, while PostgreSQL allows 2000 columns.", *quotes) == "unsupported"
    assert verdict("SQLite allows 1600 columns.", *quotes) == "unsupported"


def test_a_part_without_a_subject_keeps_that_of_the_first():
    quotes = Evidence("SQLite is embedded."), Evidence("PostgreSQL uses a server.")

    assert verdict("SQLite is embedded and uses a server.", *quotes) != "supported"


@pytest.mark.parametrize(
    ("cell", "headers", "evidence", "expected"),
    [
        ("$40", ("Team", "Price per month"), TEAM, "supported"),
        ("10", ("Seats", "Team"), TEAM, "supported"),
        ("$50", ("Team", "Price per month"), TEAM, "unsupported"),
        ("$40", ("Team", "Price per year"), TEAM, "unsupported"),
        ("$40", ("Enterprise", "Price per month"), TEAM, "unclear"),
        ("10", ("Team", "Projects"), TEAM, "unclear"),
        (
            "2000",
            ("Maximum columns", "SQLite"),
            Evidence("The maximum number of columns is 2000.", frame=WAL),
            "supported",
        ),
        ("“Readers do not block writers.”", ("Concurrency", "SQLite"), READERS, "supported"),
        ("“Readers do not block writers.”", ("Many clients at once", "SQLite"), READERS, "supported"),
        ("“Readers do not block writers.”", ("Concurrency", "PostgreSQL"), READERS, "unclear"),
        ("“Readers do not block writers.”", ("Concurrency", "Oracle"), READERS, "unclear"),
        ("“Readers do not block writers.”", ("Concurrency in 2019", "SQLite"), READERS, "unclear"),
        ("Writers are not blocked by readers", ("Concurrency", "SQLite"), READERS, "supported"),
        ("No", ("Readers block writers", "SQLite"), READERS, "unclear"),
        ("Yes", ("Readers block writers", "SQLite"), READERS, "unsupported"),
        ("No", ("Replication", "SQLite"), READERS, "unclear"),
    ],
)
def test_a_cell_is_read_with_its_headers(cell, headers, evidence, expected):
    assert verdict(cell, evidence, headers=headers) == expected


PASSAGE = Evidence(
    "The council met on Monday to debate the harbour. Engineers from Norvale presented a design for a second pier. "
    "After four hours, members approved the design."
)


def test_a_summary_of_several_sentences_is_left_to_a_judge():
    assert (
        verdict("On Monday the council approved a pier design that Norvale engineers had drawn.", PASSAGE) == "unclear"
    )


@pytest.mark.parametrize(
    "statement",
    [
        "On Monday the council approved a pier design that Borg engineers had drawn.",
        "On Monday the council never approved a pier design that Norvale engineers had drawn.",
        "On Monday the council rejected a pier design that Norvale engineers had drawn.",
        "On Monday the council approved the largest pier design that Norvale engineers had drawn.",
        "On Monday the council approved a pier design from Norvale engineers, and residents protested.",
        "Engineers from Norvale presented a stolen design for a second pier.",
        "Engineers from Norvale presented a design for a second airport.",
        "The council presented a design for a second pier on Monday.",
    ],
)
def test_words_gathered_from_a_passage_support_nothing(statement):
    assert verdict(statement, PASSAGE) != "supported"


@pytest.mark.parametrize(
    ("evidence", "headers", "expected"),
    [
        (Evidence("It is easy to find the largest tables."), (), "unsupported"),
        (Evidence("It is easy to find the largest tables.", "Writers take turns."), (), "unclear"),
        (Evidence("It is easy to find the largest tables.", frame=("Writers",)), (), "unclear"),
        (Evidence("It is easy to find the largest tables."), ("Tables",), "unclear"),
    ],
)
def test_a_quote_is_about_something_else_only_if_context_and_headers_share_no_word(evidence, headers, expected):
    assert verdict("Writers wait in a queue.", evidence, headers=headers) == expected


def test_a_surname_takes_its_first_name_from_the_title_alone():
    quote = "In 1978 Holt moved to Texas with Paul Moss."
    frames = [("Anne Holt",), ("Anne Holt and Stan Holt",), ()]

    verdicts = [verdict("Anne Holt moved to Texas in 1978.", Evidence(quote, frame=frame)) for frame in frames]

    assert verdicts == ["supported", "unclear", "unclear"]


def test_the_title_lends_no_name_to_a_list():
    evidence = Evidence("An UPDATE or DELETE of a row keeps the old version of the row.", frame=("PostgreSQL",))

    assert (
        check_support(Case("An UPDATE or PostgreSQL keeps the old version of a row.", (evidence,))).verdict
        != "supported"
    )
