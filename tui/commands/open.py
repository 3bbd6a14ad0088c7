"""`footnote open`."""

from contextlib import closing

import click


@click.command("open")
@click.argument("run")
def command(run: str) -> None:
    """Open a run in the app. RUN is an id, a unique prefix of one, or `last`."""
    from engine.home import database_path
    from store.database import open_database
    from store.runs import find_run
    from tui.commands._app import open_app

    with closing(open_database(database_path())) as db:
        run_id = find_run(db, run).id
    open_app(run_id)
