"""A pro forma as a workbook, in which every result is a live formula over the sheet of terms."""

import ast
import io
import zipfile
from collections.abc import Mapping
from typing import Any

from engine.derived import finance
from engine.derived.formula import Series, as_series, evaluate, parsed
from engine.derived.inputs import value_of
from engine.exports.privacy import public_address
from engine.playbooks.checkers.cash_flows import SWING, CashLine, Deal, DealFormulas, Option, substituted
from engine.report.phrases import phrase
from store.records.dossier import Dossier

SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.USub: "-", ast.UAdd: "+"}
FIRST = 2  # The column of year 0, on the sheets of flows.


def sheet_formula(node: ast.expr, cells: Mapping[str, str]) -> str:
    """A formula in a spreadsheet's syntax, fully bracketed, since that binds a minus sign and a power otherwise."""
    match node:
        case ast.Name(name):
            return cells[name]
        case ast.BinOp(left, sign, right):
            return f"({sheet_formula(left, cells)}{SIGNS[type(sign)]}{sheet_formula(right, cells)})"
        case ast.UnaryOp(sign, operand):
            return f"({SIGNS[type(sign)]}{sheet_formula(operand, cells)})"
        case ast.Call(ast.Name(name), arguments):
            call = f"{name.upper()}({','.join(sheet_formula(argument, cells) for argument in arguments)})"
            return f"(-{call})" if name == "pmt" else call
    return ast.unparse(node)


def address(row: int, column: int) -> str:
    from xlsxwriter.utility import xl_rowcol_to_cell

    return str(xl_rowcol_to_cell(row, column))


class Book:
    """Writes the workbook. Each formula is stored with its value, for the viewers that do not compute."""

    def __init__(self, model: DealFormulas, file: io.BytesIO) -> None:
        import xlsxwriter

        self.model, self.deal = model, model.deal
        plain_text = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
        self.book = xlsxwriter.Workbook(file, plain_text)
        self.results, self.terms, self.flows, self.swings = map(
            self.book.add_worksheet, ("Results", "Terms", "Flows", "Sensitivity")
        )
        self.bold = self.book.add_format({"bold": True})
        self.money, self.percent, self.decimal = (
            self.book.add_format({"num_format": pattern}) for pattern in ("#,##0;[Red]-#,##0", "0.00%", "0.00")
        )
        self.values = {given.name: value_of(given, model.dossier) for given in model.inputs}
        self.cells = {given.name: f"Terms!$B${row}" for row, given in enumerate(model.inputs, 2)}
        self.years = range(self.deal.years + 1)
        for sheet in self.book.worksheets():
            sheet.set_column(0, 0, 44)
            sheet.set_column(1, FIRST + len(self.years), 16)
            sheet.freeze_panes(1, 1)

    def words(self, key: str, **values: object) -> str:
        return phrase(self.model.dossier.plan, key, **values)

    def series(self, formula: str) -> Series:
        return as_series(evaluate(formula, self.values))

    def write_terms(self) -> None:
        self.terms.write_row(0, 0, [self.words(key) for key in ("term", "value", "basis")], self.bold)
        for row, given in enumerate(self.model.inputs, 1):
            style = self.book.add_format(
                {"font_color": "blue", "num_format": "0.00%" if "%" in given.written else "General"}
            )
            url = public_address(self.model.dossier.sources[given.quote.source].page.url) if given.quote else ""
            source = given.quote and f"{url} “{given.quote.text}”"
            self.terms.write_string(row, 0, given.label)
            self.terms.write_number(row, 1, self.values[given.name], style)
            self.terms.write_string(row, 2, source or self.words(f"basis_{given.origin}"))

    def line_in(self, line: CashLine, year: int, cells: Mapping[str, str]) -> str:
        return sheet_formula(parsed(line.formula), {**cells, "year": address(0, FIRST + year)})

    def write_row(
        self, sheet: Any, row: int, label: str, formulas: Mapping[int, str], values: Series, rate_factor: float = 1
    ) -> str:
        """Writes a row of yearly formulas with its NPV before them, and gives the range of its years."""
        sheet.write_string(row, 0, label)
        for year, formula in formulas.items():
            sheet.write_formula(row, FIRST + year, f"={formula}", self.money, values[year])
        today, next_year, last = (address(row, FIRST + year) for year in (0, 1, self.deal.years))
        rate = self.cells[self.deal.discount_rate] + (f"*{rate_factor}" if rate_factor != 1 else "")
        npv = finance.npv(self.series(self.deal.discount_rate)[0] * rate_factor, values)
        sheet.write_formula(row, 1, f"={today}+NPV({rate},{next_year}:{last})", self.money, npv)
        return f"{today}:{last}"

    def write_option(self, option: Option, top: int) -> int:
        """Writes an option's lines and their total, and gives the total's row."""
        self.flows.write_string(top, 0, option.name, self.bold)
        for row, line in enumerate(option.lines, top + 1):
            during = range(line.first_year, line.last_year + 1)
            formulas = {year: self.line_in(line, year, self.cells) if year in during else "0" for year in self.years}
            self.write_row(self.flows, row, line.label, formulas, self.series(self.model.flows(Option("", (line,)))))
        total = top + len(option.lines) + 1
        sums = {year: f"SUM({address(top, FIRST + year)}:{address(total - 1, FIRST + year)})" for year in self.years}
        self.write_row(self.flows, total, self.words("net_flow"), sums, self.series(self.model.flows(option)))
        return total

    def write_flows(self) -> None:
        self.flows.write_row(0, 0, [self.words("year"), self.words("npv"), *self.years], self.bold)
        self.results.write_row(0, 0, map(self.words, ("option", "npv", "gain", "irr", "payback")), self.bold)
        baseline = end = self.write_option(self.deal.status_quo, 1)
        self.write_result(1, self.words("status_quo", option=self.deal.status_quo.name), self.deal.status_quo, baseline)
        for place, option in enumerate(self.deal.options, 2):
            total = self.write_option(option, end + 2)
            self.write_result(place, option.name, option, total)
            gains = {y: f"{address(total, FIRST + y)}-{address(baseline, FIRST + y)}" for y in self.years}
            gain = self.series(self.model.gain(option))
            span = self.write_row(self.flows, total + 1, self.words("difference", option=option.name), gains, gain)
            self.write_measures(place, total + 1, span, gain)
            end = total + 2

    def write_result(self, place: int, label: str, option: Option, total: int) -> None:
        npv = self.series(self.model.npv(self.model.flows(option)))[0]
        self.results.write_string(place, 0, label)
        self.results.write_formula(place, 1, f"=Flows!{address(total, 1)}", self.money, npv)

    def write_measures(self, place: int, row: int, span: str, gain: Series) -> None:
        npv = finance.npv(self.series(self.deal.discount_rate)[0], gain)
        self.results.write_formula(place, 2, f"=Flows!{address(row, 1)}", self.money, npv)
        rates, none = finance.irr(gain), self.words("irr_none").replace('"', "")
        # A spreadsheet finds one rate, near its guess; further rates go to the right of the table.
        for column, rate in zip((3, *range(5, 5 + len(rates))), rates or [None], strict=False):
            formula = f'=IFERROR(IRR(Flows!{span},{0.1 if rate is None else round(rate, 4)}),"{none}")'
            self.results.write_formula(place, column, formula, self.percent, none if rate is None else rate)
            self.results.write_string(0, column, self.words("irr"), self.bold)
        self.flows.write_string(row + 1, 0, self.words("running_total"))
        for year in self.years:
            formula = f"=SUM({address(row, FIRST)}:{address(row, FIRST + year)})"
            self.flows.write_formula(row + 1, FIRST + year, formula, self.money, sum(gain[: year + 1]))
        years, totals = (f"Flows!{address(r, FIRST)}:{address(r, FIRST + self.deal.years)}" for r in (0, row + 1))
        behind = f"SUMPRODUCT(MAX(({totals}<0)*({years}+1)))"  # The place of the last year that ends below zero.
        never = self.words("payback_never").replace('"', "")
        part = f"{behind}-1-INDEX({totals},1,{behind})/INDEX(Flows!{span},1,{behind}+1)"
        formula = f'=IF({behind}=0,0,IF({behind}>{self.deal.years},"{never}",{part}))'
        self.results.write_formula(place, 4, formula, self.decimal, (*finance.payback(gain), never)[0])

    def write_sensitivity(self) -> None:
        self.swings.write_row(0, 0, [self.words("year"), self.words("gain"), *self.years], self.bold)
        moves = [(o, given, by) for o in self.deal.options for given, *_ in self.model.sensitivity(o) for by in (-1, 1)]
        for row, (option, given, by) in enumerate(moves, 1):
            factor = 1 + by * SWING
            cells = self.cells | {given.name: f"({self.cells[given.name]}*{factor})"}
            signed = [*(("+", line) for line in option.lines), *(("-", line) for line in self.deal.status_quo.lines)]
            formulas = {
                year: "0"
                + "".join(s + self.line_in(x, year, cells) for s, x in signed if x.first_year <= year <= x.last_year)
                for year in self.years
            }
            gain = self.series(substituted(self.model.gain(option), given.name, f"{given.name} * {factor}"))
            label = f"{option.name}: {given.label} {by * SWING:+.0%}"
            self.write_row(
                self.swings, row, label, formulas, gain, factor if given.name == self.deal.discount_rate else 1
            )


def as_workbook(deal: Deal, dossier: Dossier, stamp: str) -> bytes:
    file = io.BytesIO()
    book = Book(DealFormulas.of(deal, dossier), file)
    book.write_terms()
    book.write_flows()
    book.write_sensitivity()
    book.book.close()
    with zipfile.ZipFile(file, "a") as package:
        package.comment = stamp.encode()  # The one place in it that is not compressed.
    return file.getvalue()
