"""The model scopes a revision and redrafts its statements. It points at numbered quotes; code cites them."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from engine.analysts.editing import Direction, Edit, Redraft, ReportLine, Scope, Wording
from engine.analysts.model.showing import brief_of, instructions, labelled, origin, show_evidence, tagged
from engine.gates.verdicts import evidence_of
from engine.models.calls import Caller, Few, Several
from engine.models.tokens import as_many_as_fit, clip, tokens_in
from engine.report.inline import one_line
from engine.report.markers import bare
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.evidence import INFERRED, Quote

LINES_AT_ONCE = 30


class ResearchDirection(Record, frozen=True):
    question: str
    queries: Few[str]


class Scoped(Record, frozen=True):
    blocks: tuple[int, ...]
    directions: Few[ResearchDirection] = ()


class Change(Record, frozen=True):
    sentence: int
    action: Literal["reword", "correct", "add"]
    quotes: Several[int]
    text: str
    inference: bool = False


class Changes(Record, frozen=True):
    changes: tuple[Change, ...]
    closed_gaps: Several[int] = ()


def text_of(block: Sequence[ReportLine]) -> str:
    texts = [line.statement.text for line in block]
    return f"Table: {' | '.join(texts)}" if block[0].layout.startswith("cell") else " ".join(texts)


async def scope(caller: Caller, dossier: Dossier, instruction: str, lines: Sequence[ReportLine], fixed: bool) -> Scope:
    blocks = {b: list(own) for b, own in groupby(lines, key=lambda line: line.statement.place[0])}

    def compose(room: int) -> str:
        asked = labelled(
            instruction=clip(instruction, room // 4) or "Check these statements.", all_blocks_are_meant="yes" * fixed
        )
        head = "\n".join([brief_of(dossier, room // 4), *asked])
        share = (room - tokens_in(head)) // len(blocks) - 30
        shown = [f"{b}. ({own[0].section}) {clip(text_of(own), share)}" for b, own in blocks.items()]
        return f"{head}\n\n{tagged('report', shown)}"

    def check(reply: Scoped) -> str:
        return "" if fixed or blocks.keys() & reply.blocks else "name at least one block by its number"

    reply = await caller.value("reflect", instructions("revise_scope"), compose, Scoped, check)
    directions = (
        Direction(one_line(each.question)[:600], tuple(one_line(query)[:300] for query in each.queries[:2]))
        for each in reply.directions
        if each.question.strip() and each.queries
    )
    return Scope(frozenset(blocks if fixed else blocks.keys() & reply.blocks), tuple(directions))


async def redraft(
    caller: Caller, dossier: Dossier, instruction: str, lines: Sequence[ReportLine], offered: Sequence[Quote]
) -> Redraft:
    """Redrafts the lines piece by piece. A quote that one piece has taken up is not offered again."""
    edits: list[Edit] = []
    closed: list[str] = []
    for at in range(0, len(lines), LINES_AT_ONCE):
        added = {quote for edit in edits if edit.action == "add" and edit.wording for quote in edit.wording.quotes}
        left = [quote for quote in offered if quote not in added]
        piece = await redraft_piece(caller, dossier, instruction, lines[at : at + LINES_AT_ONCE], left)
        edits += piece.edits
        closed += piece.closed_gaps
    return Redraft(tuple(edits), tuple(closed))


async def redraft_piece(
    caller: Caller, dossier: Dossier, instruction: str, lines: Sequence[ReportLine], offered: Sequence[Quote]
) -> Redraft:
    own = dict.fromkeys(quote for line in lines for quote in line.quotes)
    numbers = {quote: n for n, quote in enumerate(dict.fromkeys((*own, *offered)), 1)}
    gaps = dict(enumerate((gap.topic for gap in dossier.analysis.gaps), 1))

    def show_quote(quote: Quote) -> str:
        about = (
            f"{'' if quote in own else 'new; '}source [{quote.source}], {origin(dossier.sources[quote.source].page)}"
        )
        return f"Q{numbers[quote]} ({about}) {show_evidence(evidence_of(quote, dossier))}"

    def show_line(number: int, line: ReportLine) -> str:
        kind = "inference from" if line.statement.label in INFERRED else "rests on"
        rests = f"{kind} {', '.join(f'Q{numbers[quote]}' for quote in line.quotes) or 'nothing'}"
        trouble = f"\n   Must change: {line.trouble}" if line.trouble else ""
        return (
            f"{number}. ({'; '.join(filter(None, (line.section, line.layout, rests)))}) {line.statement.text}{trouble}"
        )

    def compose(room: int) -> str:
        asked = labelled(
            instruction=clip(instruction, room // 6) or "Check these statements.",
            open_gaps=[f"{n}. {topic}" for n, topic in gaps.items()],
        )
        head = "\n".join([brief_of(dossier, room // 6), *asked])
        statements = tagged("statements", [show_line(n, line) for n, line in enumerate(lines, 1)])
        quotes = as_many_as_fit(map(show_quote, numbers), room - tokens_in(head + statements) - 20)
        return "\n\n".join([head, statements, tagged("quotes", quotes)])

    reply = await caller.value("write", instructions("revise"), compose, Changes)
    by_number = {n: quote for quote, n in numbers.items()}
    edits = []
    for change in reply.changes:
        if not 0 < change.sentence <= len(lines):
            continue
        line, text = lines[change.sentence - 1], bare(change.text)
        quotes = tuple(by_number[n] for n in dict.fromkeys(change.quotes) if n in by_number)
        if not text or quotes:  # With nothing to rest on, a new sentence is dropped and an old one stays.
            edits.append(
                Edit(line.statement.place, change.action, Wording(text, quotes, change.inference) if text else None)
            )
    return Redraft(tuple(edits), tuple(gaps[n] for n in reply.closed_gaps if n in gaps))
