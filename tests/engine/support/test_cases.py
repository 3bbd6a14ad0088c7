"""cases.jsonl is model-written and model-labelled. `rules` is the verdict that the rules must give, or must not."""

import json
from pathlib import Path

import pytest

from engine.support import check_support
from engine.text.evidence import Case, Evidence, Support

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()]


def check(statement, quote):
    return check_support(Case(statement, (Evidence(quote),)))


@pytest.mark.parametrize("kind", sorted({case["id"].rpartition("-")[0] for case in CASES}))
def test_each_case_gets_its_verdict(kind):
    wrong = []
    for case in (case for case in CASES if case["id"].rpartition("-")[0] == kind):
        result = check(case["claim"], case["evidence"])
        if (result.verdict == case["rules"].removeprefix("not ")) == case["rules"].startswith("not "):
            wrong.append((case, result))
    assert wrong == []


@pytest.mark.parametrize(
    ("statement", "quote", "verdict", "reason"),
    [
        ("The limit is 2 GB.", "The limit is 2 MB.", "unsupported", "the quote has “2 MB”, not “2 GB”"),
        ("It opened in 1998.", "It opened.", "unclear", "the quote lacks “1998”"),
        ("It is shared.", "It is never shared.", "unsupported", "the quote says “never” and the statement does not"),
        ("Sales rose 7%.", "Sales fell 7%.", "unsupported", "the quote has “fell”, not “rose”"),
        ("The drug works.", "The drug may work.", "unsupported", "the statement drops “may”"),
        ("Acme sued Borg.", "Borg sued Acme.", "unclear", "it has the quote's words, but is not its sentence"),
        ("Sales rose 18%.", "Sales in China rose 18%.", "unclear", "the statement leaves out “China”"),
        ("It is 1500 m long.", "It is 1.5 km long.", "supported", "it is the quote, but for spelling"),
        (
            "港は閉鎖された。",
            "The port was closed.",
            "unclear",
            "the statement and the quote are in different languages",
        ),
        ("The port was closed.", " ", "unsupported", "there is no quote"),
    ],
)
def test_the_reason_names_the_word_or_figure(statement, quote, verdict, reason):
    assert check(statement, quote) == Support(verdict, reason)


@pytest.mark.parametrize(
    ("statement", "quote"),
    [
        ("The plant is in America.", "The plant is in the United States."),
        ("The vaccine is stored at -94°F.", "The vaccine is stored at -70°C."),
        ("The trail is 100 km long.", "The trail is 60 miles long."),
        ("The firm has 500 staff.", "The firm has 200 staff in Paris and 300 in Lyon."),
        ("The mill closed in 2002.", "The mill, built in 1962, closed forty years later."),
        ("Revenue was $17.6 billion.", "Revenue was $17,606."),
        ("Output fell by 10%.", "Output fell to 90%."),
        ("The plan costs $480 a year.", "The plan costs $40 a month."),
        ("Borg was bought by Acme.", "Acme bought Borg."),
        ("The drug is not safe.", "Critics doubt the drug is safe."),
        ("Acme sells cars.", "Acme sells cars, not trucks."),
        ("Exports rose in 2022.", "Exports fell in 2021 and rose in 2022."),
        ("Version 2.1 is out.", "Version 2.1.4 is out."),
        ("3人が来た。", "3台が来た。"),
    ],
)
def test_what_may_be_another_way_to_say_it_is_left_to_a_judge(statement, quote):
    assert check(statement, quote).verdict == "unclear"


@pytest.mark.parametrize(
    ("statement", "evidence", "verdict"),
    [
        ("It is safe.", Evidence("(Myth) It is safe.", disowned=True), "unclear"),
        ("It is not safe.", Evidence("(Myth) It is safe.", disowned=True), "unclear"),
        ("(Myth) It is safe.", Evidence("(Myth) It is safe.", disowned=True), "supported"),
        ("It is cheap.", Evidence("(Myth) It is safe. (Myth) It is cheap.", disowned=True), "unclear"),
        ("Tests found harm.", Evidence("(Myth) It is safe. Tests found harm.", disowned=True), "supported"),
        ("It is safe.", Evidence("It is safe. This claim is false."), "unclear"),
        ("It is safe.", Evidence("It is safe. That was later disproved."), "unclear"),
        ("It is safe.", Evidence("It is safe. It is also cheap."), "supported"),
    ],
)
def test_what_a_page_disowns_passes_only_with_its_label(statement, evidence, verdict):
    assert check_support(Case(statement, (evidence,))).verdict == verdict


TEAM = Evidence("Plan: Team | Price per month: $40 | Seats: 10")
READERS = Evidence("Readers do not block writers.", frame=("SQLite", "WAL mode"))


@pytest.mark.parametrize(
    ("cell", "headers", "evidence", "verdict"),
    [
        ("$40", ("Team", "Price per month"), TEAM, "supported"),
        ("ten", ("Seats", "Team"), TEAM, "supported"),
        ("$50", ("Team", "Price per month"), TEAM, "unsupported"),
        ("$40", ("Team", "Price per year"), TEAM, "unclear"),
        ("$40", ("Enterprise", "Price per month"), TEAM, "unclear"),
        ("10", ("Team", "Projects"), TEAM, "unclear"),
        ("“Readers do not block writers.”", ("Many clients at once", "SQLite"), READERS, "supported"),
        ("“Readers do not block writers.”", ("Concurrency", "PostgreSQL"), READERS, "unclear"),
        ("“Readers do not block writers.”", ("Concurrency", "Oracle"), READERS, "unclear"),
        ("“Readers do not block writers.”", ("Concurrency in 2019", "SQLite"), READERS, "unclear"),
        ("In WAL mode, readers block writers.", (), READERS, "unsupported"),
    ],
)
def test_a_statement_is_read_with_its_headers_and_its_quotes_headings(cell, headers, evidence, verdict):
    assert check_support(Case(cell, (evidence,), headers)).verdict == verdict
