"""Real runs with no chat model, in this process, for the benchmarks of research quality."""

import argparse
import asyncio
import json
import statistics
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from engine.jobs.control import create_run
from engine.jobs.worker import work
from engine.report.inline import plain
from store.database import open_database
from store.dossiers import load_dossier
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.options import LocalModels, Options
from store.records.report import Report
from store.reports import load_report
from store.runs import find_run

SUMMARY_CHARS = 2_000


@dataclass(frozen=True)
class Outcome:
    dossier: Dossier
    report: Report | None

    @property
    def summary(self):
        """The first section, as far as a reader is expected to read."""
        text = self.report.markdown.split("\n## ")[1].partition("\n")[2][:SUMMARY_CHARS] if self.report else ""
        return " ".join(map(plain, text.splitlines()))

    @property
    def quotes(self):
        """In the order in which the report gives them."""
        statements = sorted(self.report.check.statements, key=lambda s: s.line) if self.report else []
        return [quote for statement in statements for quote in statement.quotes]


def arguments(description, *, search=True, more=lambda parser: None):
    parser = argparse.ArgumentParser(description=description)
    if search:
        parser.add_argument("search", help="the address of a SearXNG-style search on loopback")
    parser.add_argument("questions", type=Path, help="a JSON Lines file")
    parser.add_argument("--half", type=int, choices=(1, 2), help="take only the odd or the even lines")
    parser.add_argument("--misses", action="store_true", help="list the questions that fail")
    more(parser)
    args = parser.parse_args()
    cases = [json.loads(line) for line in args.questions.read_text(encoding="utf-8").splitlines()]
    return args, cases[args.half - 1 :: 2] if args.half else cases


def research(question, search=None, depth=None, sources=(), database=None):
    """In a database of its own unless one is named, so that no run profits from the pages of another."""
    with tempfile.TemporaryDirectory() as folder, closing(open_database(database or Path(folder) / "f.db")) as db:
        network = {"search": (f"searxng:{search}" if search else "none",), "allow_net": ("127.0.0.0/8",)}
        local = {"model": "none", "reader_model": "none", "judge": "none", "models": LocalModels(background=False)}
        options = Options(yes=True, folder=folder, archive=False, **network, **local)
        run = create_run(db, Brief(question, depth=depth, sources=tuple(map(str, sources))), options)
        asyncio.run(work(db, run.id))
        return Outcome(load_dossier(db, find_run(db, run.id)), load_report(db, run.id))


def print_table(measure, passed, outcomes):
    green = sum(outcome.report is not None and not outcome.report.check.red for outcome in outcomes)
    ran = [outcome.dossier for outcome in outcomes if outcome.dossier]
    queries, pages = (statistics.median(len(getattr(each, part)) for each in ran) for part in ("searches", "sources"))
    print(f"| Questions | {measure} | Green reports | Median queries | Median pages read |")
    print("|---|---|---|---|---|")
    print(f"| {len(outcomes)} | {passed} ({passed / len(outcomes):.0%}) | {green} | {queries:g} | {pages:g} |")
