"""Model servers on loopback. `answer(system, user, schema)` gives the reply's text, or a whole `Response`."""

import json

from servers import Response, Server

NEXT_TURN = "\n\n=== next turn ===\n\n"
NOT_FOUND = Response({"error": {"type": "not_found_error", "message": "no such route"}}, 404)


def users_text(body):
    """All the user's messages, with `NEXT_TURN` between those of a conversation."""
    contents = (message["content"] for message in body["messages"] if message["role"] == "user")
    return NEXT_TURN.join(each if isinstance(each, str) else each[0]["text"] for each in contents)


def event_stream(events):
    body = ""
    for event in events:
        body += f"event: {event['type']}\n" if "type" in event else ""
        body += f"data: {json.dumps(event)}\n\n"
    return Response(body, headers={"Content-Type": "text/event-stream"})


def halves(text):
    return [piece for piece in (text[: len(text) // 2], text[len(text) // 2 :]) if piece]


def anthropic_events(text, stop="end_turn", usage=None, blocks=(), **ending):
    """`blocks` come before the text."""
    usage = usage or {"input_tokens": 100, "output_tokens": 20}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    events = [{"type": "message_start", "message": message | {"usage": usage | {"output_tokens": 1}}}]
    for index, block in enumerate([*blocks, {"type": "text", "text": ""}]):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        for piece in halves(text) if index == len(blocks) else ():
            delta = {"type": "text_delta", "text": piece}
            events.append({"type": "content_block_delta", "index": index, "delta": delta})
        events.append({"type": "content_block_stop", "index": index})
    end = {"type": "message_delta", "delta": {"stop_reason": stop, **ending}, "usage": usage}
    return [*events, end, {"type": "message_stop"}]


def anthropic_error(status, kind, message, code=None, **headers):
    details = {"details": {"error_code": code}} if code else {}
    return Response({"type": "error", "error": {"type": kind, "message": message, **details}}, status, headers)


def anthropic_server(answer):
    """Set ANTHROPIC_BASE_URL to its `url`."""

    def respond(request):
        if request.path != "/v1/messages":
            return NOT_FOUND
        body = request.json
        system, user = "".join(block["text"] for block in body.get("system", ())), users_text(body)
        reply = answer(system, user, body.get("output_config", {}).get("format", {}).get("schema"))
        if isinstance(reply, Response):
            return reply
        usage = {"input_tokens": len(system + user) // 4, "output_tokens": len(reply) // 4}
        return event_stream(anthropic_events(reply, usage=usage))

    return Server(respond)


def openai_events(text, finish="stop", usage=None):
    events = [{"choices": [{"delta": {"content": piece}, "finish_reason": None}]} for piece in halves(text)]
    usage = usage or {"prompt_tokens": 100, "completion_tokens": 20}
    return [*events, {"choices": [{"delta": {}, "finish_reason": finish}]}, {"choices": [], "usage": usage}]


def openai_server(answer, context_tokens=32_768, slots=8):
    """Set OPENAI_BASE_URL to its `url`. It states its capacity as llama.cpp does."""

    def respond(request):
        if request.path == "/props":
            return Response({"default_generation_settings": {"n_ctx": context_tokens}, "total_slots": slots})
        if request.path != "/v1/chat/completions":
            return NOT_FOUND
        body = request.json
        system, user = body["messages"][0]["content"], users_text(body)
        reply = answer(system, user, body.get("response_format", {}).get("json_schema", {}).get("schema"))
        if isinstance(reply, Response):
            return reply
        usage = {"prompt_tokens": len(system + user) // 4, "completion_tokens": len(reply) // 4}
        return event_stream(openai_events(reply, usage=usage))

    return Server(respond)
