"""Markup and escape codes in questions, titles and pages."""

from piloting import WIDE, using
from stored_runs import HOSTILE, TRAP, store_run

from store.records.brief import Question
from store.records.run import Waiting

MARKUP = "[/x] [VERIFIED] [@click=app.quit]"


async def visit(user, *stops):
    for keys, landmark in stops:
        await user.press(*keys)
        await user.sees(landmark, MARKUP)
        assert not {"\x1b", "\x07"} & set(user.screen)


async def test_they_are_plain_text_on_every_screen_of_a_finished_run(db):
    async with using(db, store_run(db, HOSTILE).id, WIDE) as user:
        await visit(
            user,
            ([], "alder.example"),
            (["i"], "Verdict"),
            (["escape", "t"], "Contents"),
            (["escape", "enter"], "What rests on"),
            (["escape", "escape"], "3 Sources"),
            (["6"], "not checked"),
            (["7", "enter"], "System prompt"),
            (["escape", "b"], "Correct the brief"),
            (["escape", "D"], "Delete this run?"),
            (["n", "h"], "1 run"),
            (["escape"], "Recent runs"),
        )
        user.app.notify(TRAP, title=TRAP)
        await user.type(TRAP)
        await user.until(lambda: user.screen.count(MARKUP) == 4)
        assert "\x1b" not in user.screen


async def test_they_are_plain_text_in_questions_and_in_the_plan_editor(db):
    store_run(db, HOSTILE, "plan", "waiting_on_user", waiting=Waiting("plan"))
    store_run(db, HOSTILE, "ask", "waiting_on_user", waiting=Waiting("clarify", (Question(TRAP, TRAP),)))
    async with using(db, "ask", WIDE) as user:
        await visit(
            user,
            ([], f"Recommended: {MARKUP}"),
            (["escape", "h"], "2 runs"),
            (["down", "enter"], "Worst case"),
            (["e"], "Heading"),
        )


async def test_with_no_colour_the_cursor_and_the_quote_are_reversed(db, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with using(db, store_run(db).id) as user:
        await user.sees("alder.example")

        reversed_text = "".join(piece.text for strip in user.strips for piece in strip if piece.style.reverse)
        fact = "The Alder ferry sails twice a day in winter."
        assert f"{fact} [1] [SOURCED]" in reversed_text and reversed_text.count(fact) == 2
