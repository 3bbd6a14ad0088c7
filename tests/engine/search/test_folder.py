import os
from contextlib import aclosing
from pathlib import Path

import pytest
from PIL import Image
from searching import search, searxng_reply
from servers import Server
from stored_runs import store_run

from engine.errors import BadInput
from engine.search import walking
from engine.search.base import SearchRequest
from engine.search.providers import folder as folders
from engine.search.searcher import Searcher
from engine.settings.keys import save_key
from store.library import load_page
from store.records.options import Limits, Options
from store.records.rounds import Skip


@pytest.fixture
def folder(tmp_path):
    notes = tmp_path.resolve() / "notes"
    (notes / "old").mkdir(parents=True)
    (notes / "locks.md").write_text("# Locks\n\nA write lock blocks other writers.")
    (notes / "old" / "tokyo.txt").write_text(
        "東京都の人口は約1400万人である。東京は日本の首都である。", encoding="utf-8"
    )
    return notes


@pytest.fixture
def reads(monkeypatch):
    names, read_file = [], folders.read_if_allowed
    monkeypatch.setattr(
        folders, "read_if_allowed", lambda path, limits: names.append(path.name) or read_file(path, limits)
    )
    return names


async def index(db, folder, **limits):
    steps = []
    async with aclosing(Searcher(Options(search=("none",), limits=Limits(**limits)), db, [str(folder)])) as searcher:
        (indexed,) = await searcher.index_folders("What is it?", lambda *step: steps.append(step), lambda: False)
    return indexed.skipped, steps


async def titles(db, folder, query):
    return [hit.title for hit in (await search(db, "none", request=query, own=[str(folder)])).hits]


async def test_the_users_files_lead_and_need_no_fetch(db, folder):
    with Server(lambda _: searxng_reply("https://a.example/web")) as server:
        found = await search(db, f"searxng:{server.url}", own=[str(folder), "https://b.example/named"])

    assert [(hit.url, hit.own) for hit in found.hits] == [
        ((folder / "locks.md").as_uri(), True),
        ("https://a.example/web", False),
    ]
    assert load_page(db, found.hits[0].page_id).text == "# Locks\n\nA write lock blocks other writers."


@pytest.mark.parametrize(("query", "found"), [("人口", ["tokyo.txt"]), ('lock" OR (NEAR* -', ["Locks"])])
async def test_any_words_can_be_searched_for(db, folder, query, found):
    assert await titles(db, folder, query) == found


async def test_only_what_changed_is_read_again(db, folder, reads):
    _, steps = await index(db, folder)
    assert (steps[0], steps[-1]) == ((str(folder), 0, 2), (str(folder), 2, 2))
    await index(db, folder)
    assert reads == ["locks.md", "tokyo.txt"]

    (folder / "locks.md").write_text("# Latches\n\nA latch is held briefly.")
    (folder / "old" / "tokyo.txt").unlink()

    assert await titles(db, folder, "latch") == ["Latches"]
    assert "tokyo.txt" not in await titles(db, folder, "blocks 東京")
    assert (reads[2:], db["pages"].count) == (["locks.md"], 1)


async def test_mail_subtitles_and_rich_text_in_a_folder_are_found(db, folder):
    (folder / "a.eml").write_text("Subject: Fee\nContent-Transfer-Encoding: base64\n\nQSB3YWxydXMu")
    (folder / "b.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\nA wal<i>rus</i>.")
    (folder / "c.rtf").write_text(r"{\rtf1 A wal{\b rus}.}")

    assert sorted(await titles(db, folder, "walrus")) == ["Fee", "b.vtt", "c.rtf"]


async def test_a_new_reader_renews_the_index_and_leaves_an_earlier_runs_text(db, folder, monkeypatch):
    async def indexed_page():
        return (await search(db, "none", request="lock", own=[str(folder)])).hits[0].page_id

    store_run(db)
    earlier = await indexed_page()
    text = load_page(db, earlier).text
    db.execute("update sources set page_id = ? where number = 1", [earlier])
    monkeypatch.setattr("engine.search.walking.reader_version", lambda: "next")
    monkeypatch.setattr("engine.reading.layout.paragraph", str.upper)

    assert load_page(db, await indexed_page()).text == "# Locks\n\nA WRITE LOCK BLOCKS OTHER WRITERS."
    assert load_page(db, earlier).text == text


async def test_a_bad_file_is_listed_each_time_and_read_again_only_when_that_may_help(db, folder, reads):
    (folder / "packed.txt").write_bytes(b"\x1f\x8b")
    listed = [Skip((folder / "packed.txt").as_uri(), "packed.txt", "a compressed archive; unpack it first")]

    assert [(await index(db, folder))[0] for _ in range(2)] == [listed, listed]
    assert reads.count("packed.txt") == 1
    await index(db, folder, file_bytes=999)
    assert reads[3:] == ["packed.txt"]


async def test_keys_hidden_files_and_earlier_reports_are_no_evidence(db, tmp_path, folder, reads):
    save_key("brave", "secret")
    (folder / ".env").write_text("TOKEN=secret")
    (folder / "deep-research-locks-20260101.md").write_text("# Locks\n\nGates: all pass · Run: 659f0d51eb41-v1")

    skipped, _ = await index(db, tmp_path)

    assert reads == ["deep-research-locks-20260101.md", "locks.md", "tokyo.txt"]
    assert [Path(entry.title).name for entry in skipped] == [".env", "deep-research-locks-20260101.md"]


@pytest.mark.skipif(os.name == "nt", reason="Links and pipes are made differently there.")
async def test_links_out_of_the_folder_and_pipes_are_listed_and_not_opened(db, tmp_path, folder, reads):
    (tmp_path / "private.txt").write_text("Not for this run.")
    (folder / "out.txt").symlink_to(tmp_path / "private.txt")
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe")

    skipped, _ = await index(db, folder)

    assert ([entry.title for entry in skipped], reads) == (["out.txt", "pipe"], ["locks.md", "tokyo.txt"])


async def test_too_many_files_are_refused_before_any_is_read(db, folder, reads):
    with pytest.raises(BadInput, match=r"more files than limits.folder_files \(1\)"):
        await index(db, folder, folder_files=1)

    assert reads == []


async def test_a_folder_whose_name_starts_the_same_is_kept_apart(db, folder):
    other = folder.with_name("notes-2")
    other.mkdir()
    (other / "a.md").write_text("# Other\n\nA write lock.")

    assert [await titles(db, place, "lock") for place in (other, folder, other)] == [["Other"], ["Locks"], ["Other"]]


async def test_a_long_file_is_shown_where_it_matches(db, folder):
    (folder / "long.txt").write_text(
        "Filler about gardens. " * 500 + "The checkpoint starvation query waits for a write."
    )

    found = await search(db, "none", request="checkpoint starvation queries on write", own=[str(folder)])

    assert [(hit.title, "checkpoint starvation query" in hit.snippet) for hit in found.hits[:1]] == [("long.txt", True)]


async def test_a_stop_in_the_middle_of_a_file_keeps_the_rest_and_drops_its_old_text(db, folder, reads):
    await index(db, folder)
    (folder / "locks.md").write_text("# Latches\n\nA latch is held briefly.")
    (folder / "old" / "tokyo.txt").write_text("A new latch.")

    async with aclosing(Searcher(Options(search=("none",)), db, [str(folder)])) as searcher:
        (indexed,) = await searcher.index_folders("What is it?", lambda *_: None, lambda: len(reads) == 4)
        found = await searcher.search(SearchRequest("latch 東京"))

    assert (indexed.skipped, indexed.late, [hit.title for hit in found.hits]) == ([], 1, ["Latches"])
    await index(db, folder)
    assert reads[2:] == ["locks.md", "tokyo.txt", "tokyo.txt"]


async def test_many_small_pictures_are_left_out_and_are_not_opened_again(db, folder, monkeypatch):
    for n in range(walking.FEW_PICTURES + 1):
        Image.new("L", (16, 16), n).save(folder / f"icon{n}.png")
    first, _ = await index(db, folder)
    Image.new("L", (16, 16)).save(folder / "new.png")
    opened, is_small = [], walking.is_small
    monkeypatch.setattr(walking, "is_small", lambda path: opened.append(Path(path).name) or is_small(path))

    second, _ = await index(db, folder)

    assert [skip.reason for skip in first] == [walking.ILLUSTRATION] * (walking.FEW_PICTURES + 1)
    assert [skip.reason for skip in second] == [walking.ILLUSTRATION] * (walking.FEW_PICTURES + 2)
    assert opened == ["new.png"]
