import click

from store.records.orders import Pause
from tui.commands._output import json_option
from tui.commands._runs import database, run_argument
from tui.commands._working import Mode, halt_run


@click.command("pause")
@run_argument
@json_option
def command(name: str, as_json: bool) -> None:
    """Pause a run. Its work is saved."""
    halt_run(database(), name, Pause(), Mode(as_json))
