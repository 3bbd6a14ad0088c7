"""Every outside call of a run, with its result and cost."""

from typing import Literal

from store.database import Database, transaction
from store.records.base import Record, digest, to_json
from store.records.report import Stats
from store.records.run import Run
from store.records.usage import Usage
from store.rows import fields, from_row, put

CallKind = Literal["search", "read", "model", "decision"]


class Call(Record, frozen=True):
    id: int
    step: str
    kind: CallKind
    label: str
    settled: bool  # If not, it is in flight or was cut off, and its tokens and cost are those reserved.
    input_tokens: int
    output_tokens: int
    cost: float | None
    seconds: float
    request: str  # JSON.
    result: str | None  # JSON.
    error: str | None


def settled_call(db: Database, run_id: str, step: str, request: object) -> Call | None:
    sql = "select * from journal where run_id = ? and step = ? and digest = ? and settled"
    return next((from_row(Call, row) for row in db.query(sql, [run_id, step, digest(request)])), None)


def reserve_call(db: Database, run_id: str, step: str, kind: CallKind, label: str, request: object, most: Usage) -> int:
    row = {"run_id": run_id, "step": step, "kind": kind, "label": label, "settled": False, "seconds": 0}
    call_id = put(db, "journal", row | fields(most) | {"digest": digest(request), "request": to_json(request)})
    assert call_id is not None
    return call_id


def settle_call(
    db: Database, call_id: int, usage: Usage, seconds: float, result: object = None, error: str | None = None
) -> None:
    sql = """update journal set settled = 1, input_tokens = :input_tokens, output_tokens = :output_tokens,
        cost = :cost, seconds = :seconds, result = :result, error = :error where id = :id"""
    outcome = {"result": to_json(result) if error is None else None, "error": error}
    db.execute(sql, fields(usage) | outcome | {"seconds": seconds, "id": call_id})


def charge_call(db: Database, call_id: int, usage: Usage, seconds: float, error: str) -> None:
    """Books what a broken call used. It stays unsettled, so its request is made again."""
    with transaction(db):
        settle_call(db, call_id, usage, seconds, error=error)
        db.execute("update journal set settled = 0 where id = ?", [call_id])


def reject_reply(db: Database, run_id: str, step: str, request: object, reason: str) -> None:
    """Notes why a reply was of no use. It stays the request's result."""
    sql = "update journal set error = ? where run_id = ? and step = ? and digest = ? and settled"
    db.execute(sql, [reason, run_id, step, digest(request)])


def earlier_replies(db: Database, run_id: str, step: str, model: str) -> list[tuple[str, str | None]]:
    """The task and any error of a model's calls in the other steps of this edition, if any call had an error."""
    sql = """with calls as (select * from journal where run_id = :id and kind = 'model' and settled
            and step != :step and substr(step, 1, length(:edition)) = :edition)
        select label, error from calls where exists (select 1 from calls where error is not null)
            and json_extract(request, '$.model') = :model"""
    values = {"id": run_id, "step": step, "edition": f"{step.partition(': ')[0]}: ", "model": model}
    return [(label, error) for label, error in db.execute(sql, values).fetchall()]


def withdraw_call(db: Database, call_id: int) -> None:
    """Removes a call that was turned away unbilled, and is to be made again."""
    db.execute("delete from journal where id = ?", [call_id])


def model_calls(db: Database, run_id: str) -> list[Call]:
    sql = "select * from journal where run_id = ? and kind = 'model' order by id"
    return [from_row(Call, row) for row in db.query(sql, [run_id])]


def spent(db: Database, run_id: str) -> Usage:
    sql = """select total(input_tokens), total(output_tokens), total(cost), count(*) - count(cost)
        from journal where run_id = ?"""
    tokens_in, tokens_out, cost, unpriced = db.execute(sql, [run_id]).fetchone()
    return Usage(int(tokens_in), int(tokens_out), None if unpriced else round(cost, 6))


def spent_in_all(db: Database, run_id: str, *, without_own: bool = False) -> Usage:
    """What counts against a run's caps: its own calls and those of its answers. An unknown price adds no money."""
    sql = """with head as (select coalesce(parent, id) as id from runs where id = :id)
        select total(input_tokens), total(output_tokens), total(cost) from journal where run_id in (
            select id from head union select runs.id from runs, head where kind = 'ask' and parent = head.id
        ) and not (:without_own and run_id = :id)"""
    tokens_in, tokens_out, cost = db.execute(sql, {"id": run_id, "without_own": without_own}).fetchone()
    return Usage(int(tokens_in), int(tokens_out), round(cost, 6))


def run_stats(db: Database, run: Run) -> Stats:
    sql = """select (select count(*) from rounds where run_id = :id),
        (select count(*) from queries where run_id = :id
            and (json_array_length(body, '$.providers') or json_array_length(body, '$.errors'))),
        (select count(*) from sources where run_id = :id),
        (select count(*) from journal where run_id = :id and kind = 'model')"""
    rounds, queries, reads, calls = db.execute(sql, {"id": run.id}).fetchone()
    usage = spent(db, run.id)
    return Stats(
        rounds,
        queries,
        reads,
        calls,
        usage.input_tokens,
        usage.output_tokens,
        usage.cost,
        round(run.seconds, 1),
    )
