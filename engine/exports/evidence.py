"""The plan, sources, claims, quotes and writing context of a run, as JSON."""

import msgspec

from engine.exports.document.references import cited_in
from engine.exports.formats import Output
from engine.gates.paraphrases import UNCHECKED, is_confirmed
from engine.report.remarks import NOTE_MARK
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
    # The mark of a record that holds a model's unchecked words is a field of its own, so that values stay as they are.
    noted = {"mark": NOTE_MARK * (dossier.run.options.model != "none")}
    evidence = {
        "plan": fields(plan, PLAN)
        | noted
        | {"sections": [fields(section, SECTION) | noted for section in plan.sections]}
        | {"queries": [fields(query, QUERY) | noted for query in plan.queries]},
        "sources": [
            fields(source, SOURCE) | noted | {"cited": source.number in cited} | fields(source.page, PAGE)
            for source in dossier.sources.values()
        ],
        "claims": [
            fields(claim, CLAIM)
            | {"mark": "" if is_confirmed(claim, dossier) else UNCHECKED}
            | {"quotes": [fields(quote, QUOTE) for quote in claim.quotes]}
            for claim in dossier.claims.values()
        ],
        "context": [fields(note, NOTE) | noted for note in dossier.notes],
    }
    return Output(msgspec.json.format(msgspec.json.encode(evidence)) + b"\n")


def fields(record: object, names: tuple[str, ...]) -> dict[str, object]:
    return {name: getattr(record, name) for name in names}
