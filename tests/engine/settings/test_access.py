"""A run keeps its model server and its key, whichever process takes it up."""

import asyncio

import editing
import pytest
from model_servers import openai_server
from scripted import Script
from shell import footnote
from web import QUESTION

from engine.jobs.control import create_run
from engine.jobs.worker import work
from engine.settings.keys import save_key
from engine.settings.options import load_options
from store.records.brief import Brief
from store.runs import find_run


@pytest.fixture
def shells(monkeypatch):
    """Two servers, and a function that gives this process the variables of a shell."""
    editing.teach(monkeypatch)
    monkeypatch.setenv("FOOTNOTE_MODEL", "openai:scripted")

    def enter(server, key):
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", key)

    with openai_server(Script()) as own, openai_server(Script()) as other:
        yield own, other, enter


def keys_at(server):
    return {request.headers.get("authorization") for request in server.requests}


def queued(db, web):
    return create_run(db, Brief(QUESTION, depth="quick"), load_options(search=(web.search,), allow_net=web.allow_net))


def test_a_queued_run_with_no_key_keeps_its_server_and_is_given_nobodys_key(db, web, shells):
    own, other, enter = shells
    enter(own, "")
    run = queued(db, web)
    enter(other, "other-key")

    asyncio.run(work(db, run.id, queue=True))

    assert (find_run(db, run.id).status, keys_at(own), other.requests) == ("done", {None}, [])


@pytest.mark.parametrize("same_server", [False, True])
def test_a_queued_run_pauses_until_its_own_key_is_to_hand(db, web, shells, home, same_server):
    own, other, enter = shells
    enter(own, "own-key-1234")
    run = queued(db, web)
    enter(own if same_server else other, "other-key")

    asyncio.run(work(db, run.id, queue=True))
    paused = find_run(db, run.id)
    enter(own, "own-key-1234")

    assert (paused.status, "OPENAI_API_KEY" in paused.message, own.requests) == ("paused", True, [])
    assert footnote("resume", run.id).code == 0
    assert (keys_at(own), other.requests) == ({"Bearer own-key-1234"}, [])
    assert not any(b"own-key" in path.read_bytes() for path in home.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "command", [("ask", "What is the busy timeout?"), ("revise", "check [1]"), ("continue", "And deadlocks?")]
)
def test_work_from_another_shell_sends_nothing_to_that_shells_server(web, shells, command):
    own, other, enter = shells
    enter(own, "own-key-1234")
    run = web.research("--depth", "quick").json
    enter(other, "other-key")

    result = footnote(command[0], run["id"], command[1])

    assert (result.code, "own key" in result.err) == (4, True)
    assert (keys_at(own), other.requests) == ({"Bearer own-key-1234"}, [])


def test_a_saved_key_is_to_hand_and_a_model_that_is_named_is_at_this_shells_server(web, shells):
    own, other, enter = shells
    enter(own, "")
    save_key("openai", "own-key-1234")
    run = web.research("--depth", "quick").json
    enter(other, "other-key")

    assert (footnote("ask", run["id"], "Why?").code, other.requests) == (0, [])
    assert footnote("ask", run["id"], "Why?", "--model", "openai:scripted").code == 0
    assert (keys_at(own), keys_at(other)) == ({"Bearer own-key-1234"}, {"Bearer other-key"})
