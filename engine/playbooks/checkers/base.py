"""What a built-in checker does for the step that names it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Generic, Protocol, TypeVar

from msgspec.structs import replace

from engine.gates.independence import copied, same_wording
from engine.playbooks.exhibit_writer import ExhibitWriter
from engine.report.tree import Block
from engine.text.words import fold
from store.records.analysis import Conclusion
from store.records.dossier import Dossier
from store.records.evidence import Quote

T = TypeVar("T")
Sourced = TypeVar("Sourced", bound="HasOrigin")
NUMBER = r"(?:\d{1,2}|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
COUNTED = r"(?:rows?|cells?|cases?|analog(?:ies|ues|s)|pieces of evidence|items of evidence)"
TALLY = re.compile(
    rf"\b{NUMBER} ?(?:/|of|out of|in) ?(?:the )?{NUMBER} (?:\w+ ){{0,2}}{COUNTED}\b"
    rf"|\b(?:number|count|share) of (?:\w+ )?{COUNTED}\b"
    r"|\d+ ?(?:行|件|例|个案例)(?:中|のうち)[的有]? ?\d+",
    re.IGNORECASE,
)
CHANCE = re.compile(r"\d ?(?:%|％|percent)|probab|chance|odds|base rate|確率|概率|基准率", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Checker(Generic[T]):
    kind: type[T]  # What the step gives.
    faults: Callable[[T, Dossier], Iterable[str]]  # Of structure; truth is the review's to judge.
    parts: Mapping[str, Callable[[T, ExhibitWriter], list[Block]]]  # What a section can show.
    salvage: Callable[[T, Dossier], T | None] = lambda result, dossier: None  # What is left without the faulty parts.
    conclusions: Callable[[T, Dossier], Iterable[Conclusion]] = lambda result, dossier: ()  # With their id's letter.
    file: tuple[str, Callable[[T, Dossier, str], bytes]] | None = None  # Its name, and its bytes with a stamp.


class HasOrigin(Protocol):
    """A row of a matrix, or a historical case."""

    @property
    def origin(self) -> str: ...
    @property
    def claims(self) -> tuple[str, ...]: ...


def quotes_of(claims: Iterable[str], dossier: Dossier) -> list[Quote]:
    return [quote for id in claims if id in dossier.claims for quote in dossier.claims[id].quotes]


def are_copies(one: Iterable[str], other: Iterable[str], dossier: Dossier) -> bool:
    """Whether these claims share a passage or its wording, or come from pages that copy each other."""
    pages = {number: source.page.text for number, source in dossier.sources.items()}
    return any(
        a == b or same_wording(a.text, b.text) or (a.source != b.source and copied(pages[a.source], pages[b.source]))
        for a in quotes_of(one, dossier)
        for b in quotes_of(other, dossier)
    )


def copies(evidence: Sequence[Sourced], dossier: Dossier) -> Iterator[tuple[Sourced, Sourced]]:
    """The pairs of rows or cases that name different origins, but whose evidence is copied."""
    for one, other in combinations(evidence, 2):
        if fold(one.origin) != fold(other.origin) and are_copies(one.claims, other.claims, dossier):
            yield one, other


def with_copies_as_one(evidence: list[Sourced], dossier: Dossier) -> list[Sourced]:
    while pair := next(copies(evidence, dossier), None):
        kept, merged = (each.origin for each in pair)
        evidence = [replace(each, origin=kept) if fold(each.origin) == fold(merged) else each for each in evidence]  # type: ignore[type-var]
    return evidence


def is_tally(text: str) -> bool:
    """Whether a text makes a probability by counting rows or cases."""
    return bool(TALLY.search(text) and CHANCE.search(text))
