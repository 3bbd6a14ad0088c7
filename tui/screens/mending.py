"""Mending one statement of a report."""

import asyncio
from typing import TYPE_CHECKING

from textual.content import Content

from engine.api.reports import (
    JudgeAgain,
    KeepUnchecked,
    Mending,
    Reword,
    Strike,
    UsePassage,
    mend,
    other_passages,
)
from store.records.dossier import Dossier
from store.records.report import GREEN, Report, Statement
from store.records.run import Run
from tui.screens.dialogs import Choose
from tui.screens.form import Field, FieldError, Form, Values
from tui.screens.working import wait_for
from tui.threads import in_own_loop
from tui.widgets.wrap import wrap
from tui.words import ACCENT, MUTED, line

if TYPE_CHECKING:
    from tui.app import Footnote

CHOICE_WIDTH = 70
WAYS = {
    "Edit it": "it is checked again against its sources",
    "Strike it": "it leaves the report",
    "Pick another passage": "it is checked against that quote",
    "Judge it again": "the judge sees it with its quotes",
    "Keep it as [UNCHECKED]": "with a note that says why",
}


async def mend_statement(app: "Footnote", run: Run, dossier: Dossier, statement: Statement) -> Report | None:
    """Asks how, and gives the new version; None if the user thought better of it."""

    async def apply(change: Mending) -> Report:
        return await in_own_loop(app.db_path, lambda db: mend(db, run, statement, change))

    async def apply_in_view(title: str, change: Mending) -> Report | None:
        return await wait_for(app, title, lambda db: mend(db, run, statement, change))

    async def reword(values: Values) -> Report:
        if not values["text"]:
            raise FieldError("text", "Write the statement, or press Esc and strike it.")
        return await apply(Reword(values["text"]))

    async def keep(values: Values) -> Report:
        return await apply(KeepUnchecked(values["note"]))

    offered = list(WAYS.items())[: -1 if statement.verdict in GREEN else None]
    ways = [Content.assemble(f"{way:<24}", (effect, MUTED)) for way, effect in offered]
    match await app.push_screen_wait(Choose("Mend this statement", ways, statement.text)):
        case 0:
            field = Field("text", "", statement.text, "Its citations stay.", "text")
            quotes = " ".join(f"“{quote.text}”" for quote in statement.quotes)
            return await app.push_screen_wait(Form("Edit the statement", [field], reword, about=quotes))
        case 1:
            return await apply_in_view("Striking it", Strike())
        case 2:
            found = await asyncio.to_thread(other_passages, dossier, statement)
            passages = list({(quote.source, quote.text): quote for quote in found}.values())
            choices = [
                Content("\n").join(wrap(line(quote.text), CHOICE_WIDTH, Content.styled(f"[{quote.source}] ", ACCENT)))
                for quote in passages
            ]
            if not passages:
                app.notify("No other passage in this run's sources comes close.")
            elif (choice := await app.push_screen_wait(Choose("Pick a passage", choices, statement.text))) is not None:
                return await apply_in_view("Checking it", UsePassage(passages[choice]))
        case 3:
            return await apply_in_view("Asking the judge", JudgeAgain())
        case 4:
            field = Field("note", "", hint="Why it stays, for whoever reads the report.", kind="text")
            return await app.push_screen_wait(Form("Keep it as [UNCHECKED]", [field], keep, about=statement.text))
    return None
