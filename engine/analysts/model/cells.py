"""The model says what one document has for one column of a grid."""

from collections.abc import Iterator, Sequence
from itertools import takewhile, zip_longest

from engine.analysts.model.reading import Numbered, show_excerpts
from engine.analysts.model.showing import instructions, labelled, tagged
from engine.models.budget import model_for
from engine.models.calls import Caller, Few
from engine.models.tokens import tokens_in
from engine.reading.stopping import on_thread
from engine.report.inline import one_line
from engine.retrieval import Ranked, Ranker
from engine.text.passages import passages, passages_in
from engine.text.stretches import Stretch, stretches
from store.records.base import Record
from store.records.collection import GridCell
from store.records.evidence import Page, Quote, Source

EXCERPT_TOKENS = 4_000
STRETCHES_SEEN, OPENING_STRETCHES = 40, 2
LEAD_IN_PASSAGES, LEAD_IN_CHARS = 2, 400
MOST_QUOTES, LONGEST_ANSWER = 4, 400


class CellReply(Record, frozen=True):
    passages: Few[int]
    answer: str
    doubt: str = ""


async def read_cell(caller: Caller, ranker: Ranker, source: Source, column: str, words: str) -> GridCell:
    """The cell before any check. It is `unclear`, with the model's own doubt as its reason, or `not found`."""
    page = source.page
    ranked: list[Ranked] = await on_thread(lambda: list(stretches_to_show(ranker, page, column, words)))
    numbered: Numbered = {}

    def compose(room: int) -> str:
        head = tagged("brief", labelled(column=column))
        shown = show_excerpts([page], ranked, min(room - tokens_in(head), EXCERPT_TOKENS), numbered)
        return "\n\n".join([head, *shown])

    def quotes_of(reply: CellReply) -> tuple[Quote, ...]:
        pointed = [numbered[n][1] for n in dict.fromkeys(reply.passages) if n in numbered]
        return tuple(Quote.cut(source, passage.start, passage.end) for passage in pointed[:MOST_QUOTES])

    def check(reply: CellReply) -> str:
        if len(reply.answer) > LONGEST_ANSWER:
            return "the answer is too long for a cell"
        return "the answer points at no passage" if reply.answer.strip() and not quotes_of(reply) else ""

    reply = await caller.value("read", instructions("cell"), compose, CellReply, check)
    model = model_for("read", caller.options)
    if answer := one_line(reply.answer):
        return GridCell(answer, "unclear", one_line(reply.doubt)[:300], quotes_of(reply), model)
    seen = "the whole document" if len(numbered) == len(passages(page.text)) else "the passages closest to the column"
    return GridCell("", "not found", f"the model saw no answer in {seen}", (), model)


def stretches_to_show(ranker: Ranker, page: Page, column: str, words: str) -> Iterator[Ranked]:
    """Most wanted first: the best match, the document's opening, then the best for each wording of the column."""
    every = stretches(page.text)
    if tokens_in(page.text) <= EXCERPT_TOKENS / 2:
        yield from (Ranked(0, stretch, 0) for stretch in every)
        return
    rankings = [ranker.rank(text, [page])[:STRETCHES_SEEN] for text in dict.fromkeys((column, words))]
    best = [each.stretch for turn in zip_longest(*rankings) for each in turn if each]
    for stretch in dict.fromkeys([*best[:1], *every[:OPENING_STRETCHES], *best]):
        yield from (Ranked(0, each, 0) for each in (stretch, *table_lead_in(page, stretch)))


def table_lead_in(page: Page, stretch: Stretch) -> Sequence[Stretch]:
    """What stands just above the table that a stretch starts in. That is where its unit and period are given."""
    if not any(passage.kind == "row" for passage in passages_in(page.text, stretch.start, stretch.start + 1)):
        return ()
    same_page = passages_in(page.text, page.text.rfind("\f", 0, stretch.start) + 1, stretch.start)[::-1]
    above = same_page[len(list(takewhile(lambda passage: passage.kind == "row", same_page))) :][:LEAD_IN_PASSAGES]
    return [Stretch(p.start, p.end, p.headings) for p in above if p.kind != "row" and len(p.text) <= LEAD_IN_CHARS]
