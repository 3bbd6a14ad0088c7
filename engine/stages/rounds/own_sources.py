"""The files, folders and URLs that the user named."""

import asyncio
from pathlib import Path

from msgspec.structs import replace

from engine.jobs.journal import CallFailed, CutShort
from engine.search.base import Hit
from engine.stages.bench import Bench
from engine.stages.brief.brief import WEB_ADDRESS
from engine.stages.rounds.merge import add_sources
from engine.stages.rounds.researcher import admit
from store.records.dossier import Dossier
from store.records.events import FolderIndexed, Notice, PageSkipped
from store.records.evidence import Note, Source
from store.records.rounds import Skip


async def take_in_own_sources(dossier: Dossier, bench: Bench) -> Dossier:
    """Folders are indexed, to be searched; single files and URLs are read at once."""
    round = len(dossier.rounds) + 1
    fresh = [name for name in dossier.run.brief.sources if name not in dossier.agenda.named]

    def progress(folder: str, done: int, total: int) -> None:
        bench.emit(FolderIndexed(folder, done, total))

    async def read(name: str) -> Source | Note | str:
        hit = Hit(name, name, own=True)
        try:
            return admit(await bench.web.read(hit), hit, dossier, bench)
        except CutShort:
            return name  # To be tried again.
        except CallFailed as reason:
            bench.emit(PageSkipped(round, Skip(name, Path(name).name, str(reason))))
            bench.emit(Notice(f"{name} could not be used: {reason}", "warning"))
            return Note("missing", f"{name} ({reason})")

    for skip in await bench.web.index_folders(progress):
        bench.emit(PageSkipped(round, skip))
    results = await asyncio.gather(
        *(read(name) for name in fresh if WEB_ADDRESS.match(name) or not Path(name).is_dir())
    )
    dossier, _ = add_sources(dossier, (result for result in results if isinstance(result, Source)))
    notes = (*dossier.notes, *(result for result in results if isinstance(result, Note)))
    named = tuple(name for name in dossier.run.brief.sources if name not in results)
    return replace(dossier, notes=notes, agenda=replace(dossier.agenda, named=named))
