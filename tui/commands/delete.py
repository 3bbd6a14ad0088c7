import click

from engine.api.status import run_json
from store.runs import find_run
from tui.commands._output import json_option, print_json, say
from tui.commands._runs import database, run_argument


@click.command("delete")
@run_argument
@json_option
def command(name: str, as_json: bool) -> None:
    """Delete a run, with its answers and every text that only it uses. Its report file stays."""
    from engine.api.runs import delete

    db = database()
    run = find_run(db, name)
    last_seen = run_json(db, run)
    answers = len(delete(db, [run]).runs) - 1
    if as_json:
        print_json(last_seen)
    else:
        say(f"Deleted run {run.id}" + (f", and the answers about it ({answers})." if answers else "."))
