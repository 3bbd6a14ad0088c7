"""The plan, sources, claims, quotes and writing context of a run, as JSON."""

import msgspec

from engine.exports.document.references import cited_in
from engine.exports.formats import Output
from store.records.dossier import Dossier
from store.records.report import Report

# Scripts depend on these, so each is named here, whatever else the records come to hold.
PLAN = ("question", "today", "language", "title", "category", "depth", "criteria", "playbooks", "hypotheses")
SECTION = ("id", "heading", "question")
QUERY = ("section", "text", "purpose")
SOURCE = ("number", "tier", "note", "accessed", "distrusted")
PAGE = ("url", "title", "site", "author", "published", "text")
CLAIM = ("id", "section", "text", "basis", "polarity", "kind", "block", "option")
QUOTE = ("source", "start", "end", "text", "page")
NOTE = ("kind", "text", "section")


def export(dossier: Dossier, report: Report | None) -> Output:
    plan = dossier.plan
    cited = {source.number for source in cited_in(dossier, report)} if report else set()
    evidence = {
        "plan": fields(plan, PLAN)
        | {"sections": [fields(section, SECTION) for section in plan.sections]}
        | {"queries": [fields(query, QUERY) for query in plan.queries]},
        "sources": [
            fields(source, SOURCE) | {"cited": source.number in cited} | fields(source.page, PAGE)
            for source in dossier.sources.values()
        ],
        "claims": [
            fields(claim, CLAIM) | {"quotes": [fields(quote, QUOTE) for quote in claim.quotes]}
            for claim in dossier.claims.values()
        ],
        "context": [fields(note, NOTE) for note in dossier.notes],
    }
    return Output(msgspec.json.format(msgspec.json.encode(evidence)) + b"\n")


def fields(record: object, names: tuple[str, ...]) -> dict[str, object]:
    return {name: getattr(record, name) for name in names}
