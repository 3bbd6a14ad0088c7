from pathlib import Path

import click

from engine.api.exporting import FORMATS, export_run, format_named
from engine.errors import BadInput
from engine.settings.folders import expanded
from store.runs import find_run
from tui.commands._output import json_option, note, print_json, say
from tui.commands._runs import database, run_argument


@click.command("export")
@run_argument
@click.option(
    "--format", "kind", type=click.Choice(list(FORMATS)), help="By default as --out is named; with neither, markdown."
)
@click.option("--out", type=click.Path(path_type=Path), help="Where to write it.")
@click.option("--force", is_flag=True, help="Replace a file that is there.")
@json_option
def command(name: str, kind: str | None, out: Path | None, force: bool, as_json: bool) -> None:
    """Write a run's report or evidence to a file."""
    kind = kind or (format_of(out) if out else "markdown")
    db = database()
    run = find_run(db, name)
    path, warnings = export_run(db, run, kind, out and expanded(out), overwrite=force)
    for warning in warnings:
        note(f"warning: {warning}")
    if as_json:
        print_json({"id": run.id, "format": kind, "path": str(path.resolve()), "warnings": warnings})
    else:
        say(str(path))


def format_of(path: Path) -> str:
    if kind := format_named(path):
        return kind
    raise BadInput(f"The name {path.name} does not say which format is meant. Add --format: {', '.join(FORMATS)}.")
