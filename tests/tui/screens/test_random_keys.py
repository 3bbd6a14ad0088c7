"""Keys pressed at random on every screen. Set RANDOM_KEYS_SEEDS to try more seeds than the usual two."""

import asyncio
import importlib
import os
import pkgutil
import random
import socket
import webbrowser

import pytest
from contracts import store_grid
from piloting import NARROW, WIDE, using
from stored_runs import ENGLISH, HOSTILE, JAPANESE, store_run

from engine.api import reports
from engine.errors import RunPaused
from store.records.brief import Question
from store.records.run import Waiting
from tui import external, screens
from tui.base import BaseScreen
from tui.screens import conversation, grid, settings

# With no "/", "." or "~" among the letters, a path that is typed stays in the test's folder.
LETTERS = [*"aeyn159東 ", "backspace"]
MOVES = ["up", "down", "left", "right", "tab", "shift+tab", "pagedown", "end", "enter", "escape"]
NEVER = {"ctrl+q", "ctrl+c", "super+c"}
KEYS_A_VISIT = 12
# How each screen is reached: the run to open, if any, and the keys from there.
VISITS = {
    "AskScreen": (None, []),
    "HistoryScreen": (None, ["ctrl+r"]),
    "SettingsScreen": (None, ["f3"]),
    "ConversationScreen": (None, ["f9"]),
    "CollectionsScreen": (None, ["f5"]),
    "GridScreen": ("grid", []),
    "PageScreen": ("grid", ["enter"]),
    "RunScreen": ("running", []),
    "ReportScreen": ("done", []),
    "EvidenceScreen": ("paused", ["e"]),
    "SelectBar": ("grid", ["enter", "a"]),
    "PlanEditor": ("plan", []),
    "QuestionsDialog": ("clarify", []),
    "PrivateQueriesDialog": ("queries", []),
    "Form": ("paused", ["b"]),
}


@pytest.fixture(autouse=True)
def nothing_leaves(monkeypatch):
    """No key reaches a network, a browser or a worker."""

    def refuse(*_):
        raise OSError("This test has no network.")

    async def slow_failure(*_, **__):
        await asyncio.sleep(0.05)
        raise RunPaused("This test has no model.")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(webbrowser, "open", lambda link: True)
    monkeypatch.setattr(external, "open_in_pdf_browser", lambda link: True)
    for module in (conversation, grid):
        monkeypatch.setattr(module, "launch", lambda db, run_id: None)
    for module, name in ((reports, "revise"), (reports, "refresh"), (reports, "add_to_report"), (settings, "examine")):
        monkeypatch.setattr(module, name, slow_failure)


def stored_for(db, state, words, run_id):
    if state == "grid":
        return store_grid(db, f"set {run_id}", words.question, words.facts)
    if state in ("plan", "clarify", "queries"):
        questions = () if state == "plan" else (Question(words.question, words.facts[0]), Question("And?", ""))
        return store_run(db, words, run_id, "waiting_on_user", waiting=Waiting(state, questions))
    return store_run(db, words, run_id, state)


def any_key(chance, screen):
    """Mostly one of the screen's own commands, as few keys do anything."""
    bindings = screen.active_bindings
    own = [key for key, one in bindings.items() if one.binding.id and one.node is not screen.app]
    keys = chance.choices([own or MOVES, MOVES, LETTERS, list(bindings) or MOVES], [5, 4, 2, 1])[0]
    return chance.choice([key for key in keys if key not in NEVER] or MOVES)


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_KEYS_SEEDS", 2))))
async def test_no_keys_break_a_screen_or_leave_the_user_unable_to_ask(db, seed):
    chance, pressed = random.Random(seed), []
    async with using(db, size=(NARROW, WIDE)[seed % 2]) as user:
        app = user.app
        for number, (name, (state, keys)) in enumerate(VISITS.items()):
            if state:
                app.open_run(stored_for(db, state, chance.choice([ENGLISH, JAPANESE, HOSTILE]), f"run{number:02}"))
            if state == "grid":
                await user.sees("supported")
            await user.press(*keys)
            await user.until(lambda name=name: type(app.screen).__name__ == name)
            for _ in range(KEYS_A_VISIT):
                pressed.append(any_key(chance, app.screen))
                await user.press(pressed[-1])
                assert "\x1b" not in user.screen, pressed

            await user.until(lambda: "action_demo" not in [worker.name for worker in app.workers])
            while app.screen is not app.home:
                await user.press("escape" if app.screen.is_modal else "ctrl+n")
            await user.press("ctrl+n", "ctrl+l", *"ok")
            assert app.home.question.text == "ok", pressed


def test_every_screen_is_visited():
    def whole_screens(base):
        for kind in base.__subclasses__():
            yield from whole_screens(kind) if kind.__subclasses__() else [kind]

    for module in pkgutil.iter_modules(screens.__path__):
        importlib.import_module(f"tui.screens.{module.name}")

    assert {kind.__name__ for kind in whole_screens(BaseScreen) if ".screens." in kind.__module__} <= set(VISITS)
