"""`footnote doctor`: test what a run would use."""

import click

from tui.commands._output import json_option, print_json, say


@click.command("doctor")
@click.option("--model", metavar="NAME", help="Test this model instead of the one in the settings.")
@click.option("--search", metavar="NAME", multiple=True, help="Test this provider instead. Repeatable.")
@json_option
def command(model: str | None, search: tuple[str, ...], as_json: bool) -> int:
    """Test the keys, models and search providers, with one small call each. Exits 1 if one fails."""
    import asyncio
    from contextlib import closing

    from engine.api.checkups import examine
    from engine.api.doctor import Diagnosis, survey
    from engine.settings.folders import database_path
    from engine.settings.options import load_options
    from store.database import open_database
    from store.errors import StoreError

    options = load_options(model=model, search=search)
    try:
        with closing(open_database(database_path())) as db:
            found = asyncio.run(examine(options, db))
    except StoreError as error:
        found = [*survey(options), Diagnosis("database", "fail", f"{error} Nothing above was tried.")]
    if as_json:
        print_json(found)
    else:
        width = max(len(diagnosis.subject) for diagnosis in found)
        for diagnosis in found:
            say(f"{diagnosis.status:4}  {diagnosis.subject:{width}}  {diagnosis.text}")
    return int(any(diagnosis.status == "fail" for diagnosis in found))
