"""Records to rows and back. A nested value is a column of JSON."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec

from store.database import Database
from store.records.base import Record, to_json

R = TypeVar("R", bound=Record)


def column(value: object) -> object:
    return to_json(value) if isinstance(value, Record | tuple | dict) else value


def put(db: Database, table: str, row: Mapping[str, object], *, on_conflict: str = "abort") -> int | None:
    """Inserts a row, and gives its id unless it was ignored. Table and column names are our own literals."""
    names, marks = ", ".join(f'"{name}"' for name in row), ", ".join("?" * len(row))
    sql = f"insert or {on_conflict} into {table} ({names}) values ({marks})"
    cursor = db.execute(sql, [column(value) for value in row.values()])
    return cursor.lastrowid if cursor.rowcount else None


def fields(record: Record, *, without: Iterable[str] = ()) -> dict[str, object]:
    values = msgspec.structs.asdict(record)
    return {name: value for name, value in values.items() if name not in without and value is not msgspec.UNSET}


def from_row(kind: type[R], row: Mapping[str, Any], *, nested: Iterable[str] = ()) -> R:
    decoded = {name: msgspec.json.decode(row[name]) for name in nested if row[name] is not None}
    return msgspec.convert({**row, **decoded}, kind, strict=False)
