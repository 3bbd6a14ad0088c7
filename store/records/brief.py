"""What the user asked for."""

from datetime import date
from typing import Literal

from store.records.base import Record

Depth = Literal["auto", "quick", "standard", "deep"]


class Question(Record, frozen=True):
    text: str
    recommended: str
    field: str = ""  # The field of the brief that the answer fills, if any.


class Clarification(Record, frozen=True):
    question: str
    answer: str
    assumed: bool = False  # The user skipped it, so the report lists it as an assumption.


class Brief(Record, frozen=True):
    question: str
    sources: tuple[str, ...] = ()  # Absolute paths and URLs that the user named.
    depth: Depth | None = None
    language: str = ""
    playbook: str = ""
    goal: str = ""
    criteria: tuple[str, ...] = ()
    scope_in: str = ""
    scope_out: str = ""
    before: date | None = None
    allow_undated: bool = False  # Under a cut-off, read pages whose date is unknown.
    allow_paid: bool = False  # Ask the sources that the settings mark as paid.
    allow_private_queries: bool = False  # Send queries with words that only the user's own sources have.
    primary_only: bool = False
    prefer_sites: tuple[str, ...] = ()
    exclude_sites: tuple[str, ...] = ()
    words: int | None = None
    format: str = ""  # An export format, written beside the Markdown.
    deadline: float | None = None  # Seconds of work; paused time does not count.
    max_cost: float | None = None
    max_tokens: int | None = None
    clarifications: tuple[Clarification, ...] = ()
    notes: tuple[str, ...] = ()
    after: date | None = None  # The start of the period, as `before` is its end.
    outline: tuple[str, ...] = ()  # The headings that the report must have, in order.
