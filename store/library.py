"""Every stored page, shared by all runs, and the index of the user's folders."""

from collections.abc import Iterable

import msgspec

from store.database import Database, now, transaction
from store.fulltext import any_word, indexed
from store.records.base import digest
from store.records.evidence import Page
from store.rows import fields, put

COLUMNS = ("url", "title", "text")
LAST_CHARACTER = "\U0010ffff"


def save_page(db: Database, page: Page, address: str) -> int:
    """`address` is the canonical form of the URL that was asked for. An unchanged page is stored once."""
    key = digest(page)
    with transaction(db):
        if known := db.execute("select id from pages where digest = ?", [key]).fetchone():
            db.execute("update pages set fetched = ? where id = ?", [now(), known[0]])
            return int(known[0])
        row = {name: getattr(page, name) for name in COLUMNS} | {"details": fields(page, without=COLUMNS)}
        page_id = put(db, "pages", row | {"digest": key, "address": address, "fetched": now()})
        put(db, "pages_index", {"rowid": page_id, "title": indexed(page.title), "text": indexed(page.text)})
    assert page_id is not None
    return page_id


def load_page(db: Database, page_id: int) -> Page:
    row = next(db.query("select url, title, text, details from pages where id = ?", [page_id]))
    return msgspec.convert(msgspec.json.decode(row.pop("details")) | row, Page)


def fetched_at(db: Database, page_id: int) -> str:
    return str(db.execute("select fetched from pages where id = ?", [page_id]).fetchone()[0])


def fresh_page(db: Database, address: str, since: str) -> int | None:
    sql = "select id from pages where address = ? and fetched >= ? order by fetched desc limit 1"
    row = db.execute(sql, [address, since]).fetchone()
    return row[0] if row else None


def search_pages(db: Database, text: str, limit: int, *, under: str | None = None) -> list[int]:
    """The best pages for any of the words: those that runs have read, or the files whose path starts with `under`."""
    if not (query := any_word(text)):
        return []
    if under is None:
        scope, values = "exists (select 1 from sources where page_id = pages_index.rowid)", []
    else:
        scope = """exists (
            select 1 from files indexed by files_by_page where page_id = pages_index.rowid and path >= ? and path < ?
        )"""
        values = [under, under + LAST_CHARACTER]
    sql = (
        f"select rowid from pages_index where pages_index match ? and {scope} order by bm25(pages_index, 3, 1) limit ?"
    )
    return [row[0] for row in db.execute(sql, [query, *values, limit])]


def indexed_files(db: Database, under: str) -> dict[str, tuple[str, str]]:
    """By path, the stamp that each file had when it was read, and its error if it had one."""
    sql = "select path, stamp, error from files where path >= ? and path < ?"
    return {path: (stamp, error) for path, stamp, error in db.execute(sql, [under, under + LAST_CHARACTER])}


def record_file(db: Database, path: str, stamp: str, page: Page | None, error: str = "") -> None:
    with transaction(db):
        forget_files(db, [path])
        page_id = save_page(db, page, page.url) if page else None
        put(db, "files", {"path": path, "stamp": stamp, "page_id": page_id, "error": error})


def forget_files(db: Database, paths: Iterable[str]) -> None:
    with transaction(db):
        for path in paths:
            page_ids = [row[0] for row in db.execute("select page_id from files where path = ?", [path])]
            db.execute("delete from files where path = ?", [path])
            drop_unused_pages(db, filter(None, page_ids))


def drop_unused_pages(db: Database, page_ids: Iterable[int]) -> None:
    in_use = """
        select 1 from sources where page_id = :id union all select 1 from files where page_id = :id
        union all select 1 from runs join journal on journal.run_id = runs.id
        where status not in ('done', 'needs_review') and journal.kind = 'read' and result = cast(:id as text)
    """
    for page_id in set(page_ids):
        if not db.execute(in_use, {"id": page_id}).fetchone():
            for title, text in db.execute("select title, text from pages where id = ?", [page_id]).fetchall():
                entry = {
                    "pages_index": "delete",
                    "rowid": page_id,
                    "title": indexed(title),
                    "text": indexed(text),
                }
                put(db, "pages_index", entry)
            db.execute("delete from pages where id = ?", [page_id])
