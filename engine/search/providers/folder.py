"""A folder of the user's files: indexed once, and again only where it has changed."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.reading.errors import Unreadable
from engine.reading.files import bytes_of, read_bytes
from engine.reading.layout import page_ranges
from engine.reading.own_outputs import has_own_marks, is_own_text
from engine.reading.secrets import holds_secret
from engine.reading.stopping import ReadingStopped, on_thread
from engine.retrieval import Ranker, meaning_of_stored
from engine.search.base import Progress
from engine.search.provider import Setup
from engine.search.providers.library import StoredPages, off_loop
from engine.search.walking import ILLUSTRATION, ON_PURPOSE, OWN_OUTPUT, SECRET, illustrations, walk
from store.collections import folder_prefix
from store.database import Database
from store.library import IndexedFile, forget_files, indexed_files, pages_under, partly_read_files, record_files
from store.records.evidence import Page, Unread
from store.records.options import Limits
from store.records.rounds import SKIPS_LISTED, FolderSurvey, Skip

# A batch is read outside the write lock and saved in one transaction.
BATCH_SECONDS = 0.5
BATCH_CHARS = 2_000_000


NO_TIME = "there was no time to index it"


@dataclass(frozen=True, slots=True)
class Indexed:
    survey: FolderSurvey
    skipped: list[Skip]  # Every file that is left out, with the reason.
    late: int  # New or changed files that the time did not reach.


class OwnFiles(StoredPages):
    """The files of all of a run's folders, as one provider."""

    name = "files"
    own = True

    def __init__(self, setup: Setup, paths: Collection[Path]) -> None:
        super().__init__(setup)
        self.folders = [Folder(setup, path) for path in sorted(paths)]

    def page_ids(self, db: Database) -> list[int]:
        return list(dict.fromkeys(id for folder in self.folders for id in pages_under(db, folder.under)))

    async def update(self, question: str, progress: Progress, must_stop: Callable[[], bool]) -> list[Indexed]:
        """Indexes the folders. Meanwhile another core embeds each file's opening, for the question's language."""

        def embed_openings(db: Database) -> None:
            ranker, ids = Ranker(self.setup.options), self.page_ids(db)
            if ids and (meaning := meaning_of_stored(db, ranker, question, ids)):
                with suppress(ReadingStopped):
                    meaning.embed_openings(db, ids)

        async def index() -> list[Indexed]:
            return [await folder.update(progress, must_stop) for folder in self.folders]

        indexing = asyncio.ensure_future(index())
        try:
            while not (await asyncio.wait([indexing], timeout=2 * BATCH_SECONDS))[0]:
                await off_loop(self.setup.db, embed_openings, must_stop)
            await off_loop(self.setup.db, embed_openings, must_stop)
            return indexing.result()
        finally:
            indexing.cancel()


class Folder:
    def __init__(self, setup: Setup, path: Path) -> None:
        self.setup, self.path = setup, path
        self.under = folder_prefix(str(path))

    async def update(self, progress: Progress, must_stop: Callable[[], bool]) -> Indexed:
        """Indexes the files that have changed. A stop keeps what was read, and a later run goes on from there."""
        limits = self.setup.options.limits
        listing = await on_thread(lambda: walk(self.path, limits))
        files, skipped = listing.stamps, listing.skipped
        known = await off_loop(self.setup.db, lambda db: indexed_files(db, self.under))
        changed: deque[str] = deque()
        for path, stamp in files.items():
            was, error = known.get(path, ("", ""))
            if was != (failed_stamp(path, stamp, limits) if error else stamp):
                changed.append(path)
            elif error:
                skipped[path] = error
        if small := await on_thread(lambda: illustrations(changed, list(skipped.values()).count(ILLUSTRATION))):
            noted = [IndexedFile(path, failed_stamp(path, files[path], limits), error=ILLUSTRATION) for path in small]
            await off_loop(self.setup.db, lambda db: record_files(db, noted))
            skipped |= dict.fromkeys(small, ILLUSTRATION)
            changed = deque(path for path in changed if path not in skipped)
        progress(str(self.path), len(files) - len(changed), len(files))
        while changed and not must_stop():
            skipped |= await off_loop(self.setup.db, lambda db: index_batch(db, changed, files, limits), must_stop)
            progress(str(self.path), len(files) - len(changed), len(files))
        # The old text of a changed file that was not reached must not be quoted.
        await off_loop(self.setup.db, lambda db: forget_files(db, known.keys() - (files.keys() - set(changed))))
        if changed:
            progress(str(self.path), len(files) - len(changed), len(files) - len(changed))
        partial = await off_loop(self.setup.db, lambda db: partly_read_files(db, self.under))
        survey = self.survey(files, skipped | dict.fromkeys(changed, NO_TIME), partial)
        return Indexed(survey, [self.skip(path, reason) for path, reason in sorted(skipped.items())], len(changed))

    def survey(self, files: Collection[str], skipped: dict[str, str], partial: dict[str, Unread]) -> FolderSurvey:
        left_out = {path: reason for path, reason in skipped.items() if reason in ON_PURPOSE}
        unread = {path: reason for path, reason in skipped.items() if path not in left_out}
        lost = len(unread) + sum(part.share for part in partial.values())
        unread |= {path: f"scanned pages: {page_ranges(part.scans)}" for path, part in partial.items()}
        first = [
            tuple(self.skip(*entry) for entry in sorted(kind.items())[:SKIPS_LISTED]) for kind in (unread, left_out)
        ]
        count = len({*files, *skipped} - left_out.keys())
        return FolderSurvey(str(self.path), count, lost, first[0], len(unread), first[1], len(left_out))

    def skip(self, path: str, reason: str) -> Skip:
        name = path.removeprefix(self.under).encode(errors="replace").decode()
        return Skip(Path(path).absolute().as_uri(), name, reason)


def failed_stamp(path: str, stamp: str, limits: Limits) -> str:
    """The stamp of a file that failed. It changes with the permissions and limits too, so the file is retried."""
    try:
        return f"{stamp}:{Path(path).stat().st_ctime_ns}:{limits.file_bytes}:{limits.file_pages}"
    except OSError:
        return ""


def index_batch(db: Database, changed: deque[str], stamps: dict[str, str], limits: Limits) -> dict[str, str]:
    """Takes files off the front of `changed`, and gives the reason for each that it leaves out."""
    batch: list[IndexedFile] = []
    chars, due = 0, time.monotonic() + BATCH_SECONDS
    while changed and (not batch or (chars < BATCH_CHARS and time.monotonic() < due)):
        path = changed.popleft()
        try:
            page = read_if_allowed(Path(path), limits)
            chars += len(page.text)
            batch.append(IndexedFile(path, stamps[path], page))
        except Unreadable as error:
            batch.append(IndexedFile(path, failed_stamp(path, stamps[path], limits), error=str(error)))
        except ReadingStopped:
            changed.appendleft(path)
            break
    record_files(db, batch)
    return {file.path: file.error for file in batch if file.error}


def read_if_allowed(path: Path, limits: Limits) -> Page:
    """The file's text. Raises `Unreadable`, also for a store of secrets and for what Footnote itself wrote."""
    data = bytes_of(path, limits)
    if has_own_marks(data):
        raise Unreadable(OWN_OUTPUT)
    page = read_bytes(data, path.resolve().as_uri(), limits)
    if is_own_text(page.text):
        raise Unreadable(OWN_OUTPUT)
    if holds_secret(page.text, path.name):
        raise Unreadable(SECRET)
    return page
