"""Kills a run, a revision and a question at seeded moments, and resumes each: python tests/bench/kills.py [MOMENTS]

Each must end with the evidence and the one new report of an unbroken one, and repeat only the calls in flight.
"""

import json
import os
import random
import re
import shutil
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "kit"))
import editing
import scripted
from model_servers import anthropic_server
from processes import start
from web import QUESTION, Web

MODEL = "anthropic:claude-haiku-5-5"
# A run's id and duration differ, and so does its spending, where a killed call is charged at its worst case.
VARYING = re.compile(r"^Duration: .*$", re.MULTILINE)


@dataclass
class Outcome:
    result: tuple  # The evidence, and the text of each new report.
    calls: Counter
    in_flight: int
    killed: bool
    seconds: float  # From the first step's start until the report was saved.


def slow(script):
    def answer(*request):
        reply = script(*request)
        time.sleep(0.15)
        return reply

    return answer


def scope(user):
    direction = {"question": "How long does a Larkbase writer wait?", "queries": ["Larkbase busy timeout writers"]}
    return {"blocks": editing.numbers(user, "5000"), "directions": [direction]}


def answer(user):
    return {"sentences": [{"text": "A writer gives up after 5000 milliseconds.", "passages": passages(user)}]}


def passages(user):
    return editing.numbers(user, "5000", r"\[(\d+)\] ")[:1]


class Bench:
    """Every attempt works in the same folder, since a database holds the paths of its reports."""

    def __init__(self, root, web, script, url):
        self.folder, self.saved, self.web, self.script = root / "work", root / "saved", web, script
        self.saved.mkdir()
        home = {"FOOTNOTE_HOME": str(self.folder / "home")}
        self.env = os.environ | home | {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "unused"}

    def footnote(self, *arguments):
        return start(*arguments, env=self.env, cwd=self.folder)

    def keep(self):
        """Later attempts start from what the last one left."""
        shutil.copytree(self.folder, self.saved, dirs_exist_ok=True)

    def attempt(self, command, kill_after=None):
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.saved, self.folder)
        old = set(self.folder.rglob("*.md"))
        self.script.asked.clear()
        self.web.server.requests.clear()
        worker = self.footnote(*command)
        worker.stderr.readline()  # The first step has begun.
        began = time.time()
        if kill_after is not None:
            time.sleep(kill_after)
            worker.kill()
        worker.communicate()
        with closing(sqlite3.connect(self.folder / "home/footnote.db")) as db:
            in_flight = db.execute("select count(*) from journal where not settled").fetchone()[0]
            killed = db.execute("select count(*) from runs where status = 'running'").fetchone()[0] > 0
        if killed:
            self.footnote("resume", "last").communicate()
        self.footnote("export", "last", "--format", "evidence", "--out", "e.json", "--force").communicate()
        evidence = json.loads((self.folder / "e.json").read_text(encoding="utf-8"))
        new = set(self.folder.rglob("*.md")) - old
        texts = [VARYING.sub("", path.read_text(encoding="utf-8")) for path in new]
        fetched = [(r.path, r.query.get("q")) for r in self.web.server.requests if r.path != "/robots.txt"]
        seconds = max((path.stat().st_mtime for path in new), default=began) - began
        return Outcome((evidence, texts), Counter([*self.script.asked, *fetched]), in_flight, killed, seconds)

    def measure(self, name, command, moments):
        """Prints a row of the table, and says whether all was well. A kill that comes too late is drawn again."""
        unbroken, chance, killed = self.attempt(command), random.Random(0), []
        assert len(unbroken.result[1]) == 1
        while len(killed) < moments:
            if (outcome := self.attempt(command, chance.uniform(0, unbroken.seconds))).killed:
                killed.append(outcome)
        same = sum(each.result == unbroken.result for each in killed)
        frugal = sum((each.calls - unbroken.calls).total() <= each.in_flight for each in killed)
        amid = sum(each.in_flight > 0 for each in killed)
        print(f"| {name} | {unbroken.calls.total()} | {moments} | {amid} | {same} | {frugal} |", flush=True)
        return same == frugal == moments


def main(moments=20):
    print("| Job | Calls | Kills | With calls in flight | Same evidence and report | Repeated only calls in flight |")
    print("|---" * 6 + "|")
    scripted.TASKS.update(editing.TASKS)
    script = scripted.Script(scout=lambda user: {"queries": ["Larkbase writers"]}, scope=scope, answer=answer)
    with tempfile.TemporaryDirectory() as root, Web(delay=0.1) as web, anthropic_server(slow(script)) as server:
        bench, research = Bench(Path(root), web, script, server.url), ("research", QUESTION, *web.flags, "--model")
        clean = [
            bench.measure("research, scripted model", (*research, MODEL), moments),
            bench.measure("research, no model", (*research, "none"), moments),
        ]
        bench.attempt((*research, MODEL))
        bench.keep()
        editing.change_page(web, "/locking", "5000", "750")
        clean += [
            bench.measure("revise, scripted model", ("revise", "last", "update the busy timeout"), moments),
            bench.measure("ask, scripted model", ("ask", "last", "What is the busy timeout?"), moments),
        ]
    return not all(clean)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
