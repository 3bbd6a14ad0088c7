from pathlib import Path

import click

from engine.errors import BadInput
from engine.report.formats import SUFFIXES, export
from store.dossiers import load_dossier
from store.reports import load_report
from store.runs import find_run
from tui.commands._output import say
from tui.commands._runs import database, run_argument


@click.command("export")
@run_argument
@click.option("--format", "kind", type=click.Choice(list(SUFFIXES)), default="markdown", show_default=True)
@click.option("--out", type=click.Path(path_type=Path), help="Where to write it.")
@click.option("--force", is_flag=True, help="Replace a file that is there.")
def command(name: str, kind: str, out: Path | None, force: bool) -> None:
    """Write a run's report or evidence to a file."""
    db = database()
    run = find_run(db, name)
    if (dossier := load_dossier(db, run)) is None:
        raise BadInput(f"Run {run.id} has no plan yet, so there is nothing to export.")
    path = out or Path(f"{dossier.plan.slug}{SUFFIXES[kind]}")
    export(kind, dossier, load_report(db, run.id), path, overwrite=force)
    say(str(path))
