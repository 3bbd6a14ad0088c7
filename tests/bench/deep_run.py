"""A deep run with default settings: python tests/bench/deep_run.py SQLITE_HTML_FOLDER POSTGRESQL_HTML_FOLDER

The model is scripted and takes 1 s a call; a search or page takes 0.3 s. The script holds the run to five
rounds, paraphrases so that the judge has work, and objects so that the review has.
"""

import json
import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "kit"))
import scripted
from manuals import Manuals, Waits
from model_servers import anthropic_server
from processes import start

QUESTION = "How do SQLite and PostgreSQL differ in handling concurrent writers?"
ANGLES = """transaction isolation, checkpoint log, busy timeout, savepoint rollback, vacuum space, index concurrency,
    shared memory, backup locking, foreign keys, triggers, temporary files, replication, cache size, commit sync,
    advisory lock, corruption, threads, connection limit, query planner, upsert conflict, constraints, recovery,
    statistics, page format, sequences, partitions, cursors, schema change, bulk load, monitoring, error codes,
    file system, network, prepared statements, views, memory allocation, hooks, pragma settings, testing, limits"""


def reflect(user):
    """One more of the four sections is answered each round."""
    round = int(scripted.field(user, "Round").split()[0])
    angles = [angle.strip() for angle in ANGLES.split(",")]
    sections = []
    for n in range(1, 5):
        first = (8 * (round - 1) + 2 * (n - 1)) % len(angles)
        texts = [f"{name} {angle}" for angle in angles[first : first + 2] for name in ("SQLite", "PostgreSQL")]
        queries = [{"purpose": "gap", "text": text} for text in texts]
        queries.append({"purpose": "refute", "text": f"{texts[0]} problems"})
        sections.append({"id": f"s{n}", "missing": [], "answered": n < round, "queries": queries})
    return {"sections": sections}


def write(user):
    return scripted.write(user).replace(" is ", " turns out to be ")


def verify(user):
    return {"objections": [{"sentences": [1], "text": "The summary gives no measured figure."}]}


def measure(folders):
    waits, sent = Waits(), Counter()
    script = scripted.Script(plan=lambda user: scripted.plan(user, 4), reflect=reflect, write=write, verify=verify)

    def answer(system, user, schema):
        with waits.lasting(1, "model"):
            reply = script(system, user, schema)
        sent[next(name for first, (name, _) in scripted.TASKS.items() if system.startswith(first))] += len(
            system + user
        )
        return reply

    with Manuals(folders, waits, 0.3) as web, anthropic_server(answer) as model, tempfile.TemporaryDirectory() as home:
        env = os.environ | {"FOOTNOTE_HOME": home, "ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "unused"}
        began = time.monotonic()
        worker = start("research", QUESTION, "--depth", "deep", "--json", *web.flags, env=env, cwd=home)
        worker.stderr.read()
        run = json.loads(worker.stdout.read())
        usage = os.wait4(worker.pid, 0)[2]
        ended = time.monotonic()
    stats = run["stats"]
    assert (run["status"], stats["rounds"]) == ("done", 5) and stats["reads"] >= 60, run
    working, chain = ended - min(waits.spans)[0], waits.longest_chain(lambda seconds, _: seconds)
    print(f"{stats}\n{dict(sent)}\nprocessor time {usage.ru_utime + usage.ru_stime:.1f} s", file=sys.stderr)
    times = f"{working:.1f} s over {chain:.1f} s; {ended - began:.1f} s with start-up"
    return [
        ("model calls in sequence", 17, waits.longest_chain(lambda _, kind: kind == "model")),
        ("peak memory, MiB", 200, round(usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024))),
        (f"prompt characters a page ({stats['reads']} pages)", 7000, sent.total() // stats["reads"]),
        (
            f"wall time over its chain of waits ({times})",
            1.25,
            round(working / chain, 2),
        ),
    ]


if __name__ == "__main__":
    from table import print_table

    print_table(measure(sys.argv[1:]))
