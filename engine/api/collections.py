"""Making collections, keeping them in step with the disk, and removing them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from engine.errors import BadInput
from engine.jobs.deleting import Deleted, remove_from_collection
from engine.jobs.embedding import embed_in_background
from engine.search.base import Progress
from engine.search.collection import Contents, paths_and_collections, update
from engine.search.walking import walk
from engine.settings.folders import expanded
from engine.stages.brief.brief import checked_sources
from store.collections import (
    add_members,
    collection_named,
    documents_in,
    find_collection,
    members_of,
    pages_in,
    runs_on,
)
from store.database import Database
from store.records.collection import Collection, Member
from store.records.options import Options

__all__ = ["Contents", "paths_and_collections"]

NAME = re.compile(r"[^\W_](?:[\w .-]{0,58}\w)?")
TAKEN = re.compile(r"last|all|[0-9a-f]{12}", re.IGNORECASE)
ANY_QUESTION = "What is it?"


def add(db: Database, name: str, sources: Sequence[str], options: Options) -> Collection:
    """Adds files, folders and URLs to a collection, and makes it if it is new. `read` then reads them."""
    if not NAME.fullmatch(name):
        raise BadInput(
            f"'{name[:80]}' cannot name a collection. Use up to 60 letters, digits, spaces, dots and dashes."
        )
    if TAKEN.fullmatch(name):
        raise BadInput(f"'{name}' already stands for a run, or for all of them. Choose another name.")
    if not sources:
        raise BadInput("Name a file, a folder or a URL to put into the collection.")
    members = [Member(each, "://" not in each and Path(each).is_dir()) for each in checked_sources(sources)]
    for member in members:
        if member.is_folder:
            walk(Path(member.source), options.limits)  # It refuses a folder that is too large.
        elif not member.is_url and not Path(member.source).is_file():
            raise BadInput(f"{member.source} is not an ordinary file or a folder.")
    add_members(db, known.name if (known := collection_named(db, name)) else name, members)
    return find_collection(db, name)


async def read(
    db: Database, collection: Collection, options: Options, progress: Progress = lambda *_: None, *, fetch: bool = False
) -> Contents:
    """Reads what is new or changed on the disk and, with `fetch`, the web pages again."""
    asked = [run.brief.question for run in runs_on(db, collection.name, "ask")[-1:]] or [ANY_QUESTION]
    contents = await update(db, collection.name, options, asked[0], progress, fetch=fetch)
    if fetch:
        embed_in_background(db, asked[0], (), options, [collection.name])
    return contents


def remove(db: Database, collection: Collection, sources: Sequence[str] = ()) -> Deleted:
    """Takes these members out or, given none, removes the collection. The files themselves stay."""
    members = {member.source for member in members_of(db, collection.name)}
    named = {each if each in members else os.path.realpath(expanded(each)): each for each in sources}
    if strangers := [typed for source, typed in named.items() if source not in members]:
        raise BadInput(
            f"{strangers[0]} is no member of {collection.name}; `footnote collection show {collection.name}` lists "
            "them. To leave out a file of a folder, move it or name it in a .gitignore there."
        )
    return remove_from_collection(db, collection.name, list(named) or None)


def collection_json(db: Database, collection: Collection, contents: Contents | None = None) -> dict[str, Any]:
    """A collection as programs are given it. With its `contents`, every file is listed."""
    name = collection.name
    summary = {
        "name": name,
        "created": collection.created,
        "members": [member.source for member in members_of(db, name)],
        "documents": len(pages_in(db, name)),
        "questions": len(runs_on(db, name, "ask")),
        "columns": collection.columns,
    }
    if contents is None:
        return summary
    files = [{"name": each.name, "title": each.title, "url": each.url} for each in documents_in(db, name)]
    return summary | {"files": files, "unread": contents.unread, "left_out": contents.left_out}
