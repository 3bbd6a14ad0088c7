from typing import Any

import click

from store.runs import find_run
from tui.commands._after import options_for, print_refresh, revise_option, revision_options, run_rework
from tui.commands._runs import database, run_argument


@click.command("refresh")
@run_argument
@revise_option
@revision_options
def command(name: str, **flags: Any) -> int:
    """Read the cited sources again, and list the statements whose quotes have changed or gone. Exits 1 if any have."""
    from engine.api.reports import refresh, researched

    db = database()
    run = researched(db, find_run(db, name))
    return print_refresh(db, run, run_rework(run, refresh(db, run, options_for(run, flags))), flags)
