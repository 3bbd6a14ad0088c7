"""Collections and grids in the app, with real workers."""

import asyncio
from pathlib import Path

import contracts
import pytest
from contracts import NOTICE, REPAIRS
from piloting import WIDE, using
from shell import footnote
from textual.content import Content
from threaded_workers import threaded_workers
from web import QUESTION

from store.collections import documents_in, list_collections, page_of
from store.records.evidence import Quote
from store.reports import load_report
from tui.screens.page import PageScreen


@pytest.fixture(autouse=True)
def leases(tmp_path):
    with threaded_workers():
        yield contracts.write_leases(tmp_path / "leases")


async def test_a_collection_is_made_asked_and_removed_and_its_conversation_is_kept(db, leases):
    (leases / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    async with using(db) as user:
        await user.press("f5", "n")
        await user.sees("New collection")
        await user.press(*"contracts", "tab", *"lea", "tab", "enter")
        await user.sees("3 documents", "Not read in full", "birch-quay.md")
        (leases / "dogwood.md").write_text(contracts.LATER, encoding="utf-8")
        await user.press("enter")
        await user.type("How big is the deposit?")
        await user.press("enter")
        await user.sees("4,200 euros", "] dogwood.md")
        await user.press("enter")
        await user.sees("Lens", "✓ supported", "Dogwood Market")
        await user.press("ctrl+r")
        await user.sees("ask contracts: How big")
        await user.press("enter")
        await user.sees("Ask: contracts", "4,200 euros")
        await user.press("f5")
        await user.sees("4 documents")
        await user.press("d")
        await user.sees("Remove contracts?")
        await user.press("y")
        await user.sees("Press n")

    assert list_collections(db) == []


async def test_a_grid_is_built_after_its_estimate_then_sorted_read_and_exported(db, leases, model, monkeypatch):
    contracts.teach(monkeypatch)
    monkeypatch.setattr("tui.commands.collection.print_contents", lambda *_, **__: None)  # The app reads it.
    footnote("collection", "add", "contracts", leases)
    async with using(db, "contracts", WIDE) as user:
        await user.sees("Ask: contracts")
        await user.press("f2")
        await user.sees("Press a to add a column", "cedar-yard.md")
        await user.press("a")
        await user.sees("Add a column")
        await user.type(f"{REPAIRS}\n{NOTICE}")
        await user.press("enter")
        await user.sees("6 cells to work out with", "at most")
        assert model.asked == []
        await user.press("enter")
        await user.sees("6 supported")
        await user.press("s")
        await user.until(lambda: "birch" in user.screen.splitlines()[3])
        assert user.row("birch-quay.md") == "birch-quay.md ✓ The tenant ✓ 30 days"
        await user.press("enter")
        await user.sees("/ find", "▌The tenant may terminate this lease on 30 days")
        await user.press("escape", "E")
        await user.sees("Export the grid")
        await user.press("right", "enter")
        await user.sees("Saved as")

    assert [row.split(",")[0] for row in Path("contracts-grid.csv").read_text("utf-8").splitlines()[1:]] == [
        "birch-quay.md", "alder-street.md", "cedar-yard.md",
    ]  # fmt: skip


async def test_the_lens_shows_how_a_page_sets_a_quote_apart_and_a_passage_goes_into_a_chosen_report(db, web):
    run = (await asyncio.to_thread(footnote, "research", QUESTION, "--json", "--depth", "quick", *web.flags)).json["id"]
    text = "# Locks\n\n## Common beliefs\n\nMyth: A Larkbase writer never waits for a lock.\n"
    Path("beliefs.md").write_text(text, encoding="utf-8")
    await asyncio.to_thread(footnote, "collection", "add", "notes", "beliefs.md")
    (document,) = documents_in(db, "notes")
    start = page_of(db, document).text.index("Myth")
    async with using(db, size=WIDE) as user:
        user.app.push_screen(PageScreen(document, Content("?"), [Quote(document.page_id, start, start + 47, "")]))
        await user.sees("Locks › Common beliefs", "set apart as “Myth")
        await user.press("a")
        await user.sees("select more")
        await user.press("enter")
        await user.sees("Add it to which report?")
        await user.press("enter")
        await user.sees("Added, and saved")

    assert "Myth: A Larkbase writer never waits" in load_report(db, run).markdown
