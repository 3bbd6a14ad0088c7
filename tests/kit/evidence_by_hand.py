"""A dossier with one claim for each passage of the pages given, and the records of the last run."""

from datetime import date

from engine.text.passages import passages
from store.dossiers import load_dossier
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.evidence import Claim, Page, Quote, Source
from store.records.options import Options
from store.records.plan import Plan, Section
from store.records.run import Run
from store.runs import find_run


def dossier_of(pages, question="Why did the kiln crack?", hypotheses=(), **brief):
    """`pages` maps a URL to its text."""
    run = Run("run", "research", "running", Brief(question, **brief), Options(model="none"), "2026-03-01")
    plan = Plan(
        question, date(2026, 3, 1), "en", "T", "t", (Section("s1", "Kiln", question),), (), hypotheses=hypotheses
    )
    sources = [Source(n, Page(url, "Notes", text), "primary", "") for n, (url, text) in enumerate(pages.items(), 1)]
    quotes = [Quote.cut(source, p.start, p.end) for source in sources for p in passages(source.page.text)]
    claims = {f"c{n}": Claim(f"c{n}", "s1", quote.text, (quote,)) for n, quote in enumerate(quotes, 1)}
    return Dossier(run, plan, sources={source.number: source for source in sources}, claims=claims)


def last_dossier(db):
    return load_dossier(db, find_run(db, "last"))
