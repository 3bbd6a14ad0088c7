"""Two searches before the plan, where the question is broad or recent. They yield no evidence."""

import asyncio
import re
from datetime import date

from engine.assets import asset_text
from engine.search.base import Hit
from engine.stages.tools import Tools
from engine.text.keywords import search_words
from engine.text.words import UNSPACED_RUN, word_count
from store.records.brief import Brief
from store.records.events import SearchEnded, SearchStarted
from store.records.plan import Query
from store.records.rounds import Outcome, Search

BROAD = 4  # Words: a question of no more is too open to plan from alone.
HITS_A_SEARCH = 6


async def scout(brief: Brief, today: date, tools: Tools) -> list[Hit]:
    if word_count(brief.question) > BROAD and not is_recent(brief.question, today):
        return []

    # Before there is a plan, nothing is kept back for the report.
    metered = tools.web.searcher.metered
    unasked = [metered.provider.name] if metered and tools.web.capped else []

    async def look(text: str) -> list[Hit]:
        tools.emit(SearchStarted(0, query := Query("", text, "scout")))
        results = await tools.web.search(text, brief.language or "en", unasked)
        outcome: Outcome = (
            "useful" if results.hits else "error" if results.errors and not results.answered else "no results"
        )
        tools.emit(SearchEnded(0, Search(query, outcome, 0, results.answered, results.errors)))
        # Under a cut-off, an undated snippet may tell what happened later. A private one would reach the queries.
        return [hit for hit in results.hits if (hit.published or not brief.before) and not hit.own][:HITS_A_SEARCH]

    subject = search_words(brief.question)
    found = await asyncio.gather(look(subject), look(f"{subject} {today.year}"))
    return list({hit.url: hit for hits in found for hit in hits}.values())


def is_recent(question: str, today: date) -> bool:
    words = set(re.findall(r"\w+", question.lower()))
    cues = asset_text("words/recent.txt").split()
    in_year = re.search(rf"(?<!\d){today.year}(?!\d)", question)
    return bool(in_year) or any(cue in words or (UNSPACED_RUN.match(cue) and cue in question) for cue in cues)
