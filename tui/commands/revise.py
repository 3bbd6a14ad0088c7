from datetime import date
from typing import Any

import click

from store.records.rework import Revise
from store.runs import find_run
from tui.commands._after import revise_and_print, revision_options
from tui.commands._options import day, source_option
from tui.commands._runs import database, run_argument


@click.command("revise")
@run_argument
@click.argument("text")
@source_option
@click.option("--before", metavar="DATE", callback=day, help="Move the cut-off to this day.")
@revision_options
def command(name: str, text: str, sources: tuple[str, ...], before: date | None, **flags: Any) -> int:
    """Revise part of a report, as in "update the pricing section" or "check [4]", and save it as NAME-rev.md."""
    from engine.api.reports import researched

    db = database()
    return revise_and_print(db, researched(db, find_run(db, name)), Revise(text, (), sources, before), flags, {})
