import sqlite3
from contextlib import closing

import pytest
from shell import footnote
from sqlite_utils import Migrations

import store.database
from store.database import Database, open_database, transaction
from store.errors import StoreError
from store.migrations import migrations


def test_a_damaged_database_is_refused_untouched(home):
    home.mkdir()
    (home / "footnote.db").write_bytes(b"not a database" * 100)

    result = footnote("runs")

    assert (result.code, "damaged" in result.err) == (3, True)
    assert {path.name: path.read_bytes() for path in home.iterdir()} == {"footnote.db": b"not a database" * 100}


def with_a_torn_table(path):
    """The file's bytes, once the first page of `runs` has been overwritten."""
    with closing(open_database(path)) as db:
        page = db.execute("select rootpage from sqlite_master where name = 'runs'").fetchone()[0]
        size = db.execute("pragma page_size").fetchone()[0]
    data = bytearray(path.read_bytes())
    data[(page - 1) * size : page * size] = b"\xff" * size
    path.write_bytes(data)
    return data


@pytest.mark.parametrize("command", [("runs",), ("demo", "--json")])
def test_damage_deep_in_the_file_is_named_when_it_is_met(home, command):
    before = with_a_torn_table(home / "footnote.db")

    result = footnote(*command)

    assert (result.code, f"{home / 'footnote.db'} is damaged" in result.err) == (3, True)
    assert (home / "footnote.db").read_bytes() == before


def test_another_programs_database_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "f.db")) as other:
        other.execute("create table recipes (name)")
    before = (tmp_path / "f.db").read_bytes()

    with pytest.raises(StoreError, match="another program's"):
        open_database(tmp_path / "f.db")

    assert (tmp_path / "f.db").read_bytes() == before


def test_a_database_from_a_newer_footnote_is_refused_untouched(tmp_path):
    with closing(open_database(tmp_path / "f.db")) as db:
        db.execute("insert into _sqlite_migrations (migration_set, name, applied_at) values ('footnote', 'later', '')")
    before = (tmp_path / "f.db").read_bytes()

    with pytest.raises(StoreError, match="newer Footnote"):
        open_database(tmp_path / "f.db")

    assert (tmp_path / "f.db").read_bytes() == before


def add_a_migration(monkeypatch):
    later = Migrations("footnote")
    for known in migrations.pending(Database(memory=True)):
        later(name=known.name)(known.fn)
    later(name="drop_inbox")(lambda db: db.execute("drop table inbox"))
    monkeypatch.setattr(store.database, "migrations", later)


def test_a_damaged_database_is_not_migrated(tmp_path, monkeypatch):
    before = with_a_torn_table(tmp_path / "f.db")
    add_a_migration(monkeypatch)

    with pytest.raises(StoreError, match="is damaged"):
        open_database(tmp_path / "f.db")

    assert (tmp_path / "f.db").read_bytes() == before


def test_a_migration_makes_a_backup_first(tmp_path, monkeypatch):
    open_database(tmp_path / "f.db").close()
    add_a_migration(monkeypatch)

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
