import pytest

from engine.retrieval import narrowed, narrowing
from engine.text.passages import passages
from store.records.evidence import Page

ROWS = "".join(f"| River {n} | {n} |\n" for n in range(3_000))
CODE = "```\n" + "# a comment\n\n" * 2_000 + "```\n"


@pytest.fixture(autouse=True)
def one_stretch(monkeypatch):
    monkeypatch.setattr(narrowing, "KEPT", narrowing.STRETCH)
    monkeypatch.setattr(narrowing, "LONGEST", 0)


def test_a_kept_row_has_its_headings_its_header_and_its_page():
    text = f"# Spain\n\n{CODE}\n\f\n# Swiss\n\n## Lengths\n\n| Name | Km |\n| --- | --- |\n{ROWS}| Aare | 295 |\n{ROWS}"

    kept = narrowed(Page("file:///a", "Rivers", text), "How long is the Aare?").text

    (row,) = (passage for passage in passages(kept) if "Aare" in passage.text)
    assert (row.text, row.headings, kept.count("\f", 0, row.start)) == ("Name: Aare | Km: 295", ("Swiss", "Lengths"), 1)
    assert len(kept) < 11_000


def test_an_endless_line_is_cut_between_sentences():
    text = "Roses are red. " * 2_000 + "The Aare is long. " + "Roses are red. " * 2_000

    kept = narrowed(Page("file:///a", "Rivers", text), "Aare").text

    assert {passage.text for passage in passages(kept)} == {"Roses are red.", "The Aare is long."}
