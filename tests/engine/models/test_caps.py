"""Caps hold over a run's whole life, and a model that cannot work pauses the run."""

import json
from pathlib import Path

import editing
import pytest
from model_servers import NOT_FOUND, anthropic_error, anthropic_events, event_stream, openai_server
from scripted import Script
from servers import Response
from shell import footnote
from web import QUESTION

from engine.models import attempts

SONNET = ("--model", "anthropic:claude-sonnet-5-6", "--depth", "quick")


@pytest.fixture(autouse=True)
def no_waits(monkeypatch):
    editing.teach(monkeypatch)
    monkeypatch.setattr(attempts, "FIRST_WAIT", 0)


@pytest.fixture
def answering(model, model_server, monkeypatch):
    """Puts a function of the request's body and the usual response in front of the scripted model."""

    def arrange(answer):
        usual = model_server.respond
        monkeypatch.setattr(model_server, "respond", lambda request: answer(request.json, lambda: usual(request)))

    return arrange


def at_full_length(body, usual):
    """Every reply is billed for 1,200 tokens."""
    events = [json.loads(line[6:]) for line in usual().body.splitlines() if line.startswith("data: ")]
    events[-2]["usage"]["output_tokens"] = 1_200
    return event_stream(events)


def total_cost():
    return sum(run["stats"]["cost"] for run in footnote("runs", "--json").json)


def test_a_cap_covers_revisions_answers_and_checks_until_it_is_raised(web, answering):
    answering(at_full_length)
    run = web.research(*SONNET, "--max-cost", "0.25").json

    later = [("revise", run["id"], "check [1]"), ("ask", run["id"], "What is the busy timeout?")]
    results = [footnote(*command) for _ in range(4) for command in later]

    assert total_cost() <= 0.25
    assert [(result.code, "--max-cost" in result.err) for result in results[-2:]] == [(2, True)] * 2
    assert [footnote(*later[0], "--max-cost", "1").code, footnote(*later[1]).code] == [0, 0]


def test_what_a_deleted_answer_cost_still_counts(web, model):
    run = web.research(*SONNET).json
    footnote("ask", run["id"], "What is the busy timeout?")
    before = total_cost()

    footnote("delete", "last")

    assert total_cost() == pytest.approx(before) != run["stats"]["cost"]


def test_resume_raises_the_cap_that_ended_the_rounds(web, answering):
    answering(at_full_length)
    first = web.research("--model", "anthropic:claude-sonnet-5-6", "--max-cost", "0.12").json

    second = footnote("resume", "last", "--max-cost", "3", "--json").json

    assert (first["stop_reason"], second["status"], second["stop_reason"]) == ("cost", "done", "covered")
    assert second["stats"]["rounds"] > first["stats"]["rounds"]


def test_streams_that_break_cannot_pass_a_cap(web, answering):
    def breaking(body, usual):
        usage = {"input_tokens": len(json.dumps(body["messages"])) // 4, "output_tokens": 1}
        return event_stream(anthropic_events("word " * (body["max_tokens"] * 6 // 5), usage=usage)[:3])

    answering(lambda body, usual: breaking(body, usual) if "write one part" in str(body["system"]) else usual())

    run = web.research(*SONNET, "--max-cost", "0.15").json

    assert 0 < run["stats"]["cost"] <= 0.15


def test_a_paid_model_behind_a_local_gateway_is_billed(web):
    with openai_server(Script()) as gateway:
        run = web.research("--model", f"openai:gpt-5@{gateway.url}", "--depth", "quick").json

    assert run["stats"]["cost"] > 0


def test_under_a_cap_a_gateways_model_of_unknown_price_waits_for_its_price(web):
    with openai_server(Script()) as gateway:
        usual = gateway.respond
        gateway.respond = lambda request: NOT_FOUND if request.method == "GET" else usual(request)
        paused = web.research("--model", f"openai:fast@{gateway.url}", "--depth", "quick", "--max-cost", "1")
        footnote("config", "set", "prices", "fast=2/10")
        done = footnote("resume", "last", "--json").json

    assert (paused.code, "config set prices fast=IN/OUT" in paused.json["message"]) == (4, True)
    assert (done["status"], done["stats"]["cost"] > 0) == ("done", True)


def test_large_web_searches_leave_the_money_for_writing(web, answering):
    def searching(body, usual):
        if "tools" not in body:
            return usual()
        found = web.results(body["messages"][0]["content"])
        results = [{"type": "web_search_result", "encrypted_content": "x"} | each for each in found]
        usage = {"input_tokens": 400_000, "output_tokens": 9, "server_tool_use": {"web_search_requests": 1}}
        block = {"type": "web_search_tool_result", "tool_use_id": "t", "content": results}
        return event_stream(anthropic_events("Done.", usage=usage, blocks=[block]))

    answering(searching)

    flags = ("--search", "anthropic", *web.flags[2:], "--max-cost", "0.5", "--json")
    run = footnote("research", QUESTION, *flags).json

    assert (run["status"], run["stop_reason"], run["stats"]["cost"] <= 0.5) == ("done", "cost", True)
    assert "Not synthesised" not in Path(run["report"]).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("trouble", "said"),
    [
        (anthropic_error(529, "overloaded_error", "Overloaded"), "Resume the run when the server has recovered"),
        (anthropic_error(400, "invalid_request_error", "Send anthropic-workspace-id"), "anthropic_workspace"),
        (anthropic_error(400, "invalid_request_error", "API key not valid"), "refused the key"),
        (anthropic_error(400, "invalid_request_error", "Bad parameter"), "refuses every request (400: Bad param"),
        (anthropic_error(403, "permission_error", "Forbidden"), "refused the key (403"),
    ],
)
def test_a_fault_that_every_call_meets_pauses_with_its_remedy_and_the_run_goes_on_later(web, answering, trouble, said):
    troubles = [trouble]
    answering(lambda body, usual: troubles[0] if troubles else usual())

    paused = web.research(*SONNET)
    troubles.clear()
    done = footnote("resume", "last", "--json").json

    assert (paused.code, paused.json["status"], said in paused.json["message"]) == (4, "paused", True)
    assert (done["status"], done["without_model"]) == ("done", [])


def test_a_403_for_one_requests_content_is_no_refused_key_and_shows_in_the_json(web, answering):
    def filtering(body, usual):
        system = body["system"][0]["text"]
        if system.startswith("You lead a piece of research. Reading"):
            return anthropic_error(403, "permission_error", "Flagged by moderation")
        return event_stream(anthropic_events("Yes.")) if len(system) < 100 else usual()

    answering(filtering)

    result = web.research(*SONNET)

    assert (result.code, result.json["without_model"]) == (0, ["analyse"])


@pytest.mark.parametrize("thinks", [7_000, 20_000])
def test_a_model_that_thinks_long_gets_room_and_then_more(web, answering, thinks):
    cut_off = event_stream(anthropic_events("", "max_tokens"))
    answering(lambda body, usual: usual() if body["max_tokens"] > thinks else cut_off)

    run = web.research(*SONNET).json

    assert (run["status"], run["without_model"]) == ("done", [])


def test_an_answer_made_without_the_model_says_so(web, model):
    run = web.research(*SONNET).json
    model.replaced["answer"] = lambda user: Response(event_stream(anthropic_events("", "refusal")).body)

    assert footnote("ask", run["id"], "What is the busy timeout?", "--json").json["without_model"] == ["answer"]
