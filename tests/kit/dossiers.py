"""Small dossiers, grown by the real planner, picker and merger from pages given as text."""

from datetime import date

from msgspec.structs import replace

from engine.analysts.base import Opened
from engine.analysts.quoting.picking import pick_evidence
from engine.analysts.quoting.plan.planning import make_plan
from engine.retrieval import Ranker
from engine.stages.rounds.merge import add_claims, add_sources
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.evidence import Page, Source
from store.records.options import LocalModels, Options
from store.records.plan import Budget
from store.records.rounds import Round, Search
from store.records.run import Run

TODAY = date(2026, 3, 1)
RANKER = Ranker(Options(models=LocalModels(multilingual="none")))
PHRASES = {"aspect": "Aspect", "evidence_for": "For", "evidence_against": "Against"}


def page(title, text, host="example.org", **more):
    return Page(f"https://{host}/{title.lower().replace(' ', '-')}", title, text, **more)


def planned(question, **brief):
    brief = Brief(question, **brief)
    plan = replace(make_plan(brief, TODAY), budget=Budget(rounds=3, queries=27), phrases=PHRASES)
    return Dossier(Run("run", "research", "running", brief, Options(model="none"), "2026-03-01"), plan)


def after_reading(dossier, *pages, queries=None):
    """One more round, in which the first section read these pages."""
    section = dossier.plan.sections[0]
    reading = pick_evidence(RANKER, dossier, section, Opened(pages))
    dossier, sources = add_sources(dossier, [Source(0, page, "secondary", "2026-03-01") for page in pages])
    dossier = add_claims(dossier, section.id, [(sources[pick.page], pick) for pick in reading.picks])
    searches = tuple(Search(query, "useful") for query in (dossier.plan.queries if queries is None else queries))
    read_for = {section.id: tuple(source.number for source in sources)}
    return replace(
        dossier, rounds=(*dossier.rounds, Round(len(dossier.rounds) + 1, searches, (), len(pages), read_for))
    )
