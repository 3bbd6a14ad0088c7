import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from shell import footnote
from web import LARKBASE

from engine.reading.stopping import stop_if_unwanted
from engine.search.providers import folder
from engine.stages.rounds import own_sources
from store.database import open_database
from store.inbox import post_order
from store.records.orders import Cancel, Pause
from store.runs import find_run

RESEARCH = (
    "research",
    "How does Larkbase handle concurrent writers?",
    "--source",
    "notes",
    "--search",
    "none",
    "--json",
)


@pytest.fixture
def at_the_last_file(monkeypatch):
    """Gives a function to call as the last of three files is begun. That file then takes for ever."""
    Path("notes").mkdir()
    for number, (title, text) in enumerate(LARKBASE.values()):
        Path("notes", f"{number}.md").write_text(f"# {title}\n\n{text}")
    read_file = folder.read_if_allowed

    def arrange(act):
        def endless(path, limits):
            if path.name == "2.md":
                act()
                for _ in range(3_000):
                    stop_if_unwanted()
                    time.sleep(0.01)
            return read_file(path, limits)

        monkeypatch.setattr(folder, "read_if_allowed", endless)

    return arrange


def test_a_deadline_ends_the_indexing_and_the_report_says_what_was_not_searched(at_the_last_file, monkeypatch):
    clock = [0]
    monkeypatch.setattr(own_sources, "time", SimpleNamespace(monotonic=lambda: clock[-1]))
    at_the_last_file(lambda: clock.append(3_000))

    run = footnote(*RESEARCH, "--deadline", "1h").json

    assert (run["status"], run["stats"]["reads"]) == ("done", 2)
    assert "2.md (there was no time to index it)" in Path(run["report"]).read_text(encoding="utf-8")


@pytest.mark.parametrize(("order", "status"), [(Pause(), "paused"), (Cancel(), "cancelled")])
def test_an_order_interrupts_the_indexing_and_what_was_read_is_kept(at_the_last_file, home, db, order, status):
    def give_order():
        other = open_database(home / "footnote.db")
        post_order(other, find_run(other, "last").id, order)
        other.close()

    at_the_last_file(give_order)

    assert (footnote(*RESEARCH).json["status"], db["files"].count) == (status, 2)


@pytest.mark.parametrize("source", ["notes", "notes/long.txt"])
def test_a_very_long_file_is_researched_by_the_parts_that_match(source, monkeypatch):
    monkeypatch.setattr("engine.retrieval.narrowing.LONGEST", 100_000)
    monkeypatch.setattr("engine.retrieval.narrowing.KEPT", 10_000)
    filler = "".join(f"Garden number {n} grows roses.\n\n" for n in range(2_000))
    Path("notes").mkdir()
    Path("notes/long.txt").write_text(f"{filler}{LARKBASE['/locking'][1]}\n\n{filler}")

    run = footnote(*RESEARCH[:3], source, *RESEARCH[4:], "--depth", "quick").json

    assert (run["status"], run["gates"]["claims"] == "fail") == ("done", False)
    assert "wait in a queue" in Path(run["report"]).read_text(encoding="utf-8")
    footnote("export", "last", "--format", "evidence", "--out", "evidence.json")
    assert Path("evidence.json").stat().st_size < 30_000
