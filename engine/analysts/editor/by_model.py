"""The model revises and answers. It points at numbered quotes, and code adds the citations."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import groupby
from typing import Literal, TypeVar

from engine.analysts.base import Excerpt
from engine.analysts.editor.base import Answer, Direction, Edit, Editor, Line, Redraft, Restated, Scope, Turn, Wording
from engine.analysts.model.reading import Numbered, show_excerpt
from engine.analysts.model.showing import brief_of, instructions, labelled, origin, show_evidence, tagged
from engine.gates.verdicts import evidence_of
from engine.jobs.journal import CallFailed
from engine.models.calls import Caller, as_many_as_fit, clip, tokens_in
from engine.reading.ranking import excerpts_of
from engine.report.inline import one_line
from engine.report.markers import take_markers
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.evidence import Quote
from store.records.plan import Section

T = TypeVar("T")
LINES_AT_ONCE = 30
PASSAGE_TOKENS = 6_000


class Inquiry(Record, frozen=True):
    question: str
    queries: tuple[str, ...]


class Scoped(Record, frozen=True):
    blocks: tuple[int, ...]
    directions: tuple[Inquiry, ...] = ()


class Change(Record, frozen=True):
    sentence: int
    action: Literal["reword", "correct", "add"]
    quotes: tuple[int, ...]
    text: str
    inference: bool = False


class Changes(Record, frozen=True):
    changes: tuple[Change, ...]
    closed_gaps: tuple[int, ...] = ()


class Standalone(Record, frozen=True):
    question: str
    search_words: str


class Said(Record, frozen=True):
    passages: tuple[int, ...]
    text: str
    inference: bool = False


class Reply(Record, frozen=True):
    sentences: tuple[Said, ...]
    missing: str = ""


def bare(text: str) -> str:
    """A model's own citations and labels count for nothing."""
    return one_line(take_markers(text)[0]).lstrip("#>- ")


class ModelEditor:
    def __init__(self, caller: Caller, fallback: Editor, on_failure: Callable[[str, CallFailed], None]) -> None:
        self.caller, self.fallback, self.on_failure = caller, fallback, on_failure

    async def _or_else(self, task: str, attempt: Awaitable[T], otherwise: Callable[[], Awaitable[T]]) -> T:
        try:
            return await attempt
        except CallFailed as failure:
            self.on_failure(task, failure)
            return await otherwise()

    async def scope(self, dossier: Dossier, instruction: str, lines: Sequence[Line], *, fixed: bool) -> Scope:
        attempt = scope(self.caller, dossier, instruction, lines, fixed)
        return await self._or_else(
            "plan the revision", attempt, lambda: self.fallback.scope(dossier, instruction, lines, fixed=fixed)
        )

    async def redraft(
        self, dossier: Dossier, instruction: str, lines: Sequence[Line], offered: Sequence[Quote]
    ) -> Redraft:
        attempt = redraft(self.caller, dossier, instruction, lines, offered)
        return await self._or_else(
            "revise", attempt, lambda: self.fallback.redraft(dossier, instruction, lines, offered)
        )

    async def restate(self, dossier: Dossier, turns: Sequence[Turn], titles: Sequence[str]) -> Restated:
        attempt = restate(self.caller, dossier, turns, titles)
        return await self._or_else("read the question", attempt, lambda: self.fallback.restate(dossier, turns, titles))

    async def answer(self, dossier: Dossier, words: str) -> Answer:
        return await self._or_else(
            "answer", answer(self.caller, dossier, words), lambda: self.fallback.answer(dossier, words)
        )


async def scope(caller: Caller, dossier: Dossier, instruction: str, lines: Sequence[Line], fixed: bool) -> Scope:
    blocks = {b: list(own) for b, own in groupby(lines, key=lambda line: line.statement.place[0])}

    def compose(room: int) -> str:
        asked = labelled(
            instruction=clip(instruction, room // 4) or "Check these statements.", all_blocks_are_meant="yes" * fixed
        )
        head = "\n".join([brief_of(dossier, room // 4), *asked])
        share = (room - tokens_in(head)) // len(blocks) - 30
        shown = [
            f"{b}. ({own[0].section}) {clip(' '.join(x.statement.text for x in own), share)}"
            for b, own in blocks.items()
        ]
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
    caller: Caller, dossier: Dossier, instruction: str, lines: Sequence[Line], offered: Sequence[Quote]
) -> Redraft:
    """A long stretch is revised piece by piece, and a quote that one piece has taken up is not offered again."""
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
    caller: Caller, dossier: Dossier, instruction: str, lines: Sequence[Line], offered: Sequence[Quote]
) -> Redraft:
    own = dict.fromkeys(quote for line in lines for quote in line.quotes)
    numbers = {quote: n for n, quote in enumerate(dict.fromkeys((*own, *offered)), 1)}
    gaps = dict(enumerate((gap.topic for gap in dossier.analysis.gaps), 1))

    def show_quote(quote: Quote) -> str:
        about = (
            f"{'' if quote in own else 'new; '}source [{quote.source}], {origin(dossier.sources[quote.source].page)}"
        )
        return f"Q{numbers[quote]} ({about}) {show_evidence(evidence_of(quote, dossier))}"

    def show_line(number: int, line: Line) -> str:
        kind = "inference from" if line.statement.label in ("REASONED", "ESTIMATED") else "rests on"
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


async def restate(caller: Caller, dossier: Dossier, turns: Sequence[Turn], titles: Sequence[str]) -> Restated:
    question = dossier.run.brief.question

    def compose(room: int) -> str:
        said = [f"Asked: {clip(turn.question, 200)}\nAnswered: {clip(turn.answer, 300)}" for turn in turns]
        pieces = (
            tagged("results", as_many_as_fit(map(one_line, titles), min(room // 4, 400))),
            tagged("report", as_many_as_fit(reversed(said), room // 3)[::-1]),
            "\n".join(labelled(today=str(dossier.plan.today), question=clip(question, room // 3))),
        )
        return "\n\n".join(filter(None, pieces))

    reply = await caller.value("read", instructions("ask_restate"), compose, Standalone)
    alone = one_line(reply.question) if turns and reply.question.strip() else question
    return Restated(alone, f"{alone} {one_line(reply.search_words)[:400]}")


async def answer(caller: Caller, dossier: Dossier, words: str) -> Answer:
    plan, sources = dossier.plan, list(dossier.sources.values())
    numbered: Numbered = {}

    def compose(room: int) -> str:
        head = tagged(
            "brief", labelled(today=str(plan.today), language=plan.language, question=clip(plan.question, room // 4))
        )
        left = min(room - tokens_in(head), PASSAGE_TOKENS)
        chosen = excerpts_of([source.page for source in sources], words, 2 * left, ())
        whole = sum(len(passage.text) for passages in chosen for passage in passages) or 1
        shown = (
            show_excerpt(
                n,
                Excerpt(source.page, passages),
                Section("", "", words),
                100 + left * sum(len(p.text) for p in passages) // whole,
                numbered,
            )
            for n, (source, passages) in enumerate(zip(sources, chosen, strict=True))
            if passages
        )
        return "\n\n".join([head, *shown])

    def quotes_of(said: Said) -> tuple[Quote, ...]:
        pointed = (numbered[n] for n in dict.fromkeys(said.passages) if n in numbered)
        return tuple(Quote.cut(sources[index], passage.start, passage.end) for index, passage in pointed)

    def check(reply: Reply) -> str:
        return "" if not reply.sentences or any(map(quotes_of, reply.sentences)) else "no sentence points at a passage"

    reply = await caller.value("write", instructions("ask"), compose, Reply, check)
    sentences = (Wording(bare(said.text), quotes_of(said), said.inference) for said in reply.sentences)
    return Answer(
        tuple(each for each in sentences if each.markup and each.quotes), one_line(reply.missing).rstrip(".。")[:200]
    )
