import pytest

from engine.api import runs
from store.runs import find_run


@pytest.fixture(autouse=True)
def orders(monkeypatch):
    """These screens show stored runs, which have no worker. What they send is listed here."""
    sent = []
    monkeypatch.setattr(runs, "start_queued_runs", lambda db: None)
    monkeypatch.setattr(runs, "launch", lambda db, run_id: None)
    monkeypatch.setattr(runs, "send", lambda db, run_id, *given, attended: sent.extend(given) or find_run(db, run_id))
    return sent
