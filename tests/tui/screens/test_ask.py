import contextlib
import sys
import threading

import pytest
from piloting import WIDE, using
from stored_runs import store_run

from engine.api import runs
from store.records.brief import Brief
from store.runs import list_runs


async def test_the_first_start_says_what_is_missing_and_offers_the_demo(db):
    async with using(db) as user:
        await user.sees("Try the demo", "! model", "No Anthropic key", "no model · search: keyless")


async def test_a_question_is_asked_with_its_files_and_brief(db, tmp_path):
    (tmp_path / "notes.md").write_text("Ice.")
    async with using(db) as user:
        await user.type("流氷は\r\nいつ？")
        await user.press("ctrl+o", "n", "o")
        await user.sees("notes.md")
        await user.press("right", "enter")
        await user.sees("Files  notes.md")
        await user.press("f2")
        await user.sees("Interview")
        await user.press("down", "down", "left", "down", *"ja", "enter")
        await user.sees("● deep", "Brief  language")
        await user.press("enter")
        await user.sees("queued")

    (run,) = list_runs(db)
    folder = tmp_path.resolve()
    assert run.brief == Brief("流氷は\nいつ？", (str(folder / "notes.md"),), "deep", "ja")
    assert (run.options.edit_plan, run.options.interview, run.options.folder) == (True, True, str(folder))


async def test_an_empty_question_is_refused_in_place(db):
    async with using(db) as user:
        await user.press("enter")
        await user.sees("✗ ")

    assert list_runs(db) == []


async def test_the_draft_and_the_theme_come_back(db):
    async with using(db) as user:
        await user.type("Half a question")
        await user.press("f8", "down")
        await user.until(lambda: user.app.theme == "footnote-light")
        await user.press("enter")
        await user.no_longer_sees("Theme")
    async with using(db) as user:
        await user.sees("Half a question")
        assert user.app.theme == "footnote-light"


async def test_the_question_is_written_in_the_users_editor(db, tmp_path, monkeypatch):
    script = tmp_path / "editor.py"
    script.write_text("import sys; open(sys.argv[1], 'a').write('and more')")
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{script}"')
    async with using(db) as user:
        monkeypatch.setattr(user.app, "suspend", contextlib.nullcontext)  # There is no terminal to hand over.
        await user.press("x", "ctrl+g")
        await user.sees("and more")


async def test_a_key_can_be_remapped(db, home):
    (home / "keymap.toml").write_text('ask.brief = "f9"')
    async with using(db, size=WIDE) as user:
        await user.sees("f9 brief")
        await user.press("f9")
        await user.sees("Success criteria")


async def test_my_files_only_searches_nowhere_and_needs_a_file(db, tmp_path):
    (tmp_path / "lease.md").write_text("The landlord repairs the roof.")
    async with using(db) as user:
        await user.sees("my files only", "Wikipedia serves more")
        await user.type("Who repairs the roof?")
        await user.click("my files only")
        await user.press("enter")
        await user.sees("needs a file or a folder")
        user.app.screen.set_brief(Brief("Who repairs the roof?", sources=(str(tmp_path / "lease.md"),)))
        await user.press("enter")
        (run,) = await user.until(lambda: list_runs(db))

    assert (run.options.search, run.options.attended) == (("none",), "app")


async def test_typing_reaches_the_question_after_a_recent_run_was_opened(db):
    store_run(db)
    async with using(db) as user:
        await user.sees("Recent runs")
        await user.press("shift+tab", "enter")
        await user.sees("Lens")
        await user.press("ctrl+n", *" jk", "shift+tab", *"ice", "tab")
        await user.type(" and fog")
        await user.until(lambda: user.app.saved.draft.question == " jkice and fog")


@pytest.mark.parametrize("keys", [["ctrl+o"], ["ctrl+t"], ["f2", "tab", "tab", "tab", "tab"]])
async def test_tab_completes_a_path_and_lists_what_it_may_become(db, tmp_path, keys):
    (tmp_path / "papers").mkdir()
    for name in ("lease 2024.md", "lease 2025.md", ".hidden"):
        (tmp_path / "papers" / name).touch()
    async with using(db) as user:
        await user.press(*keys)
        await user.sees("esc cancel")
        await user.press(*"pa", "tab", "tab")
        await user.sees("lease 2024.md · lease 2025.md")
        await user.press("5", "tab")

        assert user.app.focused.value == "papers/lease 2025.md"


async def test_a_run_that_is_slow_to_start_takes_neither_the_screen_nor_the_next_question(db, monkeypatch):
    typed = threading.Event()
    monkeypatch.setattr(runs, "launch", lambda db, run_id: typed.wait(30))
    async with using(db) as user:
        await user.press(*"Ice?", "enter", "ctrl+l", *"Fog?")
        typed.set()
        await user.sees("The run has started.")

        assert (user.app.screen.question.text, list_runs(db)[0].brief.question) == ("Fog?", "Ice?")
