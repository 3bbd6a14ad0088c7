"""Each defect that the method names, in an otherwise sound result."""

import copy
import io
from pathlib import Path

import ironcalc
import msgspec
import numpy_financial as npf
import pytest
import scripted_steps
from evidence_by_hand import dossier_of
from python_calamine import CalamineWorkbook

from engine.playbooks.checkers import CHECKERS
from engine.playbooks.checkers.cash_flows import DealFormulas
from engine.playbooks.checkers.matrix import is_safe_link

WIRE = "The kiln was fired far too quickly on the morning of the long frost, the foreman said."
PAGES = {
    "https://a.example/log": f"{WIRE}\n\nThe bricks were damp.",
    "https://b.example/lab": "A test found salt in the mortar.",
    "https://c.example/copy": WIRE,
    "file:///etc/notes.txt": "The door was left open.",
}
DOSSIER = dossier_of(PAGES, hypotheses=("Heat did it", "Salt did it"))
MOVES = {f"if_{way}": "It weakens." for way in ("false", "misleading", "partial", "dependent", "planted")}


def row(number, claim, *ratings):
    cells = [{"hypothesis": n, "rating": rating, "reason": "it would show"} for n, rating in enumerate(ratings, 1)]
    given = {"row": number, "kind": "observation", "claims": [claim], "origin": f"origin {number}", "cells": cells}
    return given | {"proposition": DOSSIER.claims[claim].text}


MATRIX = {
    "rows": [
        row(1, "c1", "expected", "tension"),
        row(2, "c2", "expected", "contradicts"),
        row(3, "c3", "tension", "expected"),
    ],
    "linchpins": [{"row": 1} | MOVES],
    "standings": [
        {"hypothesis": n, "channels": [{"where": "the log"}], "text": "It fits.", "standing": "possible"}
        for n in (1, 2)
    ],
    "premises": ["c1"],
    "judgment": "Heat did it.",
}
CLAIM = {
    "case": "The old kiln",
    "origin": "the frost",
    "mechanism": {"claims": ["c1"], "text": WIRE},
    "maps_to": {"premises": ["c1", "c2"], "text": "Haste could do it again."},
} | dict.fromkeys(("rival_causes", "differences", "assumptions", "dependencies", "observation"), "A note.")
OTHER = CLAIM | {"case": "The salt kiln", "origin": "the salt", "mechanism": {"claims": ["c3"], "text": "Salt."}}
TRANSFERS = {"claims": [CLAIM, OTHER], "dependence": "They are apart."}


def changed(checker, sound, changes):
    """`changes` maps a path, such as "rows.0.kind", to its new value."""
    value = copy.deepcopy(sound)
    for path, new in changes.items():
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
        holder = value
        for step in steps:
            holder = holder[step]
        holder[last] = new
    return msgspec.convert(value, CHECKERS[checker].kind)


def faults(checker, sound, changes, dossier=DOSSIER):
    return list(CHECKERS[checker].faults(changed(checker, sound, changes), dossier))


COUNTED = "a probability is made from a count of rows; judge it afresh, or give none"
MATRIX_DEFECTS = [
    ({"rows.1.cells": MATRIX["rows"][1]["cells"][:1]}, "E2 needs one cell for H2"),
    ({"rows.1.cells.1.reason": " "}, "E2 has no reason for H2"),
    ({"rows.1.claims": []}, "E2 has no source: it needs the ids of claims that were shown"),
    ({"rows.1.claims": ["../../etc/passwd"]}, "E2 has no source: it needs the ids of claims that were shown"),
    ({"rows.1.claims": ["c5"]}, "E2 rests on S4, whose path is missing or unsafe"),
    ({"rows.1.claims": ["c4"]}, "E1 and E2 rest on copies of one text, so they must have one origin"),
    ({"rows.1.kind": "assumption"}, "E2 has no reasoning"),
    ({"standings.0.subjective_percent": 67, "standings.1.subjective_percent": 33}, COUNTED),
    ({"standings.0.text": "It fits 2 of 3 rows.", "standings.0.subjective_percent": 80}, COUNTED),
    ({"confidence_because": "Five of seven rows fit, so the chance is high."}, COUNTED),
    ({"standings.1.channels": []}, "H2 needs one standing, with the channels where it would show"),
    ({"linchpins": []}, "it names no linchpin"),
    (
        {"rows.1.kind": "absent signal", "rows.1.reasoning": "None was seen."},
        "E2 counts an absence, but names no search that was made and could have found the signal",
    ),
    (
        {"rows.1.kind": "analogy"},
        "E2 brings in a historical case: that takes the kind analogy, and the claims of a transfer claim's mechanism",
    ),
]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"standings.0.subjective_percent": 75, "standings.1.subjective_percent": 20},
        {"rows.1.claims": ["c4"], "rows.1.origin": "Origin 1"},
        {"rows.1.claims": [], "rows.1.kind": "reported claim", "rows.1.proposition": "The kiln cracked."},
    ],
)
def test_a_sound_matrix_passes(changes):
    assert faults("matrix", MATRIX, changes) == []


@pytest.mark.parametrize(("changes", "fault"), MATRIX_DEFECTS)
def test_the_matrix_checker_names_each_defect(changes, fault):
    assert faults("matrix", MATRIX, changes) == [fault]


@pytest.mark.parametrize("changes", [changes for changes, _ in MATRIX_DEFECTS[:10]])
def test_what_is_salvaged_of_a_faulty_matrix_has_no_fault(changes):
    checker = CHECKERS["matrix"]

    assert list(checker.faults(checker.salvage(changed("matrix", MATRIX, changes), DOSSIER), DOSSIER)) == []


def test_only_plain_addresses_and_the_users_own_files_are_safe_paths(tmp_path):
    own = (tmp_path / "notes").as_uri()
    safe = ["https://a.example/x", f"{own}/a.md", "pydoc:try"]
    unsafe = ["", "javascript:alert(1)", "https://me:pw@a.example/", f"{own}/%2e%2e/a", f"{own}-old/a.md", "../a.md"]

    assert [url for url in safe + unsafe if is_safe_link(url, [str(tmp_path / "notes")])] == safe


@pytest.mark.parametrize(
    ("part", "empty"),
    [
        ("mechanism", {"claims": [], "text": "A story."}),
        ("maps_to", {"premises": ["c1"], "text": ""}),
        *((part, "—") for part in ("differences", "assumptions", "dependencies", "observation")),
    ],
)
def test_a_transfer_claim_needs_each_of_its_six_parts(part, empty):
    salvaged = CHECKERS["transfer-claims"].salvage(
        changed("transfer-claims", TRANSFERS, {f"claims.0.{part}": empty}), DOSSIER
    )

    assert faults("transfer-claims", TRANSFERS, {f"claims.0.{part}": empty}) == [
        f"the transfer claim from “The old kiln” lacks {part}; complete it, or drop the case"
    ]
    assert ([c.case for c in salvaged.claims], [d.case for d in salvaged.dropped]) == (
        ["The salt kiln"],
        ["The old kiln"],
    )


@pytest.mark.parametrize(
    ("changes", "found"),
    [
        ({}, []),
        ({"claims": []}, []),
        (
            {"claims.1.mechanism.claims": ["c4"]},
            ["“The old kiln” and “The salt kiln” rest on copies of one text, so they must have one origin"],
        ),
        (
            {"conclusions": [{"premises": ["c1"], "text": "Three of four cases cracked, so the odds are 75%."}]},
            ["a count of chosen cases is no base rate or probability"],
        ),
    ],
)
def test_cases_are_neither_copies_nor_a_base_rate(changes, found):
    assert faults("transfer-claims", TRANSFERS, changes) == found


DEAL = dossier_of(PAGES, scripted_steps.DEAL)


@pytest.mark.parametrize(
    ("changes", "found"),
    [
        ({}, []),
        ({"terms.0.figure": "$11,000"}, ["the term price: “$11,000” is not written there"]),
        ({"terms.0.origin": "claim", "terms.0.claim": "c1"}, ["the term price: “$12,000” is not written there"]),
        ({"options.0.lines.0.formula": "-price * 0.85"}, ["the line “Server”: 0.85 must be an input"]),
        ({"options.0.lines.0.formula": "-cost"}, ["the line “Server”: “cost” is not an input"]),
        ({"options.0.lines.0.last_year": 9}, ["the line “Server”: its years must lie from 0 to 5"]),
        (
            {"options.0.lines.0.formula": "max(price * year)"},
            ["the line “Server”: min and max need two values or more"],
        ),
        ({"discount_rate": "price"}, ["discount_rate must name a term that is a percentage"]),
        ({"options": []}, ["it needs an option, with its lines, to set beside the status quo"]),
    ],
)
def test_each_figure_of_a_deal_has_its_origin(changes, found):
    assert faults("cash-flows", scripted_steps.deal(), changes, DEAL) == found


def lines(*formulas):
    return [{"label": "Flow", "first_year": n, "last_year": n, "formula": f} for n, f in enumerate(formulas)]


@pytest.mark.parametrize(
    ("formulas", "rates", "payback"),
    [
        (("-price", "price * 11 / 10"), "10%", "0.909 years"),
        (("-price", "-upkeep"), "no IRR exists", "not within the period"),
        (("-price", "price * 5", "-price * 6"), "several (100%; 200%), so go by the NPV", "not within the period"),
    ],
)
def test_no_irr_and_several_are_reported_as_such(formulas, rates, payback):
    deal = changed("cash-flows", scripted_steps.deal(), {"status_quo.lines": [], "options.0.lines": lines(*formulas)})
    model = DealFormulas.of(deal, DEAL)

    _, irr, years = model.measures(deal.options[0])

    assert (model.rates(irr), model.years(years)) == (rates, payback)


def test_a_label_in_the_workbook_stays_text():
    deal = changed("cash-flows", scripted_steps.deal(), {"options.0.name": "=1+1", "terms.0.label": "=2+2"})

    book = CalamineWorkbook.from_filelike(io.BytesIO(CHECKERS["cash-flows"].file[1](deal, DEAL, "stamp")))

    assert [book.get_sheet_by_name(name).to_python()[at][0] for name, at in (("Results", 2), ("Terms", 1))] == [
        "=1+1",
        "=2+2",
    ]


def test_the_workbook_follows_a_changed_input_as_an_independent_library_does():
    loan = {"label": "Loan", "first_year": 1, "last_year": 2, "formula": "-pmt(rate, 2, upkeep) + -rise ** 2"}
    sound = scripted_steps.deal()
    deal = changed("cash-flows", sound, {"options.0.lines": [*sound["options"][0]["lines"], loan]})
    Path("deal.xlsx").write_bytes(CHECKERS["cash-flows"].file[1](deal, DEAL, "stamp"))
    book = ironcalc.load_from_xlsx("deal.xlsx", "en", "UTC")

    book.set_user_input(1, 4, 2, "6000")  # The rent.
    book.evaluate()

    def gain(rent):
        repaid = npf.pmt(0.08, 2, 1000) - 0.03**2
        return [-12000, *(rent * 1.03 ** (year - 1) - 1000 + repaid * (year <= 2) for year in range(1, 6))]

    flows = gain(6000)
    expected = [npf.npv(0.08, flows), npf.irr(flows), 2 - sum(flows[:3]) / flows[3]]
    assert [book.get_cell_value(0, 3, column) for column in (3, 4, 5)] == pytest.approx(expected)
    assert book.get_cell_value(3, 2, 2) == pytest.approx(npf.npv(0.08, gain(5400)))
    moved_rate = next(row for row in range(2, 12) if book.get_cell_value(3, row, 1) == "Buying: Rate +10%")
    dearer_loan = npf.pmt(0.088, 2, 1000) - npf.pmt(0.08, 2, 1000)
    moved = [flow + dearer_loan * (year in (1, 2)) for year, flow in enumerate(flows)]
    assert book.get_cell_value(3, moved_rate, 2) == pytest.approx(npf.npv(0.088, moved))


def test_a_labels_capitals_are_not_taken_for_names():
    assert DealFormulas.of(changed("cash-flows", scripted_steps.deal(), {}), DEAL).name("Net Operating Income") == (
        "Net operating income"
    )
