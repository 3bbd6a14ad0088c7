"""A look before the plan: at the user's sources, at a few searches and at their best pages. It yields no evidence."""

import asyncio
from itertools import zip_longest
from pathlib import Path

from msgspec.structs import replace

from engine.journal import CallFailed
from engine.models.budget import SCOUTING_SEARCHES
from engine.reading.addresses import canonical
from engine.report.inline import one_line
from engine.search.base import Hit
from engine.stages.brief.brief import WEB_ADDRESS
from engine.stages.evidence_rules import reason_to_bar
from engine.stages.rounds.own_sources import index_folders
from engine.stages.rounds.tiers import tier_of
from engine.stages.tools import Tools
from engine.text.outlines import outline
from store.library import indexed_files
from store.records.dossier import Dossier
from store.records.events import SearchEnded, SearchStarted
from store.records.plan import Looked, Query
from store.records.rounds import Outcome, Search

HITS_A_SEARCH, PAGES_LOOKED_AT, FILES_LOOKED_AT, FILES_LISTED = 6, 3, 12, 60
# In characters.
OF_A_PAGE, OF_OWN_FILES, OPENING = 1_800, 24_000, 400


async def look_around(dossier: Dossier, tools: Tools) -> Dossier:
    outside = [name for name in tools.web.searcher.outside if name not in data_servers(tools)]
    scouting = await tools.analyst.scout(dossier.run.brief, dossier.plan.today, web=bool(outside))
    if scouting is None:
        return dossier
    dossier = await index_folders(dossier, tools)
    queries = scouting.queries[:SCOUTING_SEARCHES]
    own, public = await asyncio.gather(look_at_own(dossier, tools), look_at_web(queries, dossier, tools))
    return replace(dossier, looked=Looked(public, own, scouting.vocabulary))


def data_servers(tools: Tools) -> list[str]:
    return [server.name for server in tools.web.data_servers.values()]


async def look_at_web(queries: tuple[str, ...], dossier: Dossier, tools: Tools) -> tuple[str, ...]:
    brief, metered = dossier.run.brief, tools.web.searcher.metered
    # Before there is a plan, nothing is kept back for the report.
    unasked = ["files", *data_servers(tools), *([metered.provider.name] if metered and tools.web.capped else [])]

    async def search(text: str) -> list[Hit]:
        tools.emit(SearchStarted(0, query := Query("", text, "scout")))
        results = await tools.web.search(text, brief.language or "en", unasked)
        failed = results.errors and not results.answered
        outcome: Outcome = "found" if results.hits else "error" if failed else "no results"
        tools.emit(SearchEnded(0, Search(query, outcome, 0, results.answered, results.errors)))
        # Under a cut-off, an undated snippet may tell what happened later.
        return [hit for hit in results.hits if (hit.published or not brief.before) and not hit.own][:HITS_A_SEARCH]

    found = await asyncio.gather(*map(search, queries))
    hits = list({canonical(hit.url): hit for turn in zip_longest(*found) for hit in turn if hit}.values())
    pages = await asyncio.gather(*(glance(hit, OF_A_PAGE, dossier, tools) for hit in hits[:PAGES_LOOKED_AT]))
    return (*(one_line(f"- {hit.title}: {hit.snippet}")[:300] for hit in hits), *filter(None, pages))


async def look_at_own(dossier: Dossier, tools: Tools) -> tuple[str, ...]:
    web, brief = tools.web, dossier.run.brief
    hits = [Hit(name, name, own=True) for name in brief.sources if WEB_ADDRESS.match(name) or not Path(name).is_dir()]
    lines = []
    for folder in web.searcher.files.folders:
        files = indexed_files(tools.journal.db, folder.under)
        names = sorted(path.removeprefix(folder.under) for path, (_, error) in files.items() if not error)
        shown = "" if brief.before else "; ".join(names[:FILES_LISTED])  # A later file's name may tell too much.
        lines.append(f"Folder {folder.path.name}, with {len(names):,} files: {shown}")
    if web.searcher.indexed:
        hits += (await web.search_files(brief.question[:300], brief.language or "en")).hits[:HITS_A_SEARCH]
    lines += (f"Data tool {t.server}.{t.name}: {one_line(t.description)[:300]}" for t in await web.data_tools())
    each = OF_OWN_FILES // max(1, len(hits[:FILES_LOOKED_AT]))
    pages = await asyncio.gather(*(glance(hit, each, dossier, tools) for hit in hits[:FILES_LOOKED_AT]))
    return (*lines, *filter(None, pages))


async def glance(hit: Hit, chars: int, dossier: Dossier, tools: Tools) -> str:
    """A page whole if it is short, and else its opening and its outline. Nothing if it cannot or may not be read."""
    try:
        page = (await tools.web.read(hit)).page
    except CallFailed:
        return ""
    tier, _ = tier_of(page, dossier.plan, own=hit.own, paper=hit.paper)
    if reason_to_bar(dossier.run.brief, page, own=hit.own, tier=tier):
        return ""
    title = f"Document: {one_line(page.title)[:120]}"
    if len(page.text) <= chars:
        return f"{title}\n{page.text}"
    lines = await asyncio.to_thread(outline, page)
    step = sum(map(len, lines)) // max(chars - OPENING, 1) + 1
    return "\n".join([f"{title} ({len(page.text):,} characters)", f"{page.text[:OPENING]}…", *lines[::step]])
