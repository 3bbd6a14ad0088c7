"""A model that loops is broken off, and one that cannot do a task is not asked for ever."""

import json
import random
from pathlib import Path

import pytest
import scripted
from model_servers import anthropic_error, event_stream, openai_events, openai_server
from shell import footnote

from engine.models.ability import UNFINISHED, UNUSABLE, reason_not_to_ask
from engine.models.rambling import RAMBLED, Listener, Rambling

WORDS = [
    "lock",
    "wait",
    "queue",
    "file",
    "page",
    "row",
    "table",
    "disk",
    "read",
    "write",
    "sync",
    "long",
    "short",
    "free",
    "busy",
]
SALAD = " ".join(random.Random(1).choices(WORDS, k=2_000))
VERDICTS = [{"number": n, "reason": "The quote says the same. " * 8, "verdict": "supported"} for n in range(60)]
CODE = "".join(f"connection.execute('PRAGMA option_{n} = on')\n" for n in range(30))


def heard_of(text, terse=False):
    """How much of a streamed text is heard."""
    listener = Listener(terse=terse)
    for end in range(5, len(text) + 5, 5):
        try:
            listener(text[:end])
        except Rambling:
            return end
    return len(text)


@pytest.mark.parametrize(
    ("text", "most"),
    [
        ("A writer waits for the lock. " * 400, 800),
        ('{"title": "' + "書き込みは待つ。" * 1_000, 700),
        ('{"title":' + " \n" * 4_000, 700),
        ('{"topics": [' + "".join(f'"Write{"-lock" * (n % 9)}", ' for n in range(400)), 1_700),
        ('{"edits": [' + '{"sentence": 1, "text": "So."}, ' * 400, 1_100),
        (
            json.dumps(
                {"sections": [{"heading": word, "queries": ["how long a writer waits for it"] * 9} for word in WORDS]}
            ),
            1_800,
        ),
        ('{"title": "a \\" b", "slug": "' + SALAD, 1_100),
    ],
    ids=["sentence", "Japanese", "white space", "varied", "objects", "near copies", "endless value"],
)
def test_a_reply_that_will_not_end_is_broken_off_early(text, most):
    assert heard_of(text, terse=True) < most


@pytest.mark.parametrize(
    ("text", "terse"),
    [
        (json.dumps({"verdicts": VERDICTS}, indent=2), False),
        (json.dumps({"text": "".join(map(chr, range(0x4E00, 0x5000)))}), True),
        (json.dumps({"cells": [{"reason": "It is unrelated.", "rating": "compatible"}] * 20}), False),
        (f"Before:\n{CODE}After:\n{CODE}", False),
        (json.dumps({"markdown": SALAD[:6_000]}), False),
    ],
    ids=["verdicts", "escapes", "cells", "code twice", "a long block"],
)
def test_sound_replies_that_repeat_much_are_heard_out(text, terse):
    assert heard_of(text, terse) == len(text)


def test_a_model_that_loops_once_is_asked_again(web, model):
    def plan(user):
        return scripted.plan(user) if "Keep it short" in user else '{"title": "' + "locks and " * 200 + '"}'

    model.replaced = {"plan": plan}

    assert (web.research("--depth", "quick").json["without_model"], len(model.messages("plan"))) == ([], 2)


def test_a_model_that_fails_at_everything_is_soon_left_alone_and_the_report_is_gated(web):
    script = scripted.Script()

    def ramble(system, user, schema):
        script(system, user, schema)
        return event_stream(openai_events('{"text": "' + "the lock of " * 900, finish="length"))

    with openai_server(ramble, context_tokens=8_192, slots=1) as server:
        result = web.research("--depth", "quick", "--model", f"openai:tiny@{server.url}")

    assert (result.code, {task for task, _ in script.asked}) == (0, {"scout", "plan", "read", "reflect"})
    assert "asked no more after it failed to plan, read, reflect" in result.err
    text = Path(result.json["report"]).read_text(encoding="utf-8")
    assert "without it: planning; reading; reflection; analysis; writing" in text
    assert "These passages" in text and "The sources answer the question" not in text


def test_a_task_that_a_model_cannot_do_is_dropped_and_stays_so_after_a_pause(web, model):
    def paused_once(user):
        model.replaced["reflect"] = lambda user: scripted.reflect(user, answered=False)
        return anthropic_error(401, "authentication_error", "invalid x-api-key")

    def reflect(user):
        return paused_once(user) if "Round: 2" in user else scripted.reflect(user, answered=False)

    model.replaced = {"research": lambda user: "Ideas.", "reflect": reflect}

    paused, resumed = web.research().json, footnote("resume", "last", "--json").json

    assert (paused["status"], resumed["status"], resumed["stats"]["rounds"] > 1) == ("paused", "done", True)
    assert len(model.messages("research")) == 4  # Two sections, twice each, in the first round alone.


def test_outages_and_a_few_slips_are_not_held_against_a_model():
    assert not reason_not_to_ask("write", [("write", "the request was refused (400)")] * 9)
    assert not reason_not_to_ask("write", [("write", UNUSABLE)] * 9 + [("write", None)])
    assert reason_not_to_ask("write", [("write", UNUSABLE), ("write", RAMBLED)] * 2)


def test_a_model_too_slow_to_finish_is_left_alone_but_a_silent_server_is_not_blamed_on_it():
    late = "no reply within limits.model_seconds (600 s)"
    tasks = ("plan", "read", "reflect")

    assert reason_not_to_ask("analyse", [(task, f"{late}; {UNFINISHED}") for task in tasks])
    assert not reason_not_to_ask("analyse", [(task, late) for task in tasks])


def test_a_server_that_keeps_to_a_schema_is_told_how_many_items_are_wanted(web):
    script, bounds = scripted.Script(), {}

    def answer(system, user, schema):
        reply = script(system, user, schema)
        first = next(iter(schema["properties"].values())) if schema else {}
        bounds[script.asked[-1][0]] = first.get("maxItems"), len(scripted.between(user, "statements").splitlines())
        return reply

    with openai_server(answer, context_tokens=8_192, slots=1) as server:
        web.research("--depth", "quick", "--model", f"openai:small@{server.url}")

    assert (bounds["read"][0], bounds["reflect"][0], bounds["asserts"][0]) == (12, 2, bounds["asserts"][1])
