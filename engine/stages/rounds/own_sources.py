"""The files, folders and URLs that the user named."""

import asyncio
import math
import time
from pathlib import Path

from msgspec.structs import replace

from engine.jobs.journal import CallFailed, CutShort
from engine.models.budget import seconds_for
from engine.reading import narrowing
from engine.search.base import Hit
from engine.stages.bench import Bench
from engine.stages.brief.brief import WEB_ADDRESS
from engine.stages.rounds.merge import add_sources
from engine.stages.rounds.researcher import admit
from store.records.dossier import Dossier
from store.records.events import FolderIndexed, Notice, PageSkipped
from store.records.evidence import Note, Source
from store.records.rounds import Skip

INDEXING_SHARE = 0.5  # Of the time that a deadline leaves for the rounds.


async def take_in_own_sources(dossier: Dossier, bench: Bench) -> Dossier:
    """Folders are indexed, to be searched; single files and URLs are read at once."""
    round = len(dossier.rounds) + 1
    fresh = [name for name in dossier.run.brief.sources if name not in dossier.agenda.named]

    async def read(name: str) -> Source | Note | str:
        hit = Hit(name, name, own=True)
        try:
            document = await bench.web.read(hit)
            if document.page.via == narrowing.VIA:
                bench.emit(Notice(f"{name} is very long, so only the parts that match the question are read."))
            return admit(document, hit, dossier, bench)
        except CutShort:
            return name  # To be tried again.
        except CallFailed as reason:
            bench.emit(PageSkipped(round, Skip(name, Path(name).name, str(reason))))
            bench.emit(Notice(f"{name} could not be used: {reason}", "warning"))
            return Note("missing", f"{name} ({reason})")

    dossier = await index_folders(dossier, bench)
    results = await asyncio.gather(
        *(read(name) for name in fresh if WEB_ADDRESS.match(name) or not Path(name).is_dir())
    )
    dossier, _ = add_sources(dossier, (result for result in results if isinstance(result, Source)))
    notes = (*dossier.notes, *(result for result in results if isinstance(result, Note)))
    named = tuple(name for name in dossier.run.brief.sources if name not in results)
    return replace(dossier, notes=notes, agenda=replace(dossier.agenda, named=named))


async def index_folders(dossier: Dossier, bench: Bench) -> Dossier:
    """Indexes the user's folders, and notes what of each was not read. A pause interrupts it, and loses nothing."""
    run = dossier.run
    seconds = seconds_for(run.brief, run.options, rounds=True)
    due = math.inf if seconds is None else time.monotonic() + INDEXING_SHARE * (seconds - run.seconds)

    def progress(folder: str, done: int, total: int) -> None:
        bench.emit(FolderIndexed(folder, done, total))

    def must_stop() -> bool:
        return bool(bench.journal.cut_by) or time.monotonic() > due

    surveys = {survey.path: survey for survey in dossier.folders}
    for indexed in await bench.web.index_folders(progress, must_stop):
        for skip in indexed.skipped:
            bench.emit(PageSkipped(len(dossier.rounds) + 1, skip))
        surveys[indexed.survey.path] = indexed.survey
        if indexed.late and bench.journal.cut_by != "cancel":
            part = f"{indexed.survey.path} ({indexed.late:,} of its files, which there was no time to index)"
            bench.emit(Notice(f"Not searched: {part}. The next run goes on from there.", "warning"))
    return replace(dossier, folders=tuple(surveys.values()))
