"""A statement of a real report, mended in each way from the lens."""

import asyncio

import scripted
from piloting import WIDE, using

from store.reports import load_report
from store.runs import find_run

FACT = "A Larkbase writer gives up after a busy timeout of 5000 milliseconds."
PARAPHRASE = "Larkbase serialises its writers."


async def mend(user, way):
    await user.sees("m mend")
    await user.press("m")
    await user.sees("Mend this statement")
    await user.click(way)


async def reword(user, text):
    await mend(user, "Edit it")
    await user.sees("Its citations stay.")
    await user.press("f7")
    await user.type(text)
    await user.press("enter")


async def test_a_statement_gets_another_passage_is_judged_again_and_is_kept_unchecked(db, web, model):
    run = find_run(db, (await asyncio.to_thread(web.research, "--depth", "quick")).json["id"])
    async with using(db, run.id, WIDE) as user:
        notes = load_report(db, run.id).check.tally.notes
        only_notes, one_more = (f"{notes + more} unconfirmed ({notes} notes)" for more in (0, 1))
        await user.sees("m mend", only_notes)
        await user.press("m")
        await user.sees("Strike it")
        assert "Keep it" not in user.screen
        await user.press("escape")

        model.replaced["judge"] = lambda asked: scripted.judge(asked, "unclear")
        await reword(user, PARAPHRASE)
        await user.sees("version 2", one_more)
        model.replaced.clear()
        await mend(user, "Judge it again")
        await user.sees("version 3", only_notes, "judged")

        model.replaced["judge"] = lambda asked: scripted.judge(asked, "unsupported")
        await reword(user, FACT)
        await user.sees("version 4", "✗ unsupported")
        model.replaced.clear()
        await mend(user, "Keep it as")
        await user.sees("Why it stays")
        await user.type("I timed it.")
        await user.press("enter")
        await user.sees("version 5", "kept unchecked")
        assert "I timed it." in load_report(db, run.id).markdown

        await mend(user, "Pick another passage")
        await user.sees("Pick a passage")
        await user.click(f"] {FACT[:40]}")
        await user.sees("version 6", "✓ supported", only_notes)
