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
