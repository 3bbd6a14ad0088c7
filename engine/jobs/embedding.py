"""Embeds the rest of the user's folders and collections in the background, so that questions need no shared word."""

import os
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from engine.jobs.processes import start_detached
from engine.retrieval import Ranker, meaning_of_stored
from store.collections import folder_prefix, pages_in
from store.database import Database, database_file, open_database
from store.library import pages_under
from store.records.options import Options


def embed_in_background(
    db: Database, question: str, sources: Sequence[str], options: Options, collections: Sequence[str] = ()
) -> None:
    """Starts a process for it, if the collections or the folders among the sources have stretches with no vector."""
    folders = [*(folder_prefix(str(Path(name).resolve())) for name in sources if Path(name).is_dir()), *collections]
    ids = pages_of(db, folders) if options.models.background else []
    meaning = meaning_of_stored(db, Ranker(options), question, ids) if ids else None
    if meaning and meaning.unfinished(db, ids):
        start_detached(__name__, str(database_file(db)), str(meaning.embedder.folder), *folders)


def pages_of(db: Database, folders: Sequence[str]) -> list[int]:
    """The pages in each folder, which ends with a separator, or collection."""
    return [id for name in folders for id in (pages_under if name.endswith(os.sep) else pages_in)(db, name)]


def embed_folders(database: Path, model: Path, folders: Sequence[str]) -> None:
    """One process does so at a time for each model. It ends early if the database goes."""
    from filelock import FileLock

    from engine.retrieval.meaning import Meaning

    def go_on(done: int, total: int) -> None:
        if not database.exists():
            sys.exit()

    with FileLock(database.with_name(f"embedding-{model.name}.lock"), timeout=0):
        db = open_database(database)
        Meaning(model, None).embed_whole(db, pages_of(db, folders), go_on)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(19)
    with suppress(OSError, sqlite3.Error):  # The next question to the folder starts it again.
        embed_folders(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
