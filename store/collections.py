"""Collections: their members, the pages that those come to, and the cells of their grids."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import unquote

import msgspec

from store.database import Database, now, transaction
from store.errors import NoSuchRun
from store.library import drop_unused_pages, pages_under, pages_with_id, stored_id
from store.records.base import to_json
from store.records.collection import Collection, CollectionDocument, Grid, GridCell, Member
from store.records.evidence import Page
from store.records.run import Run
from store.rows import fields, from_row, put
from store.runs import find_run, select_runs


def list_collections(db: Database) -> list[Collection]:
    rows = db.query("select * from collections order by name")
    return [from_row(Collection, row, nested=["columns"]) for row in rows]


def collection_named(db: Database, name: str) -> Collection | None:
    rows = db.query("select * from collections where name = ?", [name])
    return next((from_row(Collection, row, nested=["columns"]) for row in rows), None)


def find_collection(db: Database, name: str) -> Collection:
    if not (found := collection_named(db, name)):
        raise NoSuchRun(f"There is no collection '{name}'. `footnote collection list` lists them.")
    return found


def run_or_collection(db: Database, name: str) -> Run | Collection:
    """What a name stands for. No collection is named like a whole id, and its name comes before a part of one."""
    try:
        return collection_named(db, name) or find_run(db, name)
    except NoSuchRun as error:
        names = ", ".join(each.name for each in list_collections(db)[:20])
        raise NoSuchRun(f"{error} The collections are: {names}." if names else str(error)) from None


def add_members(db: Database, name: str, members: Iterable[Member]) -> None:
    """Makes the collection, if it is new."""
    with transaction(db):
        put(db, "collections", fields(Collection(name, now())), on_conflict="ignore")
        for member in members:
            put(db, "members", {"collection": name} | fields(member), on_conflict="ignore")


def members_of(db: Database, name: str) -> list[Member]:
    rows = db.query("select * from members where collection = ? order by source", [name])
    return [from_row(Member, row) for row in rows]


def update_member(db: Database, name: str, old: Member, new: Member) -> None:
    sql = """update members set is_folder = :is_folder, stamp = :stamp, page_id = :page_id, error = :error
        where collection = :name and source = :source"""
    with transaction(db):
        db.execute(sql, fields(new) | {"name": name})
        drop_unused_pages(db, filter(None, [old.page_id]))


def folder_prefix(path: str) -> str:
    return path.rstrip(os.sep) + os.sep


def pages_in(db: Database, name: str) -> list[int]:
    """The collection's documents. A member that is gone for now, as on an unplugged drive, keeps its text unused."""
    ids: list[int] = []
    for member in members_of(db, name):
        if member.is_folder and Path(member.source).is_dir():
            ids += pages_under(db, folder_prefix(member.source))
        elif member.page_id and (member.is_url or Path(member.source).is_file()):
            ids.append(member.page_id)
    return list(dict.fromkeys(ids))


def member_pages(db: Database) -> list[int]:
    """The files and web pages that are members of any collection."""
    return [row[0] for row in db.execute("select distinct page_id from members where page_id")]


def documents_in(db: Database, name: str, most: int | None = None) -> list[CollectionDocument]:
    """The collection's documents. Files of one name are told apart by the folder above."""
    sql = "select pages.id, url, title from json_each(?) as wanted cross join pages on pages.id = wanted.value"
    rows = db.execute(sql, [to_json(pages_in(db, name)[:most])]).fetchall()
    folders = [Path(each.source).as_uri().rstrip("/") + "/" for each in members_of(db, name) if each.is_folder]

    def name_of(url: str, title: str, further: bool = False) -> str:
        if not url.startswith("file:"):
            return url if further else title or url
        base = next((folder for folder in folders if url.startswith(folder)), url[: url.rfind("/") + 1])
        return unquote(url[base.rfind("/", 0, -1) + 1 if further else len(base) :])

    taken = Counter(name_of(url, title) for _, url, title in rows)
    return [
        CollectionDocument(id, url, title, name_of(url, title, taken[name_of(url, title)] > 1))
        for id, url, title in rows
    ]


def page_of(db: Database, document: CollectionDocument) -> Page | None:
    """A document's stored text; None if its file has been found changed since it was listed."""
    return next((page for page in pages_with_id(db, document.page_id) if page.url == document.url), None)


def runs_on(db: Database, name: str, kind: str | None = None) -> list[Run]:
    """The collection's questions and the jobs that filled its grid. Oldest first."""
    return select_runs(db, "where collection = ? and kind = coalesce(?, kind) order by number", [name, kind])


def set_columns(db: Database, name: str, columns: Iterable[str]) -> None:
    db.execute("update collections set columns = ? where name = ?", [to_json(list(dict.fromkeys(columns))), name])


def load_grid(db: Database, name: str) -> Grid:
    collection, decoder = find_collection(db, name), msgspec.json.Decoder(GridCell)
    rows = db.execute("select page_id, heading, body from cells where collection = ?", [name]).fetchall()
    cells = {(page_id, column): decoder.decode(body) for page_id, column, body in rows}
    return Grid(collection.name, collection.columns, documents_in(db, name), cells)


def save_cells(db: Database, name: str, page: Page, cells: Mapping[str, GridCell]) -> None:
    """Saves a page's cells by column, unless the page or the column has been removed meanwhile."""
    with transaction(db):
        id, columns = stored_id(db, page), find_collection(db, name).columns
        rows = [(name, id, column, to_json(cell)) for column, cell in cells.items() if id and column in columns]
        db.conn.executemany("insert or replace into cells values (?, ?, ?, ?)", rows)


def forget_cells(db: Database, name: str, column: str, page_id: int | None = None) -> None:
    sql = "delete from cells where collection = ? and heading = ? and page_id = coalesce(?, page_id)"
    db.execute(sql, [name, column, page_id])
