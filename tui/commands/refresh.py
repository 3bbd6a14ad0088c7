from typing import Any

import click

from store.runs import find_run
from tui.commands._after import list_or_revise, options_for, revise_option, revision_options, run_rework
from tui.commands._output import note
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
    found = run_rework(run, refresh(db, run, options_for(run, flags)))
    for source in found.sources:
        note(f"[{source.number}] {source.state}: {source.url}" + (f" ({source.reason})" if source.reason else ""))
    changed = [statement for statement in found.statements if statement.verdict != "unreachable"]
    return list_or_revise(db, run, found.statements, changed, flags, sources=found.sources)
