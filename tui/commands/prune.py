import re

import click

from store.records.options import MEGABYTE
from tui.commands._output import json_option, print_json, say
from tui.commands._runs import database


def days(context: click.Context, parameter: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"(\d{1,5}) ?(?:d|days?)?", text.strip().lower())):
        raise click.BadParameter(f"'{text}' is no number of days. Write it as 90.")
    return int(match[1])


@click.command("prune")
@click.option("--older-than", metavar="DAYS", callback=days, help="Also delete the ended runs idle for this long.")
@click.option("--dry-run", is_flag=True, help="List those runs, and delete nothing.")
@json_option
def command(older_than: int | None, dry_run: bool, as_json: bool) -> None:
    """Remove the stored pages and folder indexes that no run uses, and give their space back."""
    from engine.api.runs import Deleted, delete, idle_runs

    db = database()
    runs = [] if older_than is None else idle_runs(db, older_than)
    deleted = Deleted([run.id for run in runs], 0, 0) if dry_run else delete(db, runs)
    if as_json:
        print_json(deleted)
        return
    for run in runs:
        say(f"{run.id}  {run.created[:10]}  {' '.join(run.brief.question.split())[:100]}")
    if dry_run:
        say(f"Runs that would be deleted: {len(runs)}.")
    else:
        say(f"Deleted runs: {len(runs)}. Pages removed: {deleted.pages:,}. Freed: {deleted.bytes / MEGABYTE:,.1f} MB.")
