"""Each gets one line that says what to do, the right exit code, and no run left behind."""

import socket

import pytest
from model_servers import anthropic_error
from shell import footnote

ASK = ("research", "What is a kiln?", "--search", "none")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (("research", "  "), "empty"),
        (("research", "x" * 20_001), "question_chars is 20,000"),
        ((*ASK, "--model", "gpt"), "anthropic:"),
        ((*ASK, "--model", "anthropic:claude-haiku-5-5"), "ANTHROPIC_API_KEY"),
        (("research", "What is a kiln?", "--search", "altavista"), "altavista"),
        (ASK, "--source"),
        ((*ASK, "--source", "missing.txt"), "missing.txt"),
        ((*ASK, "--source", ".", "--out", "no/such/folder/r.md"), "Cannot write"),
        ((*ASK, "--source", ".", "--out", "."), "is a folder"),
        ((*ASK, "--language", "Japanese please"), "language tag"),
        ((*ASK, "--before", "03/04/2024"), "2025-03-31"),
        ((*ASK, "--deadline", "soon"), "10m"),
        ((*ASK, "--deadline", "1s"), "too near"),
        ((*ASK, "--depth", "bottomless"), "standard"),
        ((*ASK, "--allow-net", "everything"), "everything"),
        (("show", "last"), "footnote runs"),
        (("show", "\udcff"), "UTF-8"),
        ((*ASK, "--source", "~nobody-here/a.md"), "no file or folder"),
        (("check", "missing.md"), "missing.md"),
        (("frobnicate",), "frobnicate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_usage_exits_2(arguments, named):
    result = footnote(*arguments)

    assert (result.code, result.out, len(result.err.splitlines())) == (2, "", 1)
    assert named in result.err
    assert footnote("runs", "--json").json == []


def test_an_existing_file_is_not_overwritten(web, tmp_path):
    (tmp_path / "mine.md").write_text("Mine.")

    assert web.research("--out", "mine.md").code == 2
    assert (tmp_path / "mine.md").read_text() == "Mine."


def test_a_budget_too_small_for_a_report_is_refused_at_the_start(web, model):
    result = web.research("--max-cost", "0.01")

    assert (result.code, model.asked) == (2, [])
    assert "Set --max-cost to" in result.err


def test_a_model_that_the_server_does_not_have_exits_2(web, model):
    model.replaced = {"plan": lambda user: anthropic_error(404, "not_found_error", "model: claude-nine")}

    result = web.research("--model", "anthropic:claude-nine")

    assert (result.code, "claude-nine" in result.err.splitlines()[-1]) == (2, True)


def test_no_network_fails_the_run_and_names_the_cause():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        result = footnote("research", "What is a kiln?", "--json", "--search", f"searxng:{url}")

    assert (result.code, result.json["status"], result.json["stats"]["rounds"]) == (3, "failed", 1)
    assert "Every search failed (searxng" in result.err.splitlines()[-1]


def test_pages_at_private_addresses_need_allow_net(web):
    result = footnote("research", "How does Larkbase lock files?", "--search", web.search)

    assert (result.code, web.downloads()) == (3, [])
    assert "--allow-net" in result.err.splitlines()[-1]


def test_escape_codes_from_a_page_or_question_do_not_reach_the_terminal(web):
    url = next(iter(web.pages))
    web.pages[url] = ("Larkbase", "Locking \x1b]0;owned\x07 writers", web.pages[url][2])

    ran = footnote("research", "How do Larkbase \x1b[2J writers lock?", *web.flags)

    assert "\x1b" not in ran.out + ran.err + footnote("runs").out + footnote("show", "last").out
