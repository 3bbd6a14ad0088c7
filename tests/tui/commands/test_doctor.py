import pytest
from documents import resolver
from model_servers import anthropic_error, anthropic_server, openai_server
from searching import keyless_at, searxng_reply
from servers import Response, Server
from shell import footnote

from engine.api.doctor import survey
from engine.reading.web import guard
from engine.settings.options import load_options


@pytest.fixture(autouse=True)
def no_ollama_installed(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


def about(result, *subjects):
    return [(row["status"], row["text"]) for row in result.json if row["subject"] in subjects]


def test_a_first_start_says_what_happens_without_a_key():
    assert [(found.subject, found.status) for found in survey(load_options())] == [
        ("model", "warn"),
        ("key", "warn"),
        ("contact", "warn"),
        ("search", "ok"),
        ("settings", "ok"),
        ("data", "ok"),
    ]


def test_the_survey_names_what_the_settings_need_and_lack(tmp_path):
    options = load_options(model="openai:gpt-5", search=("exa",), vault=str(tmp_path / "gone"))

    assert [found.subject for found in survey(options) if found.status == "fail"] == ["model", "search", "vault"]


def test_a_working_set_up_passes():
    with openai_server(lambda *_: '{"ready": true}') as model, Server(lambda _: searxng_reply(model.url)) as web:
        result = footnote("doctor", "--model", f"openai:m@{model.url}", "--search", f"searxng:{web.url}", "--json")

    assert (result.code, [status for status, _ in about(result, "model", "search")]) == (0, ["ok", "ok"])
    assert about(result, "model")[0][1].endswith("takes 32,768 tokens.")


def test_a_small_context_and_an_ignored_schema_warn():
    with openai_server(lambda *_: "Yes!", context_tokens=2048) as model:
        result = footnote("doctor", "--model", f"openai:m@{model.url}", "--search", "none", "--json")

    ((status, text),) = about(result, "model")
    assert (result.code, status, "JSON schema" in text, "little room" in text) == (0, "warn", True, True)


def test_a_refused_key_fails_without_being_shown(monkeypatch):
    with anthropic_server(lambda *_: anthropic_error(401, "authentication_error", "No sk-ant-secret")) as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-secret")
        result = footnote("doctor", "--search", "none")

    assert result.code == 1
    assert result.out.startswith("fail  model         anthropic:claude-sonnet-5-6 refused the key (401: No [key]).")


def test_a_local_servers_models_are_offered(monkeypatch):
    with Server(lambda _: Response({"data": [{"id": "qwen3:8b"}]})) as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        result = footnote("doctor", "--search", "none", "--json")

    advice = "To use one: `footnote config set model ollama:qwen3:8b`."
    assert about(result, "local model") == [("ok", f"{server.url} has ollama:qwen3:8b. {advice}")]


def test_one_working_link_of_the_keyless_chain_is_enough(monkeypatch):
    with Server(lambda _: Response({"query": {"search": [{"title": "Data"}]}})) as server:
        keyless_at(server, monkeypatch)
        result = footnote("doctor", "--json")

    assert (result.code, [status for status, _ in about(result, "search")]) == (0, ["warn", "ok"])


def test_a_damaged_database_is_a_finding(home):
    home.mkdir()
    (home / "footnote.db").write_text("Not a database, " * 99)

    result = footnote("doctor", "--search", "none", "--json")

    assert (result.code, [status for status, _ in about(result, "database")]) == (1, ["fail"])


@pytest.mark.parametrize(
    "made_up", [("198.18.0.9", "fdfe:dcba:9876::9"), ("fc00::9",), ("100.64.3.9", "fd77:1:2:3::9")], ids=str
)
def test_behind_a_tunnel_it_names_one_setting_that_works(web, monkeypatch, made_up):
    monkeypatch.setattr(guard, "KNOWN_SITE", "wiki.test")
    monkeypatch.setattr(guard, "system_resolver", resolver(*made_up))

    def network():
        found = footnote("doctor", "--search", web.search, "--json").json
        return [each["text"] for each in found if each["subject"] == "network"]

    (advice,) = network()
    assert footnote(*advice.split("`")[1].split()[1:]).code == 0
    assert network() == []
