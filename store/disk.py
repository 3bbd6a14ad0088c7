"""The files around the database: who may read them, its backups, and the space kept for deleting on a full disk."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

RESERVE_BYTES = 8_000_000  # Twice the log that SQLite keeps between checkpoints.
OPENING_BYTES = 200_000  # What opening the database and a small write take.


def create_private(path: Path) -> None:
    """Creates the file if need be, and leaves it readable by its owner alone."""
    if not path.exists():  # Closing a file that SQLite has open would drop its locks.
        path.touch(0o600)
    make_private(path)


def make_private(*paths: Path) -> None:
    for path in paths:
        with suppress(OSError):
            if (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & 0o700)


def backups_of(database: Path) -> list[Path]:
    return sorted(path for path in database.parent.iterdir() if path.name.startswith(f"{database.name}.before-"))


def log_of(database: Path) -> Path:
    return database.with_name("errors.log")


def reserve_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.reserve")


def keep_reserve(database: Path) -> None:
    """Holds up to a third of the free space in a file, since SQLite needs some to delete anything."""
    with suppress(OSError):
        create_private(reserve := reserve_of(database))
        held = reserve.stat().st_size
        if (more := min(RESERVE_BYTES, (shutil.disk_usage(reserve.parent).free + held) // 3) - held) > 0:
            with reserve.open("ab") as file:
                file.write(os.urandom(more))  # A file system may compress zeros away.


def release_reserve(database: Path, size: int = RESERVE_BYTES) -> bool:
    """Gives some of the reserve back to the disk. False if there was none."""
    with suppress(OSError):
        held = (reserve := reserve_of(database)).stat().st_size
        if held > size:
            os.truncate(reserve, held - size)
        else:
            reserve.unlink()
        return held > 0
    return False
