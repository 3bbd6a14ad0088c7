"""Keeps a collection's stored text in step with the disk, and turns its name into its members."""

import asyncio
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from engine.errors import BadInput
from engine.search.base import Progress
from store.collections import collection_named, members_of, pages_in, update_member
from store.database import Database, database_file, now, transaction
from store.library import partly_read_pages, save_page
from store.records.base import digest
from store.records.collection import Member
from store.records.evidence import Page
from store.records.options import Options
from store.records.rounds import SKIPS_LISTED, FolderSurvey, Skip

GONE = "it is not there now"


@dataclass(frozen=True, slots=True)
class Contents:
    name: str
    pages: list[int]
    unread: list[Skip]  # What could not be read, or only in part.
    left_out: list[Skip]  # On purpose: secrets, what git ignores, and Footnote's own outputs.
    partly_read: int

    @property
    def survey(self) -> FolderSurvey:
        unread, left_out = self.unread, self.left_out
        files = len(self.pages) + len(unread) - self.partly_read
        return FolderSurvey(
            self.name,
            files,
            len(unread),
            (*unread[:SKIPS_LISTED],),
            len(unread),
            (*left_out[:SKIPS_LISTED],),
            len(left_out),
        )


def paths_and_collections(db: Database, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """Sorts the collections out of the sources that a user named. A real path comes first."""
    found = {name: None if os.path.lexists(name) else collection_named(db, name) for name in names}
    return [name for name in found if not found[name]], [each.name for each in found.values() if each]


def with_members(db: Database, names: Sequence[str]) -> tuple[str, ...]:
    """The sources, with each collection as those of its members that are there."""
    paths, collections = paths_and_collections(db, names)
    for name in collections:
        if not (there := [each.source for each in members_of(db, name) if each.is_url or Path(each.source).exists()]):
            raise BadInput(f"Nothing of the collection {name} is there. See `footnote collection show {name}`.")
        paths += there
    return tuple(paths)


def lock_of(db: Database, name: str) -> Path:
    return database_file(db).with_name("leases") / f"collection-{digest(name)[:12]}.lock"


@asynccontextmanager
async def one_at_a_time(db: Database, name: str) -> AsyncIterator[None]:
    """Waits while another process reads the collection, so that no file is read twice."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_of(db, name), timeout=0)
    while not lock.is_locked:
        try:
            lock.acquire()
        except Timeout:
            await asyncio.sleep(0.1)
    try:
        yield
    finally:
        lock.release()


async def update(
    db: Database, name: str, options: Options, question: str, progress: Progress, *, fetch: bool = False
) -> Contents:
    """Reads the files that are new or have changed. Web pages are read only with `fetch`.

    Each folder's files get a first embedding, for questions in the language of this one.
    """
    from engine.reading.layout import page_ranges
    from engine.search.provider import Setup
    from engine.search.providers.folder import OwnFiles
    from engine.search.walking import ON_PURPOSE

    async with one_at_a_time(db, name):
        members = members_of(db, name)
        folders = [Path(each.source) for each in members if not each.is_url and Path(each.source).is_dir()]
        indexed = await OwnFiles(Setup(options, db), folders).update(question, progress, lambda: False)
        await read_members(db, name, options, progress, fetch)
    skipped = [skip for each in indexed for skip in each.skipped]
    for member in members_of(db, name):
        if member.is_url and (member.error or not member.stamp):
            skipped.append(Skip(member.source, member.source, member.error or "it has not been fetched yet"))
        elif not member.is_url and (reason := member.error if (path := Path(member.source)).exists() else GONE):
            skipped.append(Skip(path.as_uri(), path.name, reason))
    pages = pages_in(db, name)
    partly = [
        Skip(url, title, f"scanned pages: {page_ranges(part.scans)}" if part.scans else "it was cut for its length")
        for url, title, part in partly_read_pages(db, pages)
    ]
    unread = [skip for skip in skipped if skip.reason not in ON_PURPOSE] + partly
    return Contents(name, pages, unread, [skip for skip in skipped if skip.reason in ON_PURPOSE], len(partly))


async def read_members(db: Database, name: str, options: Options, progress: Progress, fetch: bool) -> None:
    """Reads the files and pages that were named one by one. As with any source, none of those is left out."""
    from engine.reading.errors import Unreadable
    from engine.reading.reader import Reader
    from engine.search.providers.folder import failed_stamp
    from engine.search.walking import stamp_of

    def stamp_now(member: Member, *, failed: bool) -> str:
        if member.is_url:
            return now()
        stamp = stamp_of(Path(member.source).stat())
        return failed_stamp(member.source, stamp, options.limits) if failed else stamp

    due = []
    for member in members_of(db, name):
        if not member.is_url and Path(member.source).is_dir():
            if not member.is_folder:
                update_member(db, name, member, Member(member.source, is_folder=True))
        elif fetch if member.is_url else Path(member.source).is_file():
            stamps = stamp_now(member, failed=False), stamp_now(member, failed=True)
            due += [(member, *stamps)] * (member.stamp != stamps[bool(member.error)])
    if not due:
        return
    reader = Reader(options, [member.source for member, _, _ in due])
    try:
        for done, (member, stamp, failed) in enumerate(due):
            progress(name, done, len(due))
            try:
                keep(db, name, member, stamp, await reader.read(member.source, archive=False))
            except Unreadable as error:
                # A site may only be down, but the old text of a changed file must not be quoted.
                kept = member.page_id if member.is_url else None
                reason = f"{error}; its earlier text is used" if kept else str(error)
                update_member(db, name, member, Member(member.source, False, failed, kept, reason))
    finally:
        await reader.aclose()


def keep(db: Database, name: str, member: Member, stamp: str, page: Page) -> None:
    with transaction(db):
        read = replace(member, is_folder=False, stamp=stamp, page_id=save_page(db, page, page.url), error="")
        update_member(db, name, member, read)
