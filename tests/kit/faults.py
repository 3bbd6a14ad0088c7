"""One research run, in a process of its own, against servers that fail in ways drawn from a seed."""

import gzip
import json
import os
import random
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

import editing
import scripted
from model_servers import anthropic_error, anthropic_events, anthropic_server, event_stream
from processes import start
from servers import Response
from web import QUESTION, Web

from store.database import open_database
from store.dossiers import load_dossier
from store.events import events_after
from store.records.events import RoundEnded
from store.runs import find_run

CAPS, DEADLINE, PATIENCE = (0.15, 0.25, 1.0), 90, 240
SETTINGS = "[limits]\nfetch_seconds = 2\nmodel_seconds = 8\npage_bytes = 1000000\n"
LONGEST_REPLY = 1_400  # Tokens that are billed, so that the lower caps bind.
AT_ONCE = {"retry-after": "0"}


LATER = [("revise", "check [1]"), ("ask", "What is the busy timeout?"), ("revise", "update the write locks")]


def dripping():
    for _ in range(60):
        yield b"<p>drip</p>"
        time.sleep(0.2)


def hanging(_):
    time.sleep(10)
    return Response(status=504)


@cache
def bomb():
    return gzip.compress(b" " * 50_000_000)


MODEL_FAULTS = {
    "429": lambda reply: anthropic_error(429, "rate_limit_error", "slow down", **AT_ONCE),
    "529": lambda reply: anthropic_error(529, "overloaded_error", "overloaded", **AT_ONCE),
    "dropped stream": lambda reply: event_stream(anthropic_events(reply)[:3]),
    "cut-off reply": lambda reply: event_stream(anthropic_events(reply[: len(reply) // 2], "max_tokens")),
    "refusal": lambda reply: event_stream(anthropic_events("", "refusal")),
    "hanging model": hanging,
}
PAGE_FAULTS = {
    "drip": lambda request: Response(dripping()),
    "hang": hanging,
    "loop": lambda request: Response(status=302, headers={"Location": f"{request.path}?{urlencode(request.query)}"}),
    "inflate": lambda request: Response(bomb(), headers={"Content-Encoding": "gzip"}),
    "429 from a site": lambda request: Response(status=429, headers={"Retry-After": "1"}),
}
MACHINE_FAULTS = ("locked database", "killed worker", "full disk")
# A fault that does not pass, and a word that the run's message must then have.
LASTING = {"full disk": "disk", "refused key": "key", "overload": "overloaded", "dead web": "No source could be read"}
KINDS = (*MODEL_FAULTS, *PAGE_FAULTS, *MACHINE_FAULTS, "refused key", "overload", "dead web")


@dataclass
class Outcome:
    faults: tuple[str, ...]
    status: str
    breaches: list[str]
    message: str = ""
    share_of_cap: float = 0

    @property
    def passing(self):
        return not any(fault in LASTING for fault in self.faults)


class FaultyWeb(Web):
    def __init__(self, faults, chance):
        self.faults, self.chance = faults, chance
        super().__init__()

    def respond(self, request):
        planted = [fault for name, fault in PAGE_FAULTS.items() if name in self.faults]
        if "dead web" in self.faults and request.path != "/search":
            return Response(status=500)
        if planted and self.chance.random() < 0.3:
            return self.chance.choice(planted)(request)
        return super().respond(request)


def faulty_model(faults, chance):
    script = scripted.Script()
    scripted.TASKS.update(editing.TASKS)

    def answer(system, user, schema):
        reply = script(system, user, schema)
        planted = [fault for name, fault in MODEL_FAULTS.items() if name in faults]
        if "refused key" in faults and len(script.asked) > 2:
            return anthropic_error(401, "authentication_error", "invalid key")
        if "overload" in faults and len(script.asked) > 3:
            return MODEL_FAULTS["529"](reply)
        if planted and chance.random() < 0.3:
            return chance.choice(planted)(reply)
        usage = {"input_tokens": len(system + user) // 4, "output_tokens": chance.randint(100, LONGEST_REPLY)}
        return event_stream(anthropic_events(reply, usage=usage))

    return anthropic_server(answer), script


def file_size_limit(size):
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def fault_run(seed, folder, faults=None, later=LATER):
    chance = random.Random(seed)
    faults = faults or tuple(chance.sample(KINDS, chance.randint(1, 3)))
    home = Path(folder) / "home"
    home.mkdir(parents=True)
    (home / "config.toml").write_text("archive = false\n" + SETTINGS)
    open_database(home / "footnote.db").close()
    server, script = faulty_model(faults, chance)
    env = os.environ | {"FOOTNOTE_HOME": str(home), "ANTHROPIC_BASE_URL": server.url, "ANTHROPIC_API_KEY": "unused"}
    with server, FaultyWeb(faults, chance) as web:
        caps = ("--max-cost", cap := chance.choice(CAPS), "--deadline", DEADLINE)
        limit = file_size_limit(chance.randint(300_000, 1_500_000)) if "full disk" in faults else None
        worker = start("research", QUESTION, "--json", *web.flags, *caps, env=env, cwd=folder, preexec_fn=limit)
        calls = chance.randint(1, 8)
        while len(script.asked) < calls and worker.poll() is None:
            time.sleep(0.02)
        if "locked database" in faults:
            with closing(sqlite3.connect(home / "footnote.db", timeout=PATIENCE)) as other:
                other.execute("begin immediate")
                time.sleep(chance.uniform(0.5, 3))
        if "killed worker" in faults and worker.poll() is None:
            worker.kill()
            worker.communicate()
            worker = start("resume", "last", "--json", env=env, cwd=folder, preexec_fn=limit)
        try:
            _, err = worker.communicate(timeout=PATIENCE)
        except subprocess.TimeoutExpired:
            worker.kill()
            return Outcome(faults, "hung", ["it hung"])
        run = json.loads(start("show", "last", "--json", env=env).communicate()[0])
        found = list(breaches(run, worker.returncode, err, faults, home))
        for command, text in later if run["status"] == "done" else ():
            said = start(command, run["id"], text, env=env, cwd=folder).communicate(timeout=PATIENCE)[1]
            found += [f"a traceback in {command}"] * ("Traceback" in said)
        cost = sum(each["stats"]["cost"] for each in json.loads(start("runs", "--json", env=env).communicate()[0]))
    found += [f"it passed its cap of {cap} with {cost}"] * (cost > cap)
    return Outcome(faults, run["status"], found, run["message"], cost / cap)


def breaches(run, code, said, faults, home):
    status, stats = run["status"], run["stats"]
    if code not in {"done": [0], "needs_review": [1], "failed": [3], "paused": [4]}.get(status, []):
        yield f"it is {status}, and exited {code}: {said[-300:]}"
    if "Traceback" in said or (home / "errors.log").exists():
        yield "a traceback"
    if stats["seconds"] > DEADLINE:
        yield f"it passed its deadline: {stats}"
    causes = [LASTING[fault] for fault in faults if fault in LASTING]
    causes += ["gives no answer"] if {"dropped stream", "hanging model", "429", "529"} & set(faults) else []
    causes += ["No source could be read"] if not stats["reads"] else []
    if status in ("paused", "failed") and not any(cause in said.splitlines()[-1] for cause in causes):
        yield f"its message names no planted cause: {said.splitlines()[-1]}"
    if status == "done" and ("fail" in run["gates"].values() or not Path(run["report"]).is_file()):
        yield "it is done without a gated report"
    with closing(open_database(home / "footnote.db")) as db:
        dossier = load_dossier(db, find_run(db, "last"))
        rounds = [event for _, event in events_after(db, run["id"]) if isinstance(event, RoundEnded)]
        committed = [event for event in rounds if dossier and event.round.number <= len(dossier.rounds)]
        if any(number not in dossier.sources for event in committed for number in event.numbers.values()):
            yield "stored evidence is gone"
        if db.execute("pragma integrity_check").fetchone() != ("ok",):
            yield "the database is damaged"
