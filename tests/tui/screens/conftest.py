import pytest

from engine.jobs import control


@pytest.fixture(autouse=True)
def orders(monkeypatch):
    """These screens show stored runs, which have no worker. What they send is listed here."""
    sent = []
    monkeypatch.setattr(control, "tend", lambda db: None)
    monkeypatch.setattr(control, "launch", lambda db, run_id: None)
    monkeypatch.setattr(control, "send", lambda db, run_id, *given, attended: sent.extend(given))
    return sent
