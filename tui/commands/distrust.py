from typing import Any

import click

from store.runs import find_run
from tui.commands._after import list_or_revise, revise_option, revision_options
from tui.commands._runs import database, run_argument


@click.command("distrust")
@run_argument
@click.argument("number", metavar="N", type=int)
@click.option("--undo", is_flag=True, help="Trust the source again.")
@revise_option
@revision_options
def command(name: str, number: int, undo: bool, **flags: Any) -> int:
    """Distrust source N, and list the statements that lose their support or their [VERIFIED]. Exits 1 if any do."""
    from engine.api.reports import distrust, researched, statements_citing

    db = database()
    run = researched(db, find_run(db, name))
    affected = distrust(db, run, number, undo=undo)
    citing = [] if undo else statements_citing(db, run, number)
    return list_or_revise(db, run, affected, citing, flags)
