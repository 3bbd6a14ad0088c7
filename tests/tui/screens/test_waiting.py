from msgspec.structs import replace
from piloting import using
from stored_runs import ENGLISH, plan_of, store_run

from store.records.brief import Question
from store.records.orders import Answer, ApprovePlan
from store.records.plan import Section
from store.records.run import Waiting

QUESTIONS = (Question("Which winter?", "This one"), Question("For whom?", "Commuters"), Question("Cars too?", "No"))


async def test_questions_come_one_at_a_time_and_outlast_a_look_at_the_run(db, orders):
    run = store_run(db, status="waiting_on_user", history=[], waiting=Waiting("clarify", QUESTIONS))
    async with using(db, run.id) as user:
        await user.sees("Which winter?", "Recommended: This one", "1 of 3")
        await user.press("enter", "escape")
        await user.no_longer_sees("For whom?")
        await user.press("a")
        await user.sees("For whom?")
        await user.press(*"学生", "enter", "ctrl+s")
        await user.until(lambda: orders)

    assert orders == [Answer(("This one", "学生", ""))]


async def test_a_consent_can_be_left_for_later_and_enter_refuses_it(db, orders):
    asked = Question("売店と「無料の Wi-Fi」の検索は有料です。" + "この調査で使いますか。" * 4, "no")
    run = store_run(db, status="waiting_on_user", history=[], waiting=Waiting("consent", (asked,)))
    async with using(db, run.id) as user:
        await user.sees("Your consent", "「無料の Wi-Fi」の検索")
        await user.press("escape")
        await user.no_longer_sees("Your consent")
        assert orders == []
        await user.press("a", "enter")
        await user.until(lambda: orders)

    assert orders == [Answer(("no",))]


async def test_the_plan_is_edited_and_a_reworded_section_loses_its_queries(db, orders):
    run = store_run(db, status="waiting_on_user", history=[], waiting=Waiting("plan"))
    plan = plan_of(ENGLISH)
    async with using(db, run.id) as user:
        await user.sees("Worst case", "Sub-questions")
        await user.press("d", "u", "j", "e", "!", "enter")
        await user.no_longer_sees("Heading")
        await user.press("a", *"Ice?", "enter")
        await user.sees("3  Ice?")
        await user.press("K", "K", "tab", "d", "a", *"Dated", "enter")
        await user.sees("•  Dated", "· Dated")
        await user.press("t")
        await user.sees("● deep", "Rounds   5")
        await user.press("enter")
        await user.until(lambda: orders)

    sections = (Section("s3", "", "Ice?"), plan.sections[0], Section("s2", "", plan.sections[1].question + "!"))
    edited = replace(plan, sections=sections, queries=plan.queries[:1], criteria=("Dated",), depth="deep")
    assert orders == [ApprovePlan(edited)]


async def test_a_sections_queries_are_edited(db, orders):
    run = store_run(db, status="waiting_on_user", history=[], waiting=Waiting("plan"))
    async with using(db, run.id) as user:
        await user.sees("Worst case", "Sub-questions")
        await user.press("e", "tab", "tab", "ctrl+j", *"ice", "enter")
        await user.sees("· ice")
        await user.press("enter")
        await user.until(lambda: orders)

    assert {(query.section, query.text) for query in set(orders[0].plan.queries) ^ set(plan_of(ENGLISH).queries)} == {
        ("s1", "ice")
    }


async def test_only_the_private_queries_that_are_ticked_get_a_yes(db, orders):
    asked = tuple(Question(f"Send “Zorvak [{word}]” to brave?", "no") for word in ("lease", "price", "owner"))
    run = store_run(db, status="waiting_on_user", history=[], waiting=Waiting("queries", asked, ("a", "b", "c")))
    async with using(db, run.id) as user:
        await user.sees("[ ] Send “Zorvak [lease]” to brave?")
        await user.press("down", "space")
        await user.sees("[x] Send “Zorvak [price]”")
        await user.press("enter")
        await user.until(lambda: orders)

    assert orders == [Answer(("no", "yes", "no"))]
