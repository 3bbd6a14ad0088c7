"""What the lead makes of the evidence."""

from typing import Literal

from store.records.base import Record
from store.records.derived import Derived
from store.records.review import Review

Answered = Literal["yes", "partly", "no"]
Compared = Literal["", "words", "meaning", "model"]
Confidence = Literal["high", "moderate", "low"]


class Conclusion(Record, frozen=True):
    id: str  # a1, a2, ...; d1, d2, ... for one that only states a derived value.
    text: str
    premises: tuple[str, ...]  # Claim ids.
    confidence: Confidence = "moderate"
    other_readings: tuple[str, ...] = ()
    derived: tuple[Derived, ...] = ()  # The calculations that it rests on, besides its premises.
    chapter: int = 0  # From 1, the one of the outline that argues it.


class Chapter(Record, frozen=True):
    """A section of the report, as the evidence called for it."""

    heading: str
    task: str  # What it is to settle.
    claims: tuple[str, ...]  # Ids, whichever researcher found them.
    weight: int = 1  # Its share of the length.


class Contradiction(Record, frozen=True):
    one: str  # Claim ids.
    other: str


class Gap(Record, frozen=True):
    topic: str  # A noun phrase: "We found no evidence on ...".
    why: str = ""
    researchable: bool = True
    hurts_purpose: bool = False
    by_model: bool = True  # If not, its words are the plan's and fixed ones, and need no mark.


class Analysis(Record, frozen=True):
    conclusions: tuple[Conclusion, ...] = ()
    contradictions: tuple[Contradiction, ...] = ()
    gaps: tuple[Gap, ...] = ()
    bias: str = ""  # A slant that the sources share, beyond the site, language and period that code counts.
    review: Review = Review()
    answered: Answered | None = None  # Whether the sources answer the question. The first release did not say.
    compared: Compared = ""  # How statements were searched for contradictions.
    outline: tuple[Chapter, ...] = ()  # With none, the plan's sub-questions are the sections.
    criteria: tuple[str, ...] = ()  # What the overview's table sets side by side.
    instead: tuple[str, ...] = ()  # With no answer, the researchers' notes on what the sources do hold.

    @property
    def next_id(self) -> str:
        return f"a{max((int(each.id[1:]) for each in self.conclusions if each.id[0] == 'a'), default=0) + 1}"
