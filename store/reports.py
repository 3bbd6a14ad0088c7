"""The saved versions of a run's report."""

import msgspec

from store.database import Database, transaction
from store.fulltext import indexed
from store.records.analysis import Answered
from store.records.report import GateName, GateStatus, Report
from store.rows import fields, from_row, put
from store.runs import update_run


def save_report(db: Database, run_id: str, report: Report) -> None:
    run = {"run_id": run_id}
    with transaction(db):
        put(db, "reports", run | fields(report, without=["check"]) | {"statements": report.check.statements})
        for result in report.check.gates:
            put(
                db,
                "gate_results",
                run | {"version": report.version, "status": result.status} | fields(result),
            )
        update_run(db, run_id, report=report.path)
        sql = "update runs_index set report = ? where rowid = (select number from runs where id = ?)"
        db.execute(sql, [indexed(report.markdown), run_id])


def report_versions(db: Database, run_id: str) -> int:
    return int(db.execute("select count(*) from reports where run_id = ?", [run_id]).fetchone()[0])


def load_report(db: Database, run_id: str, version: int | None = None) -> Report | None:
    """A run's report: the newest version, unless one is named."""
    key = [run_id, version or report_versions(db, run_id)]
    row = next(db.query("select * from reports where run_id = ? and version = ?", key), None)
    if row is None:
        return None
    results = db.query("select * from gate_results where run_id = ? and version = ? order by rowid", key)
    gates = [result | {"findings": msgspec.json.decode(result["findings"])} for result in results]
    check = {"gates": gates, "statements": msgspec.json.decode(row["statements"])}
    return from_row(Report, row | {"check": check}, nested=["frame"])


def gate_statuses(db: Database, run_id: str) -> dict[GateName, GateStatus]:
    """The gates' results for the newest version; empty if there is none."""
    sql = "select gate, status from gate_results where run_id = ? order by version, rowid"
    return dict(db.execute(sql, [run_id]).fetchall())


def saved_at(db: Database, path: str) -> tuple[str, int] | None:
    """The run and version of the newest report saved at this path."""
    sql = "select run_id, version from reports where path = ? order by rowid desc limit 1"
    row = db.execute(sql, [path]).fetchone()
    return (row[0], row[1]) if row else None


def answered_in(db: Database, run_id: str) -> Answered | None:
    """Whether the newest version answers its question."""
    sql = "select json_extract(frame, '$.answered') from reports where run_id = ? order by version desc limit 1"
    return next((row[0] for row in db.execute(sql, [run_id])), None)
