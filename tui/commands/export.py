from pathlib import Path

import click

from engine.api.exporting import FORMATS, export_run, format_named
from engine.errors import BadInput
from engine.settings.folders import expanded
from store.collections import load_grid, run_or_collection
from store.records.collection import Collection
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
    """Write a run's report or evidence to a file. If RUN is a collection, write its grid."""
    db, out = database(), out and expanded(out)
    run = run_or_collection(db, name)
    if isinstance(run, Collection) or run.kind == "grid":
        from engine.api import grids

        grid = load_grid(db, run.name if isinstance(run, Collection) else run.collection)
        kind, path = grids.export_path(grid.name, kind, out, overwrite=force)
        path = grids.export_grid(grid, kind, path, overwrite=force).resolve()
        print_json({"collection": grid.name, "format": kind, "path": str(path)}) if as_json else say(str(path))
        return
    kind = kind or (format_of(out) if out else "markdown")
    path, warnings = export_run(db, run, kind, out, overwrite=force)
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
