import click

from store.records.orders import Cancel
from tui.commands._output import json_option
from tui.commands._runs import database, run_argument
from tui.commands._working import Mode, halt_run


@click.command("cancel")
@run_argument
@json_option
def command(name: str, as_json: bool) -> None:
    """End a run, and keep the evidence that it has gathered."""
    halt_run(database(), name, Cancel(), Mode(as_json))
