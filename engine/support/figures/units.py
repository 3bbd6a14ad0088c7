"""The units, scales and bounds of figures.toml, by their spelling."""

from decimal import Decimal

from engine.support.lexicon import figure_table, listed


def by_spelling(table: dict[str, str]) -> dict[str, str]:
    return {spelling(phrase): key for key, phrases in table.items() for phrase in listed(phrases)}


def spelling(phrase: str) -> str:
    return phrase if len(phrase) <= 3 else phrase.lower()


CURRENCIES = by_spelling(figure_table("currencies"))
UNITS = {name: (currency, Decimal(1)) for name, currency in CURRENCIES.items()} | {
    name: (dimension, Decimal(size))
    for dimension, sizes in figure_table("units").items()
    for name, size in by_spelling(sizes).items()
}
SCALES, MONEY_SCALES = by_spelling(figure_table("scales")), by_spelling(figure_table("money_scales"))
BEFORE, AFTER = (by_spelling(figure_table("bounds")[side]) for side in ("before", "after"))
