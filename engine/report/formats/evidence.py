"""The plan, sources, claims, quotes and writing context of a run, as JSON."""

import msgspec
from msgspec.structs import asdict

from engine.report.formats import Output
from store.records.dossier import Dossier
from store.records.report import Report

PAGE_FIELDS = ("url", "title", "site", "author", "published", "text")


def export(dossier: Dossier, report: Report | None) -> Output:
    cited = {number for statement in (report.check.statements if report else ()) for number in statement.citations}
    sources = [
        {"number": source.number, "tier": source.tier, "note": source.note, "accessed": source.accessed}
        | {"cited": source.number in cited}
        | {name: getattr(source.page, name) for name in PAGE_FIELDS}
        for source in dossier.sources.values()
    ]
    evidence = {
        "plan": {name: value for name, value in asdict(dossier.plan).items() if name != "phrases"},
        "sources": sources,
        "claims": list(dossier.claims.values()),
        "context": dossier.notes,
    }
    return Output(msgspec.json.format(msgspec.json.encode(evidence)) + b"\n")
