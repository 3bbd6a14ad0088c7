"""Fills the cells that a collection's grid lacks. Each is saved as it is made, so a job that stops loses none."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from engine.errors import RunPaused
from engine.journal import CutShort
from engine.retrieval import narrowed
from engine.stages.ask import follow_collection, subjects_in
from engine.stages.tools import Tools
from engine.support import check_support, new_facts
from engine.text.evidence import Case
from engine.text.passages import evidence_at
from store.collections import load_grid, page_of, save_cells
from store.records.collection import CollectionDocument, Grid, GridCell
from store.records.dossier import Dossier
from store.records.events import Notice
from store.records.evidence import Page, Quote, Source
from store.records.options import Options
from store.records.report import Judgment

DOCUMENTS_AT_ONCE, COLUMNS_AT_ONCE = 4, 3
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
AT_CAP = "The grid has reached its cap"
NOT_JUDGED = "no judge has checked that the quote gives this answer to the column"


def needs_reading(cell: GridCell | None, options: Options) -> bool:
    """A model's answer is kept, whoever asks next. A bare quote is replaced once there is a model."""
    return cell is None or (cell.model == "none" and options.model != "none")


def needs_judging(cell: GridCell | None, options: Options) -> bool:
    has_judge = options.judge == "local" or (options.judge == "model" and options.model != "none")
    return bool(cell and cell.awaits_judge and has_judge)


def cells_due(grid: Grid, options: Options) -> dict[CollectionDocument, list[str]]:
    """By document, the columns that are still to be read or judged."""
    due: dict[CollectionDocument, list[str]] = {}
    for document in grid.documents:
        for column in grid.columns:
            if needs_reading(cell := grid.cell(document, column), options) or needs_judging(cell, options):
                due.setdefault(document, []).append(column)
    return due


async def several_of(work: Callable[[], Awaitable[None]], number: int) -> None:
    """Runs that many copies of the work. If one fails, the others stop."""
    workers = [asyncio.ensure_future(work()) for _ in range(number)]
    try:
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()


async def fill_grid(dossier: Dossier, tools: Tools) -> Dossier:
    db, run = tools.journal.db, dossier.run
    await follow_collection(dossier, tools)
    grid, titles = load_grid(db, run.collection), subjects_in(db, run.collection)
    due = cells_due(grid, run.options)
    waiting, filled = iter(due.items()), 0

    async def work() -> None:
        nonlocal filled
        for document, columns in waiting:
            if page := page_of(db, document):
                source = Source(document.page_id, page, "primary", "", own=True)
                await fill_row(dossier, tools, source, {each: grid.cell(document, each) for each in columns}, titles)
            if tools.journal.refused_for:
                return
            filled += 1
            tools.emit(Notice(f"Row {filled:,} of {len(due):,}: {document.name}"))

    await several_of(work, DOCUMENTS_AT_ONCE)
    if (cap := tools.journal.refused_for) and (left := cells_due(load_grid(db, run.collection), run.options)):
        raise RunPaused(
            f"{AT_CAP} with {sum(map(len, left.values())):,} of its cells to go. "
            f"Raise the cap with `footnote resume {run.id} --max-{cap} N`."
        )
    return dossier


async def fill_row(
    dossier: Dossier, tools: Tools, source: Source, known: Mapping[str, GridCell | None], titles: Sequence[str]
) -> None:
    """Reads the cells of one document, then has them judged in one call. At a cap it leaves the rest undone."""
    db, run, page = tools.journal.db, dossier.run, source.page
    cells = {column: cell for column, cell in known.items() if cell}
    unread = (column for column in known if needs_reading(known[column], run.options))

    async def read() -> None:
        with suppress(CutShort):
            for column in unread:
                cells[column] = await new_cell(dossier, tools, source, column, titles)
                save_cells(db, run.collection, page, {column: cells[column]})

    await several_of(read, COLUMNS_AT_ONCE)
    # In the columns' order, so that a resumed job makes the same request and finds it in the journal.
    cases = {each: case_of(cells[each], each, page) for each in known if needs_judging(cells.get(each), run.options)}
    judgments = zip(cases, await tools.judge(list(cases.values())) if cases else (), strict=True)
    save_cells(db, run.collection, page, {column: judged(cells[column], each) for column, each in judgments if each})


async def new_cell(dossier: Dossier, tools: Tools, source: Source, column: str, titles: Sequence[str]) -> GridCell:
    if tools.journal.refused_for:
        raise CutShort("the cap is reached")
    asking = replace(dossier, run=replace(dossier.run, brief=replace(dossier.run.brief, question=column)))
    words = (await tools.analyst.restate(asking, (), titles)).words  # The journal makes this one call a column.
    page = source.page
    read = replace(source, page=await asyncio.to_thread(narrowed, page, words))
    cell = await tools.analyst.fill_cell(replace(asking, sources={read.number: read}), column, words)
    if read.page is not page:
        places = ((page.text.find(quote.text), len(quote.text)) for quote in cell.quotes)
        cell = replace(cell, quotes=tuple(Quote.cut(source, at, at + size) for at, size in places if at >= 0))
    cell = replace(cell, readings=tuple(each.quote for each in case_of(cell, column, page).evidence))
    if cell.verdict == "not found" and page.unread:
        return replace(cell, reason=f"{cell.reason}; a part of the document could not be read")
    return by_rules(cell, column, page) if cell.verdict == "unclear" else cell


def case_of(cell: GridCell, column: str, page: Page) -> Case:
    return Case(cell.answer, tuple(evidence_at(page, quote.start, quote.end) for quote in cell.quotes), (column,))


def by_rules(cell: GridCell, column: str, page: Page) -> GridCell:
    """The rules can reject an answer and never pass one: that it is in the quote does not make it the column's."""
    case = case_of(cell, column, page)
    if (support := check_support(case)).verdict == "unsupported":
        return replace(cell, verdict="unsupported", reason=support.reason)
    known = "\n".join(text for each in case.evidence for text in (each.quote, each.before, *each.frame))
    for fact in new_facts(cell.answer, known):
        if not set(NUMBER.findall(fact)) <= set(NUMBER.findall(known)):  # Its scale may stand apart, as in a header.
            return replace(cell, verdict="unsupported", reason=f"“{fact}” is in none of its quotes")
    if cell.reason:
        return replace(cell, reason=f"the model has a doubt: {cell.reason}")
    return replace(cell, reason=NOT_JUDGED, awaits_judge=True)


def judged(cell: GridCell, judgment: Judgment) -> GridCell:
    return replace(cell, verdict=judgment.verdict, reason=f"{judgment.judge}: {judgment.reason}", awaits_judge=False)
