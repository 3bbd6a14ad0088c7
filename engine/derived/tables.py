"""The tables of a stored text, with their figures as numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from engine.derived.inputs import DECIMAL_POINT, EMPTY, POINT_FOR_THOUSANDS, POINT_OR_THOUSANDS, TOTAL
from engine.reading.grids import LONGEST_TABLE
from engine.text.passages import BLOCK, LINE, TABLE_RULE, cells

DataCell = float | str | None
AMOUNT = re.compile(
    r"(?P<open>\()?(?P<sign>[-−+])?(?P<before>[$€£¥₹]|[A-Z]{3} )? ?(?P<inner>[-−])?(?P<digits>\d[\d,.' ]*?)"
    r" ?(?P<after>[%$€£¥₹円元]| [A-Z]{3})?(?(open)\)|(?P<closing>-)?)"
)
WITH_POINT = re.compile(r"(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:[,' ]\d{2,3})*[,' ]\d{3})(?:\.\d+)?")
SWAPPED = str.maketrans(",.", ".,")
SAMPLE = 2_000


@dataclass(frozen=True, slots=True)
class DataColumn:
    name: str
    values: Sequence[DataCell]
    numeric: bool = False  # Most of its cells are numbers. The others stay text.
    unit: str = ""


@dataclass(slots=True)
class DataTable:
    heading: str
    headers: list[str]
    rows: list[list[str]] = field(default_factory=list)
    totals: int = 0  # Rows of totals, which are left out so that nothing is counted twice.

    def add(self, headers: list[str], rows: list[list[str]]) -> None:
        """Adds a part of the table. A part lacks the columns that are empty in it."""
        if headers != self.headers:
            self.headers += [name for name in headers if name not in self.headers]
            named = (dict(zip(headers, row, strict=False)) for row in rows)
            rows = [[row.get(name, "") for name in self.headers] for row in named]
        kept = [row for row in rows if not TOTAL.fullmatch(next(filter(None, row), "").strip(":： "))]
        self.rows += kept
        self.totals += len(rows) - len(kept)

    def columns(self) -> list[DataColumn]:
        names = distinct([identifier(header) or f"column_{n}" for n, header in enumerate(self.headers, 1)])
        return [typed(name, [row[n] if n < len(row) else "" for row in self.rows]) for n, name in enumerate(names)]


def identifier(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", text.lower()))[:60].rstrip("_")


def distinct(names: Sequence[str]) -> list[str]:
    kept: dict[str, None] = {}
    for name in names:
        kept[next(each for n in range(1, len(kept) + 2) if (each := name + f"_{n}" * (n > 1)) not in kept)] = None
    return list(kept)


@lru_cache(maxsize=32)
def tables_in(text: str) -> tuple[DataTable, ...]:
    """The tables that have a header. One that was stored in parts is whole again."""
    tables: list[DataTable] = []
    heading, end, was_long = "", 0, False
    for match in BLOCK.finditer(text):
        heading = match["title"].strip() if match["level"] else heading
        lines = LINE.findall(match["rows"] or "")
        if len(lines) > 2 and TABLE_RULE.fullmatch(lines[1]):
            headers = cells(lines[0])
            adjoins = tables and not text[end : match.start()].strip()
            if not (adjoins and (was_long or headers == tables[-1].headers)):
                tables.append(DataTable(heading, list(headers)))
            tables[-1].add(headers, [cells(line) for line in lines[2:]])
            end, was_long = match.end(), len(lines) >= LONGEST_TABLE
    return tuple(tables)


@lru_cache(maxsize=256)
def is_data(text: str) -> bool:
    """Whether a text is mostly tables, as a spreadsheet is."""
    return 2 * sum(len(line) for line in LINE.findall(text) if line[0] == "|") > len(text)


def typed(name: str, texts: Sequence[str]) -> DataColumn:
    """A column of numbers, if most are and they have one unit. Codes with a leading zero stay text."""
    matches = {text: AMOUNT.fullmatch(text) for text in dict.fromkeys(texts) if text.lower() not in EMPTY}
    amounts = {text: match for text, match in matches.items() if match}
    digits = [match["digits"] for match in amounts.values()][:SAMPLE]
    around = " | ".join(digits)
    with_point = DECIMAL_POINT.search(around) or re.search(r"\.\d{4}", around)
    with_comma = POINT_FOR_THOUSANDS.search(around) and not re.search(r"(?<![\d.])\d+\.\d{1,2}(?!\.?\d)", around)
    unsure = not with_point and not with_comma and any(map(POINT_OR_THOUSANDS.fullmatch, digits))  # As 12.500 is.
    numbers = {}
    for text, match in amounts.items():
        plain = match["digits"].translate(SWAPPED) if with_comma else match["digits"]
        if WITH_POINT.fullmatch(plain):
            negative = match["open"] or match["inner"] or match["closing"] or match["sign"] in ("-", "−")
            numbers[text] = float(re.sub("[,' ]", "", plain)) * (-1 if negative else 1)
    units = Counter((amounts[text]["before"] or amounts[text]["after"] or "").strip() for text in numbers)
    coded = any(re.fullmatch(r"0\d+", each) for each in digits)
    few = 2 * sum(text in numbers for text in texts) <= sum(text in matches for text in texts)
    if unsure or coded or few or len(units.keys() - {""}) > 1:
        return DataColumn(name, [text or None for text in texts])
    return DataColumn(name, [numbers.get(text, text) if text in matches else None for text in texts], True, max(units))
