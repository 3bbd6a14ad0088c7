"""Embeds the rest of the user's folders in the background, so that later questions need no shared word."""

import os
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from engine.jobs.processes import start_detached
from engine.retrieval import Ranker, meaning_of_stored
from store.database import Database, database_file, open_database
from store.library import pages_under
from store.records.options import Options


def embed_in_background(db: Database, question: str, sources: Sequence[str], options: Options) -> None:
    """Starts a process for it, if the folders among the sources have stretches with no vector."""
    folders = [str(Path(name).resolve()).rstrip(os.sep) + os.sep for name in sources if Path(name).is_dir()]
    ids = [id for folder in folders for id in pages_under(db, folder)] if options.models.background else []
    meaning = meaning_of_stored(db, Ranker(options), question, ids) if ids else None
    if meaning and meaning.unfinished(db, ids):
        start_detached(__name__, str(database_file(db)), str(meaning.embedder.folder), *folders)


def embed_folders(database: Path, model: Path, folders: Sequence[str]) -> None:
    """One process does so at a time for each model. It ends early if the database goes."""
    from filelock import FileLock

    from engine.retrieval.meaning import Meaning

    def go_on(done: int, total: int) -> None:
        if not database.exists():
            sys.exit()

    with FileLock(database.with_name(f"embedding-{model.name}.lock"), timeout=0):
        db = open_database(database)
        Meaning(model, None).embed_whole(db, [id for folder in folders for id in pages_under(db, folder)], go_on)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(19)
    with suppress(OSError, sqlite3.Error):  # The next question to the folder starts it again.
        embed_folders(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
