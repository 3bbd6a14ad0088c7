import os

import pytest
from hypothesis import settings
from model_servers import anthropic_server
from scripted import Script, serve_locally, use_anthropic_at
from web import Web

from engine.reading.web import guard
from engine.settings.folders import database_path
from store import disk
from store.database import open_database

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")

OUTSIDE_SETTINGS = ("ANTHROPIC_", "OPENAI_", "OLLAMA_", "FOOTNOTE_")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home and working folder, with none of the user's keys or proxies."""
    for name in list(os.environ):
        if name.startswith(OUTSIDE_SETTINGS) or name.upper().endswith(("_API_KEY", "_PROXY")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("FOOTNOTE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")  # Set-up has fetched the English models.
    monkeypatch.setenv("FOOTNOTE_MODELS_MULTILINGUAL", "none")
    monkeypatch.setenv("FOOTNOTE_MODELS_JUDGE", "none")
    monkeypatch.setenv("FOOTNOTE_MODELS_MULTILINGUAL_JUDGE", "none")
    monkeypatch.setenv("FOOTNOTE_MODELS_BACKGROUND", "false")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr(guard, "KNOWN_SITE", "93.184.216.34")  # An address, so that `doctor` looks no name up.
    monkeypatch.setattr(disk, "RESERVE_BYTES", 1_000)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def db(home):
    database = open_database(database_path())
    yield database
    database.close()


@pytest.fixture
def web():
    with Web() as web:
        yield web


@pytest.fixture(scope="session")
def model_server():
    """One address for all tests, since a run that is kept for several of them keeps its server."""
    with anthropic_server(lambda *request: server.script(*request)) as server:
        yield server


@pytest.fixture
def model(model_server, monkeypatch):
    """The scripted model, as the default one. Set `model.replaced[TASK]` to change an answer."""
    model_server.script = Script()
    model_server.requests.clear()
    use_anthropic_at(model_server, monkeypatch)
    return model_server.script


@pytest.fixture
def local_model(monkeypatch):
    """The same, for tests that start processes."""
    script = Script()
    with serve_locally(script, monkeypatch):
        yield script
