import pytest
from exported import checked
from msgspec.structs import replace

from engine.gates.check import run_gates
from engine.gates.statements import headers_of
from engine.report.parse import parse
from store.records.report import Grounds


@pytest.mark.parametrize(
    ("left", "label"), [("The drug works. [1]", ""), ("“It works” [1]", ""), ("Acme Inc. [1]", "Acme Inc.")]
)
def test_a_cited_sentence_is_no_header_to_the_cell_beside_it(left, label):
    (table,) = parse(f"| For | Against |\n|---|---|\n| {left} | It failed. [2] |")

    assert headers_of(table, (0, 1, 1, 0)) == [label, "Against"]


@pytest.mark.parametrize(
    ("reworded", "strict", "status"),
    [
        ("A winter commuter is suited by the Alder ferry.", False, "warn"),
        ("A winter commuter is suited by the Alder ferry.", True, "fail"),
        ("The Alder ferry does not suit a winter commuter.", False, "fail"),
    ],
)
def test_a_first_release_statement_that_only_needs_a_judge_gives_a_warning(reworded, strict, status):
    dossier, report = checked()
    old = "The Alder ferry suits a winter commuter."
    dossier = replace(dossier, grounds=dossier.grounds | {reworded: Grounds(reworded, dossier.grounds[old].quotes)})

    check = run_gates(report.markdown.replace(old, reworded), dossier, replace(report.frame, strict=strict))

    assert check.statuses["claims"] == status
