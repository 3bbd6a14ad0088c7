"""What a model is shown of the evidence, and what becomes of the passages that it points at."""

import re
from datetime import date
from types import SimpleNamespace

import pytest
import scripted

from engine.analysts.model import judging
from engine.analysts.model.reading import Pointed, picks_of
from engine.analysts.model.showing import origin, report_lines, show_evidence
from engine.derived.queried import Origin, query_page
from engine.gates.verdicts import evidence_of
from engine.report.tree import heading, table
from engine.text.evidence import Case, Evidence
from engine.text.passages import evidence_at, passages
from store.records.evidence import Page, Quote, Source

MANUAL = """# Set-up

To switch the journal on, use this command:

```sql
PRAGMA journal=on;
```

It answers with the new mode. Old versions answer nothing. The mode lasts.

# Prices

| Year | Price |
|---|---|
| 2023 | 4 |
| 2024 | 5 |
| 2025 | 6 |
"""


def picked(*numbers):
    page = Page("https://example.org", "Manual", MANUAL)
    numbered = {n: (0, passage) for n, passage in enumerate(passages(MANUAL), 1)}
    return [(MANUAL[p.start : p.end], p.text) for p in picks_of(Pointed(numbers, "Claim."), numbered, [page], ())]


@pytest.mark.parametrize(
    ("numbers", "quote"),
    [
        ((1, 2), "To switch the journal on, use this command:\n\n```sql\nPRAGMA journal=on;\n```"),
        ((2, 3), "```sql\nPRAGMA journal=on;\n```\n\nIt answers with the new mode."),
        ((2,), "PRAGMA journal=on;"),
        ((3, 5), "It answers with the new mode. Old versions answer nothing. The mode lasts."),
    ],
)
def test_a_claim_that_spans_code_or_skips_a_sentence_stays_one_claim(numbers, quote):
    assert picked(*numbers) == [(quote, "Claim.")]


def test_rows_that_lie_apart_do_not_take_in_the_rows_between():
    assert [quote for quote, _ in picked(6, 8)] == ["| 2023 | 4 |", "| 2025 | 6 |"]


def test_what_leads_into_code_is_not_shown_as_leading_into_the_sentence_after_it():
    page = Page("https://example.org", "Manual", MANUAL)
    code, after = (show_evidence(evidence_at(page, each.start, each.end)) for each in passages(MANUAL)[1:3])

    assert ("follows: To switch" in code, "follows" in after) == (True, False)


def test_a_table_with_no_rows_is_not_shown():
    assert report_lines([heading(2, "Contradictions"), table(["One", "Other"], [])]) == []


def test_the_lead_sees_a_bare_quote_under_its_context_and_learns_what_a_useful_search_lacked(web, model):
    def plan(user):
        sections = [{"heading": "Locks", "question": "How do writers lock?", "queries": ["Larkbase writers quillpg"]}]
        return scripted.plan(user) | {"sections": sections}

    model.replaced = {"plan": plan, "reflect": lambda user: scripted.reflect(user, answered=False)}

    web.research()

    first, second, *_ = model.messages("reflect")
    assert "quillpg (useful, but those of its results that were read lack: quillpg)" in first
    assert re.search(r"(?m)^c1 \(.*\) “", first)
    assert "writers slow problems" in second  # The planner's counter-query, though the lead gave one of its own.


def test_a_result_is_shown_with_its_whole_query():
    table = Page("file:///shops.csv", "shops.csv", "| town | sales |\n|---|---|\n| Ely | 4 |\n| Rye | 7 |\n")
    towns = ", ".join(f"'Acme Inc. Town {name}'" for name in "ABCDEFGHIJKLMNOP")
    sql = f"SELECT sum(sales) AS total FROM shops WHERE town NOT IN ({towns})"
    source = Source(1, query_page(sql, {"shops": Origin(table, 0)}), "primary", str(date.today()))
    row = passages(source.page.text)[-1]

    evidence = evidence_of(Quote.cut(source, row.start, row.end), SimpleNamespace(sources={1: source}))

    assert sql in show_evidence(evidence) and sql in judging.in_context(evidence)


def test_a_label_in_a_mixed_quote_says_how_far_it_reaches():
    claim = "The senator said that crime in Dunmore has tripled."
    text = f"{claim} This is false. Police records show that offences fell."
    page = Page("https://example.org", "The senator on crime", text)

    mixed, alone = evidence_at(page, 0, len(text)), evidence_at(page, 0, len(claim))

    assert all(f"applies only to “{claim}”" in show(mixed) for show in (show_evidence, judging.in_context))
    assert alone.disowned and "applies only" not in show_evidence(alone)


def test_a_source_says_when_it_was_published_and_updated_or_that_it_is_undated():
    page = Page("https://example.org/a", "A", "", site="Post " * 40, published="2019-02-01", modified="2026-01-05")

    assert origin(page).endswith("2019-02-01, updated 2026-01-05")
    assert origin(Page("https://example.org/a", "A", "")) == "example.org, undated"


def test_each_quote_and_claim_carries_its_date_for_those_who_weigh_them(web, model):
    objection = {"sentences": [1], "text": "The first sentence overstates the lock."}
    model.replaced = {"verify": lambda user: {"objections": [objection]}}

    web.research()

    for task in ("reflect", "analyse", "write", "answer"):
        lines = re.findall(r"^c\d+ .*", "\n".join(model.messages(task)), re.MULTILINE)
        assert lines and all(", 2025-03-05" in line for line in lines), task


def test_the_planted_statement_has_no_fixed_place_but_the_same_one_for_the_same_batch():
    batches = [[Case(f"Bus {n}.{m} runs.", (Evidence(f"Bus {n}.{m} runs."),)) for m in range(4)] for n in range(40)]

    placed = [judging.with_control(judging.CONTROL, batch) for batch in batches]

    assert {number for _, number in placed} == {1, 2, 3, 4, 5}
    assert all(scripted.PLANTED in batch[number - 1].statement for batch, number in placed)
    assert placed == [judging.with_control(judging.CONTROL, batch) for batch in batches]
