from msgspec.structs import replace
from piloting import WIDE, using
from stored_runs import ENGLISH, events_of, store_run
from textual.color import Color

from store.erasing import remove_run
from store.events import append_event
from store.records.events import Acted
from store.records.orders import Cancel, CorrectBrief, Pause, Resume, Steer, WriteNow
from store.runs import list_runs, update_run


async def test_the_panels_fill_as_events_arrive(db):
    history = events_of(ENGLISH)
    run = store_run(db, status="running", history=history[:4])
    async with using(db, run.id, WIDE) as user:
        await user.sees("round 1/3", "searching", "No pages yet", "claims     waiting")

        for event in history[4:9]:
            append_event(db, run.id, "step", event)

        await user.sees("1 query · 1 read · 2 claims · 50% covered", "✓ Timetables", "$0.07 of $0.50")
        assert user.row("alder.example").endswith("1 Alder ferry handbook alder.example primary 2025-11 2")
        assert user.row("tips.example").endswith("skipped: 403 Forbidden")


async def test_the_queries_panel_shows_what_a_researcher_does_and_why(db):
    deeds = [Acted(1, "s1", 1, "open", "Fares [bold]", "the tariff"), Acted(1, "s1", 2, "finish", "answered: no")]
    run = store_run(db, status="running", history=[*events_of(ENGLISH)[:4], *deeds])
    async with using(db, run.id, WIDE) as user:
        await user.sees("· open", "Fares [bold]  the tariff", "· finish", "answered: no", "searching")


async def test_a_past_run_is_stepped_through_round_by_round(db):
    run = store_run(db, stop_reason="saturated")
    async with using(db, run.id, WIDE) as user:
        await user.sees("Lens")
        await user.press("escape")
        await user.sees("Saved as ferries.md  Stopped: coverage stopped growing.", "! claims     warn", "Birch line")

        await user.press("[", "[")
        await user.sees("Replay: after round 1 of 2.", "claims     waiting")
        assert "Birch line" not in user.screen

        await user.press("escape")
        await user.sees("Saved as", "Birch line")


async def test_sources_are_sorted_filtered_and_opened(db):
    run = store_run(db, status="paused")
    async with using(db, run.id) as user:

        def sites():
            return [word for word in user.screen.split() if word.endswith(".example")]

        await user.sees("3 Sources")
        await user.click("3 Sources")
        await user.until(lambda: sites() == ["alder.example", "birch.example", "tips.example"])
        await user.click("Site", times=2)
        await user.until(lambda: sites() == ["tips.example", "birch.example", "alder.example"])

        await user.press("/", *"bir", "enter")
        await user.until(lambda: sites() == ["birch.example"])
        await user.press("enter")
        await user.sees("What rests on [2]", "The Birch ferry stops in ice. Passengers")


async def test_a_model_call_opens_with_its_prompt_and_reply(db):
    async with using(db, store_run(db, status="paused").id) as user:
        await user.sees("7 Calls")
        await user.press("7", "enter")
        await user.sees("openai:tiny", "12,000 tokens in, 300 out", "You read pages.", ENGLISH.facts[0])


async def test_keys_send_the_orders_that_apply_now(db, orders):
    run = store_run(db, status="running")
    async with using(db, run.id) as user:
        await user.sees("p pause")
        for keys in (["w"], ["p"], ["X", "n", "X", "y"]):
            sent = len(orders)
            await user.press(*keys)
            await user.until(lambda sent=sent: len(orders) > sent)
        update_run(db, run.id, status="paused", message="The key was refused.")
        await user.sees("The key was refused.", "p resume")
        await user.press("p")
        await user.until(lambda: len(orders) == 4)

    assert orders == [WriteNow(), Pause(), Cancel(), Resume()]


async def test_a_note_survives_a_refused_file(db, orders):
    async with using(db, store_run(db, status="running").id) as user:
        await user.sees("s steer")
        await user.press("s")
        await user.type("Mind the ice.\r\nAnd the fog.")
        await user.press("tab", "x", "enter")
        await user.sees("There is no file or folder x.")
        await user.press("backspace")
        await user.type("https://ice.example/")
        await user.press("enter")
        await user.sees("Noted.")

    assert orders == [Steer("Mind the ice.\nAnd the fog.", ("https://ice.example/",))]


async def test_keys_that_arrive_at_once_keep_their_order(db, orders):
    async with using(db, store_run(db, status="running").id) as user:
        await user.sees("s steer")
        await user.press("s", *"wipx", "backspace", *"e it", "enter")
        await user.sees("Noted.")

    assert orders == [Steer("wipe it")]


async def test_keys_typed_before_the_brief_is_drawn_go_into_it(db, orders):
    async with using(db, store_run(db, status="running").id) as user:
        await user.sees("p pause")
        await user.press("L", *"pt", "enter")
        await user.until(lambda: orders)

    assert [order.brief.language for order in orders] == ["pt"]


async def test_a_focused_panel_keeps_its_own_colours_through_a_change_of_theme(db):
    def edge_is_accented():
        edge = next(segment.style.color.triplet for segment in user.strips[-3] if segment.text.startswith("│"))
        return edge == Color.parse(user.app.get_css_variables()["accent"]).rgb

    async with using(db, store_run(db, status="running").id, WIDE) as user:
        await user.sees("5 Log")
        await user.press("5", "1", "5")
        await user.until(edge_is_accented)
        await user.press("f8", "down", "enter")
        await user.until(lambda: user.app.saved.theme == "footnote-light" and edge_is_accented())
        await user.press("1")
        await user.until(lambda: not edge_is_accented())
        await user.press("5")
        await user.until(edge_is_accented)


async def test_a_wider_scope_asks_first(db, orders):
    run = store_run(db, status="running")
    update_run(db, run.id, brief=replace(run.brief, primary_only=True))
    async with using(db, run.id) as user:
        await user.sees("s steer")
        await user.press("L")
        await user.sees("Correct the brief")
        await user.press(*"ja")
        while user.app.focused.id != "primary_only":
            await user.press("down")
        await user.press("left", "enter")
        await user.sees("Widen the scope?")
        assert orders == []
        await user.press("y")
        await user.until(lambda: orders)

    assert orders == [CorrectBrief(replace(run.brief, language="ja"))]


async def test_the_palette_offers_what_applies_and_deleting_asks_first(db):
    async with using(db, store_run(db, status="paused").id) as user:
        await user.sees("p resume")
        await user.press("ctrl+p", *"run:")
        await user.sees("run: resume")
        assert "run: pause" not in user.screen
        await user.press(*" del")
        await user.no_longer_sees("run: resume")
        await user.sees("run: delete")
        await user.press("enter")
        await user.sees("Delete this run?")
        await user.press("y")
        await user.sees("What do you want to find out?")

    assert list_runs(db) == []


async def test_a_run_deleted_elsewhere_closes_its_screens(db):
    run = store_run(db)
    async with using(db, run.id) as user:
        await user.sees("Lens")
        remove_run(db, run)
        await user.sees("What do you want to find out?")


async def test_a_click_on_the_key_bar_opens_the_help_for_the_focused_panel(db):
    async with using(db, store_run(db, status="paused").id, WIDE) as user:
        await user.sees("p resume", "Birch line")
        await user.click("Birch line")
        await user.click("f1 help")
        await user.sees("The Sources panel", "Sort by the next column", "sources.sort")
