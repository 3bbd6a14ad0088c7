import click

from tui.commands._output import json_option, note, print_json, say
from tui.commands._runs import database


@click.command("embed")
@click.argument("sources", metavar="PATH...", nargs=-1, required=True)
@click.option("--language", default="en", show_default=True, metavar="TAG", help="The language of your questions.")
@json_option
def command(sources: tuple[str, ...], language: str, as_json: bool) -> None:
    """Embed all of some files or folders now, which a question otherwise starts in the background."""
    from engine.api.finding import embed
    from engine.settings.options import load_options

    def progress(what: str, done: int, total: int) -> None:
        if done < total and (what != "meaning" or done % max(1, total // 100) == 0):
            note(f"{'Embedded' if what == 'meaning' else 'Read'} {done:,} of {total:,} files")

    files = embed(database(), sources, language, load_options(model="none"), note, progress)
    if as_json:
        print_json({"files": files})
    else:
        say(f"Files embedded: {files:,}.")
