"""`footnote read`: the text as Footnote would store it."""

from typing import TYPE_CHECKING

import click

from tui.commands._output import json_option, note, print_json, say

if TYPE_CHECKING:
    from store.records.evidence import Page
    from store.records.options import Options


@click.command()
@click.argument("sources", metavar="URL_OR_FILE...", nargs=-1, required=True)
@click.option("--allow-net", metavar="CIDR", multiple=True, help="Follow redirects into this private range.")
@json_option
def command(sources: tuple[str, ...], allow_net: tuple[str, ...], as_json: bool) -> int:
    """Print the text of pages and files as Footnote would store it."""
    import asyncio

    from engine.settings.options import load_options

    return 0 if asyncio.run(read_all(sources, load_options(allow_net=allow_net or None), as_json)) else 1


async def read_all(sources: tuple[str, ...], options: "Options", as_json: bool) -> bool:
    from engine.api.sources import read_sources

    all_read = True
    async for source, result in read_sources(sources, options):
        if not isinstance(result, str):
            show(result, as_json, headed=len(sources) > 1)
            continue
        name, all_read = source.encode(errors="replace").decode(), False
        if as_json:
            print_json({"url": name, "error": result})
        else:
            note(f"footnote: cannot read {name}: {result}")
    return all_read


def show(page: "Page", as_json: bool, *, headed: bool) -> None:
    if as_json:
        known = {"published": page.published, "modified": page.modified, "author": page.author, "site": page.site}
        optional = {name: value or None for name, value in (known | {"via": page.via}).items()}
        print_json({"url": page.url, "title": page.title, "text": page.text} | optional)
        return
    if headed:
        say(f"==> {page.url} <==")
    note(" · ".join(filter(None, (page.title, page.site, page.author, page.published, page.via and f"via {page.via}"))))
    for number, text in enumerate(page.text.split("\f"), 1):
        say(f"[page {number}]\n{text.strip()}\n" if page.paged else text)
