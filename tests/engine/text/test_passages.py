from hypothesis import given
from hypothesis import strategies as st

from engine.reading import layout
from engine.text.evidence import Evidence
from engine.text.passages import evidence_at, passages
from store.records.evidence import Page


def outline(text):
    return [(passage.kind, passage.text, passage.headings, passage.before) for passage in passages(text)]


def test_each_passage_has_its_headings_and_what_leads_into_it():
    text = "# A\n\n## B\n\nOne. Two:\n\n- Fruit\n  - Pear\n- Nuts\n\f\n## C\n\n```\n# x\n\n| y |\n```\n\nEnd."
    assert outline(text) == [
        ("sentence", "One.", ("A", "B"), ""),
        ("sentence", "Two:", ("A", "B"), "One."),
        ("item", "Fruit", ("A", "B"), "Two:"),
        ("item", "Pear", ("A", "B"), "Fruit"),
        ("item", "Nuts", ("A", "B"), "Two:"),
        ("code", "# x\n\n| y |", ("A", "C"), ""),
        ("sentence", "End.", ("A", "C"), ""),
    ]


def test_a_row_of_dashes_is_data_and_headers_end_with_their_table():
    text = "| Plan | Price |\n| --- | --- |\n| Pro | 5 |\n| - | - |\n| a\\|b | 7 |\n\n| x | y |"
    assert [passage.text for passage in passages(text)] == [
        "Plan: Pro | Price: 5",
        "Plan: - | Price: -",
        "Plan: a|b | Price: 7",
        "x | y",
    ]


def test_a_fence_that_never_closes_holds_the_rest():
    assert outline("```sql\nSELECT 1;\n") == [("code", "SELECT 1;", (), "")]


def test_prose_that_looks_like_structure_stays_prose():
    text = layout.join(map(layout.paragraph, ["# of users rose.", "```", "It held."]))
    assert [(passage.kind, passage.text) for passage in passages(text)] == [
        ("sentence", "# of users rose."),
        ("sentence", "```"),
        ("sentence", "It held."),
    ]


def test_a_quoted_row_is_read_with_its_headers_and_publisher():
    text = "## Limits\n\nSizes follow.\n\n| Item | Most |\n| --- | --- |\n| field | 1 GB |"
    page = Page("https://example.org", "Appendix K", text, site="PostgreSQL")
    assert evidence_at(page, text.index("| field"), len(text)) == Evidence(
        "Item: field | Most: 1 GB", "Sizes follow.", ("PostgreSQL", "Appendix K", "Limits")
    )


@given(st.lists(st.sampled_from(["\n", "\f", "|", " ", "```", "# ", "- ", "---", "A b.", "\\"])).map("".join))
def test_passages_are_ordered_spans_of_any_text(text):
    found = passages(text)
    edges = [edge for passage in found for edge in (passage.start, passage.end)]
    assert edges == sorted(edges)
    assert all(text[each.start : each.end] == each.text for each in found if each.kind != "row")


@given(st.text(st.sampled_from("a `\n#|")).filter(str.strip))
def test_any_code_comes_back_as_one_passage(code):
    assert [passage.text.strip() for passage in passages(layout.code(code))] == [code.strip()]


def test_what_leads_into_a_list_does_not_lead_into_the_paragraph_after_it():
    assert [passage.before for passage in passages("Two faults:\n\n- Slow\n\nAnother way is a dump.")] == [
        "",
        "Two faults:",
        "",
    ]
