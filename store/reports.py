"""The saved versions of a run's report."""

import msgspec

from store.database import Database, transaction
from store.fulltext import indexed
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
    """The newest version, unless one is named."""
    key = [run_id, version or report_versions(db, run_id)]
    row = next(db.query("select * from reports where run_id = ? and version = ?", key), None)
    if row is None:
        return None
    results = db.query("select * from gate_results where run_id = ? and version = ? order by rowid", key)
    gates = [result | {"findings": msgspec.json.decode(result["findings"])} for result in results]
    check = {"gates": gates, "statements": msgspec.json.decode(row["statements"])}
    return from_row(Report, row | {"check": check}, nested=["context"])


def gate_statuses(db: Database, run_id: str) -> dict[GateName, GateStatus]:
    """Of the newest version; empty if there is none."""
    sql = "select gate, status from gate_results where run_id = ? order by version, rowid"
    return dict(db.execute(sql, [run_id]).fetchall())


def runs_that_wrote(db: Database, path: str, title_line: str) -> list[tuple[str, str]]:
    """The run ids and texts of the reports saved at this path or under this title, newest first."""
    sql = """select run_id, markdown from reports where path = :path or instr(substr(markdown, 1, 4000), :title)
        order by rowid desc limit 50"""
    return db.execute(sql, {"path": path, "title": title_line or "\0"}).fetchall()
