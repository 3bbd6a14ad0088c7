"""The event log, from a worker to its watchers."""

import msgspec

from store.database import Database, now
from store.records.base import digest
from store.records.events import Event
from store.rows import put

DECODER = msgspec.json.Decoder(Event)


def append_event(db: Database, run_id: str, step: str, event: Event) -> bool:
    """Logs an event. Gives False if the step has logged it before, as happens when it is resumed."""
    row = {"run_id": run_id, "digest": digest([step, event])[:32], "at": now(), "body": event}
    return put(db, "events", row, on_conflict="ignore") is not None


def events_after(db: Database, run_id: str, last_id: int = 0) -> list[tuple[int, Event]]:
    sql = "select id, body from events where run_id = ? and id > ? order by id"
    return [(event_id, DECODER.decode(body)) for event_id, body in db.execute(sql, [run_id, last_id])]
