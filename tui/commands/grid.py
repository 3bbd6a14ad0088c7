from pathlib import Path
from typing import Any

import click

from engine.errors import BadInput
from engine.settings.folders import expanded
from store.collections import find_collection, load_grid
from tui.commands._options import cap_options, judge_option, model_options, request_from
from tui.commands._output import INTERRUPTED, json_option, note, print_json, say
from tui.commands._runs import database
from tui.commands._working import Mode, follow_run, work_here
from tui.commands.find import show_progress
from tui.grid_text import estimate_text, grid_lines


@click.command("grid")
@click.argument("name")
@click.option("--column", "add", metavar="TEXT", multiple=True, help="Add a column: a heading or a question.")
@click.option("--drop", metavar="COLUMN", multiple=True, help="Remove a column with its cells.")
@click.option("--sort", metavar="COLUMN", default="", help="Order the rows by this column.")
@click.option("--estimate", is_flag=True, help="Keep the columns, say what filling them would take, and stop.")
@click.option("--out", type=click.Path(path_type=Path), help="Export to this .xlsx, .csv or .md file.")
@click.option("--force", is_flag=True, help="Replace a file that is there.")
@model_options
@judge_option
@cap_options
@click.option("--detach", is_flag=True, help="Work in the background, and return at once.")
@json_option
def command(name: str, out: Path | None, force: bool, as_json: bool, detach: bool, **flags: Any) -> int:
    """Fill and print a collection's evidence grid. Only new or changed cells are worked out."""
    import asyncio

    from engine.api import collections, grids
    from engine.api.status import run_json

    db, mode, out = database(), Mode(as_json, plain=True, detach=detach), out and expanded(out)
    collection, options = find_collection(db, name), request_from("", flags)[1]
    name, caps = collection.name, {cap: flags[cap] for cap in ("max_cost", "max_tokens")}
    if out and (detach or flags["estimate"]):
        raise BadInput(f"--out needs the filled grid. Export it afterwards, with `footnote export NAME --out {out}`.")
    if out:
        grids.export_path(name, None, out, overwrite=force)
    grids.refuse_if_filling(db, name)
    grids.change_columns(db, name, options, flags["add"], flags["drop"])
    if not grids.in_order(load_grid(db, name), flags["sort"]).columns and not flags["drop"]:
        raise BadInput('The grid has no columns yet. Add one, as in --column "Notice period".')
    contents = asyncio.run(collections.read(db, collection, options, show_progress))
    for skip in contents.unread:
        note(f"Not read in full: {skip.title}: {skip.reason}")
    due, code = grids.estimate(load_grid(db, name), options, **caps), 0
    if flags["estimate"]:
        print_json(due) if as_json else say(estimate_text(due, options))
        return 0
    if due.cells:
        note(estimate_text(due, options))
        run = grids.start_grid(db, name, options, **caps)
        if detach:
            return follow_run(db, run, mode)
        if (code := work_here(db, run, mode, lambda run: None)) == INTERRUPTED:
            return code
    grid, job = grids.in_order(load_grid(db, name), flags["sort"]), grids.last_job(db, name)
    path = grids.export_grid(grid, None, out, overwrite=force).resolve() if out and not code else None
    if as_json:
        more = {"run": run_json(db, job) if job and due.cells else None, "path": path and str(path)}
        print_json(grids.grid_json(grid) | more | {"unread": contents.unread})
    else:
        say(str(path) if path else "\n".join(grid_lines(grid)))
    return code or int(any(cell.verdict == "unsupported" for cell in grid.shown))
