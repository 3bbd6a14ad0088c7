"""Start-up, history and growth: python tests/bench/scale.py

The texts are drawn from a seeded vocabulary of 30,000 words with the frequencies of natural language.
"""

import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path

from engine.analysts.base import Pick
from engine.gates.check import run_gates
from engine.report.citing import cite
from engine.report.frame import Imprint, add_frame
from engine.report.outline import required_headings
from engine.report.phrases import english_phrases
from engine.report.tree import Sentence, heading, paragraph
from engine.retrieval import Ranker, excerpts_of
from engine.stages.rounds.merge import add_claims, add_sources
from engine.text.passages import passages
from store.database import now, open_database, transaction
from store.dossiers import load_dossier, save_dossier
from store.library import save_page
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.evidence import Page, Source
from store.records.options import LocalModels, Options
from store.records.plan import Plan, Section
from store.records.report import Check, Report
from store.records.run import Run
from store.reports import save_report
from store.rows import put
from store.runs import insert_run, list_runs

chance = random.Random(0)
WORDS = ["".join(chance.choices("bcdfghklmnprstvaeiou", k=chance.randint(4, 9))) for _ in range(30_000)]
FREQUENCIES = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
SECTION = Section("s1", "Findings", "What was found?")
PLAN = Plan("Why?", date(2025, 1, 1), "en", "Title", "slug", (SECTION,), (), phrases=english_phrases())
numbers = itertools.count()
BY_WORDS = Ranker(Options(models=LocalModels(embedding="none")))


def sentences(count):
    return [" ".join(chance.choices(WORDS, cum_weights=FREQUENCIES, k=16)).capitalize() + "." for _ in range(count)]


def page(count):
    return Page(f"https://example.org/{next(numbers)}", sentences(1)[0][:40], "\n\n".join(sentences(count)))


def new_run(question="Why?"):
    return Run(f"{next(numbers):012x}", "research", "done", Brief(question), Options(), now())


def quickest(work, times=5):
    def timed():
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return min(timed() for _ in range(times))


def add_history(db, runs):
    with transaction(db):
        for _ in range(runs):
            insert_run(db, run := new_run(sentences(1)[0]))
            save_report(db, run.id, Report(1, "", " ".join(sentences(60)), Check((), ())))
            for number in range(10):
                stored = page(12)
                row = {"run_id": run.id, "number": number, "page_id": save_page(db, stored, stored.url)}
                put(db, "sources", row | {"tier": "primary", "accessed": "", "note": "", "own": 0, "distrusted": 0})


def history_seconds(db):
    """The slowest of the list and of searches for whole words, and the slowest for a word that is being typed."""
    words = (WORDS[3], WORDS[300], WORDS[20_000])  # A common one, a middling one and a rare one.
    whole = ["", *words, f"{WORDS[30]} {WORDS[500]}"]
    unfinished = [word[:end] for word in words for end in range(3, len(word))]
    return [max(quickest(partial(list_runs, db, text), 15) for text in texts) for texts in (whole, unfinished)]


def history(home):
    with closing(open_database(home / "footnote.db")) as db:
        add_history(db, 1_000)
        tenth = history_seconds(db)
        add_history(db, 9_000)
        whole = history_seconds(db)
    env = os.environ | {"FOOTNOTE_HOME": str(home)}

    def python(*arguments):
        return quickest(
            lambda: subprocess.run([sys.executable, *arguments], env=env, check=True, capture_output=True), 9
        )

    listing, bare = python("-m", "tui", "runs", "--json"), python("-c", "import textual.app")
    return [
        (f"`runs --json` over `import textual.app` ({listing:.2f} s)", 1.5, round(listing / bare, 2)),
        ("history list or search, 10,000 runs and 100,000 pages, ms", 100, round(whole[0] * 1000)),
        ("the same, over its time with a tenth of that", 2, round(whole[0] / tenth[0], 2)),
        ("history search for an unfinished word, ms", 100, round(whole[1] * 1000)),
        ("the same, over its time with a tenth of that", 2, round(whole[1] / tenth[1], 2)),
    ]


def sources_of(count, length):
    return [Source(0, page(length), "primary", "2025-01-01") for _ in range(count)]


def with_claims(dossier, sources):
    dossier, sources = add_sources(dossier, sources)
    picks = [(s, Pick(0, p.start, p.end, p.text)) for s in sources for p in passages(s.page.text)]
    return add_claims(dossier, "s1", picks)


def stored_and_loaded(dossier):
    with tempfile.TemporaryDirectory() as folder, closing(open_database(Path(folder) / "f.db")) as db:
        insert_run(db, dossier.run)
        save_dossier(db, dossier)
        load_dossier(db, dossier.run)


def pages(size):
    sources = sources_of(20 * size, 100)

    def work():
        for source in sources:
            excerpts_of([source.page], BY_WORDS.rank(" ".join(WORDS[50:56]), [source.page]), 3_000)
        stored_and_loaded(add_sources(Dossier(new_run(), PLAN), sources)[0])

    return work


def claims(size):
    sources = sources_of(10 * size, 20)
    return lambda: stored_and_loaded(with_claims(Dossier(new_run(), PLAN), sources))


def report(size):
    dossier = with_claims(Dossier(new_run(), PLAN), sources_of(10 * size, 20))
    prose = [paragraph([Sentence.of(claim.text, claim.id)]) for claim in dossier.claims.values()]
    first, *rest = (heading(2, title) for title in required_headings(PLAN))

    def work():
        body, cited = cite([heading(1, "Title"), first, *prose, *rest], dossier)
        markdown, frame = add_frame(body, cited, Imprint())
        run_gates(markdown, cited, frame)

    return work


def growth(prepare):
    """Each measure is on fresh texts, so that no cache helps."""

    def peak(size):
        work = prepare(size)
        tracemalloc.start()
        work()
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    def ratio():
        """Of equal amounts of work, back to back: a short job alone may meet the machine at its quickest."""
        small = statistics.mean(quickest(prepare(1), 1) for _ in range(10))
        return quickest(prepare(10), 1) / small

    prepare(10)()
    name = {"report": "report length"}.get(prepare.__name__, prepare.__name__)
    return [
        (f"ten times the {name}: time", 12, round(statistics.median(ratio() for _ in range(3)), 1)),
        (f"ten times the {name}: memory", 12, round(peak(10) / peak(1), 1)),
    ]


def measure():
    with tempfile.TemporaryDirectory() as home:
        return [*history(Path(home)), *growth(pages), *growth(claims), *growth(report)]


if __name__ == "__main__":
    from table import print_table

    print_table(measure())
