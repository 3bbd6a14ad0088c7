"""Loading all that a run knows, and saving what a step has added."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar

import msgspec

from store.database import Database, transaction
from store.library import load_page, page_digest, save_page
from store.records.base import to_json
from store.records.dossier import Dossier
from store.records.evidence import Claim, Note, Quote, Source
from store.records.plan import Plan
from store.records.report import Grounds, Judgment
from store.records.rounds import Round, Search
from store.records.run import Run
from store.rows import fields, from_row, put

# The dossier's fields that are each one row of JSON in the table `artifacts`, with their types.
ARTIFACTS = {
    field.name: field.type
    for field in msgspec.structs.fields(Dossier)
    if field.name not in ("run", "plan", "rounds", "sources", "claims", "notes", "grounds", "judgments")
}
K = TypeVar("K")


def load_plan(db: Database, run_id: str) -> Plan | None:
    row = db.execute("select body from plans where run_id = ?", [run_id]).fetchone()
    return msgspec.json.decode(row[0], type=Plan) if row else None


def load_dossier(db: Database, run: Run) -> Dossier | None:
    """All that a run knows, or None until it has a plan."""
    if (plan := load_plan(db, run.id)) is None:
        return None

    def rows(table: str, order: str = "rowid") -> list[dict[str, str]]:
        return list(db.query(f"select * from {table} where run_id = ? order by {order}", [run.id]))

    searches, quotes = defaultdict(list), defaultdict(list)
    for row in rows("queries", "round, position"):
        searches[row["round"]].append(msgspec.json.decode(row["body"], type=Search))
    for row in rows("quotes", "claim_id, position"):
        quotes[row["claim_id"]].append(from_row(Quote, row))
    rounds = [
        msgspec.structs.replace(msgspec.json.decode(row["body"], type=Round), searches=tuple(searches[row["number"]]))
        for row in rows("rounds", "number")
    ]
    sources = [
        from_row(Source, {**row, "page": load_page(db, int(row["page_id"]))}) for row in rows("sources", "number")
    ]
    claims = [from_row(Claim, {**row, "quotes": quotes[row["id"]]}) for row in rows("claims", "length(id), id")]
    artifacts = {
        row["name"]: msgspec.json.decode(row["body"], type=ARTIFACTS[row["name"]]) for row in rows("artifacts")
    }
    return Dossier(
        run=run,
        plan=plan,
        rounds=tuple(rounds),
        sources={source.number: source for source in sources},
        claims={claim.id: claim for claim in claims},
        notes=tuple(from_row(Note, row) for row in rows("notes")),
        grounds={row["text"]: msgspec.json.decode(row["body"], type=Grounds) for row in rows("grounds")},
        judgments={row["digest"]: from_row(Judgment, row) for row in rows("verdicts")},
        **artifacts,
    )


def save_dossier(db: Database, dossier: Dossier, since: Dossier | None = None) -> None:
    """Writes what differs from `since`, in one transaction. Sources, grounds and verdicts are never removed."""
    old = since or Dossier(dossier.run, dossier.plan)
    run = {"run_id": dossier.run.id}
    with transaction(db):
        put(db, "plans", run | {"body": dossier.plan}, on_conflict="replace")
        for round in dossier.rounds[len(old.rounds) :]:
            save_round(db, dossier.run.id, round)
        for number in changed(dossier.sources, old.sources):
            source = dossier.sources[number]
            known = db.execute("select id from pages where digest = ?", [page_digest(source.page)]).fetchone()
            page_id = known[0] if known else save_page(db, source.page, source.page.url)
            put(
                db,
                "sources",
                run | fields(source, without=["page"]) | {"page_id": page_id},
                on_conflict="replace",
            )
        save_claims(db, dossier, old)
        db.execute("delete from notes where run_id = :run_id", run)
        for note in dossier.notes:
            put(db, "notes", run | fields(note), on_conflict="ignore")
        for name in ARTIFACTS:
            if (body := getattr(dossier, name)) != getattr(old, name):
                put(db, "artifacts", run | {"name": name, "body": to_json(body)}, on_conflict="replace")
        for text in changed(dossier.grounds, old.grounds):
            put(db, "grounds", run | {"text": text, "body": dossier.grounds[text]}, on_conflict="replace")
        for key in changed(dossier.judgments, old.judgments):
            verdict = fields(dossier.judgments[key], without=["uses"])
            put(db, "verdicts", run | {"digest": key} | verdict, on_conflict="replace")


def changed(new: Mapping[K, object], old: Mapping[K, object]) -> list[K]:
    return [key for key, value in new.items() if old.get(key) != value]


def save_round(db: Database, run_id: str, round: Round) -> None:
    body = msgspec.structs.replace(round, searches=())
    put(db, "rounds", {"run_id": run_id, "number": round.number, "body": body})
    for position, search in enumerate(round.searches):
        place = {"run_id": run_id, "round": round.number, "position": position}
        put(db, "queries", place | fields(search.query) | {"outcome": search.outcome, "body": search})


def save_claims(db: Database, dossier: Dossier, old: Dossier) -> None:
    run = {"run_id": dossier.run.id}
    for claim_id in changed(old.claims, dossier.claims):
        db.execute("delete from claims where run_id = ? and id = ?", [dossier.run.id, claim_id])
    for claim_id in changed(dossier.claims, old.claims):
        claim = dossier.claims[claim_id]
        put(db, "claims", run | fields(claim, without=["quotes"]))
        for position, quote in enumerate(claim.quotes):
            put(db, "quotes", run | {"claim_id": claim_id, "position": position} | fields(quote))


def steps_without_model(db: Database, run_id: str) -> list[str]:
    """The tasks at which the run's model failed."""
    sql = "select text from notes where run_id = ? and kind = 'fallback' order by rowid"
    return [row[0] for row in db.execute(sql, [run_id])]
