from typing import Any

import click

from store.records.orders import Resume
from tui.commands._options import cap_options, model_options
from tui.commands._runs import database, run_argument
from tui.commands._working import Mode, give_order, mode_options


@click.command("resume")
@run_argument
@model_options
@cap_options
@mode_options
def command(name: str, as_json: bool, plain: bool, detach: bool, **flags: Any) -> int:
    """Go on with a paused, failed or cancelled run. With --model or a higher cap, a finished one is written anew."""
    from engine.settings.options import load_options

    options = load_options(model=flags["model"], reader_model=flags["reader_model"]) if flags["model"] else None
    models = (options.model, options.reader_model) if options else ("", "")
    order = Resume(*models, flags["max_cost"], flags["max_tokens"])
    return give_order(database(), name, order, Mode(as_json, plain, detach))
