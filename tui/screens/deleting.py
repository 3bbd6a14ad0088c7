"""Deleting a run, which asks first."""

from typing import TYPE_CHECKING

from engine.api.runs import delete
from store.records.run import Run
from store.runs import find_run
from tui.screens.dialogs import Confirm

if TYPE_CHECKING:
    from tui.app import Footnote


async def delete_run(app: "Footnote", run: Run) -> bool:
    text = f"{run.brief.question[:200]}\n\nIts evidence and the answers about it go for good. Saved report files stay."
    if sure := await app.push_screen_wait(Confirm("Delete this run?", text)):
        await app.in_thread(lambda db: delete(db, [find_run(db, run.id)]))
    return bool(sure)
