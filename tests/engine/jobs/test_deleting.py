import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from faults import file_size_limit
from processes import start
from shell import footnote

POSIX = pytest.mark.skipif(os.name != "posix", reason="needs permissions and limits of POSIX")
RELEASED = Path(__file__).parents[2] / "store" / "formats" / "1.db"


def folder_of(word, files=40):
    chance = random.Random(word)
    (folder := Path(word[:3])).mkdir()
    for number in range(files):
        filler = " ".join(f"w{chance.randrange(10**6)}" for _ in range(2_000))
        (folder / f"{number}.md").write_text(f"The tenant {word}{number} repairs the roof of the house.\n\n{filler}.")
    return folder


def research(folder):
    return footnote("research", "Who repairs the roof?", "--source", folder, "--search", "none", "--json").json["id"]


def bytes_in(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_folders_text_goes_with_the_last_run_that_names_it_and_the_space_comes_back(home):
    folder, other = folder_of("quokkaberg"), folder_of("numbatville", 2)
    first, second, third = research(folder), research(folder), research(other)
    (folder / "0.md").unlink()
    fourth = research(folder)
    answer = Path(footnote("ask", second, "Who repairs the roof?", "--json").json["report"])
    size = (home / "footnote.db").stat().st_size

    for run in (first, fourth):
        footnote("delete", run)
    assert footnote("ask", second, "Which tenant repairs the roof?").code == 0
    footnote("delete", second)

    assert (b"quokka" in bytes_in(home), b"numbatville" in bytes_in(home), answer.exists()) == (False, True, False)
    assert (home / "footnote.db").stat().st_size < size / 3
    assert [run["id"] for run in footnote("runs", "--json").json] == [third]


def test_the_backup_of_an_upgrade_goes_once_it_holds_what_was_deleted(home):
    home.mkdir()
    shutil.copy(RELEASED, home / "footnote.db")
    footnote("delete", research(folder_of("quokkaberg", 1)))
    assert len(list(home.glob("*.before-*"))) == 1

    while runs := footnote("runs", "--json").json:
        footnote("delete", runs[0]["id"])

    assert b"arkbas" not in bytes_in(home)


@POSIX
def test_the_database_its_backup_and_the_log_are_the_owners_alone(home, web, monkeypatch):
    home.mkdir(mode=0o755)
    shutil.copy(RELEASED, home / "footnote.db")
    (home / "footnote.db").chmod(0o644)
    monkeypatch.setattr("engine.run.research", lambda job: {}["a private word"])

    web.research()

    kept = [*home.glob("footnote.db"), *home.glob("footnote.db.before-*"), home / "errors.log"]
    assert [path.stat().st_mode & 0o077 for path in kept] == [0, 0, 0]
    assert "KeyError: 'a private" not in (home / "errors.log").read_text()


def test_prune_deletes_ended_runs_that_were_left_alone_and_nothing_else(home):
    old, asked, paused, new = (research(folder_of(word, 1)) for word in ("aardwolf", "bilby", "colugo", "dhole"))
    with closing(sqlite3.connect(home / "footnote.db")) as db, db:
        db.execute("update runs set created = '2020' || substr(created, 5) where id != ?", [new])
        db.execute("update events set at = '2020' where run_id != ?", [new])
        db.execute("update runs set status = 'paused' where id = ?", [paused])
    footnote("ask", asked, "Who repairs the roof?")

    listed = footnote("prune", "--older-than", "90", "--dry-run", "--json").json
    assert (listed["runs"], footnote("prune", "--json").json["pages"], b"aardwolf" in bytes_in(home)) == (
        [old],
        0,
        True,
    )
    pruned = footnote("prune", "--older-than", "90d", "--json").json

    assert (pruned["runs"], pruned["pages"], b"aardwolf" in bytes_in(home)) == ([old], 1, False)
    assert len(footnote("runs", "--json").json) == 4


@POSIX
def test_delete_works_where_no_file_may_grow(home):
    kept, doomed = research(folder_of("numbatville", 20)), research(folder_of("quokkaberg"))
    size = (home / "footnote.db").stat().st_size

    deleting = start("delete", doomed, preexec_fn=file_size_limit(size))

    assert (deleting.communicate()[1], deleting.returncode) == ("", 0)
    assert (b"quokka" in bytes_in(home), footnote("show", kept).code) == (False, 0)


def can_mount():
    return sys.platform == "linux" and not subprocess.call("unshare -rm true", shell=True, stderr=subprocess.DEVNULL)


@pytest.mark.skipif(not can_mount(), reason="needs a small file system of its own")
def test_delete_works_on_a_disk_with_no_byte_free(home):
    home.mkdir()
    command = f"{sys.executable} -P -m tui"
    study = f"{command} research 'Who repairs the roof?' --search none --json --source"
    script = f"""
        mount -t tmpfs -o size=16m none {home} || exit
        {study} {folder_of("numbatville", 20)} > /dev/null && {study} {folder_of("quokkaberg")} > /dev/null
        cat /dev/zero > {home}/filler
        {command} delete last --json && ! grep -rq quokka {home} && grep -rq numbatville {home}
    """

    done = subprocess.run(["unshare", "-rm", "sh", "-c", script], capture_output=True, text=True)

    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "done"), done.stderr[-500:]


def test_a_dead_run_is_not_listed_as_running_even_where_that_cannot_be_recorded(home):
    run = research(folder_of("quokkaberg", 1))
    with closing(sqlite3.connect(home / "footnote.db")) as db, db:
        db.execute("update runs set status = 'running'")
        db.execute("create trigger unwritable before update on runs begin select abs(-9223372036854775808); end")

    assert [footnote("runs", "--json").json[0]["status"], footnote("show", run, "--json").json["status"]] == [
        "paused"
    ] * 2
