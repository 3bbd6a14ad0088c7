from pathlib import Path

import click

from engine.api.status import check_json
from tui.commands._options import model_options
from tui.commands._output import json_option, print_json, say
from tui.commands._runs import check_lines, database


@click.command("check")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--run", "name", metavar="RUN", help="The run whose evidence to check against.")
@click.option(
    "--judge",
    type=click.Choice(["none", "model", "local"]),
    is_flag=False,
    flag_value="model",
    default="none",
    help="First have a judge decide the unclear statements again.",
)
@model_options
@json_option
def command(
    file: Path, name: str | None, judge: str, model: str | None, reader_model: str | None, as_json: bool
) -> int:
    """Run the three gates on a report or a bundle. Exits 1 if one fails."""
    from engine.api.checking import check_file

    check = check_file(database(), file, name, judge=judge, model=model, reader_model=reader_model)
    if as_json:
        print_json(check_json(check))
    else:
        say("\n".join(check_lines(check)))
    return int(check.red)
