import sqlite3
from contextlib import closing

import pytest
from shell import footnote
from sqlite_utils import Migrations

import store.database
from store.database import open_database, transaction
from store.errors import StoreError
from store.migrations import create_first_tables


def test_a_damaged_database_is_refused_untouched(home):
    home.mkdir()
    (home / "footnote.db").write_bytes(b"not a database" * 100)

    result = footnote("runs")

    assert (result.code, "damaged" in result.err) == (3, True)
    assert {path.name: path.read_bytes() for path in home.iterdir()} == {"footnote.db": b"not a database" * 100}


def test_a_database_from_a_newer_footnote_is_refused_untouched(tmp_path):
    with closing(open_database(tmp_path / "f.db")) as db:
        db.execute("insert into _sqlite_migrations (migration_set, name, applied_at) values ('footnote', 'later', '')")
    before = (tmp_path / "f.db").read_bytes()

    with pytest.raises(StoreError, match="newer Footnote"):
        open_database(tmp_path / "f.db")

    assert (tmp_path / "f.db").read_bytes() == before


def test_a_migration_makes_a_backup_first(tmp_path, monkeypatch):
    open_database(tmp_path / "f.db").close()
    later = Migrations("footnote")
    later()(create_first_tables)
    later(name="drop_inbox")(lambda db: db.execute("drop table inbox"))
    monkeypatch.setattr(store.database, "migrations", later)

    with (
        closing(open_database(tmp_path / "f.db")) as db,
        closing(sqlite3.connect(tmp_path / "f.db.before-drop_inbox")) as backup,
    ):
        assert "inbox" not in db.table_names()
        assert backup.execute("select count(*) from inbox").fetchone() == (0,)


def test_a_failed_transaction_leaves_nothing(db):
    with pytest.raises(ZeroDivisionError), transaction(db):
        db.execute("insert into files values ('a', '', null, '')")
        with transaction(db):
            db.execute("insert into files values ('b', '', null, '')")
        print(1 / 0)

    assert db.execute("select count(*) from files").fetchone() == (0,)
