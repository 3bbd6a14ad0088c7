import asyncio
import json
import time

import pytest
from model_servers import NOT_FOUND, event_stream, openai_events, openai_server
from servers import Response, Server

from engine.errors import BadInput, RunPaused
from engine.models import attempts
from engine.models.base import BrokenReply, ModelFailed, Prompt, Reply
from engine.models.registry import open_model
from store.records.options import Options
from store.records.usage import Usage

SCHEMA = {"type": "object"}
PROMPT = Prompt("Be exact.", "How many?", 500, SCHEMA)
GOOD = event_stream(openai_events('{"n": 3}'))
CHAT = "/v1/chat/completions"
LLAMA_CPP = {"/props": Response({"default_generation_settings": {"n_ctx": 8192}, "total_slots": 4})}


@pytest.fixture
async def serve(monkeypatch):
    monkeypatch.setattr(attempts, "FIRST_WAIT", 0)
    opened = []

    def start(*replies, routes=None, provider="openai", name="small"):
        left = list(replies)

        def respond(request):
            if request.path in (CHAT, "/api/chat"):
                return left.pop(0) if left[1:] else left[0]
            return (LLAMA_CPP if routes is None else routes).get(request.path, NOT_FOUND)

        server = Server(respond)
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1/")
        monkeypatch.setenv("OLLAMA_HOST", server.url.removeprefix("http://"))
        opened.append((open_model(f"{provider}:{name}", Options()), server))
        return opened[-1]

    yield start
    for model, server in opened:
        await model.aclose()
        server.__exit__()


def error(status, message, **fields):
    return Response({"error": {"message": message, **fields}}, status)


async def test_a_call_has_the_schema_in_the_request_and_in_the_prompt(serve):
    model, server = serve(GOOD)
    shown = []

    assert await model.complete(PROMPT, shown.append) == Reply('{"n": 3}', Usage(100, 20, 0))
    assert shown == ['{"n"', '{"n": 3}']
    assert "authorization" not in server.requests[-1].headers
    assert server.requests[-1].json == {
        "model": "small",
        "max_tokens": 500,
        "stream": True,
        "stream_options": {"include_usage": True},
        "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": SCHEMA}},
        "messages": [
            {"role": "system", "content": 'Be exact.\n\nReply with JSON alone, in this schema:\n{"type":"object"}'},
            {"role": "user", "content": "How many?"},
        ],
    }


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        ('<think>Maybe {"n": 1}.</think>\n{"n": 3}', '{"n": 3}'),
        ('Maybe {"n": 1}.\n</think>\n\n{"n": 3}', '{"n": 3}'),
        ('Here it is:\n```json\n{"n": 3}\n```', '{"n": 3}'),
        ('{"n": "It ends with </think> and ```x```."}', '{"n": "It ends with </think> and ```x```."}'),
    ],
)
async def test_reasoning_and_fences_are_no_part_of_the_answer(serve, content, answer):
    model, _ = serve(event_stream(openai_events(content)))

    assert (await model.complete(PROMPT)).text == answer


async def test_reasoning_is_never_streamed(serve):
    deltas = [{"reasoning": "a"}, {"reasoning_content": "b"}, *({"content": c} for c in ("<thi", "nk>c", "</think>D"))]
    model, _ = serve(event_stream([*({"choices": [{"delta": delta}]} for delta in deltas), *openai_events("")]))
    shown = []

    assert (await model.complete(Prompt("", "?", 9), shown.append)).text == "D"
    assert shown == ["D"]


@pytest.mark.parametrize("indent", [None, 2])
async def test_a_server_that_neither_streams_nor_counts_is_understood(serve, indent):
    whole = {"choices": [{"message": {"content": "三\u2028つ"}}]}
    model, _ = serve(Response(json.dumps(whole, indent=indent, ensure_ascii=False)))

    assert await model.complete(Prompt("abc", "def", 9)) == Reply("三\u2028つ", Usage(3, 4, 0))


@pytest.mark.parametrize(
    ("reply", "reason", "tokens"),
    [
        (event_stream(openai_events("", "length")), "the reply was cut short at its token limit", 120),
        (event_stream(openai_events("", "content_filter")), "the model declined to answer", 120),
        (event_stream(openai_events("<think>Never closed")), "the reply was empty", 120),
        (error(400, "exceeds the context size"), "the request was refused (400: exceeds the context size)", 0),
        (Response([{"error": {"message": "No such field"}}], 400), "the request was refused (400: No such field)", 0),
    ],
)
async def test_a_failure_names_its_cause_and_what_it_used(serve, reply, reason, tokens):
    model, _ = serve(reply)

    with pytest.raises(ModelFailed) as failure:
        await model.complete(PROMPT)

    assert (str(failure.value), failure.value.usage.tokens) == (reason, tokens)


async def test_a_stream_that_ends_early_is_handed_back_with_what_it_used(serve):
    model, _ = serve(event_stream(openai_events('{"n": 1}')[:1]))

    with pytest.raises(BrokenReply) as failure:
        await model.complete(PROMPT)

    assert failure.value.usage == Usage(26, 2, 0)


async def test_writes_to_the_cache_are_billed(serve):
    details = {"cached_tokens": 200_000, "cache_write_tokens": 400_000}
    usage = {"prompt_tokens": 1_000_000, "completion_tokens": 1, "prompt_tokens_details": details}
    model, _ = serve(event_stream(openai_events("{}", usage=usage)), name="gpt-5")

    cost = (await model.complete(PROMPT)).usage.cost

    assert cost == pytest.approx(0.4 * 1.25 + 0.2 * 0.125 + 0.4 * 1.25 * 1.25 + 0.00001)


async def test_behind_a_local_server_that_does_not_say_what_it_is_the_price_is_unknown(serve):
    model, _ = serve(GOOD, routes={})

    assert (await model.complete(PROMPT)).usage == Usage(100, 20, None)


@pytest.mark.parametrize(
    ("said", "allowed"),
    [
        ("max_tokens is too large: 30000. This model supports at most 16384 completion tokens.", 16_384),
        ("Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", 8_192),
    ],
)
async def test_a_model_that_writes_less_is_allowed_less(serve, said, allowed):
    model, server = serve(error(400, said), GOOD)

    await model.complete(Prompt("", "?", 30_000))

    assert server.requests[-1].json["max_tokens"] == allowed


async def test_what_a_server_turns_down_is_left_out_from_then_on(serve):
    refusals = error(400, "Use 'max_completion_tokens' instead"), error(422, "response_format is unavailable")
    model, server = serve(*refusals, GOOD)

    await model.complete(PROMPT)
    await model.complete(PROMPT)

    calls = [set(request.json) for request in server.requests if request.path == CHAT]
    assert calls[2:] == [{"model", "messages", "stream", "stream_options", "max_completion_tokens"}] * 2


async def test_an_account_that_may_not_stream_gets_the_reply_whole(serve):
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "{}"}]
    usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 50}
    whole = Response({"choices": [{"message": {"content": parts}}], "usage": usage})
    model, server = serve(error(400, "Your organization must be verified to stream this model."), whole)

    assert await model.complete(PROMPT) == Reply("{}", Usage(10, 40, 0))
    assert set(server.requests[-1].json) == {"model", "messages", "max_tokens", "response_format"}


@pytest.mark.parametrize(
    ("reply", "kind", "cause"),
    [
        (error(401, "Incorrect key: sk-secret"), RunPaused, "refused the key (401: Incorrect key: [key])"),
        (error(429, "No quota", code="insufficient_quota"), RunPaused, "is at its limit"),
        (error(503, "Busy"), RunPaused, "overloaded (503: Busy)"),
        (event_stream([{"error": {"message": "Out of memory"}}]), RunPaused, "the server failed (Out of memory)"),
        (Response({"choices": "none"}), RunPaused, "the server's reply was not a chat completion"),
        (error(404, "No such model"), BadInput, "has no model 'small'"),
    ],
)
async def test_what_only_the_user_can_mend_stops_the_run(serve, monkeypatch, reply, kind, cause):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret\n")
    model, server = serve(reply)

    with pytest.raises(kind) as stop:
        await model.complete(PROMPT)

    assert cause in str(stop.value)
    assert server.requests[-1].headers["authorization"] == "Bearer sk-secret"


@pytest.mark.parametrize("provider", ["openai", "ollama"])
async def test_a_server_that_is_not_there_pauses(serve, provider):
    model, server = serve(GOOD, provider=provider)
    server.__exit__()

    with pytest.raises(RunPaused, match=f"Cannot reach {provider}:small at {server.url}"):
        await model.context_tokens()


def listing(**fields):
    return Response({"data": [{"id": "other", "max_model_len": 1}, {"id": "small", **fields}]})


@pytest.mark.parametrize(
    ("routes", "tokens"),
    [
        ({"/props": Response({"default_generation_settings": {"n_ctx": 2048}})}, 2048),
        ({"/v1/models": listing(max_model_len=40_960)}, 40_960),
        ({"/api/v0/models": listing(max_context_length=131_072, loaded_context_length=6000)}, 6000),
        ({"/v1/models": listing(owned_by="library")}, 4096),
        ({"/v1/models": Response({"data": 5}), "/props": Response({"default_generation_settings": "?"})}, 8192),
    ],
    ids=["llama.cpp", "vLLM", "LM Studio", "Ollama", "unknown"],
)
async def test_the_context_is_the_one_that_the_server_really_has(serve, routes, tokens):
    model, _ = serve(GOOD, routes=routes)

    assert await model.context_tokens() == tokens


async def test_a_server_with_one_slot_gets_one_call_at_a_time():
    busy = []

    def answer(system, user, schema):
        busy.append(user)
        time.sleep(0.02)
        at_once = len(busy)
        busy.remove(user)
        return str(at_once)

    with openai_server(answer, slots=1) as server:
        model = open_model(f"openai:small@{server.url}", Options())
        replies = await asyncio.gather(*(model.complete(Prompt("", user, 9)) for user in "abc"))
        await model.aclose()

    assert [reply.text for reply in replies] == ["1", "1", "1"]


def shown(trained, **fields):
    facts = {"general.architecture": "qwen3", "qwen3.context_length": trained}
    return {"/api/show": Response({"model_info": facts, **fields})}


async def test_ollama_is_told_the_context_that_prompts_are_sized_to(serve):
    lines = [
        {"message": {"content": '{"n"'}, "done": False},
        {"message": {"content": ": 3}"}, "done": True, "done_reason": "stop", "prompt_eval_count": 30, "eval_count": 5},
    ]
    routes = shown(131_072, capabilities=["completion", "thinking"])
    model, server = serve(Response("\n".join(map(json.dumps, lines))), routes=routes, provider="ollama")

    assert await model.complete(PROMPT) == Reply('{"n": 3}', Usage(30, 5, 0))
    sent = server.requests[-1].json
    assert (sent["options"], sent["format"], sent["think"]) == ({"num_ctx": 16_384, "num_predict": 500}, SCHEMA, False)
    assert await model.context_tokens() == 16_384


@pytest.mark.parametrize(
    ("routes", "variable", "tokens"),
    [
        (shown(2048), "", 2048),
        (shown(131_072), "65536", 65_536),
        (shown(131_072, parameters='stop "x"\nnum_ctx    6000'), "65536", 6000),
    ],
)
async def test_ollamas_context_follows_the_model_and_the_users_choice(serve, monkeypatch, routes, variable, tokens):
    monkeypatch.setenv("OLLAMA_CONTEXT_LENGTH", variable)
    model, _ = serve(GOOD, routes=routes, provider="ollama")

    assert await model.context_tokens() == tokens


async def test_a_model_that_ollama_lacks_is_to_be_pulled(serve):
    model, _ = serve(GOOD, routes={"/api/show": Response({"error": "model not found"}, 404)}, provider="ollama")

    with pytest.raises(BadInput, match=r"\(404: model not found\)\. Run `ollama pull small`"):
        await model.context_tokens()


async def test_half_a_surrogate_pair_never_reaches_the_journal(serve):
    model, _ = serve(event_stream(openai_events("a\ud83d\ude00\ud83d")))

    assert (await model.complete(Prompt("", "?", 9))).text == "a😀\ufffd"
