"""What an independent review found."""

from typing import Literal

from store.records.base import Record


class Objection(Record, frozen=True):
    text: str
    outcome: Literal["changed", "stands"]  # The report changed, or the objection stays visible in it.
    response: str = ""
    about: str = ""  # The first sentence that it names.
    removed: tuple[str, ...] = ()  # The sentences that answering it took out of the draft, and put in.
    added: tuple[str, ...] = ()


class Criterion(Record, frozen=True):
    text: str
    status: Literal["met", "open"] = "open"
    sources: tuple[int, ...] = ()  # Those that the report cites for it.
    effect: str = ""  # Of the gap, on the conclusion.


class Review(Record, frozen=True):
    status: Literal["off", "skipped", "failed", "done"] = "off"  # It is skipped where there is no model.
    objections: tuple[Objection, ...] = ()
    criteria: tuple[Criterion, ...] = ()
