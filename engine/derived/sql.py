"""Runs one read-only query on a copy of some tables, within limits."""

import re
import sqlite3
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import count

from engine.derived.tables import DataCell, DataTable

MOST_ROWS, MOST_COLUMNS = 200, 40
MOST_SECONDS = 10
MOST_STEPS, STEPS_A_CHECK = 50_000_000, 10_000  # Of SQLite's machine, so that the same query always ends the same way.
LONGEST_QUERY, LONGEST_VALUE = 4_000, 20_000
# What would give another result when the query is run again.
CHANGING = re.compile(
    r"'(?:now|localtime|utc)'|\bcurrent_(?:date|time)|\b(?:random\w*|sqlite_\w+)\s*\(|"
    r"\b(?:date|time|datetime|julianday|unixepoch)\s*\(\s*\)|\bstrftime\s*\(\s*'[^']*'\s*\)",
    re.IGNORECASE,
)


class BadQuery(Exception):
    """The query gave no result. The message says what to change."""


@dataclass(frozen=True, slots=True)
class Result:
    headers: Sequence[str]
    rows: Sequence[Sequence[DataCell]]
    tables: Sequence[str]  # Those that it read.


class Sum:
    """SQLite's own sum takes text for zero, or "1,200" for one. This one refuses text, and adds decimals exactly."""

    def __init__(self, refused: list[str], kind: str) -> None:
        self.refused, self.kind, self.total, self.count = refused, kind, Decimal(0), 0

    def step(self, value: DataCell, sign: int = 1) -> None:
        if isinstance(value, str | bytes):
            self.refused.append(str(value))
        elif value is not None:
            self.total, self.count = self.total + sign * Decimal(repr(value)), self.count + sign

    def inverse(self, value: DataCell) -> None:
        self.step(value, -1)

    def value(self) -> float | None:
        if not self.count:
            return 0 if self.kind == "total" else None
        return float(self.total / self.count if self.kind == "avg" else self.total)

    finalize = value


def run_query(sql: str, tables: Mapping[str, DataTable], patience: int = 1) -> Result:
    """Raises `BadQuery`. `patience` multiplies the limits of time and work."""
    if len(sql) > LONGEST_QUERY:
        raise BadQuery(f"it has more than {LONGEST_QUERY:,} characters")
    if changing := CHANGING.search(sql):
        raise BadQuery(f"{changing[0]} would not give the same result again; write out dates")
    named = {name: table for name, table in tables.items() if name in sql.lower()}
    read: set[str] = set()
    refused: list[str] = []

    def authorise(action: int, table: str | None, *_: str | None) -> int:
        if action == sqlite3.SQLITE_READ:
            read.add(table or "")
        allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION)
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

    with closing(sqlite3.connect(":memory:")) as copy:
        try:
            for name, table in named.items():
                load(copy, name, table)
            for kind in ("sum", "total", "avg"):
                copy.create_window_function(kind, 1, partial(Sum, refused, kind))
            copy.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE)
            copy.set_authorizer(authorise)
            due, steps = time.monotonic() + patience * MOST_SECONDS, count(step=STEPS_A_CHECK)
            copy.set_progress_handler(
                lambda: next(steps) > patience * MOST_STEPS or time.monotonic() > due, STEPS_A_CHECK
            )
            cursor = copy.execute(sql)
            rows, headers = cursor.fetchmany(MOST_ROWS + 1), [column[0] for column in cursor.description or ()]
        except (sqlite3.Error, ValueError, MemoryError) as error:
            reasons = {"interrupted": "it takes too long", "not authorized": "only a plain SELECT is allowed"}
            raise BadQuery(reasons.get(str(error), str(error))) from error
    if refused:
        raise BadQuery(f"it adds up the text “{refused[0][:40]}”; leave such cells out, or convert them")
    if not read & named.keys():
        raise BadQuery("it reads none of the tables")
    if len(rows) > MOST_ROWS or len(headers) > MOST_COLUMNS:
        raise BadQuery(f"a result may have {MOST_ROWS} rows and {MOST_COLUMNS} columns; group it, or use LIMIT")
    return Result(headers, rows, sorted(read & named.keys()))


def load(copy: sqlite3.Connection, name: str, table: DataTable) -> None:
    """The names are made of letters, digits and underscores, so quotes are enough to keep them names."""
    columns = table.columns()
    declared = ", ".join(f'"{column.name}" {"real" if column.numeric else "text"}' for column in columns)
    copy.execute(f'create table "{name}" ({declared})')
    rows = zip(*(column.values for column in columns), strict=True)
    copy.executemany(f'insert into "{name}" values ({", ".join("?" * len(columns))})', rows)
    copy.commit()
