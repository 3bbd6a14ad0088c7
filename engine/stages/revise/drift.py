"""Whether a page still has a quote, and if not, what stands in its place."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

from engine.derived.queried import is_query
from engine.gates.verdicts import by_rules
from engine.text.evidence import Case, Passage
from engine.text.passages import evidence_at, passages, passages_in
from engine.text.words import roots
from store.records.evidence import INFERRED, Page, Quote, Source
from store.records.report import Statement

SAME_PASSAGE = 0.4  # The share of their words that a passage and its new wording have in common.
IN_PLACE = 0.15  # Added to that share for a passage under the same headings and after the same sentence.
LONGEST_GAP = 200  # Characters that may have been put into the middle of a quote.
TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")


@dataclass(frozen=True, slots=True)
class Drift:
    """A quote that its page no longer has."""

    quote: Quote
    span: tuple[int, int] | None  # Of the new page: what stands in its place, if anything does.


def drifts_of(statement: Statement, sources: dict[int, Source], pages: dict[int, Page | str]) -> list[Drift]:
    found = []
    for quote in statement.quotes:
        old, new = sources[quote.source].page, pages.get(quote.source)
        if not isinstance(new, Page) or new.text == old.text:
            continue
        inside = needed_by(statement, old, passages_in(old.text, quote.start, quote.end))
        standing = [find_again(passage, old.text, new.text) for passage in inside]
        if all(standing):
            # A row that is as it was may no longer be the first, the last or the only one.
            if is_query(new) and (rows := [each for each in passages(new.text) if each.kind == "row"]):
                found.append(Drift(quote, (rows[0].start, rows[-1].end)))
            continue
        now = [kept or reworded(passage, old.text, new.text) for passage, kept in zip(inside, standing, strict=True)]
        found.append(Drift(quote, span_of(now, standing)))
    return found


def needed_by(statement: Statement, page: Page, inside: Sequence[Passage]) -> Sequence[Passage]:
    """The sentences of a quote that a statement needs: the one that supports it alone, or else all."""
    if len(inside) > 1 and statement.label not in INFERRED:
        for passage in inside:
            if by_rules(Case(statement.text, (evidence_at(page, passage.start, passage.end),))).verdict == "supported":
                return [passage]
    return inside


def wording(text: str) -> str:
    return "".join(text.translate(TYPOGRAPHY).split())


@lru_cache(maxsize=32)
def by_wording(text: str) -> dict[str, list[Passage]]:
    found: dict[str, list[Passage]] = {}
    for passage in passages(text):
        found.setdefault(wording(passage.text), []).append(passage)
    return found


def find_again(passage: Passage, old: str, new: str) -> Passage | None:
    """Finds a passage in the new text. One that the page has many times must still stand where it stood."""
    before, now = by_wording(old)[wording(passage.text)], by_wording(new).get(wording(passage.text), [])

    def setting(each: Passage) -> tuple[tuple[str, ...], str]:
        return each.headings[-1:], wording(each.before)

    in_place = [each for each in now if setting(each) == setting(passage)]
    if len(now) < len(before) and len(in_place) < Counter(map(setting, before))[setting(passage)]:
        return None
    return next(iter(in_place or now), None)


def reworded(passage: Passage, old: str, new: str) -> Passage | None:
    """A passage's new wording: the most alike of the passages that are new on the page, if alike enough."""
    was, words = by_wording(old), set(roots(passage.text))

    def likeness(other: Passage) -> float:
        theirs = set(roots(other.text))
        in_place = (other.headings, other.before) == (passage.headings, passage.before)
        return len(words & theirs) / (len(words | theirs) or 1) + IN_PLACE * in_place

    added = (each for key, same in by_wording(new).items() if len(same) > len(was.get(key, ())) for each in same)
    best = max(added, key=likeness, default=None)
    return best if best and likeness(best) >= SAME_PASSAGE else None


def span_of(now: Sequence[Passage | None], standing: Collection[Passage | None]) -> tuple[int, int] | None:
    """The span that replaces a changed quote. If its parts have moved apart, it is only the changed one."""
    present = [passage for passage in now if passage]
    if not (new := [passage for passage in present if passage not in standing]):
        return None
    start, end = min(passage.start for passage in present), max(passage.end for passage in present)
    together = end - start <= sum(passage.end - passage.start for passage in present) + LONGEST_GAP
    return (start, end) if together else (new[0].start, new[0].end)
