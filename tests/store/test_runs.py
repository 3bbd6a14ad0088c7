import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from shell import footnote

from store.database import now
from store.dossiers import load_dossier, save_dossier
from store.errors import NoSuchRun
from store.records.brief import Brief
from store.records.options import Options
from store.records.run import Run
from store.runs import find_run, insert_run, list_runs


def add(db, run_id, question):
    insert_run(db, Run(run_id, "research", "done", Brief(question), Options(), now()))


def test_a_run_is_found_by_id_unique_prefix_or_last(db):
    add(db, "abc1", "First")
    add(db, "abd2", "Second")

    assert [find_run(db, name).id for name in ("abc1", "abc", "last")] == ["abc1", "abc1", "abd2"]
    for name in ("ab", "", "%", "x"):
        with pytest.raises(NoSuchRun):
            find_run(db, name)


@pytest.mark.parametrize(
    ("words", "found"),
    [("東京", ["a"]), ("人口", ["a"]), ("京都 大阪", []), ("x-ray", ["b"]), ("tele", ["b"]), ("TELESCOPE cost", ["b"])],
)
def test_history_is_searched_as_one_types(db, words, found):
    add(db, "a", "東京都の人口は？")
    add(db, "b", "What do X-ray telescopes cost?")

    assert [run.id for run in list_runs(db, words)] == found


@pytest.mark.parametrize(
    "word", ["concurrency", "Locking", "transactions", "replication", "administrator", "serialization", "committed"]
)
def test_a_run_stays_found_at_every_letter_of_a_word(db, word):
    add(db, "a", f"What about {word}?")
    add(db, "b", "What about nothing?")

    starts = [word[:end] for end in range(3, len(word) + 1)]
    assert {start: [run.id for run in list_runs(db, f"about {start}")] for start in starts} == {
        s: ["a"] for s in starts
    }


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.sampled_from('"*^:()- ANDOR東\x00x') | st.characters(codec="utf-8")))
def test_no_search_text_is_taken_as_a_query(db, words):
    assert list_runs(db, words) == []


def test_a_run_is_found_by_a_word_in_one_of_its_sources(web, db):
    web.research()

    assert list_runs(db, "administrator") == list_runs(db, "admin") == [find_run(db, "last")]


def test_a_dossier_comes_back_as_it_was_saved(web, model, db):
    web.research()
    dossier = load_dossier(db, find_run(db, "last"))
    add(db, "copy", "Copy")
    copy = replace(dossier, run=find_run(db, "copy"))
    save_dossier(db, copy)

    assert load_dossier(db, copy.run) == copy


def test_deleting_a_run_removes_the_pages_that_only_it_has(web, db):
    def pages():
        return db.execute("select count(*) from pages").fetchone()[0], len(list_runs(db, "administrator"))

    web.research()
    web.research()

    footnote("delete", "last")
    shared = pages()
    footnote("delete", "last")

    assert (shared, pages()) == ((6, 1), (0, 0))
    assert db.execute("select count(*) from pages_index where pages_index match 'writers'").fetchone() == (0,)
