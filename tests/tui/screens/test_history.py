from dataclasses import replace

from piloting import using
from stored_runs import ENGLISH, JAPANESE, store_run

from store.runs import list_runs, update_run


async def test_runs_are_found_as_you_type_by_a_word_in_a_source(db):
    store_run(db, JAPANESE, "ja")
    store_run(db, ENGLISH, "en", "paused", message="The key was refused.")
    async with using(db) as user:
        await user.press("ctrl+r")
        await user.sees("2 runs · 1 for you", "The key was refused.")
        await user.press(*"kios")
        await user.sees("1 run ·", "How do the Alder")
        await user.press("ctrl+u", *"売店", "enter")
        await user.sees("Lens", JAPANESE.facts[0])


async def test_a_run_is_deleted_from_the_list(db):
    store_run(db, JAPANESE, "ja")
    store_run(db, ENGLISH, "en")
    async with using(db) as user:
        await user.press("ctrl+r")
        await user.sees("2 runs")
        await user.press("down", "ctrl+d", "y")
        await user.sees("1 run ")

    assert [run.id for run in list_runs(db)] == ["en"]


async def test_a_run_that_comes_to_need_the_user_says_so_on_any_screen(db):
    run = store_run(db, status="running")
    async with using(db) as user:
        await user.until(lambda: user.app.notifier.open_runs)
        update_run(db, run.id, status="waiting_on_user")

        await user.sees("A run needs you", "? needs you")
        assert user.app.notifier.title == "(?) Footnote needs you"


async def test_the_best_match_comes_first_and_the_words_are_shown(db):
    store_run(db, replace(ENGLISH, question="Where is the kiosk?"), "old")
    store_run(db, ENGLISH, "new")
    async with using(db) as user:
        await user.press("ctrl+r", *"kiosks")
        await user.sees("Match", "source: …and has a kiosk.")

        assert user.screen.index("Where is the kiosk?") < user.screen.index("How do the Alder")
        assert [piece.text for strip in user.strips[5:8] for piece in strip if piece.style.bold][-2:] == ["kiosk"] * 2


async def test_a_conversation_is_one_row_that_opens_at_the_match_and_is_deleted_whole(db):
    store_run(db, ENGLISH, "run")
    for n, question in enumerate(("Are dogs allowed?", "Is there a bar?", "When is it busy?")):
        store_run(db, replace(ENGLISH, question=question), f"ask{n}", kind="ask", parent="run")
    async with using(db) as user:
        await user.sees("ask (3): When is it busy?")
        await user.press("ctrl+r", *"dogs")
        await user.sees("1 run ", "ask (3): Are dogs allowed?")
        await user.press("enter")
        await user.sees("Ask: How do the Alder", "▌ Are dogs allowed?", "Is there a bar?")
        await user.press("escape", "ctrl+d")
        await user.sees("All 3 questions")
        await user.press("y")
        await user.sees("No run has those words.")

    assert [run.id for run in list_runs(db)] == ["run"]


async def test_a_search_that_ends_while_its_screen_closes_does_no_harm(db):
    store_run(db)
    async with using(db) as user:
        for _ in range(6):
            await user.press("ctrl+r", *"fer", "enter")
            await user.until(lambda: len(user.app.screen_stack) > 2)
        await user.press("ctrl+r")
        await user.sees("History", "1 run ")
