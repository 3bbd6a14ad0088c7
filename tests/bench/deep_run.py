"""A deep run with default settings: python tests/bench/deep_run.py SQLITE_HTML_FOLDER POSTGRESQL_HTML_FOLDER

The model is scripted and takes 1 s a call; a search or page takes 0.3 s. The script holds the run to five
rounds, paraphrases so that the judge has work, and objects so that the review has. Each researcher takes
four turns: it opens results, then searches and opens more, then reads on in a long page, and finishes.
"""

import json
import os
import re
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "kit"))
import scripted
from manuals import Manuals, Waits
from model_servers import NEXT_TURN, anthropic_server
from processes import start

from engine.text.passages import passages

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


def research(user):
    turns = user.split(NEXT_TURN)
    opened = re.findall(r"^Source (D\d+)", user, re.MULTILINE)
    unread = [{"do": "open", "target": name} for name in scripted.results_in(user) if name not in opened]
    long = re.findall(r"^Source (D\d+).*\nExcerpts of", user, re.MULTILINE)
    search = {"do": "search", "text": f"{scripted.field(user, 'Search')} tuning"}
    actions = {
        1: unread[:4],
        2: [search, *unread[:2]],
        3: [{"do": "read", "target": name, "text": "1-6"} for name in long[:1]] or [{"do": "find", "text": "locks"}],
    }
    claims = scripted.read(f"{turns[0].partition('</brief>')[0]}\n{turns[-1]}", most=4)["claims"]
    return {"claims": claims, "actions": actions.get(len(turns), []), "answered": "partly"}


def share_shown(database, asked):
    """Of the text of all pages that were downloaded, the share that some prompt held."""
    shown = set(re.findall(r"^\[\d+\] (.*)", "\n".join(user for _, user in asked), re.MULTILINE))
    texts = [text for (text,) in sqlite3.connect(database).execute("select text from pages")]
    every = [passage for text in texts for passage in passages(text)]
    seen = [passage for passage in every if passage.text.partition("\n")[0] in shown]
    return sum(each.end - each.start for each in seen) / sum(each.end - each.start for each in every)


def share_in_prefixes(requests):
    """Of the researchers' input, the share that an earlier request had marked for the cache."""
    marked, cached, total = set(), 0, 0
    for body in (each.json for each in requests if "You are the researcher" in str(each.json.get("system"))):
        texts = [body["system"][0]["text"]]
        texts += (m["content"] if isinstance(m["content"], str) else m["content"][0]["text"] for m in body["messages"])
        prefixes = ["".join(texts[: n + 1]) for n in range(len(texts))]
        cached += max((len(prefix) for prefix in prefixes if prefix in marked), default=0)
        total += len(prefixes[-1])
        marked |= {prefixes[0], prefixes[-1]}
    return cached / total


def write(user):
    return scripted.write(user).replace(" is ", " turns out to be ")


def verify(user):
    return {"objections": [{"sentences": [1], "text": "The summary gives no measured figure."}]}


def measure(folders):
    waits = Waits()
    script = scripted.Script(plan=lambda user: scripted.plan(user, 4), reflect=reflect, write=write, verify=verify)
    script.replaced |= {"research": research, "scout": lambda user: {"queries": ["SQLite locks", "PostgreSQL locks"]}}

    def answer(system, user, schema):
        with waits.lasting(1, "model"):
            return script(system, user, schema)

    with Manuals(folders, waits, 0.3) as web, anthropic_server(answer) as model, tempfile.TemporaryDirectory() as home:
        env = os.environ | {"FOOTNOTE_HOME": home, "ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "unused"}
        began = time.monotonic()
        worker = start("research", QUESTION, "--depth", "deep", "--json", *web.flags, env=env, cwd=home)
        worker.stderr.read()
        run = json.loads(worker.stdout.read())
        usage = os.wait4(worker.pid, 0)[2]
        ended = time.monotonic()
        shown, cached = share_shown(Path(home, "footnote.db"), script.asked), share_in_prefixes(model.requests)
    stats = run["stats"]
    assert (run["status"], stats["rounds"]) == ("done", 5) and stats["reads"] >= 50, run
    working, chain = ended - min(waits.spans)[0], waits.longest_chain(lambda seconds, _: seconds)
    print(
        f"{stats}\n{Counter(task for task, _ in script.asked)}\nprocessor time {usage.ru_utime + usage.ru_stime:.1f} s",
        file=sys.stderr,
    )
    times = f"{working:.1f} s over {chain:.1f} s; {ended - began:.1f} s with start-up"
    return [
        ("model calls in sequence", 35, waits.longest_chain(lambda _, kind: kind == "model")),
        ("peak memory, MiB", 350, round(usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024))),
        (f"share of the fetched text that was not shown ({stats['reads']} pages)", 0.5, round(1 - shown, 2)),
        ("share of the researchers' input outside cached prefixes", 0.4, round(1 - cached, 2)),
        (
            f"wall time over its chain of waits ({times})",
            1.25,
            round(working / chain, 2),
        ),
    ]


if __name__ == "__main__":
    from table import print_table

    print_table(measure(sys.argv[1:]))
