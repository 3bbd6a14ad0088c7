from typing import Any

import click

from store.records.orders import Resume
from store.records.run import FINISHED
from store.runs import find_run
from tui.commands._after import resume_rework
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
    db = database()
    run = find_run(db, name)
    if name == "last" and run.parent and run.status in FINISHED and (about := find_run(db, run.parent)).rework:
        run = about  # As for `revise last`, an answer stands for the run that it is about.
    if run.rework and not detach:
        return resume_rework(db, run, order, as_json)
    return give_order(db, run.id, order, Mode(as_json, plain, detach))
