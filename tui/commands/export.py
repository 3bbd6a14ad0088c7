from pathlib import Path

import click

from engine.errors import BadInput
from engine.home import expanded
from engine.report.formats import SUFFIXES, default_name, export
from store.dossiers import load_dossier
from store.reports import load_report
from store.runs import find_run
from tui.commands._output import note, say
from tui.commands._runs import database, run_argument


@click.command("export")
@run_argument
@click.option(
    "--format", "kind", type=click.Choice(list(SUFFIXES)), help="By default as --out is named, or else markdown."
)
@click.option("--out", type=click.Path(path_type=Path), help="Where to write it.")
@click.option("--force", is_flag=True, help="Replace a file that is there.")
def command(name: str, kind: str | None, out: Path | None, force: bool) -> None:
    """Write a run's report or evidence to a file."""
    db = database()
    run = find_run(db, name)
    if (dossier := load_dossier(db, run)) is None:
        raise BadInput(f"Run {run.id} has no plan yet, so there is nothing to export.")
    kind = kind or kind_named(out.name.lower() if out else "")
    path = expanded(out) if out else Path(default_name(kind, dossier))
    if kind == "vault" and (path / ".obsidian").is_dir():
        path /= default_name(kind, dossier)
    for warning in export(kind, dossier, load_report(db, run.id), path, overwrite=force):
        note(f"warning: {warning}")
    say(str(path))


def kind_named(file_name: str) -> str:
    fitting = (kind for kind, suffix in SUFFIXES.items() if suffix and file_name.endswith(suffix))
    return max(fitting, key=lambda kind: len(SUFFIXES[kind]), default="markdown")
