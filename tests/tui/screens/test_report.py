import webbrowser
from types import SimpleNamespace

import pytest
from msgspec.structs import replace
from piloting import NARROW, WIDE, using
from stored_runs import ENGLISH, JAPANESE, report_of, sources_of, store_run
from textual.color import Color
from textual.content import Content

from engine.reading.addresses import quote_link
from store.reports import save_report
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
        await user.sees("1 of 3 · 1 unconfirmed", "alder.example")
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


def current_match(user):
    colour = user.app.theme_variables["accent"].lower()
    pieces = (piece for strip in user.strips for piece in strip)
    return "".join(one.text for one in pieces if one.style and one.style.bgcolor.get_truecolor().hex == colour)


async def test_text_is_found_in_the_report_and_the_cursor_stays_at_the_match(db):
    async with using(db, store_run(db).id) as user:
        await user.sees("alder.example")
        await user.press("/", *"FERRY s")
        await user.sees("1 of 2")
        await user.press("enter")
        await user.sees("2 of 2")
        await user.until(lambda: current_match(user) == "ferry s")
        await user.press(*"(x")
        await user.sees("not found")
        await user.press("escape")
        await user.sees("3 of 3", "birch.example")


async def test_text_is_found_far_down_a_stored_page(db):
    async with using(db, store_run(db, JAPANESE).id) as user:
        await user.sees("alder.example")
        await user.press("tab", "/", *"1,200円")
        await user.sees("1 of 1")
        await user.until(lambda: current_match(user) == "1,200円")
        await user.press("escape", "shift+tab", "enter")
        await user.sees("What rests on [1]")
        await user.press("/", *"売店")
        await user.sees("31 of 60")


async def test_a_pdf_opens_at_the_page_that_the_lens_shows(db, tmp_path, monkeypatch):
    def as_pdf(words):
        sources = sources_of(words)
        text = sources[1].page.text.replace("\n\n", "\n\f")
        page = replace(sources[1].page, url=(tmp_path / "a b.pdf").as_uri(), text=text, paged=True)
        return sources | {1: replace(sources[1], page=page)}

    opened, link = [], (tmp_path / "a b.pdf").as_uri()
    browser = SimpleNamespace(open=lambda link: opened.append(link) or True)
    monkeypatch.setattr("stored_runs.sources_of", as_pdf)
    monkeypatch.setenv("BROWSER", "mine")
    monkeypatch.setattr(webbrowser, "get", {"mine": browser}.get)
    async with using(db, store_run(db).id) as user:
        await user.sees("p. 32")
        await user.press("o")
        await user.until(lambda: opened)
        await user.press("tab", "/", *"12 euros", "escape", "o")
        await user.until(lambda: len(opened) == 2)

        monkeypatch.setattr(webbrowser, "get", lambda name: SimpleNamespace(open=lambda link: False))
        monkeypatch.setattr(webbrowser, "open", lambda link: True)
        await user.press("o")
        await user.sees("Go to page 63.")

    assert opened == [f"{link}#page=32", f"{link}#page=63"]


async def test_on_a_small_screen_the_report_has_most_of_the_room_and_a_toast_leaves_the_quote(db):
    async with using(db, store_run(db).id) as user:
        await user.sees("alder.example")
        for _ in range(3):
            user.app.notify(ENGLISH.filler, title="News")
        await user.sees("News")

        assert (user.app.screen.view.height, highlighted(user)) == (13, ENGLISH.facts[0])
        assert "News" not in "".join(strip.text for strip in user.strips[16:])


async def test_a_report_with_an_unchecked_statement_is_never_all_green(db):
    run, report = store_run(db), report_of(ENGLISH)
    *others, last = report.check.statements
    check = replace(report.check, statements=(*others, replace(last, verdict="supported", unchecked=True)))
    save_report(db, run.id, replace(report, version=2, check=check))
    async with using(db, run.id) as user:
        await user.sees("1 of 3 · 1 unconfirmed")
        await user.press("n")
        await user.sees("3 of 3", "? unchecked", "kept unchecked")


@pytest.mark.parametrize("theme", ["footnote-dark", "footnote-light"])
async def test_sourced_is_fainter_than_the_prose_and_other_labels_stand_out(db, theme):
    def look(text):
        style = next(piece.style for strip in user.strips for piece in strip if text in piece.text)
        ink, paper = (Color.from_rich_color(colour).brightness for colour in (style.color, style.bgcolor))
        return abs(ink - paper), bool(style.bold)

    async with using(db, store_run(db).id, WIDE) as user:
        user.app.theme = theme
        await user.sees("alder.example", "[UNCHECKED]")
        (prose, _), (sourced, sourced_is_bold) = look("An Alder ticket"), look("[SOURCED]")

        assert sourced < prose / 3 and not sourced_is_bold
        assert look("[UNCHECKED]")[0] > sourced and look("[UNCHECKED]")[1]
