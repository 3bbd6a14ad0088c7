"""Opening the app from a command."""

import gc
import os
import sys
from contextlib import closing

from engine.errors import BadInput
from tui.commands._output import say


def open_app(run_id: str | None = None) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput("The app needs a terminal. In a script, use `footnote research`, `runs` or `show`.")
    os.environ.setdefault("TEXTUAL_FPS", "240")  # A key waits for the next frame, and idle frames cost nothing.
    from engine.settings.folders import database_path
    from store.database import open_database
    from store.records.run import ACTIVE
    from store.runs import runs_with_status
    from tui.app import Footnote

    with closing(open_database(database_path())) as db:
        app = Footnote(db, run_id)
        gc.freeze()  # Or each full collection walks all the imported code, and drops a frame.
        gc.set_threshold(10_000)  # A frame makes thousands of objects that are gone by its end.
        app.run()
        if going := [run.id for status in ACTIVE for run in runs_with_status(db, status)]:
            say(still_going(going))
    if app.return_code:
        raise SystemExit(3)


def still_going(run_ids: list[str]) -> str:
    if len(run_ids) == 1:
        return f"One run goes on in the background. Watch it with `footnote open {run_ids[0]}`."
    return f"{len(run_ids)} runs go on in the background. `footnote runs` lists them."
