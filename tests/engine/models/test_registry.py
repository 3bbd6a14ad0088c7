import pytest

from engine.errors import BadInput
from engine.models.registry import open_model
from engine.settings.models import parse_model
from store.records.options import Options


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gemini:pro", "Unknown model 'gemini:pro'"),
        ("openai:", "Unknown model 'openai:'"),
        ("anthropic:claude-opus-5-6", "needs a key. Set ANTHROPIC_API_KEY"),
        ("openai:gpt-5", "or set OPENAI_BASE_URL"),
        ("openai:x@http://me:secret@host", "cannot hold a password"),
    ],
)
def test_a_model_that_cannot_be_used_is_refused_before_any_call(name, cause):
    with pytest.raises(BadInput, match=cause):
        open_model(name, Options())


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":9000", "http://127.0.0.1:9000"),
        ("gpu-box", "http://gpu-box:11434"),
        ("[::1]:9000", "http://[::1]:9000"),
        ("https://llm.example/", "https://llm.example"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(monkeypatch, host, url):
    monkeypatch.setenv("OLLAMA_HOST", host)

    assert parse_model("ollama:hf.co/maker/model:Q4").url == url
