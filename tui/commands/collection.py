"""`footnote collection`: keep sets of your own documents."""

import shlex

import click

from store.collections import find_collection, list_collections
from store.database import Database
from store.records.collection import Collection
from tui.commands._options import allow_net_option
from tui.commands._output import json_option, note, print_json, say
from tui.commands._runs import database
from tui.commands.find import show_progress
from tui.text import count

sources_argument = click.argument("sources", metavar="[PATH_OR_URL]...", nargs=-1)


@click.group("collection")
def command() -> None:
    """Keep a named set of files, folders and web pages, to ask and to compare."""


@command.command()
@click.argument("name")
@click.argument("sources", metavar="PATH_OR_URL...", nargs=-1, required=True)
@allow_net_option
@json_option
def add(name: str, sources: tuple[str, ...], allow_net: tuple[str, ...], as_json: bool) -> None:
    """Add to a collection, or make it, and read what is new. Its web pages are fetched again."""
    from engine.api import collections
    from engine.settings.options import load_options

    db = database()
    collection = collections.add(db, name, sources, load_options(model="none"))
    print_contents(db, collection, as_json, allow_net, fetch=True)
    if not as_json:
        say(f"Ask it with `footnote ask {shlex.quote(collection.name)} TEXT`.")


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the collections, as they were last read."""
    from engine.api.collections import collection_json

    db = database()
    found = [collection_json(db, collection) for collection in list_collections(db)]
    if as_json:
        print_json(found)
    elif not found:
        note("There are no collections yet. Make one with `footnote collection add NAME FOLDER`.")
    for each in () if as_json else found:
        say(f"{each['name']}: {count(each['documents'], 'document')}, {count(each['questions'], 'question')}")


@command.command()
@click.argument("name")
@click.option("--fetch", is_flag=True, help="Fetch its web pages again.")
@allow_net_option
@json_option
def show(name: str, fetch: bool, allow_net: tuple[str, ...], as_json: bool) -> None:
    """Read what has changed, and list the members, the documents, and what was not read."""
    db = database()
    print_contents(db, find_collection(db, name), as_json, allow_net, fetch=fetch, whole=True)


@command.command()
@click.argument("name")
@sources_argument
@json_option
def remove(name: str, sources: tuple[str, ...], as_json: bool) -> None:
    """Remove a collection with its text, conversation and grid, or only these members. Your files stay."""
    from engine.api import collections

    db = database()
    collection = find_collection(db, name)
    deleted = collections.remove(db, collection, sources)
    what = f"{count(len(sources), 'member')} of {collection.name}" if sources else collection.name
    if as_json:
        print_json(deleted)
    else:
        say(f"Removed {what}, and the stored text of {count(deleted.pages, 'document')}.")
        say("A document that a run or another collection uses stays stored until that goes too.")


def print_contents(
    db: Database,
    collection: Collection,
    as_json: bool,
    allow_net: tuple[str, ...] = (),
    *,
    fetch: bool = False,
    whole: bool = False,
) -> None:
    import asyncio

    from engine.api.collections import collection_json, read
    from engine.settings.options import load_options

    options = load_options(model="none", allow_net=allow_net)
    contents = asyncio.run(read(db, collection, options, show_progress, fetch=fetch))
    facts = collection_json(db, collection, contents)
    if as_json:
        print_json(facts)
        return
    parts = {
        "Members": facts["members"] * whole,
        "Documents": [each["name"] for each in facts["files"] * whole],
        "Not read": [f"{skip.title}: {skip.reason}" for skip in contents.unread],
        "Left out": [f"{skip.title}: {skip.reason}" for skip in contents.left_out],
    }
    say(f"{collection.name}: {count(len(contents.pages), 'document')}")
    for heading, rows in parts.items():
        if rows:
            say("\n  ".join([heading, *(" ".join(row.split()) for row in rows)]))
