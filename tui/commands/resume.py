import click

from store.records.orders import Resume
from tui.commands._options import model_options
from tui.commands._runs import database, run_argument
from tui.commands._working import Mode, give_order, mode_options


@click.command("resume")
@run_argument
@model_options
@mode_options
def command(name: str, model: str | None, reader_model: str | None, as_json: bool, plain: bool, detach: bool) -> int:
    """Go on with a paused, failed or cancelled run. With --model, a finished one is written anew."""
    from engine.settings import load_options

    options = load_options(model=model, reader_model=reader_model) if model else None
    order = Resume(options.model, options.reader_model) if options else Resume()
    return give_order(database(), name, order, Mode(as_json, plain, detach))
