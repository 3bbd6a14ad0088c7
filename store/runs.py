"""Runs, and their states as jobs."""

from typing import Any

from msgspec.structs import replace

from store.database import Database, transaction
from store.errors import NoSuchRun
from store.fulltext import every_word, indexed
from store.records.run import Run, Status
from store.rows import column, fields, from_row, put

NESTED = ("brief", "options", "waiting", "rework")
WORKER_GONE = "Its worker stopped. The work is saved, and can be resumed."
dead_unrecorded: set[str] = set()  # Runs that this process knows to be dead, where a full disk kept it from saying so.


def insert_run(db: Database, run: Run) -> None:
    with transaction(db):
        number = put(db, "runs", fields(run))
        put(db, "runs_index", {"rowid": number, "question": indexed(run.brief.question), "report": ""})


def update_run(db: Database, run_id: str, **changes: Any) -> None:
    assignments = ", ".join(f"{name} = ?" for name in changes)
    db.execute(f"update runs set {assignments} where id = ?", [*map(column, changes.values()), run_id])


def select_runs(db: Database, clause: str, values: list[Any]) -> list[Run]:
    runs = (from_row(Run, row, nested=NESTED) for row in db.query(f"select * from runs {clause}", values))
    return [
        replace(run, status="paused", message=WORKER_GONE)
        if run.status == "running" and run.id in dead_unrecorded
        else run
        for run in runs
    ]


def find_run(db: Database, name: str) -> Run:
    """The run that `name` stands for: an id, a unique prefix of one, or `last`."""
    if name == "last":
        found = list_runs(db, limit=1)
    else:
        found = select_runs(db, "where id >= ? and id < ? limit 2", [name, name + "~"]) if name else []
    if len(found) > 1:
        raise NoSuchRun(f"More than one run starts with '{name}'. Give more of its id.")
    if not found:
        raise NoSuchRun(f"There is no run '{name}'. `footnote runs` lists them.")
    return found[0]


def list_runs(db: Database, words: str = "", limit: int = 100) -> list[Run]:
    """Runs, newest first. With `words`, those that have them all in the question and report, or in one source."""
    if not words.strip():
        return select_runs(db, "order by number desc limit ?", [limit])
    if not (typed := every_word(words, typing=True)):
        return []
    clause = """where number in (
        select * from (select rowid from runs_index where runs_index match ? order by rowid desc limit ?)
        union select * from (
            select distinct runs.number from pages_index
            cross join sources on page_id = pages_index.rowid cross join runs on runs.id = run_id
            where pages_index match ? order by pages_index.rowid desc limit ?
        )
    ) order by number desc limit ?"""
    # A prefix costs a pass over every page that has it, so pages are searched that way only if the list has room.
    for in_pages in (every_word(words, typing=False), typed):
        if len(found := select_runs(db, clause, [typed, limit, in_pages, limit, limit])) == limit:
            break
    return found


def finished_research(db: Database, limit: int) -> list[Run]:
    """The newest research runs that have their report."""
    clause = "where kind = 'research' and status in ('done', 'needs_review') order by number desc limit ?"
    return select_runs(db, clause, [limit])


def runs_with_status(db: Database, status: Status) -> list[Run]:
    """The runs in this state, oldest first."""
    return select_runs(db, "where status = ? order by number", [status])


def claim_run(db: Database, run_id: str, most_running: int | None) -> bool:
    """Moves a queued run to `running`, if there is room."""
    room = "(:most is null or (select count(*) from runs where status = 'running') < :most)"
    sql = f"update runs set status = 'running', message = '' where id = :id and status = 'queued' and {room}"
    return db.execute(sql, {"id": run_id, "most": most_running}).rowcount == 1


def change_status(db: Database, run_id: str, old: Status, new: Status, message: str = "") -> None:
    db.execute("update runs set status = ?, message = ? where id = ? and status = ?", [new, message, run_id, old])


def finish_step(db: Database, run_id: str, name: str) -> None:
    put(db, "steps", {"run_id": run_id, "name": name}, on_conflict="ignore")


def step_is_done(db: Database, run_id: str, name: str) -> bool:
    return bool(db.execute("select 1 from steps where run_id = ? and name = ?", [run_id, name]).fetchone())
