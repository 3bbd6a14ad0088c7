"""The dialogs that mend one statement of a report."""

import asyncio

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
from tui.base import BaseApp
from tui.dialogs.choices import CHOICE_WIDTH, Choose
from tui.dialogs.form import Field, FieldError, Form, Values
from tui.dialogs.progress import ProgressDialog
from tui.formatting import ACCENT, MUTED, line
from tui.threads import in_cancellable_thread
from tui.widgets.wrap import wrap

WAYS = {
    "Edit it": "it is checked again against its sources",
    "Strike it": "it leaves the report",
    "Pick another passage": "it is checked against that quote",
    "Judge it again": "the judge sees it with its quotes",
    "Keep it as [UNCHECKED]": "with a note that says why",
}


async def mend_statement(app: BaseApp, run: Run, dossier: Dossier, statement: Statement) -> Report | None:
    """Asks how to mend the statement, and gives the new version, or None if the user cancelled."""

    async def apply(change: Mending) -> Report | None:
        return await in_cancellable_thread(app.db_path, lambda db: mend(db, run, statement, change))

    async def apply_with_progress(title: str, change: Mending) -> Report | None:
        with ProgressDialog(title) as progress:
            return await progress.run(lambda db: mend(db, run, statement, change))

    async def reword(values: Values) -> Report | None:
        if not values["text"]:
            raise FieldError("text", "Write the statement, or press Esc and strike it.")
        return await apply(Reword(values["text"]))

    async def keep(values: Values) -> Report | None:
        return await apply(KeepUnchecked(values["note"]))

    offered = list(WAYS.items())[: -1 if statement.verdict in GREEN else None]
    ways = [Content.assemble(f"{way:<24}", (effect, MUTED)) for way, effect in offered]
    match await app.push_screen_wait(Choose("Mend this statement", ways, statement.text)):
        case 0:
            field = Field("text", "", statement.text, "Its citations stay.", "text")
            quotes = " ".join(f"“{quote.text}”" for quote in statement.quotes)
            return await app.push_screen_wait(Form("Edit the statement", [field], reword, about=quotes))
        case 1:
            return await apply_with_progress("Striking it", Strike())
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
                return await apply_with_progress("Checking it", UsePassage(passages[choice]))
        case 3:
            return await apply_with_progress("Asking the judge", JudgeAgain())
        case 4:
            field = Field("note", "", hint="Why it stays, for whoever reads the report.", kind="text")
            return await app.push_screen_wait(Form("Keep it as [UNCHECKED]", [field], keep, about=statement.text))
    return None
