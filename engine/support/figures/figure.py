"""A number with its scale, unit and bound."""

from decimal import Decimal

from msgspec import Struct

from engine.support.figures.numerals import EXACT


class Figure(Struct, frozen=True, gc=False):
    value: Decimal | None  # With its scale, in its own unit. None for a version of three parts or more.
    digits: str = ""  # As written; empty if spelled.
    unit: str = ""  # Its dimension or currency.
    size: Decimal = Decimal(1)  # Of its unit, within that dimension.
    bound: str = ""  # about, nearly, over, under, least or most.
    scale: Decimal = Decimal(1)
    label: bool = False  # It names a thing, as a version does, and measures nothing.
    ordinal: bool = False
    casual: bool = False  # A small count that a paraphrase may bring in: "one writer", "2つのモード".
    end: str = ""  # "from" or "to", in a range.

    @property
    def amount(self) -> Decimal:
        return EXACT.multiply(self.value or 0, self.size)

    @property
    def year(self) -> int:
        plain = self.digits.isdecimal() and len(self.digits) == 4 and not self.unit and self.scale == 1
        return int(self.digits) if plain and 1000 <= int(self.digits) <= 2100 else 0
