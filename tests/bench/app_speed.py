"""How soon the app draws, measured at the far end of a terminal: python tests/bench/app_speed.py

Needs a Unix pseudo-terminal. The run is stored, not researched: a thread writes its events, 50 a second.
"""

import itertools
import os
import pty
import re
import select
import statistics
import subprocess
import sys
import tempfile
import termios
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).parent.parent / "kit"))

from msgspec.structs import replace
from stored_runs import ENGLISH, quotes_of, report_of, store_run
from table import print_table

from engine.jobs.lease import lease
from engine.report.parse import parse
from engine.report.tree import walk
from engine.settings.folders import database_path
from store.database import open_database
from store.events import append_event
from store.records import events
from store.records.plan import Query
from store.records.report import Statement
from store.reports import save_report

STARTS, PRESSES, STATEMENTS = 7, 100, 400
ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
DOWN = "\x1b[B"


class Terminal:
    def __init__(self, end):
        self.end = end

    def wait_for(self, pattern, keys=""):
        """Seconds from sending the keys until the pattern is drawn."""
        start, drawn = time.perf_counter(), b""
        os.write(self.end, keys.encode())
        while not re.search(pattern, ESCAPES.sub("", drawn.decode(errors="ignore"))):
            assert time.perf_counter() - start < 60, f"{pattern} was never drawn"
            drawn += self.read(1)
        return time.perf_counter() - start

    def read(self, seconds):
        return os.read(self.end, 1 << 20) if select.select([self.end], [], [], seconds)[0] else b""

    def rest(self, seconds):
        until = time.perf_counter() + seconds
        while (left := until - time.perf_counter()) > 0:
            self.read(left)

    def presses(self, steps):
        self.rest(2)
        times = []
        for keys, pattern in steps:
            times.append(self.wait_for(pattern, keys))
            self.rest(0.13)
        return times


@contextmanager
def footnote(*arguments):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (48, 160))
    app = subprocess.Popen([sys.executable, "-m", "tui", *arguments], stdin=theirs, stdout=theirs, stderr=theirs)
    try:
        yield Terminal(ours)
    finally:
        app.kill()
        app.wait()
        os.close(ours)
        os.close(theirs)


def first_frame():
    bare, ours = [], []
    for _ in range(STARTS):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import textual.app"], check=True)
        bare.append(time.perf_counter() - start)
        start = time.perf_counter()
        with footnote() as terminal:
            terminal.wait_for("find out")
            ours.append(time.perf_counter() - start)
    return min(ours), min(bare)


def page_read(n):
    return events.PageRead(2, f"https://example.org/{n}", f"Page {n} of many", "secondary", "2025")


def stream(run_id, stop):
    db = open_database(database_path())
    for n in itertools.count(PRESSES + 1):
        for event in (
            events.SearchStarted(2, Query("s1", f"ferries {n}")),
            page_read(n),
            *(
                events.TextWritten(part, "Part", 10**6, f"Word {n} and some more." + (" " if n % 25 else "\n\n"))
                for part in range(3)
            ),
        ):
            append_event(db, run_id, "round", event)
        if stop.wait(0.1):
            return


def while_streaming(db):
    run, stop = store_run(db, ENGLISH, "live", "queued"), threading.Event()
    for n in range(PRESSES + 1):
        append_event(db, run.id, "round", page_read(n))
    with lease(db, run.id):
        db.execute("update runs set status = 'running'")
        threading.Thread(target=stream, args=[run.id, stop], daemon=True).start()
        with footnote("open", run.id) as terminal:
            terminal.wait_for("3 Sources")
            terminal.wait_for("▌", "3")
            terminal.wait_for("▌ +2 ", DOWN)
            moves = terminal.presses((DOWN, f"▌ +… +Page {n} ") for n in range(PRESSES))
            switches = terminal.presses([("6", "not checked"), ("3", "Claims")] * (PRESSES // 2))
        stop.set()
    return moves, switches


def in_the_lens(db):
    run, first = store_run(db, ENGLISH, "long"), report_of(ENGLISH)
    markdown = "\n\n".join([f"{' '.join(ENGLISH.facts)} {ENGLISH.filler} [1] [SOURCED]"] * (STATEMENTS // 4))
    statements = tuple(
        Statement(sentence.text, sentence.line, (1,), "supported", "", quotes=(quote,), place=place)
        for (place, sentence), quote in zip(walk(parse(markdown)), itertools.cycle(quotes_of(ENGLISH)))
    )
    save_report(
        db, run.id, replace(first, version=2, markdown=markdown, check=replace(first.check, statements=statements))
    )
    with footnote("open", run.id) as terminal:
        terminal.wait_for("alder.example ·")
        return terminal.presses((DOWN, f" {n + 2} of {STATEMENTS}") for n in range(PRESSES))


def measure():
    """Rows for `print_table`."""
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, FOOTNOTE_HOME=home):
        db = open_database(database_path())
        ours, bare = first_frame()
        presses = (*while_streaming(db), in_the_lens(db))
    rows = [("the app's first frame, in times a bare `import textual.app`", 3, round(ours / bare, 1))]
    keys = ("next source while a run streams", "next panel while a run streams", "next statement in the lens")
    for key, times in zip(keys, presses, strict=True):
        slow = statistics.quantiles(times, n=20)[-1]
        rows.append((f"key press to frame, ms at the 95th percentile: {key}", 50, round(slow * 1000)))
    return rows


if __name__ == "__main__":
    print_table(measure())
