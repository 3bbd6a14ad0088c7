"""Removes runs and collections, and every text that none uses, from the tables and from the bytes of the file.

The work is done in small transactions, so that it fits in the little space that a full disk has in reserve.
"""

import shutil
import sqlite3
from collections.abc import Collection
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from store.collections import folder_prefix, members_of
from store.database import Database, database_file, gives_space_back, rebuild, transaction
from store.journal import reserve_call, settle_call, spent
from store.library import LAST_CHARACTER, USERS_OF_PAGES, drop_page, journalled_pages
from store.records.run import Run
from store.runs import runs_with_status, select_runs

BATCH_CHARS, BATCH_ROWS, BATCH_PAGES = 500_000, 20, 100  # The last are pages of the file.
SMALL_BYTES = 100_000_000  # A file of this size is rewritten in about a second.
COLLECTED = "select source from members where is_folder"
JUST_READ = timedelta(minutes=10)  # A working run may not yet have recorded a page of this age as its own.


def with_answers(db: Database, run: Run) -> list[Run]:
    """The answers about a run, which hold its text too, and then the run."""
    return [*select_runs(db, "where kind = 'ask' and parent = ?", [run.id]), run]


def idle_since(db: Database, moment: datetime) -> list[Run]:
    """The ended runs with which nothing has been done since then, not even a question. Oldest first.

    A collection keeps its conversation.
    """
    clause = """where parent is null and not (kind = 'ask' and collection != '') and not exists (
        select 1 from runs as own where (own.id = runs.id or (own.kind = 'ask' and own.parent = runs.id)) and (
            own.status not in ('done', 'needs_review', 'failed', 'cancelled') or own.created >= ?1
            or (select at from events where run_id = own.id order by id desc limit 1) >= ?1
        )
    ) order by number"""
    return select_runs(db, clause, [moment.isoformat(timespec="milliseconds")])


def report_paths(db: Database, run_id: str) -> list[Path]:
    return [Path(row[0]) for row in db.execute("select path from reports where run_id = ?", [run_id])]


def prepare(db: Database) -> None:
    """Sets a connection up for erasing: a short log, and freed pages overwritten if the file cannot shrink."""
    db.execute("pragma wal_autocheckpoint = 50")
    db.execute(f"pragma secure_delete = {'fast' if gives_space_back(db) else 'on'}")
    empty_log(db)


def remove_run(db: Database, run: Run) -> None:
    """Removes a run's rows. An answer's cost stays with the run that it was about, whose caps it counts against."""
    used = spent(db, run.id)
    for table in ("journal", "events") if run.kind != "ask" else ():
        sql = f"delete from {table} where id in (select id from {table} where run_id = ? limit {BATCH_ROWS})"
        while db.execute(sql, [run.id]).rowcount:
            pass
    with transaction(db):
        if run.parent and used.tokens:
            settle_call(db, reserve_call(db, run.parent, "", "decision", "a deleted answer", run.id, used), used, 0)
        db.execute("delete from runs_index where rowid = (select number from runs where id = ?)", [run.id])
        db.execute("delete from runs where id = ?", [run.id])


def remove_members(db: Database, name: str, sources: Collection[str] | None) -> set[int]:
    """Takes these members out of a collection, or with None removes it. Gives the pages that they held.

    A folder's index goes even if a finished run names the folder, since that run has the files that it used.
    """
    gone = [member for member in members_of(db, name) if sources is None or member.source in sources]
    with transaction(db):
        db.conn.executemany("delete from members where collection = ? and source = ?", ((name, m.source) for m in gone))
        if sources is None:
            db.execute("delete from collections where name = ?", [name])
    working = "select value from runs, json_each(brief, '$.sources') where status in ('queued', 'running')"
    kept = tuple(folder_prefix(path) for (path,) in db.execute(f"{working} union {COLLECTED}"))
    forget_folders(db, tuple(folder_prefix(member.source) for member in gone if member.is_folder), kept)
    return {member.page_id for member in gone if member.page_id}


def remove_unused(db: Database, pages_of_removed: Collection[int]) -> dict[str, bool]:
    """Drops the indexes of folders that no run or collection names, and the pages that none uses.

    Gives the digest of each page, and whether it came from a file or a data source.
    """
    forget_unnamed_folders(db)
    recent = (datetime.now(UTC) - JUST_READ).isoformat() if runs_with_status(db, "running") else LAST_CHARACTER
    unused = " and ".join(f"not exists (select 1 from {table} where page_id = pages.id)" for table in USERS_OF_PAGES)
    rows = db.execute(f"select id, fetched, address from pages indexed by pages_by_address where {unused}").fetchall()
    held = journalled_pages(db)
    waiting = [
        (id, not address.startswith(("http", "pydoc:")))
        for id, fetched, address in rows
        if id not in held and (fetched < recent or id in pages_of_removed or address.startswith("file:"))
    ]
    dropped = {}
    while waiting:
        with transaction(db):
            chars = 0
            while waiting and chars < BATCH_CHARS:
                page_id, is_own = waiting.pop()
                for (digest,) in db.execute(
                    f"select digest from pages where id = ? and {unused}", [page_id]
                ).fetchall():
                    dropped[digest] = is_own
                    chars += drop_page(db, page_id)
    return dropped


def forget_unnamed_folders(db: Database) -> None:
    named = "select distinct value from runs, json_each(brief, '$.sources')"
    kept = tuple(folder_prefix(path) for (path,) in db.execute(f"{named} union {COLLECTED}"))
    if db.execute("select 1 from runs where json_extract(options, '$.search') like '%python-docs%'").fetchone():
        kept += ("pydoc:",)
    forget_folders(db, ("",), kept)


def forget_folders(db: Database, under: tuple[str, ...], kept: tuple[str, ...]) -> None:
    indexed = db.execute("select path from files").fetchall()
    paths = [row for row in indexed if row[0].startswith(under) and not row[0].startswith(kept)]
    for at in range(0, len(paths), 500):
        with transaction(db):
            db.conn.executemany("delete from files where path = ?", paths[at : at + 500])


def scrub(db: Database, *, private: bool) -> None:
    """Leaves no trace of what was removed in the file, and gives its space back.

    An index keeps a deleted text's words until it is merged whole. In a large file that takes long, so public
    pages are left to the merges that later runs make.
    """
    path = database_file(db)
    thorough = private or path.stat().st_size < SMALL_BYTES
    shrink(db)
    for index in ("runs_index", "pages_index") if thorough else ("runs_index",):
        merge_whole(db, index)
    shrink(db)
    size = path.stat().st_size
    # A rebuild holds the write lock throughout, which a working run would not wait for.
    may_wait = size < SMALL_BYTES or not runs_with_status(db, "running")
    if thorough and may_wait and shutil.disk_usage(path.parent).free > 3 * size:
        with suppress(sqlite3.OperationalError):  # It only adds to what has been done.
            rebuild(db)
        empty_log(db)


def merge_whole(db: Database, index: str) -> None:
    """Runs FTS5's `optimize` a piece at a time. A step that changes fewer than two rows has found nothing to do."""
    pages = -BATCH_PAGES
    while True:
        before = db.conn.total_changes
        db.execute(f"insert into {index} ({index}, rank) values ('merge', ?)", [pages])
        if db.conn.total_changes - before < 2:
            return
        pages = BATCH_PAGES


def shrink(db: Database) -> None:
    while gives_space_back(db) and db.execute("pragma freelist_count").fetchone()[0]:
        db.conn.executescript(f"pragma incremental_vacuum({BATCH_PAGES})")
    empty_log(db)


def empty_log(db: Database) -> None:
    db.execute("pragma wal_checkpoint(truncate)").fetchall()


def holds_any(backup: Path, run_ids: Collection[str], digests: Collection[str]) -> bool:
    """Whether a backup has one of these runs or pages. One that cannot be read may."""
    try:
        with closing(sqlite3.connect(f"{backup.as_uri()}?immutable=1", uri=True)) as copy:
            held = copy.execute("select id from runs union all select digest from pages")
            return any(key in run_ids or key in digests for (key,) in held)
    except sqlite3.Error:
        return True
