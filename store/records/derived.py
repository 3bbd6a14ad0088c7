"""Values that code has computed, with all that is needed to compute them again."""

from typing import Literal

from store.records.base import Record
from store.records.evidence import Quote


class Input(Record, frozen=True):
    name: str  # As the formula spells it.
    origin: Literal["quote", "column", "user", "assumed"]
    written: str  # The figure as its origin has it, or the column's header.
    quote: Quote | None = None  # For a column, a row of its table.
    where: str = ""  # Of a column, only the rows that have this cell.
    label: str = ""


class Derived(Record, frozen=True):
    name: str
    formula: str
    inputs: tuple[Input, ...]
    unit: str
    shown: str  # The result, as a report gives it.
    decimals: int = 0  # If the user asked for so many.
