"""An input's value is read from where it is said to stand, every time that it is used."""

import math
import re
from decimal import Decimal
from functools import lru_cache

from engine.derived.formula import BadFormula, Series, Value
from engine.support.figures.figure import Figure
from engine.support.figures.finding import find_figures
from engine.support.typography import plain
from engine.support.words import read_all
from engine.text.passages import BLOCK, cells
from engine.text.words import fold
from store.records.brief import Brief
from store.records.derived import Input
from store.records.dossier import Dossier

TOTAL = re.compile(r"(?:grand |sub-?)?totals?|sum|合計|小計|総計|合计|小计|总计", re.IGNORECASE)
DECIMAL_COMMA = re.compile(r"\d,\d{1,2}(?![\d,])")
DECIMAL_POINT = re.compile(r"(?<![\d.])(?:\d+\.\d{1,2}(?!\.?\d)|0\.\d|\d{1,3},\d{3})")  # Or a comma for thousands.
POINT_FOR_THOUSANDS = re.compile(rf"{DECIMAL_COMMA.pattern}|[1-9]\d*\.(?:000|\d{{3}}\.\d{{3}})(?!\d)")
POINT_OR_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
EMPTY = ("", "-", "–", "—", "n/a", "na")


def users_words(brief: Brief) -> tuple[str, ...]:
    answers = (each.answer for each in brief.clarifications)
    return tuple(filter(None, (brief.question, brief.goal, brief.scope_in, *brief.notes, *answers)))


def value_of(given: Input, dossier: Dossier) -> Value:
    """Reads an input's value from its origin, or raises `BadFormula` if it is not there."""
    if given.quote is None:
        own = [each.answer for each in dossier.run.brief.clarifications if each.assumed]
        told = (text for text in users_words(dossier.run.brief) if text not in own)
        return figure_in("\n".join(told) if given.origin == "user" else given.written, given.written)
    source = dossier.sources.get(given.quote.source)
    if source is None or source.distrusted or source.page.text[given.quote.start : given.quote.end] != given.quote.text:
        raise BadFormula(f"the source of “{given.name}” cannot be used")
    if given.origin == "column":
        return column(source.page.text, given.quote.start, given.written, given.where)
    return figure_in(given.quote.text, given.written)


def number_of(figure: Figure, around: str) -> float:
    """A figure's value, with a percentage as a ratio. The figures `around` it tell what 12.500 means."""
    if figure.unit == "percent" or (figure.unit == "points" and figure.size < 1):  # The latter are basis points.
        return float(figure.amount / 100)
    if POINT_OR_THOUSANDS.fullmatch(figure.digits) and abs(figure.value or 0) == Decimal(figure.digits):
        if POINT_FOR_THOUSANDS.search(around) and not DECIMAL_POINT.search(around):
            return float(1000 * (figure.value or 0))
        if DECIMAL_COMMA.search(around) or not DECIMAL_POINT.search(around):
            raise BadFormula(f"{figure.digits} may mean {figure.digits.replace('.', '')}; it must be written plainly")
    return float(figure.value or 0)


def only_figure(text: str, *, decimal_comma: bool = False) -> Figure:
    found = [each for _, _, each in find_figures(plain(text), decimal_comma=decimal_comma) if each.value is not None]
    if len(found) != 1:
        raise BadFormula(f"“{text[:40]}” is not one figure")
    return found[0]


@lru_cache(maxsize=1024)
def figure_in(text: str, written: str) -> float:
    wanted = only_figure(written)
    for word in (word for sentence in read_all(*text.splitlines()) for word in sentence.figures):
        figure = word.value
        if isinstance(figure, Figure) and figure.value is not None and wanted.unit in ("", figure.unit):
            spelled_alike = figure.digits and (figure.digits, figure.scale) == (wanted.digits, wanted.scale)
            same_sign = figure.value * (wanted.value or 0) >= 0
            same_size = not wanted.unit or figure.size == wanted.size
            if same_size and (figure.value == wanted.value or (spelled_alike and same_sign)):
                return number_of(figure, text)
    raise BadFormula(f"“{written[:40]}” is not written there")


@lru_cache(maxsize=32)
def column(text: str, inside: int, header: str, where: str) -> Series:
    """The values in one column of the table that lies at `inside`, without its rows of totals."""
    table = next((found["rows"] for found in BLOCK.finditer(text) if found.start() <= inside < found.end()), None)
    lines = [cells(line) for line in (table or "").splitlines()]
    headers = [fold(name) for name in lines[0]] if lines else []
    if headers.count(fold(header)) != 1:
        raise BadFormula(f"its quote is in no table with one column “{header[:40]}”")
    at = headers.index(fold(header))
    rows = [row for row in lines[2:] if not TOTAL.fullmatch(next(filter(None, row), "").strip(":： "))]
    values = [row[at] if at < len(row) else "" for row in rows if not where or fold(where) in map(fold, row)]
    if all(fold(value) in EMPTY for value in values):
        raise BadFormula(f"no row has a value under “{header[:40]}”")
    around = " | ".join(values)
    comma = DECIMAL_COMMA.search(around) is not None
    return tuple(math.nan if fold(value) in EMPTY else cell_value(value, around, comma) for value in values)


def cell_value(cell: str, around: str, decimal_comma: bool) -> float:
    """A cell's number. Brackets or a closing minus sign make it negative, as accountants write a loss."""
    if cell.startswith("#"):  # As #DIV/0! does.
        raise BadFormula(f"“{cell[:40]}” is a spreadsheet's error")
    number = number_of(only_figure(cell, decimal_comma=decimal_comma), around)
    return -abs(number) if (cell.startswith("(") and cell.endswith(")")) or cell.endswith("-") else number
