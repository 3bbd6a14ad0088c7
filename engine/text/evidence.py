"""What a statement is checked against, and the result."""

from dataclasses import dataclass, field
from typing import Literal

from store.records.base import digest


@dataclass(frozen=True, slots=True)
class Passage:
    start: int
    end: int
    kind: Literal["sentence", "item", "row", "code"]
    text: str  # As it reads: a row has its headers, and so differs from the span.
    headings: tuple[str, ...]
    block: int  # The sentences of a paragraph or item share it.
    before: str  # The sentence before, or the one that leads into its list, table or code.


@dataclass(frozen=True, slots=True)
class Evidence:
    """A quote in its stored context.

    A table row reads `Header: cell | Header: cell`, and a sentence that its page sets apart reads `(Myth) sentence`.
    """

    quote: str
    before: str = ""  # The sentence before it, or the line that opens its list.
    frame: tuple[str, ...] = ()  # Publisher, title and heading path.
    disowned: bool = False  # Its page does not assert all of it.
    after: str = field(default="", compare=False)  # The sentence after it.
    date: str = field(default="", compare=False)  # When its page was published, and updated.
    set_apart: tuple[str, ...] = field(default=(), compare=False)  # The disowned passages, if others are asserted.
    adjoins: bool = field(default=True, compare=False)  # No code or table stands between `before` and a sentence.


@dataclass(frozen=True, slots=True)
class Support:
    verdict: Literal["supported", "unsupported", "unclear"]
    reason: str


@dataclass(frozen=True, slots=True)
class Case:
    """All that the rules or a judge see of a statement."""

    statement: str
    evidence: tuple[Evidence, ...]
    headers: tuple[str, ...] = ()  # For a table cell, its row and column headers.
    inference: bool = False  # It need only follow from the evidence, not be said by it.

    @property
    def key(self) -> str:
        """The key of its judge's verdict in databases and bundles. A change here would lose them all."""
        evidence = [{"quote": each.quote, "before": each.before, "frame": each.frame} for each in self.evidence]
        return digest(
            {"statement": self.statement, "evidence": evidence, "headers": self.headers, "inference": self.inference}
        )
