import click

from store.records.orders import Continue
from tui.commands._runs import database, run_argument
from tui.commands._working import Mode, give_order, mode_options


@click.command("continue")
@run_argument
@click.argument("text")
@mode_options
def command(name: str, text: str, as_json: bool, plain: bool, detach: bool) -> int:
    """Research a further question on top of a finished run, and save a new version of its report."""
    return give_order(database(), name, Continue(text), Mode(as_json, plain, detach))
