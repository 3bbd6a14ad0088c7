import click

from store.collections import run_or_collection
from store.records.run import Run
from tui.commands._app import open_app
from tui.commands._runs import database, run_argument


@click.command("open")
@run_argument
def command(name: str) -> None:
    """Open a run in the app. RUN is an id, a unique prefix of one, `last`, or a collection's name."""
    found = run_or_collection(database(), name)
    open_app(found.id if isinstance(found, Run) else found.name)
