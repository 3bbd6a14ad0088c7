"""What a researcher's turn holds."""

from typing import Literal

from engine.analysts.model.reading import Notes
from engine.models.calls import Few, Several
from store.records.analysis import Answered
from store.records.base import Record


class ResearchAction(Record, frozen=True):
    do: Literal["search", "against", "open", "read", "find", "links", "sql", "call"]
    target: str = ""
    text: str = ""
    why: str = ""


class ResearchTurn(Notes, frozen=True):
    actions: Several[ResearchAction] = ()
    missing: Few[str] = ()
    answered: Answered = "partly"
