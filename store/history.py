"""Lists past runs as the app shows them: the best match first, and each conversation or grid as one row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Literal

import Stemmer

from store.database import Database
from store.fulltext import SHORTEST_PREFIX, UNSPACED, UNSPACED_RUN, every_word
from store.records.analysis import Answered
from store.records.run import Run
from store.reports import answered_in
from store.runs import select_runs

FoundIn = Literal["question", "report", "source"]
RANKED = 1_000  # Of the matches in each place, the newest are ranked, so that a search does not grow with the history.
SCANNED_CHARS, SCANNED_MATCHES = 300_000, 50  # How far a text is read for its excerpt.
EXCERPT_CHARS, LEAD_CHARS = 200, 16
LETTER = rf"[^\W_{UNSPACED}]"
SEARCH_WORD = re.compile(f"[{UNSPACED}]+|{LETTER}+")

NEWEST_OF_ITS_ROW = """select max(number) from runs as turn
    where turn.kind = runs.kind and turn.parent is runs.parent and turn.collection = runs.collection"""
IN_QUESTION = """select rowid as number, null as page_id, length(question) as score
    from runs_index where question match ? order by rowid desc limit ?"""
IN_REPORT = """select rowid as number, null as page_id, bm25(runs_index, 5, 1) as score
    from runs_index where runs_index match ? order by rowid desc limit ?"""
IN_SOURCE = """select number, max(page_id) as page_id, -count(*) as score from (
        select runs.number, page_id from pages_index
        cross join sources on page_id = pages_index.rowid cross join runs on runs.id = run_id
        where pages_index match ? order by pages_index.rowid desc limit ?
    ) group by number"""


@dataclass(frozen=True, slots=True)
class HistoryRow:
    run: Run  # Of a conversation, the question that matches best, or else the newest.
    turns: int = 1  # The questions in its conversation.
    found_in: FoundIn | None = None
    page_id: int | None = None  # The source that has the words.
    answered: Answered | None = None


def history_rows(db: Database, words: str = "", limit: int = 100) -> list[HistoryRow]:
    """Lists the newest runs, or those that have all of the words, of which the last may be unfinished.

    A match in the question comes first, the shortest question leading. Matches in a report follow by BM25, and then
    runs by the number of their sources that match.
    """
    if not words.strip():
        clause = f"where kind not in ('ask', 'grid') or number = ({NEWEST_OF_ITS_ROW}) order by number desc limit ?"
        runs = select_runs(db, clause, [limit])
        return [row_of(db, run) for run in runs]
    best = list(islice(ranked_matches(db, words), limit))
    found = select_runs(db, f"where id in ({', '.join('?' * len(best))})", [run_id for run_id, *_ in best])
    by_id = {run.id: run for run in found}
    return [row_of(db, by_id[id], place, page) for id, place, page in best if id in by_id]


def row_of(db: Database, run: Run, found_in: FoundIn | None = None, page_id: int | None = None) -> HistoryRow:
    return HistoryRow(run, count_turns(db, run), found_in, page_id, answered_in(db, run.id))


def ranked_matches(db: Database, words: str) -> Iterator[tuple[str, FoundIn, int | None]]:
    """Gives the best match of each run or conversation. A costlier search is made only if more are wanted."""
    if not (typed := every_word(words, typing=True)):
        return
    searches: list[tuple[FoundIn, str, str]] = [
        ("question", IN_QUESTION, typed),
        ("report", IN_REPORT, typed),
        ("source", IN_SOURCE, every_word(words, typing=False)),
        ("source", IN_SOURCE, typed),  # A prefix costs a pass over every page that has it.
    ]
    listed = set()
    for place, matches, query in searches:
        sql = f"""select id, kind, parent, collection, page_id from ({matches})
            cross join runs using (number) order by score, -number"""
        for run_id, kind, parent, collection, page_id in db.execute(sql, [query, RANKED]).fetchall():
            if (row := (kind, parent, collection) if kind in ("ask", "grid") else run_id) not in listed:
                listed.add(row)
                yield run_id, place, page_id


def conversation_runs(db: Database, about: str | None, collection: str = "") -> list[Run]:
    """Lists the questions to a run, to a collection, or with neither to all sources, answered or not. Oldest first."""
    return select_runs(db, "where kind = 'ask' and parent is ? and collection = ? order by number", [about, collection])


def count_turns(db: Database, run: Run) -> int:
    sql = "select count(*) from runs where kind = 'ask' and parent is ? and collection = ?"
    return int(db.execute(sql, [run.parent, run.collection]).fetchone()[0]) if run.kind == "ask" else 1


def excerpt(db: Database, row: HistoryRow, words: str) -> str:
    """Gives the part of the row's report or source that has most of the words, or else its source's title."""
    if row.found_in == "report":
        sql = "select markdown from reports where run_id = ? order by version desc limit 1"
        found = db.execute(sql, [row.run.id]).fetchone()
    elif row.found_in == "source":
        sql = "select title || char(10) || substr(text, 1, ?) from pages where id = ?"
        found = db.execute(sql, [SCANNED_CHARS, row.page_id]).fetchone()
    else:
        return ""
    text: str = found[0] if found else ""
    matches = islice(matching_words(text, words), SCANNED_MATCHES)
    by_line = [list(same) for _, same in groupby(matches, lambda match: text.rfind("\n", 0, match.start()))]
    if not by_line:  # The words lie further on, or differ in their accents.
        return text.partition("\n")[0] if row.found_in == "source" else ""
    first = max(by_line, key=lambda same: len({match.lastindex for match in same}))[0].start()
    lead = text[max(0, first - LEAD_CHARS) : first]
    cut = first > LEAD_CHARS and "\n" not in lead
    lead = "…" + lead.split(" ", 1)[-1] if cut else lead.rpartition("\n")[2]
    return lead + text[first : first + EXCERPT_CHARS].partition("\n")[0]


def matching_words(text: str, words: str) -> Iterator[re.Match[str]]:
    """Finds the words in a text as the index does: in any of their forms, and the last one by its beginning."""
    stem, typed = Stemmer.Stemmer("porter").stemWord, SEARCH_WORD.findall(words.lower())
    stems = [stem(word) for word in typed]
    unfinished = bool(typed) and len(typed[-1]) >= SHORTEST_PREFIX
    # A stem's last letter may not be the word's: "ferry" becomes "ferri".
    starts = (
        one if UNSPACED_RUN.match(one) else f"(?<!{LETTER}){one[: max(2, len(one) - 1)]}{LETTER}*" for one in stems
    )
    for match in re.finditer("|".join(f"({start})" for start in starts), text, re.IGNORECASE) if typed else ():
        word = match[0].lower()
        if stem(word) in stems or (unfinished and (word.startswith(typed[-1]) or stem(word).startswith(stems[-1]))):
            yield match
