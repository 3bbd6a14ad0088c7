"""Sources as they are today. A query has no address to read: it is run again, on its tables as they are today."""

from collections.abc import Collection, Iterator
from functools import partial

from engine.derived.queried import query_again, rests_on
from engine.derived.sql import BadQuery
from engine.reading.stopping import on_thread
from engine.stages.web import Web
from store.records.dossier import Dossier
from store.records.evidence import Page, Source


def tables_of(query: Source, dossier: Dossier) -> Iterator[Source]:
    return (source for source in dossier.sources.values() if rests_on(query.page, [source.page]))


async def pages_today(numbers: Collection[int], dossier: Dossier, web: Web) -> dict[int, Page | str]:
    """By number, each page as it is now, or why it cannot be read. The tables of a query are among them."""
    tables = {n: list(tables_of(dossier.sources[n], dossier)) for n in numbers}
    wanted = {*numbers, *(table.number for own in tables.values() for table in own)}
    pages = await web.read_again([dossier.sources[n] for n in sorted(wanted)])
    for number, own in tables.items():
        if any(table.number in pages for table in own):
            today = [(table.page, pages.get(table.number, table.page)) for table in own]
            pages[number] = await on_thread(partial(result_today, dossier.sources[number].page, today))
    return pages


def result_today(query: Page, tables: list[tuple[Page, Page | str]]) -> Page | str:
    """`tables` has each page as it was, and as it is or why it cannot be read."""
    read = []
    for was, now in tables:
        if isinstance(now, str) or now.unread:
            return f"{was.title}: {now if isinstance(now, str) else 'it could be read only in part'}"
        read.append((was, now))
    try:
        return query if all(was.text == now.text for was, now in read) else query_again(query, read)
    except BadQuery as fault:
        return f"its query no longer runs: {fault}"
