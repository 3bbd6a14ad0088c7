"""A folder of the user's files: indexed once, and again only where it has changed."""

import os
import re
import stat
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from engine.errors import BadInput
from engine.home import database_path
from engine.keys import keys_path
from engine.reading.errors import Unreadable
from engine.reading.files import read_file
from engine.reading.stopping import Stopped, on_thread, stop_if_unwanted
from engine.search.provider import Setup
from engine.search.providers.library import Library
from engine.settings_file import settings_path
from store.database import Database
from store.library import IndexedFile, forget_files, indexed_files, record_files
from store.records.options import Limits
from store.records.rounds import Skip

Progress = Callable[[str, int, int], None]
CLUTTER = re.compile(r"\..*|~\$.*|node_modules|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini")
REPORT = re.compile(r"deep-research-.+-\d{8}(-\d+)?\.md|\d{4}-\d\d-\d\d-research-.+\.md")
# A batch is read outside the write lock and saved in one transaction.
BATCH_SECONDS = 0.5
BATCH_CHARS = 2_000_000


@dataclass(frozen=True, slots=True)
class Indexed:
    folder: Path
    skipped: list[Skip]  # The files that are left out, with the reason.
    unread: int  # New or changed files that the time did not reach.


class Folder(Library):
    name = "files"
    own = True
    under: str

    def __init__(self, setup: Setup, path: Path) -> None:
        super().__init__(setup)
        self.path = path
        self.under = str(path).rstrip(os.sep) + os.sep

    async def update(self, progress: Progress, must_stop: Callable[[], bool]) -> Indexed:
        """What is read before a stop is kept, and a later run goes on from there."""
        limits = self.setup.options.limits
        files, skipped = await on_thread(lambda: walk(self.path, limits))
        known = await self.off_loop(lambda db: indexed_files(db, self.under))
        changed: deque[str] = deque()
        for path, stamp in files.items():
            was, error = known.get(path, ("", ""))
            if was != (failed_stamp(path, stamp, limits) if error else stamp):
                changed.append(path)
            elif error:
                skipped.append(skip(path, error))
        progress(str(self.path), len(files) - len(changed), len(files))
        while changed and not must_stop():
            skipped += await self.off_loop(lambda db: index_batch(db, changed, files, limits), must_stop)
            progress(str(self.path), len(files) - len(changed), len(files))
        # The old text of a changed file that was not reached must not be quoted.
        await self.off_loop(lambda db: forget_files(db, known.keys() - (files.keys() - set(changed))))
        if changed:
            progress(str(self.path), len(files) - len(changed), len(files) - len(changed))
        return Indexed(self.path, sorted(skipped, key=lambda entry: entry.url), len(changed))


def walk(folder: Path, limits: Limits) -> tuple[dict[str, str], list[Skip]]:
    """The stamp of each file, by path. No file is opened."""
    files: dict[str, str] = {}
    skipped: list[Skip] = []
    ours, root = (str(database_path()), str(keys_path()), str(settings_path())), folder.resolve()

    def unlisted(error: OSError) -> None:
        skipped.append(skip(error.filename, f"cannot be opened ({error.strerror})"))

    for parent, folders, names in os.walk(folder, onerror=unlisted):
        stop_if_unwanted()
        folders[:] = sorted(name for name in folders if not CLUTTER.fullmatch(name))
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in sorted(names + links) if not CLUTTER.fullmatch(name)):
            if str(path).startswith(ours):
                continue
            try:
                status = path.lstat()
                if stat.S_ISLNK(status.st_mode):  # What it points to inside the folder is indexed under its own name.
                    if not Path(os.path.realpath(path)).is_relative_to(root):
                        skipped.append(skip(path, "a link that leads out of the folder; name it to have it read"))
                elif reason := reason_to_skip(path, status):
                    skipped.append(skip(path, reason))
                else:
                    files[str(path)] = f"{status.st_size}:{status.st_mtime_ns}"
            except OSError as error:
                unlisted(error)
            if len(files) > limits.folder_files:
                limit = f"limits.folder_files ({limits.folder_files:,})"
                raise BadInput(f"{folder} has more files than {limit}. Name a smaller folder, or raise the limit.")
    return files, skipped


def reason_to_skip(path: Path, status: os.stat_result) -> str:
    if not stat.S_ISREG(status.st_mode):
        return "not an ordinary file"
    if re.search("[\ud800-\udfff]", str(path)):
        return "its name is not valid Unicode; rename it"
    if REPORT.fullmatch(path.name):
        return "a Footnote report is not evidence; name it to have it read"
    return ""


def failed_stamp(path: str, stamp: str, limits: Limits) -> str:
    """A file that failed is also tried again when its permissions or the limits change."""
    try:
        return f"{stamp}:{Path(path).stat().st_ctime_ns}:{limits.file_bytes}:{limits.file_pages}"
    except OSError:
        return ""


def index_batch(db: Database, changed: deque[str], stamps: dict[str, str], limits: Limits) -> list[Skip]:
    """Takes files off the front of `changed`."""
    batch: list[IndexedFile] = []
    chars, due = 0, time.monotonic() + BATCH_SECONDS
    while changed and (not batch or (chars < BATCH_CHARS and time.monotonic() < due)):
        path = changed.popleft()
        try:
            page = read_file(Path(path), limits)
            chars += len(page.text)
            batch.append(IndexedFile(path, stamps[path], page))
        except Unreadable as error:
            batch.append(IndexedFile(path, failed_stamp(path, stamps[path], limits), error=str(error)))
        except Stopped:
            changed.appendleft(path)
            break
    record_files(db, batch)
    return [skip(file.path, file.error) for file in batch if file.error]


def skip(path: str | Path, reason: str) -> Skip:
    return Skip(Path(path).absolute().as_uri(), Path(path).name.encode(errors="replace").decode(), reason)
