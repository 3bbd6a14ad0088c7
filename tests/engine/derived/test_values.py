import math
from pathlib import Path

import pytest
import scripted
from evidence_by_hand import dossier_of
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from shell import footnote

from engine.derived.formula import FOR_EACH, ON_SERIES, OVER_ALL, BadFormula, as_series, evaluate
from engine.derived.values import Calculation, Operand, calculate, fault_in, shown

SALES = """Revenue was $1.2 million in 2023 and $1.5 million in 2025, at a margin of 12%.

| Region | Units | Price |
|---|---|---|
| North | 1,200 | $5 |
| South | (200) | $4 |
| North | — | $9 |
| Total | 1,000 | $18 |
"""
DOSSIER = dossier_of({"https://example.org/sales": SALES}, "What is left after our rent of $40,000?")
OLD, NEW = Operand("old", "c1", "$1.2 million"), Operand("new", "c1", "$1.5 million")
UNITS, PRICE = Operand("units", "c2", column="units"), Operand("price", "c2", column="Price")


@pytest.mark.parametrize(
    ("inputs", "formula", "unit", "result"),
    [
        ((OLD, NEW), "growth(old, new)", "%", "25%"),
        ((OLD, NEW), "cagr(old, new, 2)", "%", "11.8%"),
        ((NEW, Operand("m", "c1", "12%"), Operand("rent", "", "$40,000")), "new * m - rent", "", "140,000"),
        ((UNITS,), "sum(units)", "units", "1,000 units"),
        ((UNITS, PRICE), "sum(units * price)", "", "5,200"),
        ((replace(PRICE, where="north"),), "mean(price)", "", "7"),
    ],
)
def test_values_are_computed_from_quotes_columns_and_the_brief(inputs, formula, unit, result):
    assert calculate(Calculation("Result", inputs, formula, unit), DOSSIER).shown == result


@pytest.mark.parametrize(
    ("inputs", "formula", "why"),
    [
        ((replace(OLD, figure="$1.3 million"),), "old", "is not written there"),
        ((replace(OLD, figure="1.2"),), "old", "is not written there"),
        ((replace(OLD, claim=""),), "old", "is not written there"),
        ((replace(OLD, claim="c99"),), "old", "there is no claim"),
        ((OLD,), "old * 1.37", "1.37 must be an input"),
        ((OLD,), "old # The firm is insolvent", "'#' has no place in arithmetic"),
        ((replace(OLD, figure="$1.2 million, as the firm has never paid its tax"),), "old", "the figure alone"),
        ((), "2 + 2", "from its inputs"),
        ((UNITS,), "units", "no finite value"),
        ((replace(UNITS, column="Region"),), "sum(units)", "is not one figure"),
        ((OLD,), "old / (old - old)", "divides by zero"),
    ],
)
def test_a_figure_with_no_source_is_refused(inputs, formula, why):
    with pytest.raises(BadFormula, match=why):
        calculate(Calculation("Result", inputs, formula), DOSSIER)


@pytest.mark.parametrize(
    "formula",
    [
        *("__import__('pathlib').Path('made').touch()", "open('made', 'w')", "a.real", "[a][0]", "(lambda: 1)()"),
        *("9 ** 9 ** 9", "'x' * 9", "(-8) ** 0.5", "sum(x for x in a)", "a if a else a", "-" * 5000 + "a", "a\x00"),
    ],
    ids=lambda formula: repr(formula[:20]),
)
def test_anything_but_arithmetic_is_refused_and_never_run(formula):
    with pytest.raises(BadFormula):
        evaluate(formula, {"a": 2.0})
    assert not Path("made").exists()


ARITHMETIC = st.recursive(
    st.sampled_from(["a", "b", "0", "2", "0.5", "1e308", "years(3)", "years(0 - 2)"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from(["+", "-", "*", "/", "**", "^"]), inner)
        | st.builds("-{}".format, inner)
        | st.builds(
            "{}({})".format,
            st.sampled_from([*FOR_EACH, *OVER_ALL, *ON_SERIES]),
            st.lists(inner, max_size=3).map(", ".join),
        )
    ),
    max_leaves=6,
)


@settings(max_examples=200)
@given(ARITHMETIC | st.text("ab02+-*/(),. \n", max_size=9))
def test_a_formula_gives_finite_numbers_or_says_why_not(formula):
    try:
        numbers = as_series(evaluate(formula, {"a": -2.0, "b": (1.0, math.nan, 0.0)}))
    except BadFormula as fault:
        assert str(fault)
    else:
        assert all(isinstance(number, float) and shown(number, "%").endswith("%") for number in numbers)


@pytest.mark.parametrize(
    "cells",
    [("1,200", "-2.5"), ("1.200", "-2,5"), ("1 200,00 €", "−2,50 €"), ("$1,200.00", "($2.50)"), ("1.2E3", "-2.5")],
)
def test_a_column_is_read_however_its_numbers_are_spelled(cells):
    table = "| Item | Cost |\n|---|---|\n" + "".join(f"| a | {cell} |\n" for cell in cells)
    total = Calculation("Total", (Operand("cost", "c1", column="Cost"),), "sum(cost) * 10")

    assert calculate(total, dossier_of({"https://example.org/": table})).shown == "11,975"
    with pytest.raises(BadFormula, match="a spreadsheet's error"):
        calculate(total, dossier_of({"https://example.org/": table + "| a | #DIV/0! |\n"}))


@pytest.mark.parametrize(
    ("told", "figure", "value"),
    [
        ("It costs 12.000 €.", "12.000 €", "12,000"),
        ("It costs 12.500 € at 8,5 %.", "12.500 €", "12,500"),
        ("It costs $1.259 a litre, or $4.77 a gallon.", "$1.259", "1.26"),
        ("The rate is 3.125%.", "3.125%", "0.0312"),
        ("The fee is 50 basis points.", "50 basis points", "0.005"),
        ("割引は3割だ。", "3割", "0.3"),
        ("It costs 12.500 €.", "12.500 €", "12.500 may mean 12500; it must be written plainly"),
    ],
)
def test_a_term_is_read_as_its_author_meant_or_refused(told, figure, value):
    try:
        read = calculate(Calculation("Term", (Operand("a", "", figure),), "a"), dossier_of({}, told)).shown
    except BadFormula as fault:
        read = str(fault)

    assert read == value


def test_the_gate_computes_a_value_again():
    derived = calculate(Calculation("Growth", (OLD, NEW), "growth(old, new)", "%"), DOSSIER)
    distrusted = replace(DOSSIER, sources={1: replace(DOSSIER.sources[1], distrusted=True)})

    assert fault_in(derived, DOSSIER) == ""
    assert fault_in(replace(derived, shown="30%"), DOSSIER) == "“Growth” comes to 25%, not 30%"
    assert "cannot be computed" in fault_in(derived, distrusted)


def analyse_with_a_calculation(user):
    claim = next(line.split()[0] for line in user.splitlines() if "5000 milliseconds" in line)
    inputs = [{"name": "timeout", "claim": claim, "figure": "5000"}]
    calculation = {"name": "Timeouts in a minute", "inputs": inputs, "formula": "60 * 1000 * 7 / timeout"}
    return scripted.analyse(user) | {"calculations": [calculation]}


def test_any_run_can_state_a_derived_value_and_an_edited_one_is_red(web, model):
    model.replaced = {
        "read": lambda user: scripted.read(user, most=30),
        "analyse": analyse_with_a_calculation,
        "write": lambda user: scripted.write(user) + "\n\nThat makes 84 timeouts. [d1]",
    }

    report = Path(web.research("--depth", "quick").json["report"])
    text = report.read_text(encoding="utf-8")
    report.write_text(text.replace("84 timeouts", "85 timeouts"), encoding="utf-8")

    assert "That makes 84 timeouts. [" in text
    assert text.split("84 timeouts")[1].split("\n")[0].endswith("[ESTIMATED]")
    assert r"as 60 \* 1000 \* 7 / timeout, where timeout is 5000 (source" in text
    assert footnote("check", report).code == 1


def test_a_value_has_the_decimals_that_were_asked_for_when_it_is_computed_again():
    derived = calculate(Calculation("Growth", (OLD, NEW), "cagr(old, new, 2)", "%", decimals=2), DOSSIER)

    assert (derived.shown, fault_in(derived, DOSSIER)) == ("11.80%", "")


def test_the_scale_of_a_unit_stands_next_to_its_number():
    derived = calculate(Calculation("Gain", (OLD, NEW), "(new - old) / 1000", "USD thousands"), DOSSIER)

    assert derived.shown == "300 thousand USD"


def test_a_reworded_estimate_keeps_its_computed_figure(web, model):
    def rewrite(user):
        assert "Computed: Timeouts in a minute: 84" in user
        return {"sentences": [{"number": 1, "text": "That makes 84 timeouts."}]}

    model.replaced = {
        "read": lambda user: scripted.read(user, most=30),
        "analyse": analyse_with_a_calculation,
        "write": lambda user: scripted.write(user) + "\n\nThat makes 84 timeouts in Zanzibar. [d1]",
        "rewrite": rewrite,
    }

    text = Path(web.research("--depth", "quick").json["report"]).read_text(encoding="utf-8")

    assert text.split("That makes 84 timeouts. [")[1].split("\n")[0].endswith("[ESTIMATED]")
