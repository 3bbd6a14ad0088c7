"""What an independent review found."""

from typing import Literal

from store.records.base import Record


class Objection(Record, frozen=True):
    text: str
    outcome: Literal["changed", "stands"]  # The report changed, or the objection stays visible in it.
    response: str = ""
