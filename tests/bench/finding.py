"""What ranking by meaning costs: python tests/bench/finding.py EARLIER_CHECKOUT NEW_FOLDER MANUAL...

A first answer from NEW_FOLDER is timed here and in an earlier checkout. Then `find` is timed over the manuals, whose
words are indexed first unless FOOTNOTE_HOME has them. Times are by the clock, so the machine must be idle.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from table import print_table

from engine.reading.files import read_file
from engine.retrieval import Ranker
from engine.text.stretches import stretches
from store.records.options import Limits, Options

HERE = Path(__file__).parents[2]
QUESTIONS = (
    "How do I keep two processes from writing at once?",
    "How can I see who last changed a line?",
    "What happens to my data when the power fails?",
    "How do I wait for several tasks to finish?",
    "How do I stop one user from seeing another's rows?",
)


def timed(checkout, home, *arguments):
    """Seconds, and peak MiB."""
    env = os.environ | {"PYTHONPATH": str(checkout), "FOOTNOTE_HOME": home, "FOOTNOTE_MODELS_BACKGROUND": "false"}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    began = time.monotonic()
    command = subprocess.Popen([sys.executable, "-m", "tui", *arguments], env=env, cwd=home, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(command.pid, 0)
    assert status == 0, arguments
    return time.monotonic() - began, usage.ru_maxrss // 1024


def first_answer(checkout, folder):
    with tempfile.TemporaryDirectory() as home:
        alone = ("--model", "none", "--search", "none", "--yes", "--json")
        return timed(checkout, home, "research", QUESTIONS[2], "--source", folder, *alone)


def embedding_seconds(folder):
    pages = (read_file(path, Limits()) for path in sorted(Path(folder).glob("*.html"))[:20])
    texts = [stretch.read_in(page) for page in pages for stretch in stretches(page.text)][:101]
    embedder = Ranker(Options()).meaning_for(QUESTIONS[0]).embedder
    embedder.embed(texts[:1])
    began = time.monotonic()
    embedder.embed(texts[1:])
    return time.monotonic() - began


def measure(earlier, folder, *manuals):
    (then, _), (now, peak) = first_answer(earlier, folder), first_answer(HERE, folder)
    sources = [argument for manual in manuals for argument in ("--source", manual)]
    with tempfile.TemporaryDirectory() as scratch:
        home = os.environ.get("FOOTNOTE_HOME", scratch)
        timed(HERE, home, "find", "manual", *sources)
        finding = statistics.median(timed(HERE, home, "find", question, *sources)[0] for question in QUESTIONS)
    embedding = embedding_seconds(folder)
    return [
        (f"first answer from a new folder ({now:.0f} s over {then:.0f} s)", 1.25, round(now / then, 2)),
        ("its peak memory, MiB", 350, peak),
        (
            f"`find`, over embedding 100 passages ({finding:.1f} s over {embedding:.1f} s)",
            2,
            round(finding / embedding, 1),
        ),
    ]


if __name__ == "__main__":
    print_table(measure(*sys.argv[1:]))
