import click

from store.records.orders import Answer
from tui.commands._runs import database, run_argument
from tui.commands._working import Mode, give_order, mode_options


@click.command("answer")
@run_argument
@click.argument("texts", metavar="[TEXT]...", nargs=-1)
@mode_options
def command(name: str, texts: tuple[str, ...], as_json: bool, plain: bool, detach: bool) -> int:
    """Answer a waiting run's questions, one TEXT each. The rest take the recommended answer."""
    return give_order(database(), name, Answer(texts), Mode(as_json, plain, detach))
