import click

from store.collections import run_or_collection
from store.records.events import FolderIndexed
from tui.commands._options import allow_net_option, source_option
from tui.commands._output import json_option, note, print_json, say
from tui.commands._runs import database
from tui.summary import progress_line


@click.command("find")
@click.argument("question")
@source_option
@click.option("--run", "name", metavar="RUN", help="Search the sources of this run or collection.")
@click.option("--limit", type=click.IntRange(1, 200), default=10, show_default=True, help="The most passages.")
@allow_net_option
@json_option
def command(
    question: str, sources: tuple[str, ...], name: str | None, limit: int, allow_net: tuple[str, ...], as_json: bool
) -> int:
    """Print the passages that best match QUESTION: in --source, in a run or a collection, or in all that is stored."""
    from engine.api.finding import find
    from engine.settings.options import load_options

    db, options = database(), load_options(model="none", allow_net=allow_net)
    run = run_or_collection(db, name) if name and name != "all" else None
    found = find(db, question, options, sources=sources, run=run, limit=limit, tell=note, progress=show_progress)
    for each in found:
        if as_json:
            print_json(each)
        else:
            place = " › ".join(filter(None, (each.title, each.heading, f"page {each.page}" if each.page else "")))
            say(f"{each.score:.2f}  {place}\n      {each.url}\n{each.text}\n")
    if not found:
        note("No stored passage comes near that.")
    return int(not found)


def show_progress(folder: str, done: int, total: int) -> None:
    if done < total:
        note(progress_line(FolderIndexed(folder, done, total)))
