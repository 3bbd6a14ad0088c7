"""Real runs with no model, in this process, for the benchmarks of research quality."""

import argparse
import asyncio
import json
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

from engine.jobs.control import create_run
from engine.jobs.worker import work
from store.database import open_database
from store.dossiers import load_dossier
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.options import Options
from store.records.report import Report
from store.reports import load_report
from store.runs import find_run


@dataclass(frozen=True)
class Outcome:
    dossier: Dossier
    report: Report | None


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("search", help="the address of a SearXNG-style search on loopback")
    parser.add_argument("questions", type=Path, help="a JSON Lines file")
    parser.add_argument("--misses", action="store_true", help="list the questions that fail")
    args = parser.parse_args()
    return args, [json.loads(line) for line in args.questions.read_text(encoding="utf-8").splitlines()]


def research(question, search, depth):
    """In a database of its own, so that no run profits from the pages of another."""
    with tempfile.TemporaryDirectory() as folder:
        db = open_database(Path(folder) / "footnote.db")
        network = {"search": (f"searxng:{search}",), "allow_net": ("127.0.0.0/8",), "archive": False}
        options = Options(model="none", reader_model="none", judge="none", yes=True, folder=folder, **network)
        run = create_run(db, Brief(question, depth=depth), options)
        asyncio.run(work(db, run.id))
        outcome = Outcome(load_dossier(db, find_run(db, run.id)), load_report(db, run.id))
        db.close()
    return outcome


def print_table(measure, passed, outcomes):
    green = sum(outcome.report is not None and not outcome.report.check.red for outcome in outcomes)
    queries = statistics.median(len(outcome.dossier.searches) for outcome in outcomes)
    pages = statistics.median(len(outcome.dossier.sources) for outcome in outcomes)
    print(f"| Questions | {measure} | Green reports | Median queries | Median pages read |")
    print("|---|---|---|---|---|")
    print(f"| {len(outcomes)} | {passed} ({passed / len(outcomes):.0%}) | {green} | {queries:g} | {pages:g} |")
