"""Every stored page, shared by all runs, and the index of the user's folders."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

import msgspec

from store.database import Database, now, transaction
from store.fulltext import any_word, indexed
from store.records.base import digest, to_json
from store.records.evidence import Page, Unread, Validator
from store.rows import fields, from_row, put

COLUMNS = ("url", "title", "text")
USERS_OF_PAGES = ("sources", "files", "members")  # The tables that keep a page from being dropped.
LAST_CHARACTER = "\U0010ffff"


@dataclass(frozen=True, slots=True)
class IndexedFile:
    path: str
    stamp: str  # It changes when the file should be read again.
    page: Page | None = None
    error: str = ""


def page_digest(page: Page) -> str:
    """Identifies a page by its values. A field that it does not use is no part of that."""
    return digest(fields(page, without=() if page.unread else ["unread"]))


def save_page(db: Database, page: Page, address: str) -> int:
    """Stores a page once, and gives its id. `address` is the canonical form of the URL that was asked for."""
    key = page_digest(page)
    with transaction(db):
        if known := db.execute("select id from pages where digest = ?", [key]).fetchone():
            confirm_page(db, known[0])
            return int(known[0])
        row = {name: getattr(page, name) for name in COLUMNS} | {"details": fields(page, without=COLUMNS)}
        page_id = put(db, "pages", row | {"digest": key, "address": address, "fetched": now()})
        put(db, "pages_index", {"rowid": page_id, "title": indexed(page.title), "text": indexed(page.text)})
    assert page_id is not None
    return page_id


def pages_with_id(db: Database, page_id: int) -> list[Page]:
    """The page, or none if it has been dropped."""
    rows = db.query("select url, title, text, details from pages where id = ?", [page_id])
    return [msgspec.convert(msgspec.json.decode(row.pop("details")) | row, Page) for row in rows]


def load_page(db: Database, page_id: int) -> Page:
    return pages_with_id(db, page_id)[0]


def fetched_at(db: Database, page_id: int) -> str:
    return str(db.execute("select fetched from pages where id = ?", [page_id]).fetchone()[0])


def newest_page(db: Database, address: str) -> int | None:
    row = db.execute("select id from pages where address = ? order by fetched desc limit 1", [address]).fetchone()
    return row[0] if row else None


def confirm_page(db: Database, page_id: int) -> None:
    """Notes that its site still has the page as it is stored."""
    db.execute("update pages set fetched = ? where id = ?", [now(), page_id])


def save_validator(db: Database, page_id: int, validator: Validator | None) -> None:
    db.execute("delete from validators where page_id = ?", [page_id])
    if validator:
        put(db, "validators", {"page_id": page_id} | fields(validator))


def load_validator(db: Database, page_id: int) -> Validator | None:
    return next(
        (from_row(Validator, row) for row in db.query("select * from validators where page_id = ?", [page_id])), None
    )


def is_supplied(db: Database, page_id: int) -> bool:
    """Whether a run or a collection had the page from the user."""
    sql = "select 1 from sources where page_id = :id and own union all select 1 from members where page_id = :id"
    return bool(db.execute(sql, {"id": page_id}).fetchone())


def stored_id(db: Database, page: Page) -> int | None:
    row = db.execute("select id from pages where digest = ?", [page_digest(page)]).fetchone()
    return row[0] if row else None


def load_start(db: Database, page_id: int, chars: int) -> Page | None:
    """A page with only the start of its text, and without its links."""
    sql = "select url, title, substr(text, 1, ?), json_extract(details, '$.site') from pages where id = ?"
    row = db.execute(sql, [chars, page_id]).fetchone()
    return Page(*row) if row else None


def pages_under(db: Database, folder: str) -> list[int]:
    """The indexed files whose path starts so."""
    sql = "select distinct page_id from files where path >= ? and path < ? and page_id order by path"
    return [row[0] for row in db.execute(sql, [folder, folder + LAST_CHARACTER])]


def pages_named(db: Database, folder: str, suffixes: tuple[str, ...]) -> list[int]:
    """Those of them whose name has one of these endings."""
    sql = "select path, page_id from files where path >= ? and path < ? and page_id order by path"
    return [id for path, id in db.execute(sql, [folder, folder + LAST_CHARACTER]) if path.lower().endswith(suffixes)]


def pages_read(db: Database) -> list[int]:
    """Of each page that a run has read, the newest copy."""
    sql = """select address, id from pages indexed by pages_by_address
        where id in (select page_id from sources) order by address, fetched, id"""
    return list(dict(db.execute(sql).fetchall()).values())


def search_pages(db: Database, words: Iterable[str], among: Sequence[int], limit: int) -> dict[int, float]:
    """The best pages for any of the words, with their scores. A word that ends in * is the start of one."""
    if not (query := any_word(words)):
        return {}
    sql = """select rowid, -bm25(pages_index, 3, 1) as score from pages_index
        where pages_index match ? and +rowid in (select value from json_each(?)) order by score desc, rowid limit ?"""
    return dict(db.execute(sql, [query, to_json(among), limit]).fetchall())


def indexed_files(db: Database, under: str) -> dict[str, tuple[str, str]]:
    """By path, the stamp that each file had when it was read, and its error if it had one."""
    sql = "select path, stamp, error from files where path >= ? and path < ?"
    return {path: (stamp, error) for path, stamp, error in db.execute(sql, [under, under + LAST_CHARACTER])}


def partly_read_files(db: Database, under: str) -> dict[str, Unread]:
    sql = """select path, json_extract(details, '$.unread') as unread from files join pages on pages.id = page_id
        where path >= ? and path < ? and unread is not null"""
    return {
        path: msgspec.json.decode(unread, type=Unread)
        for path, unread in db.execute(sql, [under, under + LAST_CHARACTER])
    }


def partly_read_pages(db: Database, page_ids: Sequence[int]) -> list[tuple[str, str, Unread]]:
    """The address and title of each of these pages whose text lacks a part, and that part."""
    sql = """select url, title, json_extract(details, '$.unread') as unread
        from json_each(?) as wanted cross join pages on pages.id = wanted.value where unread is not null"""
    rows = db.execute(sql, [to_json(page_ids)])
    return [(url, title, msgspec.json.decode(unread, type=Unread)) for url, title, unread in rows]


def record_files(db: Database, files: Iterable[IndexedFile]) -> None:
    with transaction(db):
        replaced = []
        for file in files:
            replaced += pages_at(db, file.path)
            page_id = save_page(db, file.page, file.page.url) if file.page else None
            row = {"path": file.path, "stamp": file.stamp, "page_id": page_id, "error": file.error}
            put(db, "files", row, on_conflict="replace")
        drop_unused_pages(db, replaced)


def forget_files(db: Database, paths: Collection[str]) -> None:
    if paths:
        with transaction(db):
            page_ids = [page_id for path in paths for page_id in pages_at(db, path)]
            db.conn.executemany("delete from files where path = ?", ([path] for path in paths))
            drop_unused_pages(db, page_ids)


def pages_at(db: Database, path: str) -> list[int]:
    return [row[0] for row in db.execute("select page_id from files where path = ? and page_id", [path])]


def journalled_pages(db: Database, run_id: str | None = None) -> set[int]:
    """The ids of the pages that this run has read or found, or else those of any run that may still go on."""
    runs = "select id from runs where " + ("id = :id" if run_id else "status not in ('done', 'needs_review')")
    sql = f"""
        select coalesce(json_extract(result, '$.page_id'), cast(result as integer)) from journal
        where run_id in ({runs}) and kind = 'read' and result is not null
        union select json_extract(hit.value, '$.page_id') from journal, json_each(result, '$.hits') as hit
        where run_id in ({runs}) and kind = 'search' and result glob '*"page_id":[0-9]*'
    """
    return {row[0] for row in db.execute(sql, {"id": run_id})} - {None}


def drop_unused_pages(db: Database, page_ids: Iterable[int]) -> None:
    in_use = " union all ".join(f"select 1 from {table} where page_id = :id" for table in USERS_OF_PAGES)
    unused = {page_id for page_id in page_ids if not db.execute(in_use, {"id": page_id}).fetchone()}
    for page_id in unused and unused - journalled_pages(db):
        drop_page(db, page_id)


def drop_page(db: Database, page_id: int) -> int:
    """Removes a page and its entry in the index, and gives its length."""
    for title, text in db.execute("select title, text from pages where id = ?", [page_id]).fetchall():
        db.execute("delete from pages where id = ?", [page_id])
        entry = {"pages_index": "delete", "rowid": page_id, "title": indexed(title), "text": indexed(text)}
        put(db, "pages_index", entry)
        return len(text)
    return 0


def pages_of_run(db: Database, run_id: str) -> set[int]:
    return journalled_pages(db, run_id) | {
        row[0] for row in db.execute("select page_id from sources where run_id = ?", [run_id])
    }


def source_pages(db: Database, run_id: str) -> list[int]:
    """The pages of a run's trusted sources."""
    sql = "select page_id from sources where run_id = ? and not distrusted order by number"
    return [row[0] for row in db.execute(sql, [run_id])]


def source_names(db: Database, run_id: str) -> dict[int, str]:
    """By number, the file's name or else the title of each of a run's sources."""
    sql = "select number, url, title from sources join pages on pages.id = page_id where run_id = ? order by number"
    rows = db.execute(sql, [run_id])
    return {n: unquote(url.rpartition("/")[2]) if url.startswith("file:") else title or url for n, url, title in rows}
