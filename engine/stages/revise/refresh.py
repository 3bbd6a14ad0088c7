"""Reading the cited sources again, to see which quotes have changed or gone. Nothing stored is changed."""

import asyncio
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from msgspec.structs import replace

from engine.gates.claims import shorten
from engine.gates.evidence import Case
from engine.gates.verdicts import by_rules
from engine.reading.errors import Unreadable
from engine.reading.passages import Passage, evidence_at, passages, passages_in
from engine.reading.reader import Reader
from engine.reading.words import roots
from engine.stages.revise.versions import require_finished, researched, standing_work
from store.database import Database
from store.records.evidence import Page, Quote, Source
from store.records.options import Options
from store.records.report import Statement
from store.records.run import Run

SAME_PASSAGE = 0.4  # The share of their words that a passage and its new wording have in common.
LONGEST_GAP = 200  # Characters that may have been put into the middle of a quote.
TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")


@dataclass(frozen=True, slots=True)
class Drift:
    """A quote that its page no longer has."""

    quote: Quote
    span: tuple[int, int] | None  # Of the new page: what stands in its place, if anything does.


@dataclass(frozen=True, slots=True)
class Revisited:
    number: int
    url: str
    state: Literal["unchanged", "changed", "unreachable", "skipped"]
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Refreshed:
    statements: list[Statement]  # With their verdicts against today's pages.
    sources: list[Revisited]


async def refresh(db: Database, run: Run, options: Options | None = None) -> Refreshed:
    require_finished(run := researched(db, run))
    old = standing_work(db, run)
    sources = old.dossier.sources
    cited = {number for statement in old.statements for number in statement.citations if number in sources}
    pages = await read_again([sources[number] for number in sorted(cited)], options or run.options, run.brief.sources)
    revisited = [state_of(sources[number], pages.get(number)) for number in sorted(cited)]
    return Refreshed([now for each in old.statements if (now := as_of_today(each, sources, pages))], revisited)


def state_of(source: Source, page: Page | str | None) -> Revisited:
    number, url = source.number, source.page.url
    if page is None:
        return Revisited(number, url, "skipped", "a provider gave its text, and it has no address to read")
    if isinstance(page, str):
        return Revisited(number, url, "unreachable", page)
    return Revisited(number, url, "unchanged" if page.text == source.page.text else "changed")


async def read_again(sources: Sequence[Source], options: Options, named: Sequence[str]) -> dict[int, Page | str]:
    """By number, each page as it is now, or why it cannot be read. No stored or archived copy stands in."""

    async def read(url: str) -> Page | str:
        try:
            return await reader.read(url)
        except Unreadable as reason:
            return str(reason)

    sources = [source for source in sources if source.page.url.startswith(("http://", "https://", "file:"))]
    urls = list(dict.fromkeys(source.page.url for source in sources))
    async with aclosing(Reader(replace(options, archive=False), named)) as reader:
        pages = dict(zip(urls, await asyncio.gather(*map(read, urls)), strict=True))
    return {source.number: pages[source.page.url] for source in sources}


def as_of_today(statement: Statement, sources: dict[int, Source], pages: dict[int, Page | str]) -> Statement | None:
    if not (drifts := drifts_of(statement, sources, pages)):
        unread = [f"[{n}] could not be read: {pages[n]}" for n in statement.citations if isinstance(pages.get(n), str)]
        return replace(statement, verdict="unreachable", reason="; ".join(unread)) if unread else None
    stale = {drift.quote for drift in drifts}
    evidence = [evidence_at(sources[q.source].page, q.start, q.end) for q in statement.quotes if q not in stale]
    reasons = []
    for drift in drifts:
        page, number = pages[drift.quote.source], drift.quote.source
        if drift.span and isinstance(page, Page):
            evidence.append(evidence_at(page, *drift.span))
            reasons.append(f"[{number}] now says “{' '.join(evidence[-1].quote.split())}”")
        else:
            reasons.append(f"[{number}] no longer says “{shorten(drift.quote.text)}”")
    verdict = by_rules(Case(statement.text, tuple(evidence))).verdict
    if statement.label in ("REASONED", "ESTIMATED"):
        return replace(
            statement, verdict="unclear", reason=f"a premise has changed: {'; '.join(reasons)}", judged=False
        )
    return replace(statement, verdict=verdict, reason="; ".join(reasons), judged=False)


def drifts_of(statement: Statement, sources: dict[int, Source], pages: dict[int, Page | str]) -> list[Drift]:
    found = []
    for quote in statement.quotes:
        old, new = sources[quote.source].page, pages.get(quote.source)
        if not isinstance(new, Page) or new.text == old.text:
            continue
        inside = needed_by(statement, old, passages_in(old.text, quote.start, quote.end))
        standing = [where_now(passage, old.text, new.text) for passage in inside]
        if all(standing):
            continue
        now = [kept or reworded(passage, old.text, new.text) for passage, kept in zip(inside, standing, strict=True)]
        found.append(Drift(quote, span_of(now, standing)))
    return found


def needed_by(statement: Statement, page: Page, inside: Sequence[Passage]) -> Sequence[Passage]:
    """Of a quote of several sentences, a statement may use only one."""
    if len(inside) > 1 and statement.label not in ("REASONED", "ESTIMATED"):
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


def where_now(passage: Passage, old: str, new: str) -> Passage | None:
    """A sentence that a page has many times, such as "The default is on.", must still stand where it stood."""
    before, now = by_wording(old)[wording(passage.text)], by_wording(new).get(wording(passage.text), [])

    def setting(each: Passage) -> tuple[tuple[str, ...], str]:
        return each.headings[-1:], wording(each.before)

    in_place = [each for each in now if setting(each) == setting(passage)]
    if len(now) < len(before) and len(in_place) < Counter(map(setting, before))[setting(passage)]:
        return None
    return next(iter(in_place or now), None)


def reworded(passage: Passage, old: str, new: str) -> Passage | None:
    """The closest of the passages that are new on the page."""
    was, words = by_wording(old), set(roots(passage.text))

    def likeness(other: Passage) -> float:
        theirs = set(roots(other.text))
        in_place = (other.headings, other.before) == (passage.headings, passage.before)
        return len(words & theirs) / (len(words | theirs) or 1) + 0.15 * in_place

    added = (each for key, same in by_wording(new).items() if len(same) > len(was.get(key, ())) for each in same)
    best = max(added, key=likeness, default=None)
    return best if best and likeness(best) >= SAME_PASSAGE else None


def span_of(now: Sequence[Passage | None], standing: Collection[Passage | None]) -> tuple[int, int] | None:
    """A quote is one span, so if its parts have moved apart, only the changed one is given."""
    present = [passage for passage in now if passage]
    if not (new := [passage for passage in present if passage not in standing]):
        return None
    start, end = min(passage.start for passage in present), max(passage.end for passage in present)
    together = end - start <= sum(passage.end - passage.start for passage in present) + LONGEST_GAP
    return (start, end) if together else (new[0].start, new[0].end)
