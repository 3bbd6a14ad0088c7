"""What a researcher's turn holds."""

from typing import Literal

from engine.analysts.model.reading import Notes
from engine.models.calls import Few, Several
from store.records.analysis import Answered
from store.records.base import Record


class Action(Record, frozen=True):
    do: Literal["search", "against", "open", "read", "find", "links", "sql", "call"]
    target: str = ""
    text: str = ""
    why: str = ""


class Turn(Notes, frozen=True):
    actions: Several[Action] = ()
    missing: Few[str] = ()
    answered: Answered = "partly"
