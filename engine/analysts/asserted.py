"""Keeps what a page disowns out of the claims, or beside the words that disown it."""

from collections.abc import Iterator
from dataclasses import replace

from engine.analysts.base import Pick
from engine.text.framing import reply_to, said
from engine.text.passages import evidence_at, framed_in, passages
from store.records.evidence import ANSWERS, BEARS, Page

STILL_TELLING = ("untrue", "limited", "supposed", "retracted", "satire")  # These are worth showing under their label.


def as_asserted(pick: Pick, page: Page, question: str) -> Iterator[Pick]:
    """What to take for a pick: itself, or else what the page says of it, and perhaps the pick under its label."""
    inside = framed_in(page, pick.start, pick.end)
    apart = next((apart for _, apart in inside if apart), None)
    if apart is None:
        yield pick
        return

    def quoting(start: int, end: int, most: float = 1) -> Pick:
        text = evidence_at(page, start, end).quote
        return replace(pick, start=start, end=end, text=text, weight=min(pick.weight, most))

    every = passages(page.text)
    last = max(every.index(passage) for passage, other in inside if other)
    instead = reply_to(page.title, every, last) if apart.kind in ("untrue", "asks") else apart.instead
    if instead:  # A correction or a denial gives the answer. Another notice only takes one away.
        yield quoting(*instead, 1 if apart.kind in ("correction", "denial") else (BEARS + ANSWERS) / 2)
    if apart.kind in ("untrue", "limited") and said(apart.kind, question):
        yield quoting(pick.start, pick.end)
    elif apart.kind in STILL_TELLING or (apart.kind == "invented" and not instead):
        yield quoting(pick.start, min(pick.end, every[last].end), BEARS)
