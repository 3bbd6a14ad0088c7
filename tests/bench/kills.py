"""Kills a run at seeded moments and resumes it: python tests/bench/kills.py [MOMENTS]

Each run must end with the evidence of an unbroken one, and repeat only the calls that were in flight.
"""

import json
import os
import random
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "kit"))
import scripted
from model_servers import anthropic_server
from processes import start
from web import QUESTION, Web


def slow(script):
    def answer(*request):
        reply = script(*request)
        time.sleep(0.15)
        return reply

    return answer


def attempt(web, script, url, model, kill_after=None):
    """The evidence, the outside calls made, how many were in flight at the kill, and how long it worked."""
    script.asked.clear()
    web.server.requests.clear()
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"FOOTNOTE_HOME": folder, "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "unused"}

        def footnote(*arguments):
            return start(*arguments, env=env, cwd=folder)

        worker = footnote("research", QUESTION, "--model", model, *web.flags)
        worker.stderr.readline()  # The first step has begun.
        began, in_flight = time.monotonic(), 0
        if kill_after is not None:
            time.sleep(kill_after)
            worker.kill()
        worker.communicate()
        seconds = time.monotonic() - began
        if worker.returncode:
            with closing(sqlite3.connect(Path(folder) / "footnote.db")) as db:
                in_flight = db.execute("select count(*) from journal where not settled").fetchone()[0]
            footnote("resume", "last").communicate()
        footnote("export", "last", "--format", "evidence", "--out", "e.json").communicate()
        evidence = json.loads((Path(folder) / "e.json").read_text(encoding="utf-8"))
        evidence["reports"] = len(list(Path(folder).glob("*.md")))
    fetched = [(r.path, r.query.get("q")) for r in web.server.requests if r.path != "/robots.txt"]
    return evidence, Counter([*script.asked, *fetched]), in_flight, seconds


def main(moments=20):
    print("| Model | Kills | Same evidence | Repeated only calls in flight |\n|---|---|---|---|")
    script, chance, clean = scripted.Script(), random.Random(0), True
    with Web(delay=0.1) as web, anthropic_server(slow(script)) as server:
        for model in ("anthropic:claude-haiku-5-5", "none"):
            evidence, calls, _, seconds = attempt(web, script, server.url, model)
            killed = [attempt(web, script, server.url, model, chance.uniform(0, seconds)) for _ in range(moments)]
            same = sum(again == evidence for again, *_ in killed)
            frugal = sum((made - calls).total() <= in_flight for _, made, in_flight, _ in killed)
            print(f"| {'none' if model == 'none' else 'scripted'} | {moments} | {same} | {frugal} |", flush=True)
            clean &= same == frugal == moments
    return not clean


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
