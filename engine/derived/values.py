"""Derived values: a model says what to compute from what, and code computes it."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from engine.derived.formula import BadFormula, as_series, constants_in, evaluate, names_in
from engine.derived.inputs import value_of
from engine.report.inline import one_line
from engine.report.remarks import known_to, label
from engine.text.words import word_count
from store.records.analysis import Conclusion
from store.records.base import Record
from store.records.derived import Derived, Input
from store.records.dossier import Dossier

MOST_CALCULATIONS, MOST_DECIMALS = 12, 6
LONGEST_FIGURE = 6  # Words.
# In "USD million", the scale must move next to its number to be read with it.
SCALE_LAST = re.compile(r"^(\S+) (thousand|[mb]illion|trillion)s?$", re.IGNORECASE)
# Any other number in a formula would be a figure with no source.
CONVERSIONS = {*range(13), 24, 30, 52, 60, 365, 3600, 8760, 86400, 1024, 1024**2, 1024**3, *(10**n for n in range(13))}


class Operand(Record, frozen=True):
    name: str
    claim: str = ""
    figure: str = ""
    column: str = ""
    where: str = ""


class Calculation(Record, frozen=True):
    name: str
    inputs: tuple[Operand, ...]
    formula: str
    unit: str = ""
    decimals: int = 0


def stated(calculations: Sequence[Calculation], dossier: Dossier, first: int = 1) -> list[Conclusion]:
    """Computes the calculations, as conclusions that a writer can cite. One that fails is left out."""
    conclusions: list[Conclusion] = []
    for calculation in calculations[:MOST_CALCULATIONS]:
        with suppress(BadFormula):
            conclusions.append(as_conclusion(f"d{first + len(conclusions)}", calculate(calculation, dossier), dossier))
    return conclusions


def as_conclusion(id: str, derived: Derived, dossier: Dossier) -> Conclusion:
    quotes = {given.quote for given in derived.inputs}
    premises = tuple(claim.id for claim in dossier.claims.values() if quotes.intersection(claim.quotes))
    return Conclusion(id, f"{derived.name}: {derived.shown}.", premises, derived=(derived,))


def calculate(calculation: Calculation, dossier: Dossier) -> Derived:
    refuse_loose_figures(calculation.formula)
    inputs = [find_operand(operand, dossier) for operand in calculation.inputs]
    unit = one_line(re.sub(r"[^\w%/ $€£¥]|[\d_]", "", calculation.unit))[:20]
    unit = SCALE_LAST.sub(r"\2 \1", unit)
    name, decimals = label(calculation.name, known_to(dossier)), min(max(calculation.decimals, 0), MOST_DECIMALS)
    derived = derive(name, calculation.formula, inputs, unit, dossier, decimals)
    if not derived.inputs or not derived.shown or ";" in derived.shown:
        raise BadFormula("it must give one value from its inputs")
    return derived


def refuse_loose_figures(formula: str) -> None:
    if loose := [constant for constant in constants_in(formula) if constant not in CONVERSIONS]:
        raise BadFormula(f"{loose[0]!r} must be an input")


def refuse_wordy(figure: str) -> None:
    """Refuses a figure with words around it: a report shows it as written, but checks only number and unit."""
    if word_count(figure) > LONGEST_FIGURE:
        raise BadFormula(f"“{one_line(figure)[:40]}” must be the figure alone")


def find_operand(operand: Operand, dossier: Dossier) -> Input:
    """Finds an operand's figure in whichever of its claim's quotes has it, or else in the brief."""
    refuse_wordy(operand.figure)
    if not operand.claim:
        given = Input(operand.name, "user", one_line(operand.figure))
        value_of(given, dossier)
        return given
    fault = BadFormula(f"there is no claim {operand.claim[:20]}")
    for quote in dossier.claims[operand.claim].quotes if operand.claim in dossier.claims else ():
        written, where = one_line(operand.column or operand.figure), one_line(operand.where)
        given = Input(operand.name, "column" if operand.column else "quote", written, quote, where)
        try:
            value_of(given, dossier)
            return given
        except BadFormula as missing:
            fault = missing
    raise fault


def derive(name: str, formula: str, inputs: Iterable[Input], unit: str, dossier: Dossier, decimals: int = 0) -> Derived:
    used = names_in(formula)
    kept = tuple({given.name: given for given in inputs if given.name in used}.values())
    return Derived(name, one_line(formula), kept, unit, result_of(formula, kept, unit, dossier, decimals), decimals)


def result_of(formula: str, inputs: Iterable[Input], unit: str, dossier: Dossier, decimals: int = 0) -> str:
    result = evaluate(formula, {given.name: value_of(given, dossier) for given in inputs})
    return "; ".join(shown(number, unit, decimals) for number in as_series(result))


def shown(number: float, unit: str, asked: int = 0) -> str:
    """A number to the decimals `asked` for, or else whole from 100 up and to three digits below."""
    number = round(number * (100 if unit == "%" else 1), 9)
    decimals = max(0, 2 - math.floor(math.log10(abs(number)))) if number else 0
    text = f"{number + 0.0:,.{asked or decimals}f}"
    text = text.rstrip("0").rstrip(".") if decimals and not asked else text
    return f"{text}{unit}" if unit in ("%", "") else f"{text} {unit}"


def fault_in(derived: Derived, dossier: Dossier) -> str:
    """Computes a value again, and says what is wrong with it, if anything."""
    try:
        again = result_of(derived.formula, derived.inputs, derived.unit, dossier, derived.decimals)
    except BadFormula as fault:
        return f"“{derived.name}” cannot be computed: {fault}"
    return "" if again == derived.shown else f"“{derived.name}” comes to {again}, not {derived.shown}"
