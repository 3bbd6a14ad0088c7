"""Many tests here start from the same finished run. It is made once, and each test gets a copy."""

import sqlite3
from pathlib import Path

import pytest
from web import Web


@pytest.fixture(scope="session")
def lasting_web():
    with Web() as web:
        yield web, dict(web.pages)


@pytest.fixture
def web(lasting_web):
    """As new, but always at the address that the kept runs cite."""
    web, pages = lasting_web
    web.pages = dict(pages)
    web.server.requests.clear()
    return web


@pytest.fixture(scope="session")
def kept_runs():
    runs = {}
    yield runs
    for _, _, stored in runs.values():
        stored.close()


@pytest.fixture
def finished(web, db, kept_runs, tmp_path_factory, monkeypatch, request):
    """`web.research`, before the web or the model is changed. The report's folder becomes the working one."""

    def research(*flags):
        key = (flags, "model" in request.fixturenames)
        if key not in kept_runs:
            monkeypatch.chdir(tmp_path_factory.mktemp("reports"))
            result = web.research(*flags)
            db.conn.backup(stored := sqlite3.connect(":memory:"))
            kept_runs[key] = result, Path(result.json["report"]).read_bytes(), stored
        result, text, stored = kept_runs[key]
        report = Path(result.json["report"])
        for path in report.parent.iterdir():
            path.unlink()
        report.write_bytes(text)
        monkeypatch.chdir(report.parent)
        stored.backup(db.conn)
        return result

    return research
