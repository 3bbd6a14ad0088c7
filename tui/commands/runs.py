from datetime import datetime

import click

from engine.api.status import run_json
from store.runs import list_runs
from tui.commands._output import json_option, note, print_json, say
from tui.commands._runs import database


@click.command("runs")
@click.argument("words", nargs=-1)
@click.option("--limit", type=click.IntRange(1, 10**9), default=100, show_default=True, help="The most runs to list.")
@json_option
def command(words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List past runs, newest first, or those with WORDS in their question, report or sources."""
    db = database()
    runs = list_runs(db, " ".join(words), limit)
    if as_json:
        print_json([run_json(db, run) for run in runs])
        return
    if not runs:
        note("No run has those words." if words else "There are no runs yet. Try `footnote demo`.")
    for run in runs:
        created = datetime.fromisoformat(run.created).astimezone()
        say(f"{run.id}  {created:%Y-%m-%d %H:%M}  {run.status:<15}  {' '.join(run.brief.question.split())[:100]}")
