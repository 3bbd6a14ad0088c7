"""The model scopes a revision and redrafts its statements. It points at numbered quotes; code cites them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from engine.analysts.editing import Direction, Edit, NewText, NewWording, Redraft, ReportLine, Scope
from engine.analysts.model.drafts import blocks_in, with_citing_rules
from engine.analysts.model.showing import brief_of, instructions, labelled, show_evidence, tagged
from engine.gates.verdicts import evidence_of
from engine.models.calls import Caller, Few, Several, schema_of
from engine.models.tokens import as_many_as_fit, clip, tokens_in
from engine.report.inline import one_line
from engine.report.markers import bare
from engine.report.phrases import phrase
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.evidence import INFERRED, Quote

LINES_AT_ONCE = 60
QUOTE_IDS = re.compile(r"\[Q\d+(?:[,;、] ?Q\d+)*\]")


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


class Written(Record, frozen=True):
    after: int
    replaces_from: int
    markdown: str


class Changes(Record, frozen=True):
    changes: tuple[Change, ...]
    blocks: Few[Written] = ()
    closed_gaps: Several[int] = ()
    not_done: str = ""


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
        shown = [f"{b}. ({own[0].heading}) {clip(text_of(own), share)}" for b, own in blocks.items()]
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
    room, _ = await caller.room("write", with_citing_rules("revise"), schema_of(Changes))
    done: list[Redraft] = []
    pieces = list(pieces_of(lines, room // 4))
    for n, piece in enumerate(pieces, 1):
        added = {q for each in done for e in each.edits if e.action == "add" and e.wording for q in e.wording.quotes}
        added |= {quote for each in done for text in each.texts for quote in text.quotes.values()}
        part = f" (You see part {n} of {len(pieces)} of the text concerned. Do what belongs in this part.)"
        left = [quote for quote in offered if quote not in added]
        done.append(await redraft_piece(caller, dossier, instruction + part * (len(pieces) > 1), piece, left))
    return Redraft(
        tuple(edit for each in done for edit in each.edits),
        tuple(topic for each in done for topic in each.closed_gaps),
        tuple(text for each in done for text in each.texts),
        " ".join(dict.fromkeys(each.not_done for each in done)).strip(),
        sum(each.dropped for each in done),
    )


def pieces_of(lines: Sequence[ReportLine], room: int) -> Iterator[list[ReportLine]]:
    """As many whole blocks at a time as fit."""
    piece: list[ReportLine] = []
    for _, own in groupby(lines, key=lambda line: line.statement.place[0]):
        block = list(own)
        size = sum(tokens_in(line.statement.text + line.layout + line.code) + 15 for line in (*piece, *block))
        if piece and (size > room or len(piece) + len(block) > LINES_AT_ONCE):
            yield piece
            piece = []
        piece += block
    if piece:
        yield piece


async def redraft_piece(
    caller: Caller, dossier: Dossier, instruction: str, lines: Sequence[ReportLine], offered: Sequence[Quote]
) -> Redraft:
    own = dict.fromkeys(quote for line in lines for quote in line.quotes)
    numbers = {quote: n for n, quote in enumerate(dict.fromkeys((*own, *offered)), 1)}
    gaps = dict(enumerate((gap.topic for gap in dossier.analysis.gaps), 1))

    def show_quote(quote: Quote) -> str:
        about = f"{'' if quote in own else 'new; '}source [{quote.source}]"
        return f"Q{numbers[quote]} ({about}) {show_evidence(evidence_of(quote, dossier))}"

    def show_line(number: int, line: ReportLine) -> str:
        kind = "inference from" if line.statement.label in INFERRED else "rests on"
        kind = "a proposal, on" if line.statement.label == "PROPOSED" else kind
        rests = f"{kind} {', '.join(f'Q{numbers[quote]}' for quote in line.quotes) or 'nothing'}"
        trouble = f"\n   Must change: {line.trouble}" if line.trouble else ""
        trouble += f"\n```\n{line.code}\n```" if line.code else ""
        return (
            f"{number}. ({'; '.join(filter(None, (line.heading, line.layout, rests)))}) {line.statement.text}{trouble}"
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

    reply = await caller.value("write", with_citing_rules("revise"), compose, Changes)
    by_number = {n: quote for quote, n in numbers.items()}
    edits, opening = [], phrase(dossier.plan, "proposal")  # It stands for the proposal's code, so it must stay.
    for change in reply.changes:
        if not 0 < change.sentence <= len(lines) or lines[change.sentence - 1].statement.text == opening:
            continue
        line, text = lines[change.sentence - 1], bare(change.text)
        quotes = tuple(by_number[n] for n in dict.fromkeys(change.quotes) if n in by_number)
        # With nothing to rest on, a new sentence is dropped and an old one stays.
        if not text or quotes or line.statement.label == "PROPOSED":
            edits.append(
                Edit(line.statement.place, change.action, NewWording(text, quotes, change.inference) if text else None)
            )
    texts = [new for each in reply.blocks if (new := new_text(each, lines, by_number, dossier))]
    dropped = len(reply.changes) + len(reply.blocks) - len(edits) - len(texts)
    closed = tuple(gaps[n] for n in reply.closed_gaps if n in gaps)
    return Redraft(tuple(edits), closed, tuple(texts), one_line(reply.not_done), dropped)


def new_text(
    written: Written, lines: Sequence[ReportLine], quotes: dict[int, Quote], dossier: Dossier
) -> NewText | None:
    if not 0 <= written.replaces_from <= written.after <= len(lines) or not written.after:
        return None
    first, last = lines[(written.replaces_from or written.after) - 1], lines[written.after - 1]
    blocks = blocks_in(QUOTE_IDS.sub(lambda ids: ids[0].replace("Q", "c"), written.markdown), dossier, last.section)
    refs = {ref for block in blocks for sentence in block.sentences for ref in sentence.refs}
    named = {f"c{n}": quote for n, quote in quotes.items() if f"c{n}" in refs}
    if first.section != last.section or not (
        named or any(block.is_proposal or block.kind == "code" for block in blocks)
    ):
        return None
    start = first.statement.place[0] if written.replaces_from else None
    return NewText(last.statement.place[0], start, tuple(blocks), named)
