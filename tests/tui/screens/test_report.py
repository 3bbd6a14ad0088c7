import webbrowser

import pytest
from piloting import NARROW, WIDE, using
from stored_runs import ENGLISH, JAPANESE, store_run
from textual.content import Content

from engine.reading.addresses import quote_link
from tui.dialogs.choices import Choose


def highlighted(user):
    """The text on the highlighter's colour."""
    colour = user.app.theme_variables["mark-background"].lower()
    pieces = (piece for strip in user.strips for piece in strip if piece.style and piece.style.bgcolor)
    return "".join(piece.text for piece in pieces if piece.style.bgcolor.get_truecolor().hex == colour)


@pytest.mark.parametrize(("words", "size"), [(ENGLISH, WIDE), (JAPANESE, NARROW)])
async def test_each_statement_shows_its_quote_in_the_stored_page(db, words, size):
    async with using(db, store_run(db, words).id, size) as user:
        for fact in words.facts:
            await user.until(lambda fact=fact: highlighted(user) == fact)
            await user.press("down")

        await user.sees("? unclear", "It is a paraphrase.", "birch.example · secondary · 2025-11")


async def test_one_key_goes_to_the_next_doubt_and_a_source_leads_back_to_its_statements(db):
    async with using(db, store_run(db).id, WIDE) as user:
        await user.sees("1 of 3 · 1 not green", "alder.example")
        await user.press("n")
        await user.sees("3 of 3", "? unclear")

        await user.click("The Alder ferry sails")
        await user.sees("1 of 3")
        await user.press("enter")
        await user.sees("What rests on [1]", "2 statements in the report", "✓ supported")
        await user.press("down", "enter")
        await user.sees("2 of 3")


async def test_a_quote_is_copied_and_opened_with_a_link_to_its_place(db, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda link: opened.append(link) or True)
    link = quote_link("https://alder.example/handbook", ENGLISH.facts[0])
    async with using(db, store_run(db).id) as user:
        await user.sees("alder.example")
        await user.press("Y", "o")
        await user.until(lambda: opened)

        assert (opened, user.app.clipboard) == ([link], f"“{ENGLISH.facts[0]}”\n{link}")


async def test_the_last_of_many_choices_can_be_seen_on_a_small_screen(db):
    async with using(db) as user:
        choices = [Content(f"Passage {n}") for n in range(40)]
        await user.app.push_screen(Choose("Pick", choices, ENGLISH.filler * 9))
        await user.sees("Passage 0", "…")
        await user.press("end")
        await user.sees("Passage 39")


async def test_a_long_page_is_read_on_beyond_the_part_first_laid_out(db):
    async with using(db, store_run(db, ENGLISH).id) as user:
        await user.sees("alder.example")
        page = user.app.screen.lens.page
        page.text += "\n\nMore." * 2_000 + "\n\nThe last line."
        page.scroll_to_quote()
        await user.press("tab", "end")
        await user.sees("The last line.")

        await user.press("home")
        await user.sees("# Alder ferry handbook")
        laid_out_to = page.spans[-1][1]
        page.jump_to(len(page.spans))
        await user.until(lambda: page.spans[-1][1] > laid_out_to)
