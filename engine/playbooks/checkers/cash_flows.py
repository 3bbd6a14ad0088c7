"""A pro forma: the model states the terms and the lines, and code computes everything beside the status quo."""

import ast
import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from engine.derived.formula import MOST_YEARS, BadFormula, as_series, evaluate, functions_in, names_in, parsed
from engine.derived.inputs import only_figure, value_of
from engine.derived.values import Operand, as_conclusion, derive, find_operand, refuse_loose_figures, refuse_wordy
from engine.report.inline import one_line
from engine.report.phrases import phrase
from engine.report.remarks import known_to, label
from engine.support.figures.units import CURRENCIES
from store.records.analysis import Conclusion
from store.records.base import Record
from store.records.derived import Derived, Input
from store.records.dossier import Dossier

SPREADSHEET_FUNCTIONS = {"min", "max", "abs", "pmt"}
TAKEN_NAMES = {"year", "years", "between", "npv", "irr", "payback", "at", "breakeven", *SPREADSHEET_FUNCTIONS}
MOST_TERMS, MOST_OPTIONS, MOST_LINES = 30, 4, 15
LONGEST_LINE = 200  # Characters of its formula.
MOST_USES_OF_YEAR = 4  # Each is spelled out at length in the formula of the flows.
SWING = 0.1  # By how much the sensitivity table moves each term.


class Term(Record, frozen=True, kw_only=True):
    name: str
    label: str
    origin: Literal["user", "claim", "assumed"]
    claim: str = ""
    figure: str


class CashLine(Record, frozen=True):
    label: str
    first_year: int
    last_year: int
    formula: str


class Option(Record, frozen=True):
    name: str
    lines: tuple[CashLine, ...]


class Deal(Record, frozen=True):
    currency: str
    years: int
    terms: tuple[Term, ...]
    discount_rate: str  # The name of a term.
    status_quo: Option
    options: tuple[Option, ...]


def input_of(term: Term, dossier: Dossier) -> Input:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", term.name) or keyword.iskeyword(term.name) or term.name in TAKEN_NAMES:
        raise BadFormula("it needs another name, in lower case with underscores")
    if term.origin == "assumed":
        refuse_wordy(term.figure)
        given = Input(term.name, "assumed", one_line(term.figure))
        value_of(given, dossier)
    else:
        claim = (term.claim or "?") if term.origin == "claim" else ""
        given = find_operand(Operand(term.name, claim, term.figure), dossier)
    return Input(given.name, given.origin, given.written, given.quote, label=one_line(term.label))


def faults(deal: Deal, dossier: Dossier) -> Iterator[str]:
    values = {}
    for term in deal.terms:
        try:
            values[term.name] = value_of(input_of(term, dossier), dossier)
        except BadFormula as fault:
            yield f"the term {term.name}: {fault}"
    names = [term.name for term in deal.terms]
    options = (deal.status_quo, *deal.options)
    if len(set(names)) < len(names) or len({option.name for option in options}) < len(options):
        yield "each term and each option needs a name of its own"
    if not 1 <= deal.years <= MOST_YEARS:
        yield f"years must be from 1 to {MOST_YEARS}"
    elif len(names) > MOST_TERMS or len(deal.options) > MOST_OPTIONS or any(len(o.lines) > MOST_LINES for o in options):
        yield f"there may be {MOST_TERMS} terms, {MOST_OPTIONS} options and {MOST_LINES} lines in each"
    elif not deal.options or not all(option.lines for option in deal.options):
        yield "it needs an option, with its lines, to set beside the status quo"
    elif len(values) == len(names):
        if not 0 <= as_series(values.get(deal.discount_rate, -1.0))[0] < 1:
            yield "discount_rate must name a term that is a percentage"
        for line in (line for option in options for line in option.lines):
            try:
                if len(line.formula) > LONGEST_LINE or line.formula.count("year") > MOST_USES_OF_YEAR:
                    raise BadFormula("its formula is too long; make several lines of it")
                refuse_loose_figures(line.formula)
                if not 0 <= line.first_year <= line.last_year <= deal.years:
                    raise BadFormula(f"its years must lie from 0 to {deal.years}")
                if not functions_in(line.formula) <= SPREADSHEET_FUNCTIONS:
                    raise BadFormula("its only functions are min, max, abs and pmt")
                if any(map(is_over_all_years, ast.walk(parsed(line.formula)))):
                    raise BadFormula("min and max need two values or more")
                evaluate(line.formula, values | {"year": tuple(map(float, range(line.first_year, line.last_year + 1)))})
            except BadFormula as fault:
                yield f"the line “{line.label}”: {fault}"


def is_over_all_years(node: ast.AST) -> bool:
    """Whether it is a call such as `max(x)`, which spans the years here but only one cell in the workbook."""
    return isinstance(node, ast.Call) and ast.unparse(node.func) in ("min", "max") and len(node.args) < 2


def substituted(formula: str, name: str, replacement: str) -> str:
    return re.sub(rf"\b{name}\b", f"({replacement})", ast.unparse(parsed(formula)))


@dataclass(frozen=True)
class DealFormulas:
    """Builds the formulas of a deal that has passed its checks."""

    deal: Deal
    dossier: Dossier
    inputs: tuple[Input, ...]
    known: str

    @classmethod
    def of(cls, deal: Deal, dossier: Dossier) -> "DealFormulas":
        return cls(deal, dossier, tuple(input_of(term, dossier) for term in deal.terms), known_to(dossier))

    @property
    def currency(self) -> str:
        return self.deal.currency if re.fullmatch("[A-Z]{3}", self.deal.currency) else ""

    def name(self, text: str) -> str:
        return label(text, self.known)

    def flows(self, option: Option) -> str:
        """The formula of an option's yearly flows. Outside its years a line is clamped, and counts as nothing."""
        years = f"years({self.deal.years})"
        lines = (
            f"({substituted(line.formula, 'year', f'min(max({years}, {line.first_year}), {line.last_year})')})"
            f" * between({years}, {line.first_year}, {line.last_year})"
            for line in option.lines
        )
        return " + ".join(lines) or f"0 * {years}"

    def gain(self, option: Option) -> str:
        return f"({self.flows(option)}) - ({self.flows(self.deal.status_quo)})"

    def npv(self, flows: str) -> str:
        return f"npv({self.deal.discount_rate}, {flows})"

    def derive(self, key: str, option: Option, formula: str, unit: str, **values: object) -> Derived:
        name = phrase(self.dossier.plan, key, option=self.name(option.name), **values)
        return derive(name, formula, self.inputs, unit, self.dossier)

    def present_value(self, option: Option) -> Derived:
        return self.derive("npv_of", option, self.npv(self.flows(option)), self.currency)

    def measures(self, option: Option) -> list[Derived]:
        """The NPV, IRR and payback of its difference from the status quo."""
        gain = self.gain(option)
        return [
            self.derive("gain_of", option, self.npv(gain), self.currency),
            self.derive("irr_of", option, f"irr({gain})", "%"),
            self.derive("payback_of", option, f"payback({gain})", phrase(self.dossier.plan, "years")),
        ]

    def rates(self, irr: Derived) -> str:
        key = "irr_none" if not irr.shown else "irr_several" if ";" in irr.shown else ""
        return phrase(self.dossier.plan, key, rates=irr.shown) if key else irr.shown

    def years(self, payback: Derived) -> str:
        return payback.shown or phrase(self.dossier.plan, "payback_never")

    def break_even(self, option: Option, given: Input) -> Derived:
        """The value of one term at which the option is worth the same as the status quo. There may be none."""
        unit = only_figure(given.written).unit
        is_rate, is_money = unit == "percent", unit in CURRENCIES.values()
        formula = f"breakeven({given.name}, {self.npv(self.gain(option))}, {-1 if is_rate else 0})"
        shown_in = "%" if is_rate else self.currency * is_money
        return self.derive("break_even_of", option, formula, shown_in, term=self.name(given.label))

    def sensitivity(self, option: Option) -> list[tuple[Input, Derived, Derived]]:
        """Each term down and up by a tenth, the widest swing first."""
        gain = self.npv(self.gain(option))
        values = {given.name: value_of(given, self.dossier) for given in self.inputs}
        rows = []
        for given in (given for given in self.inputs if given.name in names_in(gain)):
            formulas = [substituted(gain, given.name, f"{given.name} * {1 + by}") for by in (-SWING, SWING)]
            try:
                low, high = (as_series(evaluate(formula, values))[0] for formula in formulas)
            except BadFormula:  # The moved term makes a line divide by zero.
                continue
            down, up = (
                self.derive(key, option, formula, self.currency, term=self.name(given.label))
                for key, formula in zip(("gain_if_lower", "gain_if_higher"), formulas, strict=True)
            )
            rows.append((abs(high - low), (given, down, up)))
        return [row for swing, row in sorted(rows, key=lambda row: -row[0]) if swing > 1e-9]


def conclusions(deal: Deal, dossier: Dossier) -> Iterator[Conclusion]:
    if any(faults(deal, dossier)):  # A source of its terms has since been distrusted.
        return
    model = DealFormulas.of(deal, dossier)
    for option in deal.options:
        gain, irr, payback = model.measures(option)
        widest = model.sensitivity(option)[:3]
        swings = [derived for _, down, up in widest for derived in (down, up)]
        swings += (derived for given, _, _ in widest if (derived := model.break_even(option, given)).shown)
        for derived, text in ((gain, ""), (irr, model.rates(irr)), (payback, model.years(payback))):
            yield replace(as_conclusion("d", derived, dossier), text=f"{derived.name}: {text or derived.shown}.")
        yield from (as_conclusion("d", derived, dossier) for derived in (model.present_value(option), *swings))
    yield as_conclusion("d", model.present_value(deal.status_quo), dossier)
