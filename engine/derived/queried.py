"""A query and its result as a page that can be quoted. Its address names the tables, so it can be run again."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from urllib.parse import parse_qsl, urlencode

from engine.derived.sql import BadQuery, Result, run_query
from engine.derived.tables import DataCell, DataTable, identifier, tables_in
from engine.reading import layout
from store.records.base import digest
from store.records.evidence import QUERY_SCHEME, Page

LEAD_IN = re.compile(r"^```\n\n(Result of .*)", re.MULTILINE)
LITERAL = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?![\w.])")
PATIENCE_AGAIN = 4  # The machine that checks may be slower.


@dataclass(frozen=True, slots=True)
class Origin:
    page: Page
    number: int  # Of the table in the page, from 0.

    @property
    def table(self) -> DataTable:
        return tables_in(self.page.text)[self.number]


@lru_cache(maxsize=256)
def mark_of(text: str) -> str:
    return digest(text)[:12]


def is_query(page: Page) -> bool:
    return page.url.startswith(QUERY_SCHEME)


def query_page(sql: str, origins: Mapping[str, Origin]) -> Page:
    """Runs a query on tables, by their names. Raises `BadQuery`."""
    sql, tables = sql.strip().rstrip(";").replace("`", '"'), {name: each.table for name, each in origins.items()}
    result = run_query(sql, tables)
    if figure := own_figure(sql, result, tables):
        raise BadQuery(f"the {figure} in its result comes from the query, and not from the data")
    used = {name: origins[name] for name in result.tables}
    named = urlencode({name: f"{mark_of(each.page.text)}.{each.number}" for name, each in used.items()})
    title = f"Query on {', '.join(dict.fromkeys(each.page.title for each in used.values()))}"
    return Page(f"{QUERY_SCHEME}{mark_of(sql)[:6]}?{named}", layout.tidy(title)[:200], text_of(sql, result))


def own_figure(sql: str, result: Result, tables: Mapping[str, DataTable]) -> str:
    """A figure that the query writes into its result itself: it changes as the query's does."""

    def has(found: Result, figure: str) -> bool:
        return any(spelled(cell) == spelled(float(figure)) for row in found.rows for cell in row)

    for figure in [each for each in dict.fromkeys(LITERAL.findall(sql)) if float(each) > 1 and has(result, each)][:4]:
        other = str(float(figure) + 0.125)
        try:
            changed = run_query(LITERAL.sub(lambda at: other if at[0] == figure else at[0], sql), tables)  # noqa: B023
        except BadQuery:
            continue
        if has(changed, other):
            return str(figure)
    return ""


def spelled(cell: DataCell) -> str:
    if isinstance(cell, float):
        rounded = f"{round(cell, 6):.15g}" if abs(cell) >= 1 else f"{cell + 0:.6g}"
        return format(Decimal(rounded), "f")
    return "" if cell is None else str(cell)


def text_of(sql: str, result: Result) -> str:
    rows = [[spelled(cell) or "NULL" for cell in row] for row in result.rows]
    table = layout.table([result.headers], rows) if rows else "No row matches."
    # The line before a table is the context in which its rows are read and judged.
    return f"```sql\n{sql}\n```\n\nResult of {' '.join(sql.split())}:\n\n{table}"


def lead_in_of(page: Page) -> str:
    return "".join(LEAD_IN.findall(page.text)[:1])


def marks_in(page: Page) -> dict[str, tuple[str, str]]:
    """By name, the mark of each table's page, and its number there."""
    named = parse_qsl(page.url.partition("?")[2]) if is_query(page) else ()
    return {name: value.partition(".")[::2] for name, value in named}


def rests_on(page: Page, others: Iterable[Page]) -> bool:
    marks = {mark for mark, _ in marks_in(page).values()}
    return bool(marks) and any(mark_of(other.text) in marks for other in others)


def query_again(page: Page, tables: Iterable[tuple[Page, Page]]) -> Page:
    """Runs a stored query on new versions of its tables' pages, each given after the old one. Raises `BadQuery`."""
    versions, origins = {mark_of(was.text): (was, now) for was, now in tables}, {}
    for name, (mark, number) in marks_in(page).items():
        if mark not in versions:
            raise BadQuery(f"its table {name} is not stored")
        was, now = versions[mark]
        old, new = ([table.heading for table in tables_in(each.text)] for each in (was, now))
        # A sheet is found by its name, since others may have been put before it.
        heading = old[int(number)]
        same = [n for n, each in enumerate(new) if each == heading or len(old) == len(new) == 1]
        if (nth := old[: int(number)].count(heading)) >= len(same):
            raise BadQuery(f"its table {name} has gone")
        origins[name] = Origin(now, same[nth])
    return query_page(page.query, origins)


def gives_the_same(page: Page, pages: Iterable[Page]) -> bool | None:
    """Whether a stored query still gives its stored result. None if its tables are not among the pages."""
    known, marks = {mark_of(each.text): each for each in pages}, marks_in(page)
    if not all(mark in known for mark, _ in marks.values()):
        return None
    try:
        tables = {identifier(name): Origin(known[mark], int(number)).table for name, (mark, number) in marks.items()}
        return text_of(page.query, run_query(page.query, tables, PATIENCE_AGAIN)) == page.text
    except (BadQuery, IndexError, ValueError):
        return False
