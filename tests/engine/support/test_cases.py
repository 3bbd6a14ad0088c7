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
        ("It opened in 1998.", "It opened last spring.", "unsupported", "“1998” is not in the quote"),
        ("It is shared.", "It is never shared.", "unsupported", "the quote says “never” and the statement does not"),
        ("Sales rose 7%.", "Sales fell 7%.", "unsupported", "the quote says “fell”, not “rose”"),
        ("The drug works.", "The drug may work.", "unsupported", "the statement drops “may”"),
        ("Acme sued Borg.", "Borg sued Acme.", "unsupported", "“Acme” and “Borg” are the other way round in the quote"),
        ("The port was closed.", "The transport was closed.", "unclear", "“port” is not in the quote"),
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
