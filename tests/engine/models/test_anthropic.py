import asyncio
import re
import subprocess
import sys
import threading
import time
from contextlib import aclosing
from types import SimpleNamespace

import pytest
from model_servers import NOT_FOUND, anthropic_error, anthropic_events, event_stream
from servers import Response, Server

from engine.errors import BadInput, RunPaused
from engine.models import attempts
from engine.models.base import BrokenReply, ModelFailed, Prompt, Reply
from engine.models.registry import open_model
from store.records.options import Limits, Options
from store.records.usage import Usage

KEY = "sk-ant-secret"
SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
PROMPT = Prompt("Be exact.", "How many?", 500, SCHEMA, "medium")
ONE_CALL = Usage(100, 20, pytest.approx(0.0004))
GOOD = event_stream(anthropic_events('{"n": 3}'))


@pytest.fixture
async def serve(monkeypatch):
    """A model whose server gives these replies in turn, and the last one from then on."""
    monkeypatch.setattr(attempts, "FIRST_WAIT", 0)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    opened = []

    def start(*replies, model="claude-sonnet-5-6", info=NOT_FOUND):
        left = list(replies)
        server = Server(lambda request: info if request.method == "GET" else left.pop(0) if left[1:] else left[0])
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        opened.append((open_model(f"anthropic:{model}", Options(limits=Limits(model_seconds=30))), server))
        return opened[-1]

    yield start
    for model, server in opened:
        await model.aclose()
        server.__exit__()


async def test_a_call_streams_with_its_schema_effort_and_a_cached_system_prompt(serve):
    model, server = serve(GOOD)
    shown = []

    assert await model.complete(PROMPT, shown.append) == Reply('{"n": 3}', ONE_CALL)
    assert shown == ['{"n"', '{"n": 3}']
    (request,) = server.requests
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert request.json == {
        "model": "claude-sonnet-5-6",
        "max_tokens": 500,
        "stream": True,
        "system": [{"type": "text", "text": "Be exact.", "cache_control": {"type": "ephemeral"}}],
        "messages": [{"role": "user", "content": "How many?"}],
        "output_config": {"effort": "medium", "format": {"type": "json_schema", "schema": SCHEMA}},
    }


async def test_thinking_is_left_out_and_cached_tokens_have_their_own_prices(serve):
    usage = {"input_tokens": 100, "output_tokens": 50}
    usage |= {"cache_read_input_tokens": 10_000, "cache_creation_input_tokens": 1_000}
    thinking = {"type": "thinking", "thinking": "Let me count.", "signature": "s"}
    model, _ = serve(event_stream(anthropic_events("{}", usage=usage, blocks=[thinking])))

    assert await model.complete(PROMPT) == Reply("{}", Usage(11_100, 50, pytest.approx(0.0042)))


@pytest.mark.parametrize(
    ("text", "stop", "ending", "reason"),
    [
        ('{"n', "max_tokens", {}, "the reply was cut short at its token limit"),
        ('{"n', "model_context_window_exceeded", {}, "the reply was cut short by the model's context window"),
        ("{}", "schema_enforcement_failed", {}, "the reply did not keep to its schema"),
        ("", "refusal", {"stop_details": {"type": "refusal", "category": "bio"}}, "the model declined to answer (bio)"),
        ("", "tool_use", {}, "the model asked for a tool that it was not given"),
        ("", "end_turn", {}, "the reply was empty"),
    ],
)
async def test_an_unusable_reply_fails_once_and_keeps_its_cost(serve, text, stop, ending, reason):
    model, server = serve(event_stream(anthropic_events(text, stop, **ending)))

    with pytest.raises(ModelFailed) as failure:
        await model.complete(PROMPT)

    assert (str(failure.value), failure.value.usage, len(server.requests)) == (reason, ONE_CALL, 1)


async def test_a_schema_that_the_server_cannot_compile_goes_into_the_prompt(serve):
    model, server = serve(anthropic_error(400, "invalid_request_error", "The compiled grammar is too large"), GOOD)

    assert await model.complete(PROMPT) == Reply('{"n": 3}', ONE_CALL)
    sent = server.requests[1].json
    assert (sent["output_config"], "in this schema" in sent["system"][0]["text"]) == ({"effort": "medium"}, True)


async def test_a_key_that_needs_a_workspace_pauses_with_the_setting_and_the_setting_is_sent(serve):
    lacking = anthropic_error(400, "invalid_request_error", "anthropic-workspace-id is required for this API key")
    model, server = serve(lacking, GOOD)

    with pytest.raises(RunPaused, match="`footnote config set anthropic_workspace ID`"):
        await model.complete(PROMPT)
    async with aclosing(open_model(model.name, Options(anthropic_workspace="wrkspc_1"))) as mended:
        await mended.complete(PROMPT)

    assert [request.headers.get("anthropic-workspace-id") for request in server.requests] == [None, "wrkspc_1"]


async def test_calls_are_limited_and_fewer_go_at_once_after_a_rate_limit(serve):
    busy, seen = [], []

    def slowly():
        busy.append(None)
        seen.append(len(busy))
        time.sleep(0.1)
        busy.pop()
        yield GOOD.body.encode()

    model, server = serve(GOOD)
    server.respond = lambda _: Response(slowly())
    await asyncio.gather(*(model.complete(PROMPT) for _ in range(20)))
    server.respond = lambda _: anthropic_error(429, "rate_limit_error", "Slow down", **{"Retry-After": "0"})
    with pytest.raises(RunPaused):
        await model.complete(PROMPT)

    assert (max(seen) <= 8, model.attempts.pace.at_once) == (True, 1)


OVERLOADED = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
BEGUN = anthropic_events("123456789012")[:3]


@pytest.mark.parametrize(
    "trouble",
    [
        anthropic_error(529, "overloaded_error", "Overloaded"),
        anthropic_error(429, "rate_limit_error", "Slow down", **{"Retry-After": "0"}),
        Response("<html>A captive portal</html>"),
    ],
    ids=["overloaded", "rate limit", "not the API"],
)
async def test_passing_trouble_that_cost_nothing_is_tried_again(serve, trouble):
    model, server = serve(trouble, GOOD)

    assert (await model.complete(PROMPT), len(server.requests)) == (Reply('{"n": 3}', ONE_CALL), 2)


@pytest.mark.parametrize(
    "trouble",
    [
        event_stream([*BEGUN, OVERLOADED]),
        event_stream(BEGUN),
        Response(event_stream(BEGUN).body, headers={"Content-Length": "99999"}),
    ],
    ids=["error in the stream", "early end", "dropped"],
)
async def test_a_reply_that_breaks_off_is_handed_back_with_what_it_used(serve, trouble):
    model, server = serve(trouble, GOOD)

    with pytest.raises(BrokenReply) as failure:
        await model.complete(PROMPT)

    assert (failure.value.usage.tokens, len(server.requests)) == (103, 1)


@pytest.mark.parametrize(
    ("trouble", "reason", "requests"),
    [
        (anthropic_error(529, "overloaded_error", "Overloaded"), "overloaded (529: Overloaded)", 7),
        (anthropic_error(500, "api_error", "Oops"), "the server failed (500: Oops)", 4),
        (anthropic_error(429, "rate_limit_error", "Later", **{"Retry-After": "3600"}), "rate-limited (429: Later)", 1),
    ],
)
async def test_backing_off_has_a_bound_and_then_pauses(serve, trouble, reason, requests):
    model, server = serve(trouble)

    with pytest.raises(RunPaused, match=rf"gives no answer: {re.escape(reason)}\. Resume the run"):
        await model.complete(PROMPT)

    assert len(server.requests) == requests


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        (anthropic_error(401, "authentication_error", f"bad key {KEY}"), "refused the key (401: bad key [key])"),
        (anthropic_error(429, "rate_limit_error", "Spent", "enforced_spend_limit_reached"), "is at its limit"),
        (anthropic_error(429, "rate_limit_error", "Spent", "contract_spend_limit_reached"), "is at its limit"),
        (anthropic_error(400, "invalid_request_error", "Your credit balance is too low"), "is at its limit"),
        (anthropic_error(402, "billing_error", "Pay"), "is at its limit"),
        (anthropic_error(400, "invalid_request_error", "Appeal", "organization_on_hold"), "is closed to this account"),
        (anthropic_error(400, "invalid_request_error", "Set one", "inference_geo_required"), "is closed to this acc"),
    ],
)
async def test_a_refused_key_or_a_spent_account_pauses_at_once(serve, trouble, cause):
    model, server = serve(trouble)

    with pytest.raises(RunPaused) as pause:
        await model.complete(PROMPT)

    assert cause in str(pause.value)
    assert len(server.requests) == 1


async def test_a_server_that_is_not_there_pauses(serve):
    model, server = serve(GOOD)
    server.__exit__()

    with pytest.raises(RunPaused, match=f"Cannot reach anthropic:claude-sonnet-5-6 at {server.url}"):
        await model.complete(PROMPT)


async def test_a_model_that_does_not_exist_is_bad_input(serve):
    model, _ = serve(NOT_FOUND, model="claude-nonesuch")

    with pytest.raises(BadInput, match="has no model 'claude-nonesuch'"):
        await model.complete(PROMPT)


async def test_a_stalled_stream_ends_at_the_deadline_with_its_cost(serve, monkeypatch):
    over = threading.Event()

    def stalling():
        yield event_stream(BEGUN).body.encode()
        over.wait(30)

    model, _ = serve(Response(stalling()))
    deadline = asyncio.timeout(30)
    monkeypatch.setattr(attempts, "asyncio", SimpleNamespace(timeout=lambda _: deadline))

    with pytest.raises(ModelFailed) as failure:
        await model.complete(PROMPT, lambda _: deadline.reschedule(0))

    over.set()
    assert str(failure.value) == "no reply within limits.model_seconds (30 s)"
    assert failure.value.usage.tokens == 103


async def test_an_older_model_gets_only_what_the_server_says_it_takes(serve):
    can = {"effort": {"supported": False}, "structured_outputs": {"supported": True}}
    info = Response({"max_input_tokens": 150_000, "max_tokens": 300, "capabilities": can})
    model, server = serve(GOOD, model="claude-haiku-4-5", info=info)

    reply = await model.complete(PROMPT)

    sent = server.requests[1].json
    assert (await model.context_tokens(), sent["max_tokens"], list(sent["output_config"])) == (150_000, 300, ["format"])
    assert reply.usage.cost == pytest.approx(0.0002)


async def test_a_compatible_server_is_shown_the_schema_that_it_may_ignore(serve):
    model, server = serve(event_stream(anthropic_events("<think>Hm.</think>```json\n{}\n```")), model="smol")

    assert await model.complete(PROMPT) == Reply("{}", Usage(100, 20, None))
    assert '"additionalProperties":false' in server.requests[-1].json["system"][0]["text"]


def test_opening_a_model_and_pricing_it_import_nothing_slow(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    script = """
import sys
from engine.models.prices import price
from engine.models.registry import open_model
from engine.settings.options import load_options
options = load_options()
open_model(options.model, options), price(options.model, options), price(options.reader_model, options)
print([name for name in ("anthropic", "genai_prices", "httpx", "keyring", "tomlkit") if name in sys.modules])
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
