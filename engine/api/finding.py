"""Finding the passages that best match a question, and embedding a folder ahead of any question."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.errors import BadInput
from engine.jobs.embedding import embed_in_background
from engine.retrieval import Ranker, Shortlist, meaning_of_stored, search_stored
from engine.search.base import Progress
from engine.search.collection import paths_and_collections, update
from engine.search.provider import Setup
from engine.search.providers.folder import OwnFiles
from engine.stages.brief.brief import checked_sources, checked_text
from engine.text.language import base_language
from engine.text.outlines import page_at
from store.collections import member_pages, pages_in
from store.database import Database, database_file
from store.library import pages_read, pages_under, save_page, source_pages
from store.records.collection import Collection
from store.records.options import Options
from store.records.run import Run

CANDIDATES, RERANKED = 60, 8  # Fewer than a run takes, as someone is waiting.
Tell = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class FoundPassage:
    url: str
    title: str
    page: int | None
    text: str
    score: float  # The higher the better.
    heading: str
    published: str


def find(
    db: Database,
    question: str,
    options: Options,
    *,
    sources: Sequence[str] = (),
    run: Run | Collection | None = None,
    limit: int = 10,
    tell: Tell = lambda text: None,
    progress: Progress = lambda folder, done, total: None,
) -> list[FoundPassage]:
    """The best passages of these sources and of this run or collection; with neither, of everything that is stored."""
    question = checked_text(question, "question", options)
    sources, collections = paths_and_collections(db, sources)
    if isinstance(run, Collection) or (run and run.collection):
        collections, run = [*collections, run.name if isinstance(run, Collection) else run.collection], None
    ids = stored_pages(db, question, sources, collections, options, tell, progress)
    if run:
        ids += source_pages(db, run.parent or run.id)
    elif not (sources or collections):
        ids = [*pages_read(db), *pages_under(db, ""), *member_pages(db)]
    ranker = Ranker(options, database_file(db), lambda why: tell(f"Passages are matched by their words alone: {why}"))
    found = search_stored(db, ranker, question, list(dict.fromkeys(ids)), max(CANDIDATES, 2 * limit), RERANKED)
    embed_in_background(db, question, sources, options, collections)
    return passages_of(found, limit)


def passages_of(found: Shortlist, limit: int) -> list[FoundPassage]:
    passages: dict[str, FoundPassage] = {}
    for each in (each for each in found.ranked if each.closeness > 0 and len(passages) < limit):
        page, stretch = found.pages[each.page], each.stretch
        text = "\n".join(filter(None, (stretch.above, page.text[stretch.start : stretch.end])))
        number = page_at(page.text, stretch.start) if page.paged else None
        heading = " › ".join(stretch.headings[-2:])
        passage = FoundPassage(page.url, page.title, number, text, round(each.score, 3), heading, page.published)
        passages.setdefault(f"{page.title}\0{text}", passage)
    return list(passages.values())


def stored_pages(
    db: Database,
    question: str,
    sources: Sequence[str],
    collections: Sequence[str],
    options: Options,
    tell: Tell,
    progress: Progress,
) -> list[int]:
    """Indexes the collections and the folders among the sources, and reads the rest."""
    names = checked_sources(sources)
    files = OwnFiles(Setup(options, db), [Path(name) for name in names if "://" not in name and Path(name).is_dir()])
    single = [name for name in names if "://" in name or not Path(name).is_dir()]

    async def take_in() -> list[int]:
        surveys = [indexed.survey for indexed in await files.update(question, progress, lambda: False)] if names else []
        surveys += [(await update(db, name, options, question, progress)).survey for name in collections]
        for survey in (each for each in surveys if each.unread_count):
            tell(f"Files that could not be read in {survey.path}: {survey.unread_count}")
        ids = [*files.page_ids(db), *(id for name in collections for id in pages_in(db, name))]
        if single:
            from engine.api.sources import read_sources

            async for name, page in read_sources(single, options):
                if isinstance(page, str):
                    raise BadInput(f"{name} cannot be read: {page}.")
                ids.append(save_page(db, page, page.url))
        return ids

    return asyncio.run(take_in())


def embed(db: Database, sources: Sequence[str], language: str, options: Options, tell: Tell, progress: Progress) -> int:
    """Indexes the sources and embeds all of them, for questions in this language. Gives the number of files."""
    question = "What is it?" if base_language(language) == "en" else "これは何ですか"
    ids = stored_pages(db, question, *paths_and_collections(db, sources), options, tell, progress)
    if not (meaning := meaning_of_stored(db, Ranker(options, on_missing=tell), question, ids)):
        raise BadInput("There is no embedding model. See `footnote config` for the settings under models.")
    meaning.embed_whole(db, ids, lambda done, total: progress("meaning", done, total))
    return len(ids)
