import click

from store.runs import find_run
from tui.commands._app import open_app
from tui.commands._runs import database, run_argument


@click.command("open")
@run_argument
def command(name: str) -> None:
    """Open a run in the app. RUN is an id, a unique prefix of one, or `last`."""
    open_app(find_run(database(), name).id)
