"""The files, folders and URLs that the user named."""

import asyncio
import math
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from engine.journal import CallFailed, CutShort
from engine.models.budget import seconds_for
from engine.search.base import Hit
from engine.stages.brief.brief import WEB_ADDRESS
from engine.stages.evidence_rules import reason_to_bar
from engine.stages.rounds.merge import add_sources
from engine.stages.rounds.tiers import tier_of
from engine.stages.tools import Tools
from engine.stages.web import ReadPage
from store.records.dossier import Dossier
from store.records.events import FolderIndexed, Notice, PageRead, PageSkipped
from store.records.evidence import CUT_TO_FIT, Note, Source
from store.records.rounds import Skip

MOST_SUMMARISED = 24
INDEXING_SHARE = 0.5  # Of the time that a deadline leaves for the rounds.


async def take_in_own_sources(dossier: Dossier, tools: Tools) -> Dossier:
    """Takes in what the user has named: folders are indexed, to be searched, and files and URLs are read."""
    round = len(dossier.rounds) + 1
    fresh = [name for name in dossier.run.brief.sources if name not in dossier.agenda.named]

    async def read(name: str) -> Source | Note | str:
        hit = Hit(name, name, own=True)
        try:
            document = await tools.web.read(hit)
            if document.page.via == CUT_TO_FIT:
                tools.emit(Notice(f"{name} is very long, so only the parts that match the question are read."))
            return admit(document, hit, dossier, tools)
        except CutShort:
            return name  # To be tried again.
        except CallFailed as reason:
            tools.emit(PageSkipped(round, Skip(name, Path(name).name, str(reason))))
            tools.emit(Notice(f"{name} could not be used: {reason}", "warning"))
            return Note("missing", f"{name} ({reason})")

    dossier = await index_folders(dossier, tools)
    ids = tools.web.searcher.files.page_ids(tools.journal.db) if dossier.plan.reads_all and fresh else []
    if len(ids) > MOST_SUMMARISED:
        tools.emit(Notice(f"Only the first {MOST_SUMMARISED} of the {len(ids):,} files are summarised.", "warning"))
    dossier = await with_stored_files(ids[:MOST_SUMMARISED], dossier, tools)
    results = await asyncio.gather(
        *(read(name) for name in fresh if WEB_ADDRESS.match(name) or not Path(name).is_dir())
    )
    dossier, _ = add_sources(dossier, (result for result in results if isinstance(result, Source)))
    notes = (*dossier.notes, *(result for result in results if isinstance(result, Note)))
    named = tuple(name for name in dossier.run.brief.sources if name not in results)
    return replace(dossier, notes=notes, agenda=replace(dossier.agenda, named=named))


async def with_stored_files(page_ids: Sequence[int], dossier: Dossier, tools: Tools) -> Dossier:
    """Adds indexed files as sources, but for those that the brief bars."""
    for id in page_ids:
        hit = Hit("", "", page_id=id, own=True)
        with suppress(CallFailed):
            dossier, _ = add_sources(dossier, [admit(await tools.web.read(hit), hit, dossier, tools)])
    return dossier


async def index_folders(dossier: Dossier, tools: Tools) -> Dossier:
    """Indexes the user's folders, and notes what of each was not read. A pause interrupts it, and loses nothing."""
    run = dossier.run
    seconds = seconds_for(run.brief, run.options, rounds=True)
    due = math.inf if seconds is None else time.monotonic() + INDEXING_SHARE * (seconds - run.seconds)

    def progress(folder: str, done: int, total: int) -> None:
        tools.emit(FolderIndexed(folder, done, total))

    def must_stop() -> bool:
        return bool(tools.journal.cut_by) or time.monotonic() > due

    surveys = {survey.path: survey for survey in dossier.folders}
    for indexed in await tools.web.index_folders(progress, must_stop):
        for skip in indexed.skipped:
            tools.emit(PageSkipped(len(dossier.rounds) + 1, skip))
        surveys[indexed.survey.path] = indexed.survey
        if indexed.late and tools.journal.cut_by != "cancel":
            part = f"{indexed.survey.path} ({indexed.late:,} of its files, which there was no time to index)"
            tools.emit(Notice(f"Not searched: {part}. The next run goes on from there.", "warning"))
    return replace(dossier, folders=tuple(surveys.values()))


def admit(document: ReadPage, hit: Hit, dossier: Dossier, tools: Tools) -> Source:
    page = document.page
    tier, note = tier_of(page, dossier.plan, own=hit.own, paper=hit.paper)
    if reason := reason_to_bar(dossier.run.brief, page, own=hit.own, tier=tier):
        raise CallFailed(reason)
    tools.emit(PageRead(len(dossier.rounds) + 1, page.url, page.title, tier, page.published))
    return Source(0, page, tier, document.accessed, note, hit.own, stale=document.stale)
