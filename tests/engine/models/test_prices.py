import pytest

from engine.models.prices import price
from store.records.options import Options


@pytest.mark.parametrize(
    ("name", "tokens", "dollars"),
    [
        ("anthropic:claude-sonnet-5-6", (1_000_000, 100_000), 3.5),
        ("anthropic:claude-sonnet-5-6@http://127.0.0.1:1", (1_000_000, 100_000), 3.5),
        ("anthropic:claude-haiku-5-5", (100_000, 10_000), 0.0175),
        ("anthropic:claude-haiku-5-5", (200_000, 10_000), 0.15),
        ("anthropic:claude-haiku-4-5", (1_000_000, 100_000), 1.75),
        ("openai:gpt-5", (1_000_000, 100_000), 2.5625),
        ("openai:gpt-5@http://localhost:4000/v1", (1_000_000, 100_000), 2.5625),
        ("openai:anthropic/claude-sonnet-5-6@http://localhost:4000/v1", (1_000_000, 100_000), 3.5),
        ("openai:gpt-oss-20b@http://192.168.1.9:8080/v1", (1_000_000, 100_000), 0),
        ("ollama:qwen3:8b", (1_000_000, 100_000), 0),
        ("none", (1_000_000, 100_000), 0),
    ],
)
def test_the_most_that_a_call_can_cost(name, tokens, dollars):
    assert price(name, Options()).most(*tokens) == pytest.approx(dollars)


@pytest.mark.parametrize(
    "name",
    [
        "anthropic:claude-nonesuch",
        "openai:nonesuch",
        "openai:big@https://llm.example/v1",
        "openai:gpt-99@http://localhost:4000/v1",
        "ollama:big:120b-cloud",
    ],
)
def test_an_unknown_price_is_not_zero(name):
    assert price(name, Options()) is None


def test_a_price_that_the_user_states_beats_all_others():
    options = Options(prices=("fast=2/10", "gpt-5=0/0"))

    assert price("openai:fast@http://localhost:4000/v1", options).cost(1_000_000, 100_000) == 3
    assert price("openai:gpt-5", options).most(1_000_000, 100_000) == 0
