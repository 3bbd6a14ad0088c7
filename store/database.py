"""Opening the database, and writing to it from several processes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlite_utils import Database

from store.disk import OPENING_BYTES, backups_of, create_private, log_of, make_private, release_reserve
from store.errors import StoreError
from store.migrations import migrations

__all__ = [
    "Database",
    "damaged",
    "database_file",
    "gives_space_back",
    "is_damage",
    "local_day",
    "now",
    "open_database",
    "rebuild",
    "transaction",
]

BUSY_SECONDS = 30


def open_database(path: Path) -> Database:
    """Opens and migrates the database. The connection belongs to the thread that opened it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        create_private(path)  # SQLite gives its log the same permissions.
        db = Database(sqlite3.connect(path, timeout=BUSY_SECONDS), execute_plugins=False)
        if needs_migration(db, path):
            migrate(db, path)
    except (sqlite3.OperationalError, OSError) as error:
        if lacks_space(error) and release_reserve(path, OPENING_BYTES):
            return open_database(path)
        raise StoreError(f"Cannot open {path}: {error}. Mend that, or set FOOTNOTE_HOME to another folder.") from error
    except sqlite3.DatabaseError as error:
        raise damaged(path, error) from error
    db.execute("pragma foreign_keys = on")
    db.execute("pragma synchronous = normal")
    db.execute("pragma secure_delete = fast")
    return db


def is_damage(error: BaseException) -> bool:
    """Whether an error means that the file is damaged, which may show only when the bad part is read."""
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def lacks_space(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))


def damaged(path: Path, cause: object) -> StoreError:
    return StoreError(f"{path} is damaged ({cause}) and was left as it is. Restore it or move it away.")


def needs_migration(db: Database, path: Path) -> bool:
    known = {migration.name for migration in migrations.pending(Database(memory=True, execute_plugins=False))}
    applied = {migration.name for migration in migrations.applied(db)}
    if applied - known:
        raise StoreError(f"{path} is from a newer Footnote and was left as it is. Upgrade Footnote.")
    return applied != known


def migrate(db: Database, path: Path) -> None:
    from filelock import FileLock

    with FileLock(f"{path}.lock"):  # Several processes may meet a new database at once.
        pending = migrations.pending(db)
        if not migrations.applied(db) and set(db.table_names()) - {migrations.migrations_table}:
            raise StoreError(f"{path} is another program's database and was left as it is. Move it away.")
        if pending and migrations.applied(db):
            if (finding := db.execute("pragma quick_check(1)").fetchone()[0]) != "ok":
                raise damaged(path, finding)
            create_private(copy := Path(f"{path}.before-{pending[0].name}"))
            with closing(sqlite3.connect(copy)) as backup:
                db.conn.backup(backup)
        make_private(
            *backups_of(path), log_of(path), path.with_name("answers"), Path(f"{path}-wal"), Path(f"{path}-shm")
        )
        db.enable_wal()
        migrations.apply(db)
        if not gives_space_back(db):
            with suppress(sqlite3.OperationalError):  # It takes room, and is tried again when a run is deleted.
                rebuild(db)


def gives_space_back(db: Database) -> bool:
    return bool(db.execute("pragma auto_vacuum").fetchone()[0])


def rebuild(db: Database) -> None:
    """Writes the whole file anew, with nothing in it that was deleted, and able to shrink from then on."""
    db.conn.execute("pragma auto_vacuum = incremental")
    db.conn.execute("vacuum")


def database_file(db: Database) -> Path:
    """The path of a connection's file, for opening it again on another thread."""
    return Path(db.execute("pragma database_list").fetchone()[2])


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """A transaction that, unlike `db.atomic()`, takes the write lock first, and so waits for other writers."""
    if db.conn.in_transaction:
        yield
        return
    db.conn.execute("begin immediate")
    try:
        yield
        db.conn.commit()
    except BaseException:
        db.conn.rollback()
        raise


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def local_day(moment: str) -> str:
    """The date here of a moment that `now` gave."""
    return datetime.fromisoformat(moment).astimezone().date().isoformat()
